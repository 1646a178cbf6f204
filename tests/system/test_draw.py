"""The draw: entries close, are shuffled once by a seed that anyone can check, and become a wait list."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from harness import Crowd, eventually, run_seckill
from harness.beacon import QUICKNET, SIGNATURES, Relay, time_of
from harness.line import DrawSale, in_seconds, line_events
from harness.planting import figures
from harness.serving import serving_shop
from harness.trial import NO_RESCUE


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, keeper=NO_RESCUE) as shop:
        yield shop
        assert "rebuild_started" not in shop.server.log


@pytest.mark.sanitized
def test_a_draw_from_its_commitment_to_its_wait_list(shop):
    sale = DrawSale(shop, 10, maxQuantity=3, pay_within=3600)
    for buyer in range(7001, 7031):
        sale.join(buyer, quantity=1 + buyer % 3)
    assert {entry["state"] for entry in sale.told.values()} == {"entered"}
    assert not {"place", "rank"} & sale.entry(7001).ok().keys()
    assert (sale.get().state, sale.buy(7001).code) == ("taking_entries", "draw_pending")
    assert not any(sale.published().get(name) for name in ("secret", "seed", "manifestHash"))
    assert shop.http.get(f"{sale.path}/manifest").code == "draw_pending"
    secret = shop.scalar("SELECT secret FROM seckill_draw WHERE voucher_id = %s", sale.id)
    shown = [shop.admin.get(path).text for path in (sale.path, f"/admin/sales/{sale.id}", "/admin/actions")]
    assert secret not in "".join([*shown, shop.server.log])
    pollers = sale.crowd([51, 52], retry=Crowd.UNSETTLED | {"draw_pending", "sold_out"})

    winners, others = sale.close().assert_fairly_drawn()
    assert not pollers.stop().wins
    assert (sale.published()["secret"], sale.published()["units"]) == (secret, 10)
    assert shop.http.get(f"{sale.path}/manifest").headers["Content-Type"].startswith("text/plain")
    assert {event["userId"] for event in line_events(shop, sale) if event["state"] == "won"} == set(winners)

    late = sale.enter(1).ok()
    assert (late["state"], late["place"], late.get("rank")) == ("waiting", len(others) + 1, None)
    sale.restock(sale.told[others[0]]["quantity"]).ok()
    sale.comes_to([*winners, others[0]], waiting=[*others[1:], 1])
    assert sale.published()["units"] == 10
    run_seckill("draw", "verify", sale.url).ok()


def test_entering_often_or_again_gives_one_ticket_and_leaving_none(shop):
    sale = DrawSale(shop, 2).join(1, 2, 3, 4, 5)
    assert {sale.enter(1).ok()["ticket"] for _ in range(5)} == {sale.told[1]["ticket"]}
    for _ in range(3):
        assert sale.leave(2).state == "left"
        sale.join(2)
    sale.leave(3).ok()
    del sale.told[3]

    sale.close().assert_fairly_drawn()
    assert (sale.entry(3).state, sale.entry(3).ok().get("rank")) == ("left", None)


def test_neither_a_ticket_nor_a_rank_follows_the_order_of_arrival(shop):
    sale, other = DrawSale(shop, 1).join(*range(1, 41)), DrawSale(shop, 1).join(*range(1, 41))
    tickets = [entry["ticket"] for entry in sale.told.values()]
    assert sorted(tickets) not in (tickets, tickets[::-1])
    assert not set(tickets) & {entry["ticket"] for entry in other.told.values()}
    assert sale.commitment != other.commitment
    sale.close()
    assert len({tuple(range(1, 41)), tuple(other.close().ranking()), tuple(sale.ranking())}) == 3


def test_draws_with_no_entries_or_too_few_end_in_an_open_sale(shop):
    empty, few = DrawSale(shop, 2).close(), DrawSale(shop, 3).join(1, 2).close()
    assert empty.assert_fairly_drawn() == ([], [])
    assert sorted(few.assert_fairly_drawn()[0]) == [1, 2]
    for sale in (empty, few):
        sale.wait_for_state("open")
        sale.buy_when_available(9)
        run_seckill("draw", "verify", sale.url).ok()
    empty.comes_to([9], waiting=[])
    few.comes_to([1, 2, 9], waiting=[])


def test_the_time_moves_until_entries_close_and_never_after(shop):
    for outside in (-3600, 7200):
        refused = shop.admin.post("/voucher/seckill", shop.voucher(drawTime=in_seconds(outside)))
        assert (refused.status, "drawTime" in refused.text) == (400, True)
    sale = DrawSale(shop, 1).join(1, 2)
    later = in_seconds(2400)
    sale.edit(drawTime=later).ok()
    assert datetime.fromisoformat(sale.published()["drawTime"]) == datetime.fromisoformat(later)
    assert sale.edit(endTime=in_seconds(600)).status == 400

    sale.close().assert_fairly_drawn()
    drawn = sale.published()
    for change in (later, None):
        assert (refused := sale.edit(drawTime=change)).status in (400, 409), refused
    sale.edit(title="Still editable").ok()
    assert sale.published() == drawn


def test_a_sale_without_a_draw_says_so(shop):
    for sale, code in ((shop.sale(waitList=True).id, "no_draw"), (987654, "no_such_sale")):
        path = f"/voucher/seckill/{sale}/draw"
        assert shop.http.get(path).code == shop.http.get(f"{path}/manifest").code == code
        assert run_seckill("draw", "verify", shop.server.url + path).status == 1


def test_a_paused_draw_hands_over_when_it_resumes(shop):
    sale = DrawSale(shop, 2).join(1, 2, 3)
    sale.pause().ok()
    sale.close().ranking()
    assert sale.rows() == []
    sale.resume().ok()
    sale.assert_fairly_drawn()


def test_every_entry_confirmed_around_the_close_is_in_the_draw_or_behind_it(shop):
    sale = DrawSale(shop, 5)
    crowd = sale.entering_crowd(range(1001, 4001), rate=150, retry=Crowd.UNSETTLED | {"draw_pending"})
    crowd.wait_for("won", 20)
    sale.close().wait_for_field("seed")
    crowd.wait_for("won", 20, after=time.monotonic())
    entries = {answer.buyer: sale.entry(answer.buyer).ok() for answer in crowd.settle().answers}

    sale.told = {buyer: entry for buyer, entry in entries.items() if entry.get("rank")}
    late = sorted(entries.keys() - sale.told.keys(), key=lambda buyer: entries[buyer]["place"])
    ranking = sale.ranking()
    assert len(late) >= 20
    sale.comes_to(ranking[:5], waiting=[*ranking[5:], *late])


@pytest.fixture
def relay(own):
    return own(Relay())


@pytest.fixture
def beacon_shop(make_shop, relay):
    shop = make_shop(draw={"beacon": relay.url, "notice": "1s"}, keeper=NO_RESCUE)
    shop.serve()
    return shop


def assert_undrawn(sale):
    assert not any(sale.published().get(name) for name in ("secret", "seed", "beaconSignature"))
    assert (figures(sale)["state"], sale.buy(9).code, sale.rows()) == ("drawing", "draw_pending", [])


@pytest.mark.slow
@pytest.mark.sanitized
def test_a_beacon_that_is_down_late_or_wrong_delays_the_draw_and_changes_nothing(beacon_shop, relay):
    def asked_twice_more():
        before = len(relay.asked)
        eventually(lambda: len(relay.asked) >= before + 2)

    sale = DrawSale(beacon_shop, 2).join(*range(1, 7))
    relay.down = relay.withheld = True
    sale.close()
    asked_twice_more()
    assert_undrawn(sale)

    relay.down = False
    fixed = sale.wait_for_field("beaconRound")
    number = fixed["beaconRound"]
    assert (fixed["beaconChain"], fixed["entries"]) == (QUICKNET, 6)
    assert time_of(number) > datetime.fromisoformat(fixed["closedTime"]).timestamp()
    assert sale.edit(drawTime=in_seconds(600)).status in (400, 409)
    eventually(relay.rounds_asked)
    asked_twice_more()
    assert_undrawn(sale)
    assert beacon_shop.sale().buy(1).stored()

    relay.instead = {"round": 42, "signature": SIGNATURES[42]}
    relay.withheld = False
    asked_twice_more()
    relay.instead = {"round": number, "signature": relay.signature[:-1] + "0"}
    asked_twice_more()
    assert_undrawn(sale)

    relay.instead = None
    sale.assert_fairly_drawn()
    assert fixed.items() <= sale.published().items()
    assert (sale.published()["beaconSignature"], set(relay.rounds_asked())) == (relay.signature, {number})
    run_seckill("draw", "verify", sale.url, "--beacon", relay.url, "--round", number).ok()


def test_the_round_is_at_least_the_notice_away_when_the_manifest_appears(make_shop, own):
    relay = own(Relay())
    relay.withheld = True
    shop = make_shop(draw={"beacon": relay.url, "notice": "10m"})
    shop.serve()
    sale = DrawSale(shop, 1).join(1)
    fixed = sale.close().wait_for_field("manifestHash")

    due = time_of(fixed["beaconRound"])
    assert 600 <= due - datetime.fromisoformat(fixed["closedTime"]).timestamp() <= 610
    assert sale.manifest() == f"{sale.told[1]['ticket']} 1\n"
    assert_undrawn(sale)
    early = run_seckill("draw", "verify", sale.url)
    assert early.status == 1
    assert early.stderr.endswith(f"--manifest-hash {fixed['manifestHash']} --round {fixed['beaconRound']}\n")


def test_an_earlier_draw_time_keeps_no_entry_out_before_it_is_committed(shop):
    sale = DrawSale(shop, 1)

    def in_redis(field):
        return int(shop.redis.hget(sale.key("sale"), field))

    edits, announced = in_redis("revision"), in_redis("draw_time")
    with ThreadPoolExecutor(1) as pool:
        with (
            shop.mariadb.connect(shop.database, autocommit=False) as connection,
            connection.cursor() as cursor,
        ):
            cursor.execute("SELECT 1 FROM seckill_0_position FOR UPDATE")  # Every commit needs this row.
            edit = pool.submit(sale.edit, drawTime=in_seconds(600))
            eventually(lambda: in_redis("revision") > edits)
            assert in_redis("draw_time") == announced
        edit.result().ok()

    assert in_redis("draw_time") < announced
