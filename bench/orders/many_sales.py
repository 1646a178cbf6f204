"""Work that must not grow with the number of sales, lines or sizes."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from harness import Client, Sale, eventually
from harness.wire import Wire

from ..checks import expect
from . import requests
from .findings import Target
from .idle import commands_at_rest, import_sales, milliseconds
from .lookups import state_mark
from .replay import Load
from .scene import WON, Run, Scene, new_scene, settle

_LINES, _SIZES, _HAND_OVERS = 5000, 500, 20
_UNITS = 5  # Of each imported sale.


def idle_lines(run: Run) -> None:
    """5,000 sold-out sales in which one buyer waits: Redis's commands, a hand-over, an unknown order id"""
    add, few = run.findings.add_figure, Target("≤", 1000)
    for _ in range(run.rounds):
        with new_scene(run) as scene:
            scene.shop.sale(1)
            unknown = _unknown_ids()
            alone = [milliseconds(scene, load) for load in unknown]

            ids = import_sales(scene, run.scaled(_LINES))
            title = f"{len(ids):,} idle lines"
            wins = [
                requests.buy(_holder(at, unit), sale) for at, sale in enumerate(ids) for unit in range(_UNITS)
            ]
            scene.send_all(Load("Wins", wins, WON))
            entries = [requests.enter_line(_holder(at, _UNITS), sale) for at, sale in enumerate(ids)]
            scene.send_all(Load("Entries", entries, state_mark("waiting")))
            settle("rows", partial(scene.shop.scalar, "SELECT COUNT(*) FROM tb_voucher_order"), len(wins))

            add(f"{title}: Redis commands a second", commands_at_rest(scene, title, few), few)
            for load, before in zip(unknown, alone, strict=True):
                add(f"{title}: {load.title}, to one sale", milliseconds(scene, load) / before, Target("≤", 2))
            chosen = random.Random(0).sample(list(enumerate(ids)), min(_HAND_OVERS, len(ids)))
            times = [1000 * _hand_over(scene, at, sale) for at, sale in chosen]
            add(f"{title}: a hand-over, median in ms", statistics.median(times), Target("≤", 100))
            add(f"{title}: the slowest of {len(times)}, ms", max(times))


def _holder(place_of_sale: int, unit: int) -> int:
    return (_UNITS + 1) * place_of_sale + unit + 1


def _unknown_ids() -> list[Load]:
    """Their times are spread over the last year."""
    dice, now = random.Random(0), int(time.time()) - 1_640_995_200
    ids = [str((now - dice.randrange(600, 365 * 86400)) << 32 | dice.randrange(2**32)) for _ in range(100)]
    return [
        Load(title, [ask(1, each) for each in ids], '"code":"no_such_order"', connections=1, sampled=False)
        for title, ask in (
            ("polling an unknown id", requests.poll_by_id),
            ("cancelling one", requests.cancel),
        )
    ]


def _hand_over(scene: Scene, place: int, sale: int) -> float:
    """Seconds from sending a cancellation until the buyer who waited is shown a win."""
    holder, waiting = _holder(place, 0), _holder(place, _UNITS)
    order = scene.shop.scalar(
        "SELECT id FROM tb_voucher_order WHERE voucher_id = %s AND user_id = %s", sale, holder
    )
    time.sleep(random.random() / 10)  # At any moment of the keeper's pause.
    with Wire(scene.shop.server.port) as wire:
        began = time.monotonic()
        wire.ask(requests.cancel(holder, str(order)).encode()).ok()
        while wire.ask(requests.poll_entry(waiting, sale).encode()).state != "won":
            expect("a hand-over within a minute", time.monotonic() < began + 60, True)
            time.sleep(0.002)
        seconds = time.monotonic() - began
    eventually(lambda: waiting in Sale(scene.shop, sale).live_orders())
    return seconds


def repair_of_a_size(run: Run) -> None:
    """For how long the other sizes are `busy` while one of 500 is repaired"""
    with new_scene(run) as scene:
        ids = import_sales(scene, max(2, run.scaled(_SIZES)), in_a_campaign=_SIZES * 3)
        repaired, other = ids[0], ids[-1]
        purchase = requests.buy(1, other)
        buyer = Client(scene.shop.server.port, purchase.authorization)
        eventually(lambda: buyer.post(purchase.path).ok())
        for _ in range(run.rounds):
            with ThreadPoolExecutor(1) as pool:
                repair, busy = pool.submit(scene.shop.admin.post, f"/admin/sales/{repaired}/repair"), 0.0
                while not repair.done():
                    asked, code = time.monotonic(), buyer.post(purchase.path).code
                    expect("a holder's purchase", code in ("busy", "duplicate"), True)
                    busy += time.monotonic() - asked if code == "busy" else 0
            expect("the repaired size's audit", repair.result().ok()["balanced"], True)
            run.findings.add_figure(
                f"A repair of one size in {len(ids)}: another is `busy`, s", busy, Target("≤", 1)
            )
