"""The frame of a fault test: a recorded crowd, one fault, and a verdict on every reply."""

import collections
import contextlib
import os
import random
import re
import time
from itertools import islice

import pymysql
import pytest

from .waiting import eventually

# Seed 0 always runs. SECKILL_TEST_SEEDS="7 8 9" chooses the others, which need --long.
_LONG_SEEDS = [int(seed) for seed in os.environ.get("SECKILL_TEST_SEEDS", "1 2 3").split()]
by_seed = pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in _LONG_SEEDS)]
)

UPGRADED = "its keys do not say on which Redis they were made"
NEW_HISTORY = "Redis has restarted or failed over"

# The keeper would store what the queue lost and rebuild what a release missed, and so hide the fault.
NO_RESCUE = {"overdue": "1h"}

# The admit script reads plain sessions itself. Under a limit for each buyer, even one that nobody
# reaches, all are looked up in a step of their own.
by_session_path = pytest.mark.parametrize(
    (),
    [
        pytest.param(id="sessions_in_script"),
        pytest.param(id="sessions_looked_up", marks=pytest.mark.settings(limit={"buyer_rate": 1_000_000})),
    ],
)


def next_session_paths(shop, count):
    """Who reads the next `count` sessions, as Redis's MONITOR tells: a set of "script" and "lookup"."""
    with shop.redis.monitor() as monitor:
        reads = (seen for seen in monitor.listen() if seen["command"].startswith("HGET login:token:"))
        return {"script" if read["client_type"] == "lua" else "lookup" for read in islice(reads, count)}


class Trial:
    """A sale under a paced crowd. The seed sets the pace, the moment of the fault and how long it lasts."""

    stock = 3000
    last_units = 20

    def __init__(self, shop, seed, *, rate=60, via=None, connections=None):
        self.shop = shop
        self._random = random.Random(seed)
        # The promise is 5 s. Seed 0 also runs beside compilers and under sanitizers.
        self._patience = 5 if seed else 30
        self.sale = shop.sale(stock=self.stock)
        self._latecomers = range(self.stock + 1, self.stock + 1 + 2 * self.last_units)
        shop.login_once(self._latecomers)
        self.crowd = self.sale.crowd(
            range(1, self.stock + 1),
            via,
            connections=connections or self._random.randint(8, 24),
            rate=rate * self._random.uniform(0.8, 1.2),
            duration=280,
        )
        self.sale.wait_for_rows(self._random.randint(5, 30))
        if not connections:
            self._assert_the_session_path()

    def _assert_the_session_path(self):
        """The fault is about to meet the path that the settings choose."""
        settings = self.shop.settings
        if "+cluster" in settings["redis"]["url"]:
            return  # There is one path: no script can reach both a sale's slot and a session's.
        expected = "lookup" if "buyer_rate" in settings.get("limit", {}) else "script"
        assert next_session_paths(self.shop, 3) == {expected}

    def sees(self, code, count=None):
        """Waits for more such replies to requests that are sent from now on."""
        return self.crowd.wait_for(code, count or self._random.randint(5, 25), after=time.monotonic())

    @contextlib.contextmanager
    def wins_in_flight(self):
        """Holds the writer up inside its transaction, so that the block meets confirmed wins without rows."""
        connection = self.shop.mariadb.connect(self.shop.database, autocommit=False)
        try:
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT 1 FROM tb_seckill_voucher WHERE voucher_id = %s FOR UPDATE", [self.sale.id]
                )
            in_flight = {win.buyer for win in self.sees("won")}
            assert not in_flight & self.sale.live_orders().keys()
            assert len(self.crowd.wins) < self.stock - self.last_units
            yield
        finally:
            with contextlib.suppress(pymysql.Error):
                connection.close()

    def recovers(self):
        """The servers are back: selling and storing go on unaided."""
        back = time.monotonic()
        wins = self.crowd.wait_for("won", 10, after=back)
        pause = min(win.received for win in wins) - back
        self.sale.wait_for_rows(len(self.crowd.wins))
        print(f"selling after {pause:.2f} s, all stored after {time.monotonic() - back:.2f} s")
        assert pause < self._patience

    def keeps_the_promises(self):
        """Recovers, sells the sale out, and compares every reply with MySQL."""
        self.recovers()
        self.crowd.settle()
        self._assert_refusals_took_nothing()
        told = self.crowd.wins

        self.sale.restock(len(told) + self.last_units - self.stock).ok()
        rush = self.sale.crowd([*self._latecomers, *told]).wait()
        assert rush.codes["won"] + rush.codes["duplicate"] == len(told) + self.last_units, rush.codes
        assert told.items() <= rush.wins.items()

        assert len(self.sale.wait_for_rows(len(rush.wins))) == len(rush.wins)
        assert self.sale.live_orders() == rush.wins
        assert self.sale.mysql_stock == 0
        assert self.shop.scalar("SELECT COUNT(*) FROM seckill_rejected_order") == 0
        assert (audit := self.sale.audit()).balanced, audit
        assert rebuild_reasons(self.shop) <= {NEW_HISTORY}

    def _assert_refusals_took_nothing(self):
        stories = collections.defaultdict(list)
        for answer in self.crowd.answers:
            stories[answer.buyer].append(answer.code)
        for buyer, (*earlier, last) in stories.items():
            in_doubt = {"unconfirmed", "lost"} & set(earlier)
            assert last == "won" or (last == "duplicate" and in_doubt), (buyer, earlier, last)


def rebuild_reasons(shop):
    logs = "".join(server.log for server in shop.servers)
    return set(re.findall(r'event=rebuild_started .*reason="(.*?)"', logs))


def await_log(server, event):
    eventually(lambda: f"event={event}" in server.log, 60, what=f"{event} in {server.log_path}")
