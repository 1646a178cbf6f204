"""The sale's Lua scripts, called directly on a real Redis, against a model of what they promise."""

import collections
import dataclasses
import functools
import hashlib
import itertools
import random
import re
import time

import pytest
import redis

from harness import ROOT, Redis, source_file

HOUR = 3_600_000
NOW = int(time.time() * 1000)
WINDOWS = {
    "open": (NOW - HOUR, NOW + 24 * HOUR),
    "early": (NOW + 24 * HOUR, NOW + 25 * HOUR),
    "late": (NOW - 2 * HOUR, NOW - HOUR),
}
SALE, STOCK, HOLDERS, IDS, OUTBOX, CLAIMS = (
    f"seckill:{word}:7" for word in ("sale", "stock", "order", "ids", "outbox", "claims")
)
# Neighbours that a Lua number could not tell apart.
BUYERS = [str(2**62 + number) for number in range(8)]
HISTORY = "a-history"
FIRST_ORDER = 444_773_412_875_796_481


@functools.cache
def script(name):
    """As the build embeds it."""
    source = source_file(f"{name}.lua").read_text()
    included = set()
    while include := re.search(r"-- include (\S+\.lua)", source):
        part = "" if include[1] in included else (ROOT / "src" / include[1]).read_text()
        included.add(include[1])
        source = source.replace(include[0], part, 1)
    return source.encode()


@dataclasses.dataclass
class Model:
    total: int
    window: str = "open"
    paused: bool = False
    revision: int = 0
    version: int = 0
    holders: dict = dataclasses.field(default_factory=dict)
    outbox: list = dataclasses.field(default_factory=list)

    @property
    def stock(self):
        return self.total - len(self.holders)

    def admit(self, buyers, fresh_ids, backlog):
        fresh_ids = [] if len(self.outbox) >= backlog else list(fresh_ids)
        letters, duplicates, wins = "", [], []
        for buyer in buyers:
            letters += self._refusal(buyer) or ("W" if fresh_ids else "B")
            if letters[-1] == "D":
                duplicates.append(self.holders[buyer])
            if letters[-1] == "W":
                self.holders[buyer] = fresh_ids.pop(0)
                wins += [buyer, self.holders[buyer]]
        if wins:
            self.outbox.append(" ".join(wins))
        return [letters, self.stock, "1", *duplicates]

    def _refusal(self, buyer):
        reasons = {
            "D": buyer in self.holders,
            "P": self.paused,
            "N": self.window == "early",
            "E": self.window == "late",
            "S": self.stock == 0,
        }
        return next((letter for letter, applies in reasons.items() if applies), None)

    def release(self, orders):
        self.holders = dict(holder for holder in self.holders.items() if holder not in orders)
        return "released"

    def configure(self, revision, window, paused):
        if revision < self.revision:
            return "ignored"
        self.revision, self.window, self.paused = revision, window, paused
        return "applied"

    def restock(self, version, target):
        if version > self.version:
            self.version = version
            self.total = target if target >= len(self.holders) else self.total
        return str(self.total)


