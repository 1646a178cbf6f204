"""The example shop's server: what it does between its payment provider and seckill."""

import json
import re
import time
from datetime import UTC, datetime

import pytest
from standardwebhooks import Webhook

from examples.shop.database import Database
from examples.shop.payments import Payments
from examples.shop.provider import Provider
from examples.shop.seckill import Seckill
from harness import Client, eventually, free_port
from harness.example_shop import Winner, open_concert, running_example
from harness.manual import blocks


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with running_example(tmp_path_factory.mktemp("example")) as example:
        yield example


def test_an_order_is_held_for_its_checkout_and_charged_once_only_to_its_buyer(example):
    bob, eve = Winner(example, "bob"), Winner(example, "eve")
    assert example.sign_in("bob", "another password").status == 401
    assert example.sign_in(" ").status == 400
    for verb in ("checkout", "refund"):
        assert Client(example.port).post(f"/orders/{bob.order_id}/{verb}").status == 401
        assert eve.at_shop.post(f"/orders/{bob.order_id}/{verb}").status == 409
    eve.change("cancel").ok()
    assert eve.at_shop.post(f"/orders/{eve.order_id}/checkout").status == 409
    assert eve.at_shop.get("/receipts").json == []

    first_deadline = bob.order["payBy"]
    bob.pay().pay()
    assert (bob.order["state"], bob.order["payBy"] > first_deadline) == ("unpaid", True)
    assert bob.at_seckill.post(f"/voucher-order/{bob.order_id}/cancel").code == "in_checkout"

    bob.report("charge")
    assert (bob.order["state"], bob.order["paymentId"]) == ("paid", bob.payment_id)
    assert len(bob.entries("charge")) == len(bob.at_shop.get("/receipts").json) == 1
    example.assert_the_books_balance()


def test_a_payment_that_is_reported_after_its_order_ended_is_stray_until_it_has_gone_back(example):
    late = Winner(example, "late").pay()
    late.change("cancel").ok()
    late.report("charge")
    eventually(lambda: late.entries("return"))
    assert example.strays()[late.payment_id]["cause"] == "order_ended"
    example.assert_the_books_balance()

    late.report("return").report("charge")
    assert late.payment_id in example.strays("returned").keys() - example.strays().keys()
    assert (late.receipt["refunded"], late.receipt["code"]) == (8000, None)
    example.assert_the_books_balance()


def test_a_refund_that_overtakes_its_payment_leaves_the_order_to_be_paid_again(example):
    hasty = Winner(example, "hasty").pay().refund_at_the_provider().report("refund").report("charge")
    assert (hasty.order["state"], hasty.receipt["refunded"]) == ("unpaid", 8000)
    assert example.strays("returned")[hasty.payment_id]["cause"] == "refunded_first"

    assert hasty.pay().report("charge").report("refund").order["state"] == "paid"
    example.assert_the_books_balance()


def test_a_voucher_cannot_be_used_while_its_refund_is_on_its_way(example):
    dan = Winner(example, "dan").pay().report("charge")
    eventually(lambda: dan.receipt["code"])
    assert [dan.at_shop.post(f"/orders/{dan.order_id}/refund").status for _ in range(2)] == [200, 200]
    assert dan.change("redeem").code == "refund_pending"

    assert dan.report("refund").order["state"] == "refunded"
    eventually(lambda: dan.receipt["code"] is None)
    example.assert_the_books_balance()


def test_refunds_that_begin_in_the_console_or_at_the_provider_are_each_counted_once(example):
    fay = Winner(example, "fay").pay().report("charge")
    code = eventually(lambda: fay.receipt["code"])
    fay.change("refund", {"quantity": 0, "amount": 500}, headers={"Idempotency-Key": "cold soup"}).ok()
    fay.report("refund")
    assert (fay.order["refundedValue"], fay.receipt["refunded"], fay.receipt["code"]) == (500, 500, code)

    fay.change("redeem").ok()
    fay.refund_at_the_provider().report("refund")
    assert (fay.order["state"], fay.order["refundedValue"]) == ("redeemed", 8000)
    example.assert_the_books_balance()


