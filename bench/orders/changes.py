"""Orders are paid and cancelled, alone and beside a crowd of pollers. No order is changed twice."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import BINARY

from ..checks import expect
from . import requests
from .findings import Target
from .lookups import state_mark
from .replay import Load
from .scene import CANCELLED_OR_EXPIRED, PAID, WON, RuledSale, Run, Scene, new_scene, settle

_POLLERS = 2000
_NEVER = Target("≤", 0)

Winners = Sequence[tuple[int, str]]


def _payments(winners: Winners, connections: int = 256) -> Load:
    payments = [requests.pay(order) for _, order in winners]
    return Load("Paying", payments, state_mark("paid"), once=True, connections=connections)


def _cancellations(winners: Winners, connections: int = 256) -> Load:
    cancellations = [requests.cancel(buyer, order) for buyer, order in winners]
    return Load("Cancelling", cancellations, state_mark("cancelled"), once=True, connections=connections)


def _expect_rows(sale: RuledSale, *, paid: int = 0, cancelled: int = 0) -> None:
    """What was confirmed is in MySQL already, and nothing else is."""
    found = sale.count_rows(f"status = {PAID} AND payment_id = CONCAT('payment-', id)")
    expect("rows paid, each with its own payment", found, paid)
    expect("rows cancelled", sale.count_rows(f"status = {CANCELLED_OR_EXPIRED}"), cancelled)


def pay(run: Run) -> None:
    """The shop reports payments"""
    with new_scene(run) as scene:
        for _ in range(run.rounds):
            sale = RuledSale(scene.shop, run.orders)
            winners = scene.sell(sale, run.orders)
            sale.await_stock(0)
            scene.measure_sold_out()
            _expect_rows(sale, paid=scene.measure(_payments(winners), Target("≥", 0.35)).right)
            sale.await_stock(0)


def pay_beside_baseline(run: Run) -> None:
    """The same, in turns with the build that --baseline names"""
    assert run.baseline
    builds = [("Paying, this build", BINARY), ("Paying, the baseline", run.baseline)]
    for number in range(run.rounds):
        turns = builds[::-1] if number % 2 else builds  # Neither always comes first.
        rates = {title: _pay_with(run, binary, title) for title, binary in turns}
        ours, theirs = (rates[title] for title, _ in builds)
        run.findings.add_figure("Paying, to the baseline", ours / theirs, Target("≥", 0.9))


def _pay_with(run: Run, binary: Path, title: str) -> float:
    """Returns the payments a second. Each build makes its own schema, on empty stores."""
    with new_scene(run, binary=binary) as scene:
        sale = RuledSale(scene.shop, run.orders)
        winners = scene.sell(sale, run.orders)
        sale.await_stock(0)
        (tally,) = scene.send(_payments(winners), title=title)
        _expect_rows(sale, paid=tally.right)
    run.findings.add_figure(f"{title}, a second", tally.rate)
    return tally.rate


def cancel(run: Run) -> None:
    """Buyers cancel; the wait list has an entry for every tenth order"""
    with new_scene(run) as scene:
        for _ in range(run.rounds):
            sale = RuledSale(scene.shop, run.orders)
            winners = scene.sell(sale, run.orders)
            losers = range(run.orders + 1, run.orders + run.orders // 10 + 1)
            entries = [requests.enter_line(buyer, sale.id) for buyer in losers]
            scene.send_all(Load("Entries", entries, state_mark("waiting")))
            sale.await_stock(0)
            scene.measure_sold_out()
            cancelled = scene.measure(_cancellations(winners), Target("≥", 0.1)).right
            _expect_rows(sale, cancelled=cancelled)
            served = min(cancelled, len(losers))
            settle("orders won from the line", partial(sale.count_rows, "ticket IS NOT NULL"), served)
            sale.await_stock(cancelled - served)


def pollers(run: Run) -> None:
    """Buying, paying and cancelling at once in one sale, with and without 2,000 pollers"""
    with new_scene(run) as scene:
        for _ in range(run.rounds):
            without, beside = (_busy_sale(scene, polled=polled) for polled in (False, True))
            run.findings.add_figure("Beside the pollers: buying, to its rate without them", beside / without)


def _busy_sale(scene: Scene, *, polled: bool) -> float:
    """Returns the purchases a second. Each wins, so that each has to be stored."""
    run = scene.run
    units = 3 * run.orders
    sale = RuledSale(scene.shop, units)
    winners = scene.sell(sale, run.orders)
    sale.await_stock(units - run.orders)

    polling = min(_POLLERS, len(winners) // 3)
    watched, changed = winners[:polling], winners[polling:]
    purchases = [requests.buy(buyer, sale.id) for buyer in range(run.orders + 1, units + 1)]
    loads = [
        Load("Buying", purchases, WON, once=True),
        _payments(changed[::2], connections=64),
        _cancellations(changed[1::2], connections=64),
    ]
    if polled:
        polls = [
            requests.poll_by_id(buyer, order) if buyer % 2 else requests.poll_by_sale(buyer, sale.id, order)
            for buyer, order in watched
        ]
        loads.append(Load("Polling", polls, state_mark("unpaid"), connections=_POLLERS))

    when = "Beside the pollers" if polled else "Without pollers"
    tallies = scene.send(*loads, title=f"{when}, all requests")
    bought, paid, cancelled = (tally.right for tally in tallies[:3])
    _expect_rows(sale, paid=paid, cancelled=cancelled)
    sale.await_stock(units - run.orders - bought + cancelled)

    for load, tally in zip(loads, tallies, strict=True):
        run.findings.add_figure(f"{when}: {load.title.lower()}, a second", tally.rate)
    if polled:
        for load, tally in zip(loads[:3], tallies, strict=False):
            run.findings.add_figure(f"{when}: `busy` in {load.title.lower()}", tally.busy, _NEVER)
        shed = 100 * tallies[3].busy / tallies[3].sent
        run.findings.add_figure(f"{when}: polls shed, each with `Retry-After`, %", shed)
    return tallies[0].rate