class Scripts:
    """The same steps on Redis."""

    def __init__(self, client, total):
        self.redis = client
        self.reloads = 0
        client.flushall()
        begin, end = WINDOWS["open"]
        fields = {"begin": begin, "end": end, "total": total, "generation": 1}
        fields |= dict.fromkeys(["paused", "shared", "revision", "version"], 0)
        self._call(
            "load", [SALE, STOCK, HOLDERS], total, total, 0, HISTORY, *itertools.chain(*fields.items())
        )

    def admit(self, buyers, fresh_ids, backlog=100, history=HISTORY):
        keys = [SALE, STOCK, HOLDERS, IDS, OUTBOX, CLAIMS]
        requests = " ".join("-" for _ in buyers)
        return self._call(
            "admit", keys, 7, "wins", backlog, 0, " ".join(fresh_ids), history, requests, *buyers
        )

    def admit_sessions(self, sessions, fresh_ids, least_time_left, trusted=HISTORY):
        keys = [SALE, STOCK, HOLDERS, IDS, OUTBOX, CLAIMS, *sessions]
        requests = " ".join("-" for _ in sessions)
        return self._call(
            "admit", keys, 7, "wins", 100, 0, " ".join(fresh_ids), HISTORY, requests, least_time_left, trusted
        )

    def release(self, orders):
        return self._call(
            "release", [SALE, STOCK, HOLDERS, IDS, OUTBOX], " ".join(itertools.chain(*orders)), 7, 1, 0, 1, 0
        )

    def configure(self, revision, window, paused):
        begin, end = WINDOWS[window]
        fields = ["begin", begin, "end", end, "paused", int(paused)]
        return self._call("configure", [SALE], 7, revision, 0, 0, *fields)

    def restock(self, version, target):
        return self._call("restock", [SALE, STOCK], 7, 1, version, target)

    @property
    def writes(self):
        return self.redis.info("persistence")["rdb_changes_since_last_save"]

    def assert_agrees_with(self, model):
        reading = self.redis.pipeline().get(STOCK).smembers(HOLDERS).hgetall(IDS).xrange(OUTBOX)
        stock, holders, ids, outbox = reading.execute()
        assert (int(stock), holders, ids) == (model.stock, set(model.holders), model.holders)
        assert [entry for _, entry in outbox] == [
            {"generation": "1", "wins": wins, "requests": " ".join("-" for _ in wins.split()[::2])}
            for wins in model.outbox
        ]

    def _call(self, name, keys, *values):
        source = script(name)
        try:
            return self.redis.evalsha(hashlib.sha1(source).hexdigest(), len(keys), *keys, *values)
        except redis.exceptions.NoScriptError:
            self.reloads += 1
            return self.redis.eval(source, len(keys), *keys, *values)


class History:
    """Random steps, taken by both sides."""

    def __init__(self, client, seed):
        self.dice = random.Random(seed)
        self.model = Model(total=self.dice.randrange(6))
        self.scripts = Scripts(client, self.model.total)
        self.ids = map(str, itertools.count(FIRST_ORDER))
        self.ever_held = [(BUYERS[0], "1")]
        self.seen = collections.Counter()

    def step(self):
        steps = [self.admit, self.release, self.configure, self.restock, self.relay, self.forget_scripts]
        self.dice.choices(steps, weights=[10, 4, 2, 2, 2, 1])[0]()
        self.scripts.assert_agrees_with(self.model)

    def both(self, name, *values):
        expected = getattr(self.model, name)(*values)
        assert getattr(self.scripts, name)(*values) == expected, (name, values)
        return expected

    def admit(self):
        buyers = self.dice.choices(BUYERS, k=self.dice.randint(1, 6))
        fresh_ids = list(itertools.islice(self.ids, self.dice.choice([0, 1, *[len(buyers)] * 6])))
        writes = self.scripts.writes
        letters = self.both("admit", buyers, fresh_ids, self.dice.choice([2, 100]))[0]
        assert (self.scripts.writes > writes) == ("W" in letters)
        self.ever_held += self.model.holders.items()
        self.seen.update(letters)

    def release(self):
        self.both("release", self.dice.choices(self.ever_held[-12:], k=self.dice.randint(1, 3)))

    def configure(self):
        window = self.dice.choices(list(WINDOWS), weights=[4, 1, 1])[0]
        revision = self.model.revision + self.dice.randint(-1, 2)
        self.seen[self.both("configure", revision, window, self.dice.random() < 0.2)] += 1

    def restock(self):
        self.both("restock", self.model.version + self.dice.randint(-1, 2), self.dice.randrange(8))

    def relay(self):
        self.scripts.redis.xtrim(OUTBOX, 0, approximate=False)
        self.model.outbox.clear()

    def forget_scripts(self):
        self.scripts.redis.script_flush()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis"), "--appendonly", "no") as server, server.client() as client:
        yield client


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 600), marks=pytest.mark.long)], ids=str)
def test_the_scripts_follow_the_model(client, seeds):
    seen = collections.Counter()
    for seed in seeds:
        print("seed", seed)
        history = History(client, seed)
        for _ in range(80):
            history.step()
        seen += history.seen + collections.Counter(reloads=history.scripts.reloads)
    assert set(seen) == {*"WDPNESB", "applied", "ignored", "reloads"}


