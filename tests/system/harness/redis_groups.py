"""Several Redis servers that a shop takes in place of its own: `make_shop(servers={"redis": group})`."""

import contextlib
from pathlib import Path

import redis

from .process import free_port
from .proxy import Proxy
from .redis_server import DebianRedis, Redis
from .waiting import eventually

# No failover starts by itself, however busy the machine is, until a test asks for one.
_PATIENT_MS = 120_000
_IMPATIENT_MS = 700
_RETRY_MS = 3000
_REPLICATED = ("--repl-diskless-load", "swapdb", "--repl-diskless-sync-delay", "0")


def ask(server, *words):
    """The reply to one command, as it came."""
    with server.client() as client:
        client.response_callbacks.clear()
        return client.execute_command(*words)


def replication(server):
    with server.client() as client:
        return client.info("replication")


def await_replica(master):
    """Waits until one replica has acknowledged all that `master` has now."""
    written = replication(master)["master_repl_offset"]

    def caught_up():
        replica = replication(master).get("slave0", {})
        return replica.get("state") == "online" and replica["offset"] >= written and replica["lag"] < 2

    eventually(caught_up, 60, what="the replica to catch up")


def _is_accepted(server, *words):
    try:
        return ask(server, *words)
    except redis.ResponseError:
        return False


@contextlib.contextmanager
def without_its_replica(master):
    """The replica and the sentinels cannot reach `master`, while the clients that it has can."""
    with master.client(single_connection_client=True) as client:
        client.config_set("requirepass", "cut-off")
        client.client_kill_filter(_type="replica")
        for peer in client.client_list():
            if peer["name"].startswith("sentinel-"):
                client.client_kill_filter(_id=peer["id"])
        try:
            yield client
        finally:
            with contextlib.suppress(redis.ConnectionError):  # It may have been killed.
                client.config_set("requirepass", "")


class _Group:
    def __init__(self, folder, *, durable=True):
        """Unless it is `durable`, its servers run on Debian's file."""
        self._durable = durable
        self._folder = Path(folder)
        self._stack = contextlib.ExitStack()

    def close(self):
        self._stack.close()

    def _own(self, resource):
        return self._stack.enter_context(contextlib.closing(resource))

    def _server(self, *options, **named):
        port = free_port()
        kind = Redis if self._durable or named else DebianRedis
        return self._own(kind(self._folder / f"redis-{port}", *options, **named)).start()


class ReplicatedRedis(_Group):
    """A master and its replica behind one address. Replication runs through the proxy `link`."""

    def start(self):
        self.master = self._server(*_REPLICATED)
        self._address = self._own(Proxy(self.master.port))
        self.url = self.master.url_at(self._address.port)
        self._add_replica()
        return self

    def client(self):
        return self.master.client()

    def fail_over(self):
        """Kills the master. What `link` still held is lost, and a new replica follows the old one."""
        self.master.kill()
        self.master = self.replica
        ask(self.master, "REPLICAOF", "NO", "ONE")
        self._add_replica()
        self._address.target_port = self.master.port

    def _add_replica(self):
        self.link = self._own(Proxy(self.master.port))
        self.replica = self._server(*_REPLICATED, "--replicaof", "127.0.0.1", self.link.port)
        await_replica(self.master)


