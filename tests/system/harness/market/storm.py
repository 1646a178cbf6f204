"""The faults. A round is two of them at once, and a third while the service recovers from those."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..backups import Dump
from ..losses import IN_EACH_COMMIT, await_journal, is_held
from ..proxy import Proxy
from ..waiting import eventually
from .floor import PATIENCE

# Each fault is a method of `Storm`. Two that act on the same thing cannot run at once.
FAULTS = {
    "kill_servers": {"process"},
    "freeze_a_server": {"process"},
    "kill_redis": {"redis"},
    "freeze_redis": {"redis"},
    "wipe_redis": {"redis"},
    "cut_redis_off": {"redis"},
    "drop_replies_of_redis": {"redis"},
    "cut_mysql_off": {"mysql"},
    "drop_replies_to_commits": {"mysql"},
    "cut_rabbitmq_off": {"rabbitmq"},
    "steal_messages": {"rabbitmq"},
    "restore_a_dump": {"records"},
    "fail_over": {"records", "mysql"},
}
GOING_BACK = {"restore_a_dump", "fail_over"}


def plan_round(dice, *, going_back):
    """Three faults, of which the first two can run at once."""
    while True:
        names = [dice.choice(list(FAULTS)) for _ in range(3)]
        # Nothing can tell of a change that Redis never had, once the process that made it is dead.
        unnoticeable = "kill_servers" in names and any("redis" in FAULTS[name] for name in names)
        if FAULTS[names[0]] & FAULTS[names[1]] or going_back != bool(GOING_BACK & set(names)):
            continue
        if not (going_back and unnoticeable) and names.count("wipe_redis") < 2:
            return names


class Links(NamedTuple):
    """One server's own way to each store."""

    redis: Proxy
    mysql: Proxy
    rabbitmq: Proxy


def serve_through_proxies(shop, env=None):
    """A group of Redis servers has no one address, and is reached directly."""
    ports = (getattr(shop.redis_server, "port", None), shop.mariadb.port, shop.rabbitmq.port)
    links = Links(*(port and shop.own(Proxy(port)) for port in ports))
    shop.serve(
        env=env,
        redis={"url": shop.redis_server.url_at(links.redis.port)} if links.redis else {},
        mysql={"url": shop.mariadb.url(shop.database, links.mysql.port)},
        rabbitmq={"url": shop.rabbitmq.url(shop.vhost, links.rabbitmq.port)},
    )
    return links