def test_a_session_that_needs_care_is_left_unread_and_holds_up_no_other(client):
    scripts = Scripts(client, 2)
    for session, buyer in {"ann": 1, "bo": 2, "cy": 3, "padded": "05"}.items():
        client.hset(session, "id", buyer)
    client.pexpire("ann", HOUR)
    client.set("text", 6)
    sessions = ["unknown", "ann", "unknown", "ann", "text", "padded", "bo", "cy", "unknown"]

    reply = scripts.admit_sessions(sessions, ["11", "12", "13"], HOUR // 2)
    assert reply == ["UWUDUUWSU", 0, "1", "11", "", "U 1 U 1 U U 2 3 U"]
    reply = scripts.admit_sessions(["bo", "unknown"], ["13", "14"], HOUR // 2)
    assert reply == ["DU", 0, "1", "12", "", "2 U"]
    assert scripts.admit_sessions(["bo"], [], HOUR // 2, trusted="an-earlier-one") == ["U", 0, "1", "", "U"]
    scripts.assert_agrees_with(Model(2, holders={"1": "11", "2": "12"}, outbox=["1 11 2 12"]))


def test_an_ageing_session_buys_in_its_turn_and_is_listed_unless_it_is_a_test_buyers(client):
    scripts, tester = Scripts(client, 2), str(8 * 10**15 + 1)
    for session, buyer in {"ann": 1, "ageing": 2, "tester": f"test:{tester}"}.items():
        client.hset(session, "id", buyer)
        client.pexpire(session, HOUR if session == "ann" else HOUR // 4)

    *decided, ageing, buyers = scripts.admit_sessions(["tester", "ageing", "ann"], ["11", "12"], HOUR // 2)
    assert (decided, buyers) == (["WWS", 0, "1"], f"{tester} 2 1")
    place, time_left = map(int, ageing.split())
    assert place == 1
    assert HOUR // 8 < time_left <= HOUR // 4


@pytest.mark.parametrize("key", [SALE, STOCK, HOLDERS, IDS])
def test_a_sale_that_lost_a_key_sells_nothing(client, key):
    scripts = Scripts(client, total=5)
    scripts.admit(BUYERS[:1], ["1"])
    client.delete(key)
    writes = scripts.writes

    assert scripts.admit(BUYERS[:2], ["2", "3"]) == []
    assert scripts.writes == writes


def test_a_sale_from_another_history_sells_nothing(client):
    scripts = Scripts(client, total=5)
    writes = scripts.writes

    assert scripts.admit(BUYERS[:1], ["1"], history="a-later-one") == []
    assert scripts.writes == writes


def test_a_sale_under_rebuild_takes_no_step(client):
    scripts = Scripts(client, total=5)
    scripts.admit(BUYERS[:1], ["1"])
    client.hset(SALE, "rebuild_token", "a-rebuild")
    writes = scripts.writes

    assert scripts.admit(BUYERS[:2], ["2", "3"]) == []
    assert scripts.release([(BUYERS[0], "1")]) == "not_loaded"
    assert scripts.restock(1, 9) is None
    assert scripts.writes == writes


def test_a_full_redis_still_refuses_and_releases_but_takes_nothing(client):
    scripts, model = Scripts(client, total=1), Model(total=1)
    assert scripts.admit(BUYERS[:1], ["1"]) == model.admit(BUYERS[:1], ["1"], 100)
    client.config_set("maxmemory", 1)
    try:
        assert scripts.admit(BUYERS[:2], ["2", "3"]) == ["DS", 0, "1", "1"]
        assert scripts.release([(BUYERS[0], "1")]) == model.release([(BUYERS[0], "1")])
        with pytest.raises(redis.exceptions.OutOfMemoryError):
            scripts.admit(BUYERS[1:2], ["4"])
    finally:
        client.config_set("maxmemory", 0)
    scripts.assert_agrees_with(model)