class SentinelGroup(_Group):
    """A master, a replica and three sentinels. All reach the first master through the proxy `network`."""

    name = "shop"

    def start(self):
        self.network = self._own(Proxy(None))
        self.first = self._server(*_REPLICATED, "--replica-announce-port", self.network.port)
        self.network.target_port = self.first.port
        self.second = self._server(*_REPLICATED, "--replicaof", "127.0.0.1", self.network.port)
        await_replica(self.first)
        self.sentinels = [self._server("--sentinel", config="") for _ in range(3)]
        periods = ["info-period", 200, "ping-period", 200, "publish-period", 200, "ask-period", 200]
        self._tell_all("DEBUG", *periods, "tilt-period", 500)
        self._tell_all("MONITOR", self.name, "127.0.0.1", self.network.port, 2)
        self._tell_all(
            "SET", self.name, "down-after-milliseconds", _PATIENT_MS, "failover-timeout", _RETRY_MS
        )
        self._await_sentinels({"num-slaves": "1", "num-other-sentinels": "2"})
        addresses = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://{addresses}/{self.name}/0"
        return self

    def client(self):
        """It follows the master."""
        addresses = [("127.0.0.1", sentinel.port) for sentinel in self.sentinels]
        options = {"decode_responses": True, "protocol": 2, "socket_timeout": 30}
        return redis.Sentinel(addresses, sentinel_kwargs={"protocol": 2}).master_for(self.name, **options)

    def owner(self, _key=None):
        """The master that the sentinels name."""
        witness = next(sentinel for sentinel in self.sentinels if sentinel.running)
        port = int(ask(witness, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.name)[1])
        return self.second if port == self.second.port else self.first

    def await_failover(self, key=None):
        """Lets the sentinels notice that the master is gone, and waits until they name the other."""
        successor = self._port_of_replica(key)
        with self._failing_over_to(successor):
            self._tell_all("SET", self.name, "down-after-milliseconds", _IMPATIENT_MS)
        self._tell_all("SET", self.name, "down-after-milliseconds", _PATIENT_MS)

    def switch_over(self, key=None):
        """A planned failover, in which nothing has crashed."""
        self._tell_all("SET", self.name, "failover-timeout", _PATIENT_MS)  # Nobody would try it again.
        with self._failing_over_to(self._port_of_replica(key)):
            eventually(lambda: _is_accepted(self.sentinels[0], "SENTINEL", "FAILOVER", self.name), 60)
        self._tell_all("SET", self.name, "failover-timeout", _RETRY_MS)

    def replace_unaware_master(self, key, _master):
        """For a master that is `without_its_replica`."""
        self.await_failover(key)

    def await_health(self):
        await_replica(self.owner())
        self._await_sentinels({"flags": "master"})

    @contextlib.contextmanager
    def _failing_over_to(self, successor):
        """A sentinel that has seen a new master for four publish periods, and has not heard why, demotes it.

        So the sentinels go by their makers' period until all of them know.
        """
        self._tell_all("DEBUG", "publish-period", 2000)
        yield
        self._await_sentinels({"port": successor})
        self._tell_all("DEBUG", "publish-period", 200)

    def _port_of_replica(self, key):
        return str(self.second.port if self.owner(key) is self.first else self.network.port)

    def _tell_all(self, *words):
        for sentinel in self.sentinels:
            if sentinel.running:
                ask(sentinel, "SENTINEL", *words)

    def _await_sentinels(self, expected):
        def agreed():
            for sentinel in self.sentinels:
                if sentinel.running:
                    state = ask(sentinel, "SENTINEL", "MASTER", self.name)
                    assert expected.items() <= dict(zip(state[::2], state[1::2], strict=True)).items()
            return True

        eventually(agreed, 90, what=f"the sentinels to agree on {expected}")