class Storm:
    def __init__(self, floor, links, dice):
        self.floor = floor
        self.shop = floor.shop
        self.links = links
        self.dice = dice
        self.struck = []
        self.no_restore_under_way = threading.Lock()
        self.round_began = None
        self._dumps = []

    def round(self, names):
        """Returns when the service has recovered, or holds."""
        first, second, third = names
        self._trade_a_little()
        draw = self.floor.draw
        self._prepare(names)
        self._trade_a_little()
        # The faults either meet the closing of the draw, or take back what it has published.
        if draw.due.is_set() and self.dice.random() < 0.5:
            draw.sale.wait_for_field("manifestHash")
        self.floor.listener.catch_up()
        if "wipe_redis" in names:
            self._store_every_win()
        self.round_began = time.monotonic()
        self.floor.call_off_due.set()

        with ThreadPoolExecutor(2) as pool:
            for strike in [pool.submit(self.strike, name, self._plan(0.2)) for name in (first, second)]:
                strike.result()
        self.strike(third, self._plan(1.3 if GOING_BACK & {first, second} else 0.4))
        self.await_calm()

    def _prepare(self, names):
        self._dumps.append(Dump(self.shop))
        if GOING_BACK & set(names):
            self.floor.draw.due.set()

    def _plan(self, longest_delay):
        """The dice are thrown on one thread, so that a seed always gives the same storm."""
        victims = self.dice.choice([[0], [1], [0, 1]])
        dump = self.dice.choice([*self._dumps, self._dumps[-1]]) if self._dumps else None
        return Plan(self.dice.uniform(0, longest_delay), self.dice.uniform(0.3, 0.9), victims, dump)

    def strike(self, name, plan=None):
        plan = plan or self._plan(0.6)
        time.sleep(plan.delay)
        self.floor.note("FAULT", name, plan.victims)
        with getattr(self, name)(plan):
            time.sleep(plan.length)
        self.floor.note("FAULT OVER", name)
        self.struck.append(name)

    def _trade_a_little(self):
        """Waits for a confirmed payment, so that going back to before this call loses one."""

        def payments():
            return sum("paid" in order.states for order in list(self.floor.orders.values()))

        before = payments()
        eventually(lambda: payments() > before or self.floor.closing.is_set(), PATIENCE)

    def _store_every_win(self):
        """A wiped Redis loses the wins that MySQL lacks, and no promise says otherwise."""
        draw = self.floor.draw
        if draw.due.is_set():
            draw.sale.wait_for_rows(draw.sale.stock)
        self.floor.close_the_till()
        await_stored_line(draw.sale)
        for offer in self.floor.lines:  # Or else an expiry would hand a unit over. The merchant resumes them.
            offer.paused.begin_edit(True)
            offer.sale.pause().ok()
            offer.paused.end_edit(confirmed=True)
        self.await_calm(lambda audit: audit["queued"] == 0)
        for offer in self.floor.lines:
            await_stored_line(offer.sale)

    def await_calm(self, wanted=lambda audit: True):
        """Waits until both servers can write and every sale is balanced, or until the service holds."""
        shop = self.shop

        def calm():
            time.sleep(0.2)  # Audits without a break would take the CPU that the recovery needs.
            if is_held(shop):
                return "held"
            for server in shop.servers:
                server.admin.patch(
                    f"/admin/sales/{self.floor.offers[0].id}", {"rules": str(time.time())}
                ).ok()
            for offer in self.floor.offers:
                audit = shop.admin.get(f"/admin/sales/{offer.id}/audit").ok()
                assert audit["balanced"], audit
                assert wanted(audit), audit
            return "calm"

        if eventually(calm, PATIENCE, what="the service to recover") == "calm":
            await_journal(shop)

    # The faults

    @contextlib.contextmanager
    def kill_servers(self, plan):
        servers = [self.shop.servers[victim] for victim in plan.victims]
        for server in servers:
            server.kill()
        yield
        for server in servers:
            server.start(wait=False)
        for server in servers:  # Being ready may have to wait for the end of another fault.
            server.start()

    def freeze_a_server(self, plan):
        return self.shop.servers[plan.victims[0]].frozen()

    def kill_redis(self, plan):
        return self.shop.redis_server.down()

    def freeze_redis(self, plan):
        return self.shop.redis_server.frozen()

    @contextlib.contextmanager
    def wipe_redis(self, plan):
        """In one step, and all but the buyers' sessions."""
        script = """for _, key in ipairs(redis.call('KEYS', '*')) do
            if not key:find('^login:') then redis.call('DEL', key) end
        end"""
        self.shop.redis.eval(script, 0)
        self.floor.open_the_till()
        yield

    def cut_redis_off(self, plan):
        return self._on_links("redis", plan.victims, Proxy.black_hole)

    def drop_replies_of_redis(self, plan):
        return self._on_links("redis", plan.victims, lambda proxy: proxy.drop_replies(after=b"EVALSHA"))

    def cut_mysql_off(self, plan):
        return self._on_links("mysql", plan.victims, refuse)

    def drop_replies_to_commits(self, plan):
        return self._on_links("mysql", plan.victims, lambda proxy: proxy.drop_replies(after=IN_EACH_COMMIT))

    def cut_rabbitmq_off(self, plan):
        return self._on_links("rabbitmq", plan.victims, refuse)

    @contextlib.contextmanager
    def steal_messages(self, plan):
        """A consumer that takes its share of the messages and throws them away."""
        with self.shop.channel() as channel:
            channel.basic_consume(self.shop.queue, lambda *_: None, auto_ack=True)
            yield

    @contextlib.contextmanager
    def restore_a_dump(self, plan):
        with self.no_restore_under_way:
            plan.dump.restore()
        yield

    @contextlib.contextmanager
    def fail_over(self, plan):
        """As a failover looks to a client: its connections break, and new ones find an earlier state."""
        with self._on_links("mysql", [0, 1], refuse), self.restore_a_dump(plan):
            yield

    @contextlib.contextmanager
    def _on_links(self, store, victims, harm):
        proxies = [getattr(self.links[victim], store) for victim in victims]
        for proxy in proxies:
            harm(proxy)
        try:
            yield
        finally:
            for proxy in proxies:
                proxy.restore()


class Plan(NamedTuple):
    delay: float
    length: float
    victims: list  # Of the two servers.
    dump: Dump


def await_stored_line(sale):
    changes = int(sale.shop.redis.hget(sale.key("sale"), "line_changes") or 0)
    stored = "SELECT line_changes FROM seckill_sale WHERE voucher_id = %s"
    eventually(lambda: sale.shop.scalar(stored, sale.id) >= changes, what="MySQL to have the line")


def refuse(proxy):
    proxy.cut(refuse=True)
