"""A shop as an earlier release left it."""

import contextlib

from .clock import clock_set_to
from .mariadb import MariaDb
from .redis_server import Redis
from .shop import Shop
from .trial import NO_RESCUE
from .waiting import eventually


class LeftShop(Shop):
    """It has the data of a `Snapshot`, and is not migrated yet.

    Its Redis, its MariaDB and its programs live at the date of the snapshot, so the data never grows old.
    """

    def __init__(self, folder, rabbitmq, snapshot):
        self.shown = snapshot.shown
        # An upgrade takes a moment, and a server's clock that is set in whole seconds must not go back.
        clock = clock_set_to(self.shown["time"] + 1)
        with contextlib.ExitStack() as stack:
            mariadb, redis = MariaDb(folder / "db"), Redis(folder / "redis")
            for server in (mariadb, redis):
                server.env = clock
                stack.enter_context(server)
            super().__init__(folder, mariadb, rabbitmq, redis)
            stack.enter_context(self._cleanup)
            self.env = clock
            self.configure(keeper=NO_RESCUE, redis={"timeout": "30s"})
            snapshot.load(self)
            assert abs(self.redis.time()[0] - self.shown["time"]) < 300, "libfaketime has no effect"
            self._cleanup = stack.pop_all()


@contextlib.contextmanager
def reading_the_old_keys(shop):
    """A gateway alone finishes nothing, so it sees the shop as it was left.

    It shows only keys of Redis's present history, so they get that stamp for the length of the block.
    """
    hashes = shop.redis.keys("seckill:sale:*")
    for key in hashes:
        shop.redis.hset(key, "history", shop.redis.info()["master_replid"])
    gateway = shop.serve("gateway")
    yield
    assert gateway.stop() == 0
    for key in hashes:
        shop.redis.hdel(key, "history")


def await_first_rebuilds(shop):
    """The keeper builds each sale anew, once."""
    history = shop.redis.info()["master_replid"]
    hashes = [key for key in shop.redis.keys("seckill:sale:*") if shop.redis.hexists(key, "total")]
    eventually(
        lambda: all(shop.redis.hget(key, "history") == history for key in hashes if shop.redis.exists(key))
    )


def with_the_fields_of(released, today):
    """Today's JSON, without the fields that were added since."""
    if isinstance(released, dict) and isinstance(today, dict):
        return {key: with_the_fields_of(released[key], today[key]) for key in released if key in today}
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        return list(map(with_the_fields_of, released, today))
    return today


def schema_version(shop):
    return shop.scalar("SELECT MAX(version) FROM seckill_schema")


def make_a_migration_pending(shop):
    """Today's processes then stand for those of an earlier release, as they will one day."""
    shop.sql("DELETE FROM seckill_schema WHERE version = %s", schema_version(shop))