class RedisCluster(_Group):
    """Three masters with a replica each."""

    def start(self):
        options = ["--cluster-enabled", "yes", "--cluster-node-timeout", _PATIENT_MS]
        options += ["--cluster-allow-replica-migration", "no", "--cluster-replica-validity-factor", 0]
        self._cut_off = []
        self._buses = [free_port() for _ in range(6)]
        self.nodes = [self._server(*_REPLICATED, *options, "--cluster-port", bus) for bus in self._buses]
        for number, node in enumerate(self.nodes):
            ask(node, "CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(self.nodes[:3]):
            ask(node, "CLUSTER", "ADDSLOTSRANGE", number * 16384 // 3, (number + 1) * 16384 // 3 - 1)
        self._await_agreement()
        for master, replica in zip(self.nodes[:3], self.nodes[3:], strict=True):
            ask(replica, "CLUSTER", "REPLICATE", ask(master, "CLUSTER", "MYID"))
        self.await_health()
        self.url = "redis+cluster://" + ",".join(f"127.0.0.1:{node.port}" for node in self.nodes[:2])
        return self

    def client(self):
        nodes = [redis.cluster.ClusterNode("127.0.0.1", node.port) for node in self.nodes]
        return redis.RedisCluster(startup_nodes=nodes, decode_responses=True, protocol=2, socket_timeout=30)

    @property
    def masters(self):
        return [node for node in self._running() if replication(node)["role"] == "master"]

    def reset(self):
        """Whole and empty again, whatever the last test did."""
        for node in self.nodes:
            node.start()
        self.await_health()
        for master in self.masters:
            ask(master, "FLUSHALL")
        return self

    def await_health(self):
        self._await_agreement()
        eventually(lambda: len(self.masters) == 3, 60)
        for master in self.masters:
            await_replica(master)

    def owner(self, key):
        witness = self._running()[0]
        slot = ask(witness, "CLUSTER", "KEYSLOT", key)
        port = next(row[2][1] for row in ask(witness, "CLUSTER", "SLOTS") if row[0] <= slot <= row[1])
        return next(node for node in self.nodes if node.port == port)

    def await_failover(self, key):
        """Lets the nodes notice that the master of `key` is dead, and waits until its replica took over."""
        master = self.owner(key)
        self._set_timeout(_IMPATIENT_MS)
        eventually(lambda: self.owner(key) is not master, 90, what="a replica to be promoted")
        self._set_timeout(_PATIENT_MS)

    def replace_unaware_master(self, key, master):
        """Fails over while the master of `key` stands still. It wakes up believing that it still is."""
        self._cut_off.append(master)
        with master.frozen():
            self.await_failover(key)
        self._cut_off.clear()

    def switch_over(self, key):
        """A planned failover, in which nothing has crashed."""
        witness = self._running()[0]
        slot = ask(witness, "CLUSTER", "KEYSLOT", key)
        master = next(row[2] for row in ask(witness, "CLUSTER", "SLOTS") if row[0] <= slot <= row[1])
        line = ask(witness, "CLUSTER", "REPLICAS", master[2])[0]
        replica = next(node for node in self.nodes if f":{node.port}@" in line)
        ask(replica, "CLUSTER", "FAILOVER")
        eventually(lambda: replication(replica)["role"] == "master", 60, what="the replica to take over")

    def move_slot(self, key, target, halfway):
        """Moves the slot of `key` as redis-cli does, and calls `halfway` while its keys are on both nodes."""
        source = self.owner(key)
        slot = ask(source, "CLUSTER", "KEYSLOT", key)
        target_id = ask(target, "CLUSTER", "MYID")
        ask(target, "CLUSTER", "SETSLOT", slot, "IMPORTING", ask(source, "CLUSTER", "MYID"))
        ask(source, "CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        ask(source, "MIGRATE", "127.0.0.1", target.port, key, 0, 30_000)
        halfway()
        while keys := ask(source, "CLUSTER", "GETKEYSINSLOT", slot, 100):
            ask(source, "MIGRATE", "127.0.0.1", target.port, "", 0, 30_000, "KEYS", *keys)
        for node in (target, source):
            ask(node, "CLUSTER", "SETSLOT", slot, "NODE", target_id)
        self._await_agreement()

    def _running(self):
        return [node for node in self.nodes if node.running and node not in self._cut_off]

    def _set_timeout(self, milliseconds):
        for node in self._running():
            ask(node, "CONFIG", "SET", "cluster-node-timeout", milliseconds)

    def _await_agreement(self):
        def view_of(node):
            lines = [line.split() for line in ask(node, "CLUSTER", "NODES").splitlines()]
            return sorted((line[0], line[3], *line[8:]) for line in lines if "handshake" not in line[2])

        def agreed():
            views = [view_of(node) for node in self.nodes]
            assert len(views[0]) == len(self.nodes)
            assert all(view == views[0] for view in views)
            return all("cluster_state:ok" in ask(node, "CLUSTER", "INFO") for node in self.nodes)

        # A meeting spreads news at once; gossip would take seconds.
        for node in self.nodes:
            for other, bus in zip(self.nodes, self._buses, strict=True):
                if other is not node:
                    ask(node, "CLUSTER", "MEET", "127.0.0.1", other.port, bus)
        eventually(agreed, 90, what="the cluster's nodes to agree")
