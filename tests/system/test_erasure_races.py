"""Erasures that overlap with each other, or with a win that is on its way."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.line import LineSale
from harness.planting import settled, transaction, wait_for_statement
from harness.rules import win
from harness.support_desk import Person
from harness.traces import traces


def erase_at_once(shop, first, second):
    """The second has read what it is to rename before the first commits."""
    with ThreadPoolExecutor(2) as pool:
        with transaction(shop, "SELECT * FROM seckill_ban_list FOR UPDATE"):
            erasures = [pool.submit(first.erase)]
            wait_for_statement(shop, "SELECT edition FROM seckill_ban_list FOR UPDATE")
            erasures.append(pool.submit(second.erase))
            wait_for_statement(shop, "INSERT INTO seckill_request")
        for erasure in erasures:
            erasure.result().ok()


@pytest.mark.slow
def test_two_buyers_who_share_a_row_of_events_are_both_erased(idle_shop):
    shop = idle_shop
    with shop.serve():
        sale = shop.sale()
        settled(sale)
    people = [Person(shop), Person(shop)]
    with shop.serve("gateway"):  # So that one batch has them both.
        for person in people:
            win(sale, person.login)
    shop.serve()
    sale.wait_for_rows(2)
    sale.call_off().ok()
    eventually(
        lambda: [order["state"] for each in people for order in each.record()["orders"]] == ["cancelled"] * 2
    )

    erase_at_once(shop, *people)

    assert traces(shop, *people) == {}


def test_a_buyer_who_is_erased_twice_at_once_gets_one_alias(shop):
    ann = Person(shop)
    sale = LineSale(shop, 0).join(ann.login, 5)
    settled(sale)

    erase_at_once(shop, ann, ann)

    assert traces(shop, ann) == {}
    eventually(lambda: sale.audit().balanced)


@pytest.mark.slow
def test_a_win_that_nobody_has_been_told_of_stands_in_the_way(idle_shop):
    shop = idle_shop
    with shop.serve():
        sale = shop.sale()
        settled(sale)
    shop.redis.config_set("appendfsync", "everysec")
    shop.serve("gateway")
    ann = Person(shop)
    eventually(lambda: sale.buy(ann.login).code == "unconfirmed")

    assert ann.erase().code == "has_open_orders"
