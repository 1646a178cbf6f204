"""Promise 8, once the provider has made all its reports: the books balance."""

from ..planting import pages


def assert_no_unit_was_both_redeemed_and_refunded(floor):
    """By the confirmed replies alone, at every moment of each order."""
    for order in floor.orders.values():
        redeemed = refunded = 0
        for change in order.changes:
            redeemed += {"redeem": 1, "unredeem": -1}.get(change.cause, 0) * change.units
            refunded += change.units if change.cause == "refund" else 0
            assert 0 <= redeemed <= order.quantity - refunded, f"a unit of {order} was used twice"


def assert_the_books_balance(floor):
    admin = floor.shop.admin
    takings, due = admin.get("/admin/takings").ok(), pages(admin, "/admin/stray-payments", 1000)
    held = sum(amount for _, amount in floor.ledger)
    assert takings["netValue"] + sum(stray["amount"] for stray in due) == held, (takings, due)

    # Two errors could cancel out in that sum.
    _assert_the_takings_of_each_sale(floor)
    payments = [payment for order in floor.orders.values() for payment in order.payments]
    assert sorted((stray["paymentId"], stray["orderId"], stray["amount"]) for stray in due) == sorted(
        (payment.id, payment.order.id, payment.amount) for payment in payments if payment.state == "due"
    )
    returned = pages(admin, "/admin/stray-payments?state=returned", 1000)
    assert sorted(stray["paymentId"] for stray in returned) == sorted(
        payment.id for payment in payments if payment.state == "returned"
    )


def _assert_the_takings_of_each_sale(floor):
    for offer in floor.offers:
        paid = [order for order in floor.orders_of(offer) if order.payment]
        expected = {
            "paidUnits": sum(order.quantity for order in paid),
            "paidValue": sum(order.payment.amount for order in paid),
            "refundedUnits": sum(order.refunded for order in paid),
            "refundedValue": sum(order.refunded_value for order in paid),
        }
        takings = floor.shop.admin.get(f"/admin/takings?voucherId={offer.id}").ok()
        assert expected.items() <= takings.items(), (offer, expected, takings)


def assert_the_reader_has_every_change(floor):
    """With its units, and the money that moved. What the service does by itself is in the stories."""
    told = {order_id: [] for order_id in floor.orders}
    for event in floor.reader.events:
        if event["by"] != "system" and event["cause"] not in ("store", "cancel"):
            told[event["orderId"]].append((event["cause"], event["units"], event.get("amount", 0)))
    for order in floor.orders.values():
        assert told[order.id] == [(each.cause, each.units, each.amount) for each in order.changes], order
