"""Buyers look for their orders."""

from ..checks import expect
from . import requests
from .findings import Target
from .replay import Load
from .scene import RuledSale, Run, Scene, new_scene, settle

_POLLING, _LISTING = Target("≥", 0.4), Target("≥", 0.25)


def state_mark(state: str) -> str:
    return f'"state":"{state}"'


def stored_lookups(scene: Scene, buyers: int, *, sales: int) -> list[Load]:
    """By id, by sale, as a loser, and the list, after so many buyers have won in each of so many sales."""
    winners_of = {}
    for _ in range(sales):
        sale = RuledSale(scene.shop, buyers)
        winners_of[sale.id] = dict(scene.sell(sale, buyers))
        sale.await_stock(0)
    winners, unpaid = winners_of[sale.id].items(), state_mark("unpaid")
    by_id = [requests.poll_by_id(buyer, order) for buyer, order in winners]
    by_sale = [requests.poll_by_sale(buyer, sale.id, order) for buyer, order in winners]
    as_loser = [requests.poll_by_sale(buyers + buyer, sale.id) for buyer, _ in winners]
    lists = [
        requests.list_orders(buyer, *(orders[buyer] for orders in winners_of.values()))
        for buyer, _ in winners
    ]
    return [
        Load("Polling a stored order by id", by_id, unpaid),
        Load("Polling a stored order by sale", by_sale, unpaid),
        Load("Polling as a loser", as_loser, '"code":"no_such_order"'),
        Load("A buyer's list", lists, unpaid),
    ]


def stored(run: Run) -> None:
    """Polling a stored order by id, by sale and as a loser; a buyer's list of two orders"""
    with new_scene(run) as scene:
        *polls, lists = stored_lookups(scene, run.orders, sales=2)
        scene.measure_in_turns([*((load, _POLLING) for load in polls), (lists, _LISTING)])


def queued(run: Run) -> None:
    """Polling an order by id and by sale while no writer runs"""
    # The keeper would store the wins once they are overdue.
    with new_scene(run, {"keeper": {"overdue": "1h"}}, roles="gateway,relay,keeper,notifier") as scene:
        sale = RuledSale(scene.shop, run.orders)
        winners, mark = scene.sell(sale, run.orders), state_mark("queued")
        by_id = [requests.poll_by_id(buyer, order) for buyer, order in winners]
        by_sale = [requests.poll_by_sale(buyer, sale.id, order) for buyer, order in winners]
        scene.measure_in_turns(
            [
                (Load("Polling a queued order by id", by_id, mark), _POLLING),
                (Load("Polling a queued order by sale", by_sale, mark), _POLLING),
            ]
        )
        expect("rows without a writer", sale.count_rows("TRUE"), 0)
        scene.shop.serve("writer")
        sale.await_stock(0)
        settle("units in no row", lambda: scene.shop.scalar("SELECT SUM(stock) FROM tb_seckill_voucher"), 0)
