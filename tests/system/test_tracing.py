"""One purchase can be followed by its request's ids: in the reply, in the log and in the order's history."""

import json
import os
import re
import select
import uuid

import pytest

from harness import eventually
from harness.backups import Dump
from harness.line import LineSale
from harness.losses import await_restored
from harness.reloading import reload
from harness.sale import with_key
from harness.wire import at_once, request

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
TRACEPARENT = f"00-{TRACE}-{PARENT}-01"

pytestmark = pytest.mark.settings(log={"format": "json"})


def traced(request_id):
    return {"X-Request-Id": request_id, "traceparent": TRACEPARENT}


def ids_in(reply):
    version, trace, parent, flags = reply.headers["traceparent"].split("-")
    assert re.fullmatch("00 [0-9a-f]{32} [0-9a-f]{16} 0[01]", f"{version} {trace} {parent} {flags}")
    return reply.headers["X-Request-Id"], trace


def ids_in_history(order):
    return [
        (each["cause"], each.get("requestId"), each.get("traceId")) for each in order.get().ok()["history"]
    ]


def lines(server, **wanted):
    logged = map(json.loads, server.log.rpartition("\n")[0].splitlines())
    return [line for line in logged if line.items() >= wanted.items()]


def story_in_log(server, order, length):
    def whole():
        found = lines(server, order=order.id)
        assert len(found) == length, found
        return [
            (line.get("cause", line["event"]), line.get("request_id"), line.get("trace_id")) for line in found
        ]

    return eventually(whole)


@pytest.mark.sanitized
def test_each_step_of_an_order_has_the_ids_of_its_request(shop):
    sale = shop.sale(maxQuantity=3)
    order = sale.buy(1, json={"quantity": 3}, headers=traced("buy-1")).stored()
    path = f"/admin/orders/{order.id}"
    paid = shop.admin.post(f"{path}/pay", {"paymentId": "p"}, headers={"X-Request-Id": "pay-1"})
    redeemed = order.redeem(json={"quantity": 1}, headers=with_key() | {"traceparent": TRACEPARENT})
    refunded = order.refund(json={"quantity": 2}, headers=with_key())

    assert (order.headers["X-Request-Id"], order.headers["traceparent"]) == ("buy-1", TRACEPARENT)
    assert (ids_in(paid)[0], ids_in(redeemed)[1]) == ("pay-1", TRACE)
    steps = [ids_in(reply) for reply in (order, paid, redeemed, refunded)]
    assert len({request_id for request_id, _ in steps} | {TRACE}) == 5
    later = [(cause, *ids) for cause, ids in zip(("pay", "redeem", "refund"), steps[1:], strict=True)]
    assert ids_in_history(order) == [("store", "buy-1", TRACE), *later]
    assert story_in_log(shop.server, order, 4) == [("order_won", "buy-1", TRACE), *later]
    (refund,) = lines(shop.server, cause="refund")
    assert [refund[name] for name in ("sale", "units", "amount", "state")] == [
        str(sale.id),
        "2",
        "16000",
        "redeemed",
    ]


def test_a_payment_that_pays_nothing_can_be_found_by_its_request(shop):
    order = shop.sale().stored_order(1)
    order.cancel().ok()
    for number in range(12):  # More than the log lets through of a warning.
        payment = {"paymentId": f"late-{number}"}
        assert (
            shop.admin.post(f"/admin/orders/{order.id}/pay", payment, headers=traced(str(number))).status
            == 409
        )
    (line,) = eventually(lambda: lines(shop.server, request_id="11"))
    assert (line["event"], line["payment"], line["order"], line["trace_id"]) == (
        "payment_stray",
        "late-11",
        order.id,
        TRACE,
    )


def test_cancelling_has_its_request_and_what_no_request_caused_has_none(shop):
    sale = LineSale(shop, 1, pay_within=2)
    first = sale.buy(1).stored()
    sale.join(2)
    shop.buyer(1).post(f"/voucher-order/{first.id}/cancel", headers=traced("leave")).ok()
    second = sale.order_of(2).wait_for("expired")

    assert ids_in_history(first)[1] == story_in_log(shop.server, first, 2)[1] == ("cancel", "leave", TRACE)
    assert ids_in_history(second) == [("store", None, None), ("expire", None, None)]
    assert story_in_log(shop.server, second, 2) == [("entry_won", None, None), ("expire", None, None)]


@pytest.mark.parametrize(
    ("rules", "action"), [({}, ""), ({"maxQuantity": 2}, ""), ({"waitList": True}, "/entry")]
)
def test_in_a_batch_with_losers_each_winner_keeps_its_own_ids(shop, rules, action):
    sale = shop.sale(stock=21, **rules)
    sale.buy_when_available(100)
    buyers = [buyer for buyer in range(1, 31) for _ in range(2)]
    shop.login(buyers)
    path = f"/voucher-order/seckill/{sale.id}{action}"
    asked = [
        request("POST", path, f"Authorization: {shop.token(buyer)}", f"X-Request-Id: {buyer}/{number}")
        for number, buyer in enumerate(buyers)
    ]
    replies = at_once(shop.server, asked)

    assert [reply.headers["X-Request-Id"] for reply in replies] == [f"{b}/{n}" for n, b in enumerate(buyers)]
    metrics = shop.server.metrics()
    assert (
        metrics['seckill_batch_size_sum{hop="admit"}'] > 2 * metrics['seckill_batch_size_count{hop="admit"}']
    )
    for row in sale.wait_for_rows(21)[1:]:
        request_id = shop.admin.get(f"/admin/orders/{row['id']}").ok()["history"][0]["requestId"]
        buyer, number = map(int, request_id.split("/"))
        assert (buyer, replies[number].success) == (row["user_id"], True)


