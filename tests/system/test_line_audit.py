"""Differences that are planted in a line, and the line's limit. No keeper runs, so none is mended unasked."""

import pytest

from harness import eventually
from harness.line import LineSale, line_events
from harness.planting import WITHOUT_KEEPER


@pytest.fixture
def sale(idle_shop):
    """Buyer 1 has won, and 2, 3 and 4 wait."""
    idle_shop.serve(WITHOUT_KEEPER)
    sale = LineSale(idle_shop, 1).join(1, 2, 3, 4)
    eventually(lambda: len(line_events(idle_shop)) == 5)
    sale.comes_to([1], waiting=[2, 3, 4])
    return sale


@pytest.mark.sanitized
def test_the_audit_names_each_planted_difference_and_a_repair_mends_it(sale):
    shop, entries, line = sale.shop, sale.key("entries"), sale.key("line")

    def found(kind, buyer):
        assert (kind, buyer, None) in (audit := sale.audit()).differences, audit
        sale.repair().ok()
        sale.comes_to([1], waiting=[2, 3, 4])

    def change_word(buyer, place, word):
        words = shop.redis.hget(entries, buyer).split()
        words[place] = word
        shop.redis.hset(entries, buyer, " ".join(words))

    shop.redis.zadd(line, {"4": shop.redis.zscore(line, 2) - 1})
    found("out_of_turn", 4)

    change_word(3, 3, "2")
    found("wrong_entry", 3)

    change_word(1, 0, "w")
    found("wrong_entry", 1)

    shop.redis.zrem(line, 3)
    shop.redis.zadd(line, {"99": 2**33})
    found("out_of_turn", 3)

    shop.redis.hset(entries, 2, "not an entry")
    found("missing_entry", 2)

    shop.sql("DELETE FROM seckill_line ORDER BY id DESC LIMIT 1")
    found("entry_not_stored", 4)


def test_an_entry_that_replaces_another_and_is_still_on_its_way_is_no_difference(sale):
    sale.shop.server.stop()
    sale.shop.serve("gateway")
    sale.leave(3).ok()
    sale.enter(3).ok()
    assert sale.audit().differences == []


def test_a_full_line_refuses_newcomers_until_somebody_leaves(sale):
    # The scripts go by this counter, which spares the test two million entries.
    sale.shop.redis.hset(sale.key("sale"), "waiting", 1_999_999)
    sale.join(5)
    assert (sale.enter(6).code, sale.entry(6).code) == ("line_full", "no_entry")
    assert sale.enter(5).ok() == sale.told[5]
    sale.leave(2).ok()
    assert (sale.enter(6).state, sale.enter(7).code) == ("waiting", "line_full")


def test_the_shop_lists_entries_by_state(sale):
    def buyers(query):
        return [entry["userId"] for entry in sale.shop.admin.get(f"/admin/sales/{sale.id}/line?{query}").ok()]

    sale.leave(3).ok()
    eventually(lambda: buyers("state=left") == [3])
    assert (buyers("state=won"), buyers("state=waiting"), buyers("state=all")) == ([1], [2, 4], [1, 2, 3, 4])
    assert sale.shop.admin.get(f"/admin/sales/{sale.id}/line?state=asleep").status == 400
    assert sale.shop.http.get(f"/admin/sales/{sale.id}/line").status == 401
    assert sale.shop.admin.get("/admin/sales/987654/line").status == 404
