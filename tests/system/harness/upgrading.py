"""A shop as an earlier release left it."""

import contextlib

from .clock import clock_set_to
from .mariadb import MariaDb
from .redis_server import Redis
from .shop import Shop
from .trial import NO_RESCUE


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