def test_ids_that_cannot_be_used_are_replaced_and_refuse_nothing(shared_shop):
    def answer(**headers):
        return ids_in(shared_shop.http.get("/healthz", headers=headers))

    for request_id in ("x" * 128, str(uuid.uuid4()), "Root=1-67891233-abcdef;Sampled=1", "|a.1.", "'%s?--"):
        assert answer(**{"X-Request-Id": request_id})[0] == request_id
    for request_id in ("", "x" * 129, "two words", 'quo"te', "back\\slash", "é", "tab\there"):
        assert re.fullmatch("[0-9a-f]{32}", answer(**{"X-Request-Id": request_id})[0])

    assert answer(traceparent=f"cc-{TRACE}-{PARENT}-01-a-later-field")[1] == TRACE
    wrong = [TRACEPARENT.upper(), TRACEPARENT[:-1], f"{TRACEPARENT}-more", f"ff{TRACEPARENT[2:]}", TRACE]
    wrong += [TRACEPARENT.replace(TRACE, "0" * 32), TRACEPARENT.replace(PARENT, "0" * 16)]
    traces = {answer(traceparent=text)[1] for text in wrong}
    assert len(traces - {TRACE, "0" * 32}) == len(wrong)


def test_errors_have_ids_and_replies_for_caches_have_none(shared_shop):
    shop, headers = shared_shop, traced("mine")
    errors = [shop.http.get(path, headers=headers) for path in ("/nothing", "/user/me", "/admin/sales")]
    errors.append(shop.http.post("/voucher-order/seckill/1", headers=headers | {"Content-Length": "99999"}))
    assert [(reply.status, *ids_in(reply)) for reply in errors] == [
        (n, "mine", TRACE) for n in (404, 401, 401, 413)
    ]

    public = shop.http.get(f"/voucher/seckill/{shop.sale().id}/status", headers=headers)
    assert "public" in public.headers["Cache-Control"]
    assert not {"X-Request-Id", "traceparent"} & set(public.headers)


@pytest.mark.slow
def test_the_ids_of_a_payment_come_back_with_it_after_a_restore(shop):
    order = shop.sale().buy(1, headers=traced("buy")).stored()
    dump = Dump(shop)
    paid = order.pay()
    dump.restore()
    await_restored(shop)
    assert ids_in_history(order) == [("store", "buy", TRACE), ("pay", *ids_in(paid))]


def test_a_refusal_logs_nothing_and_the_settings_choose_what_else_does(shop):
    server, sale, small = shop.server, shop.sale(), shop.sale(stock=1)
    reload(server, log={"level": "debug"})
    order = small.buy(1, headers=traced("buy")).stored()
    assert sorted(story_in_log(server, order, 2)) == [
        ("order_stored", "buy", TRACE),
        ("order_won", "buy", TRACE),
    ]

    refusals = [small.buy(1, headers=traced("no")), small.buy(2, headers=traced("no"))]
    refusals += [order.redeem(headers=traced("no")), shop.http.get("/user/me", headers=traced("no"))]
    assert [reply.code for reply in refusals] == ["duplicate", "sold_out", "not_paid", None]
    reload(server, log={"level": "info", "orders": False})
    unlogged = sale.paid_order(1)
    reload(server, log={"orders": True})
    story_in_log(server, sale.paid_order(2), 2)
    assert lines(server, request_id="no") == lines(server, order=unlogged.id) == []

    quiet = shop.serve(log={"level": "warn"})
    sale.buy_when_available(3, via=quiet)
    assert quiet.stop() == 0
    assert lines(quiet, level="info") == []


class UnreadLog:
    """A pipe for a server's standard error, which nobody reads before `read_until`."""

    def __init__(self, path):
        os.mkfifo(path)
        self.prefix = ["sh", "-c", 'exec "$@" 2>"$0"', path]
        self._pipe = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def read_until(self, wanted):
        text = bytearray()
        while wanted not in text[-70_000:]:
            assert select.select([self._pipe], [], [], 30)[0]
            text += os.read(self._pipe, 65536)
        return text.rpartition(b"\n")[0].splitlines()

    def close(self):
        os.close(self._pipe)


@pytest.mark.sanitized
def test_a_log_that_nobody_reads_holds_up_neither_a_buyer_nor_the_stop(idle_shop, own, tmp_path):
    server = idle_shop.serve(prefix=own(UnreadLog(tmp_path / "log")).prefix)
    sale = idle_shop.sale(stock=1001)  # Their lines are three times what a pipe holds.
    assert len(sale.crowd(range(1000)).wait().wins) == 1000
    sale.paid_order(1000)
    assert server.stop() == 0


@pytest.mark.slow
def test_lines_past_the_queue_are_dropped_and_counted(idle_shop, own, tmp_path):
    log, buyers = own(UnreadLog(tmp_path / "log")), 50_000
    server = idle_shop.serve(prefix=log.prefix)
    assert len(idle_shop.sale(stock=buyers).crowd(range(buyers)).wait().wins) == buyers
    dropped = server.metrics()["seckill_log_lines_dropped_total"]

    logged = [json.loads(line) for line in log.read_until(b'"log_lines_dropped"')]
    assert int(next(line for line in logged if line["event"] == "log_lines_dropped")["lines"]) >= dropped > 0
    assert buyers - dropped <= sum(line["event"] == "order_won" for line in logged) < buyers