def test_reports_of_parts_may_overtake_each_other(example):
    pair = Winner(example, "pair", open_concert(example), 2).pay().report("charge")
    pair.change("refund", {"quantity": 1, "pending": True}, headers={"Idempotency-Key": "one of two"}).ok()
    eventually(lambda: pair.entries("refund"))
    pair.refund_at_the_provider().report("refund", 1).report("refund", 0)
    assert (pair.order["state"], pair.order["refundedValue"]) == ("refunded", 39600)
    example.assert_the_books_balance()


def test_a_call_off_beside_a_pending_part_refunds_the_open_seats_and_no_other(example):
    sale = open_concert(example)
    four = Winner(example, "four", sale, 4).pay().report("charge")
    four.change("redeem", {"quantity": 1}, headers={"Idempotency-Key": "first in"}).ok()
    four.change("refund", {"quantity": 1, "pending": True}, headers={"Idempotency-Key": "one of four"}).ok()
    example.admin.post(f"/admin/sales/{sale}/call-off").ok()

    assert four.report("refund", 0).order["refundingQuantity"] == 2
    assert four.report("refund", 1).order["state"] == "redeemed"
    assert [entry["amount"] for entry in four.entries("refund")] == [19800, 39600]
    example.assert_the_books_balance()


def test_after_a_call_off_everybody_gets_their_money_back(example):
    sale = open_concert(example)
    paid, paying = Winner(example, "paid", sale).pay(by_hand=False), Winner(example, "paying", sale).pay()
    eventually(lambda: paid.receipt["code"])

    example.admin.post(f"/admin/sales/{sale}/call-off").ok()
    paying.report("charge").report("return")
    eventually(lambda: paid.receipt["refunded"] == paying.receipt["refunded"] == 19800)
    assert (paid.order["state"], paying.order["state"]) == ("refunded", "cancelled")
    takings = example.admin.get(f"/admin/takings?voucherId={sale}").ok()
    assert (takings["paidValue"], takings["netValue"]) == (19800, 0)
    example.assert_the_books_balance()


def test_the_provider_reports_late_and_twice_and_again_while_seckill_is_away(tmp_path):
    provider, received, now = Provider(tmp_path / "provider"), [], time.time()
    without_seckill = Seckill(f"http://127.0.0.1:{free_port()}", "token")
    payments = Payments(Database(tmp_path / "shop"), without_seckill, provider)
    provider.charge(provider.open_checkout("1", 8000, closes=now + 600, payment_id=None))

    provider.send_reports(received.append, now)
    assert received == []
    provider.send_reports(payments.take_report, now + 600)
    for later in (1200, 1800):
        provider.send_reports(received.append, now + later)
    assert received == provider.ledger() * 2 != []


def test_the_receiver_takes_only_signed_deliveries_and_acts_once_on_each_cause(example):
    carol = Winner(example, "carol").pay().report("charge")
    code = eventually(lambda: carol.receipt["code"])

    def deliver(secret, sequence, cause, state, kind="order.events"):
        event = {"sequence": sequence, "orderId": carol.order_id, "paymentId": carol.payment_id}
        body = json.dumps({"type": kind, "data": [event | {"cause": cause, "state": state}]})
        now = int(time.time())
        signature = Webhook(secret).sign("test", datetime.fromtimestamp(now, UTC), body)
        headers = {"webhook-id": "test", "webhook-timestamp": str(now), "webhook-signature": signature}
        status = Client(example.port).post("/hooks/seckill", body=body, headers=headers).status
        return status, carol.receipt["code"]

    secret = example.settings("connection.toml")["webhooks"][0]["secret"]
    handled, new = 1, 1_000_000
    assert deliver(b"another secret", new, "refund", "refunded") == (401, code)
    assert deliver(secret, handled, "refund", "refunded") == (200, code)
    assert deliver(secret, new, None, "lost", "line.events") == (200, code)
    assert deliver(secret, new, "refund", "refunded") == (200, None)
    assert deliver(secret, new + 1, "unredeem", "paid") == (200, None)
    example.assert_the_books_balance()


def test_the_page_is_told_that_yen_have_no_decimals(example):
    assert Client(example.port).get("/offer").json["digits"] == 0


def test_the_manual_shows_the_settings_that_the_example_writes(example):
    written = (example.data / "connection.toml").read_text().replace(f":{example.port}", ":3000")
    without_secrets = re.sub(r'\b(token = "|secret = "whsec_)[^"]+', r"\1...", written)
    assert without_secrets.replace("JPY", "CNY") == blocks("shop.md", "What seckill is told", "toml")[0]
