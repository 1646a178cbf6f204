"""Storms in which Redis loses its latest writes, while MySQL keeps all of its own."""

import contextlib
import time

from ..redis_groups import without_its_replica
from .storm import FAULTS, Storm

ON_ONE_SERVER = ["kill_redis"]
ON_A_GROUP = ["switch_masters", "kill_the_master", "cut_the_master_off"]
_BESIDE = [name for name, targets in FAULTS.items() if not targets & {"redis", "records"}]


def plan_round(dice, loss):
    """That loss of Redis's, another fault at the same time, and a third during the recovery."""
    return [loss, dice.choice(_BESIDE), dice.choice(_BESIDE)]


class RedisStorm(Storm):
    def _prepare(self, names):
        self.floor.draw.due.set()
        # A server on Debian's file goes back to this moment, at which it has the buyers' sessions.
        self.shop.redis.save()
        self._key = self.dice.choice([*self.floor.offers[:2], *self.floor.lines]).sale.key("stock")

    @contextlib.contextmanager
    def switch_masters(self, plan):
        self.shop.redis_server.switch_over(self._key)
        yield
        self.shop.redis_server.await_health()

    @contextlib.contextmanager
    def kill_the_master(self, plan):
        """Its replica has heard nothing for a while."""
        group = self.shop.redis_server
        master = group.owner(self._key)
        with without_its_replica(master):
            time.sleep(plan.length)
            master.kill()
        group.await_failover(self._key)
        yield
        master.start()
        group.await_health()

    @contextlib.contextmanager
    def cut_the_master_off(self, plan):
        """It sells on to the gateways that reach it, until they hear of its successor."""
        group = self.shop.redis_server
        master = group.owner(self._key)
        with without_its_replica(master):
            time.sleep(plan.length)
            group.replace_unaware_master(self._key, master)
            yield
        group.await_health()
