"""What a waiting crowd costs, and what it takes from the buyers."""

import contextlib
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from harness import Sale
from harness.line import DrawSale
from harness.nginx import ShippedCache
from harness.wire import Wire

from ..checks import expect
from . import requests
from .findings import Target
from .idle import import_sales
from .lookups import state_mark
from .replay import Load, replay
from .scene import WON, RuledSale, Run, Scene, new_scene

_POLLERS, _FLOODERS = 2000, 500
_UNKNOWN = '"code":"no_such_sale"'


def status(run: Run) -> None:
    """The public status, without a cache and through the shipped one"""
    with new_scene(run) as scene:
        sale = scene.shop.sale(7)
        load = Load("Status", [requests.read(f"/voucher/seckill/{sale.id}/status")], '"stock":7,')
        scene.measure_in_turns([(load, Target("≥", 1))])
        expect("the stock in Redis and MySQL", (sale.redis_stock, sale.mysql_stock), (7, 7))

        with contextlib.closing(ShippedCache(run.stage.new_folder("nginx"), scene.shop.server.port)) as cache:
            (tally,) = replay(cache.start().port, [load], 3 * run.seconds)
            run.findings.add_figure("Status through the cache, a second", tally.rate)
            let_through = len(cache.let_through()) / tally.seconds
            run.findings.add_figure("Of those, reaching the service", let_through, Target("≤", 2))


def rush_beside_pollers(run: Run) -> None:
    """The rush for a plain sale, alone and beside 2,000 pollers who never pause"""
    with new_scene(run) as scene:
        watched = RuledSale(scene.shop, run.scaled(_POLLERS))
        winners = scene.sell(watched, run.scaled(_POLLERS))
        watched.await_stock(0)
        polls = [
            requests.poll_by_id(buyer, order)
            if buyer % 2
            else requests.poll_by_sale(buyer, watched.id, order)
            for buyer, order in winners
        ]
        pollers = Load("Polling", polls, state_mark("unpaid"), connections=_POLLERS)
        for _ in range(run.rounds):
            alone = _rush(scene)[0]
            beside, polled = _rush(scene, pollers)
            run.findings.add_figure("The rush beside the pollers, to alone", beside / alone, Target("≥", 0.6))
            run.findings.add_figure("Polls a second beside the rush", polled)


def _rush(scene: Scene, *others: Load) -> list[float]:
    """One buyer in a hundred wins. Returns the replies a second of the rush, and of each other load."""
    buyers = range(1, scene.run.scaled(200_000) + 1)
    units = max(1, len(buyers) // 400)
    sale = scene.shop.sale(units)
    rush = Load("Rush", [requests.buy(buyer, sale.id) for buyer in buyers], '{"success":', sampled=False)
    tallies = scene.send(rush, *others)
    expect("`busy` in the rush", sum(tally.busy for tally in tallies), 0)
    expect("rows of the rush", len(sale.wait_for_rows(units)), units)
    return [tally.rate for tally in tallies]


def floods(run: Run) -> None:
    """One buyer's purchases beside 500 connections that flood an open route, to those beside /healthz"""
    with new_scene(run) as scene:
        kinds = _floods(scene)
        sold_out = scene.shop.sale(1)
        sold_out.buy_when_available(10**9)
        health = Load("/healthz", [requests.read("/healthz")], WON)
        for _ in range(run.rounds):
            usual = _median_purchase(scene, sold_out, health)
            run.findings.add_figure("A purchase beside a flood of /healthz, ms", 1000 * usual)
            for flood in kinds:
                ratio = _median_purchase(scene, sold_out, flood) / usual
                run.findings.add_figure(f"To that, beside {flood.title}", ratio, Target("≤", 3))


def _floods(scene: Scene) -> list[Load]:
    shop, run = scene.shop, scene.run
    ids = import_sales(scene, run.scaled(1000), in_a_campaign=500)
    shop.sql("UPDATE tb_voucher SET shop_id = 7")
    draw = DrawSale(shop, 1)
    draw.entering_crowd(range(10**6, 10**6 + run.scaled(5000))).wait()
    draw.close().wait_for_field("seed")
    sizes, unknown = ids[:500], range(10**6, 10**6 + 100_000)
    query = "&".join(f"p{number}=1" for number in range(2000))

    def flood(title: str, paths: Sequence[str], mark: str = WON) -> Load:
        return Load(title, [requests.read(path) for path in paths], mark)

    return [
        flood("a list of 1,000 vouchers", ["/voucher/list/7"]),
        flood("the campaigns of 500 sizes", [f"/voucher/seckill/{each}/campaign" for each in sizes]),
        flood("the status of 500 sizes", [f"/voucher/seckill/{each}/status" for each in sizes]),
        flood("the pages of 1,000 sales", [f"/voucher/seckill/{each}" for each in ids]),
        flood("unknown sales", [f"/voucher/seckill/{each}" for each in unknown], _UNKNOWN),
        flood("a draw", [draw.path]),
        flood("a manifest of 5,000", [f"{draw.path}/manifest"], " 1\n"),
        flood("/openapi.json", ["/openapi.json"], '"openapi"'),
        flood("2,000 query parameters", [f"/voucher/seckill/{ids[0]}?{query}"], '"field":"query"'),
    ]


def _median_purchase(scene: Scene, sale: Sale, flood: Load) -> float:
    """In seconds, on one connection."""
    flood = replace(flood, connections=_FLOODERS, sampled=False)
    port, purchase = scene.shop.server.port, requests.buy(1, sale.id).encode()
    times = []

    def buy() -> None:
        began = time.monotonic()
        with Wire(port) as wire:
            while (asked := time.monotonic()) < began + scene.run.seconds:
                expect(f"a purchase beside {flood.title}", wire.ask(purchase).code, "sold_out")
                times.append(time.monotonic() - asked)
                time.sleep(0.003)  # Or the quiet moments would have most of the purchases.

    with ThreadPoolExecutor(1) as pool:
        buying = []
        (tally,) = replay(port, [flood], scene.run.seconds, lambda: buying.append(pool.submit(buy)))
        buying[0].result()
    expect(f"`busy` in {flood.title}", tally.busy, 0)
    return statistics.median(times)
