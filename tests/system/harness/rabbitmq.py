import contextlib
import os
import subprocess
import uuid
from pathlib import Path

import pika

from .process import Process, environment, free_port, program


class RabbitMq(Process):
    """A private RabbitMQ node with its own epmd. SECKILL_TEST_RABBITMQ names another `rabbitmq-server`."""

    user = "shop"
    password = "rabbit-secret"

    def __init__(self, folder, *config, joining=None):
        """`config` are lines of rabbitmq.conf. `joining` is a started node to form a cluster with."""
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.node = f"rabbit{self.port}@localhost"
        self._distribution_port = free_port()
        # The wrapper that Debian puts on PATH switches user and folder.
        server = program("rabbitmq-server", "SECKILL_TEST_RABBITMQ", folders=["/usr/lib/rabbitmq/bin"])
        # conda-forge keeps Erlang's tools under the broker's prefix.
        self._erl_call = program("erl_call", folders=[str(server.parent.parent / "lib/erlang/bin")])
        self._joining = joining
        if joining:
            self._epmd, self._epmd_port, self._cookie = joining._epmd, joining._epmd_port, joining._cookie
            config += (
                "cluster_formation.peer_discovery_backend = classic_config",
                f"cluster_formation.classic_config.nodes.1 = {joining.node}",
                f"cluster_formation.classic_config.nodes.2 = {self.node}",
            )
        else:
            self._epmd_port, self._cookie = free_port(), uuid.uuid4().hex
            epmd = [program("epmd", folders=[str(server.parent)]), "-address", "127.0.0.1"]
            self._epmd = Process([*epmd, "-port", self._epmd_port], self.folder / "epmd.log")
        self._write_files(config)
        super().__init__([server], self.folder / "rabbitmq.log", env=self._variables(server), cwd=self.folder)

    def _write_files(self, config):
        lines = [
            f"listeners.tcp.1 = 127.0.0.1:{self.port}",
            f"default_user = {self.user}",
            f"default_pass = {self.password}",
            *config,
        ]
        (self.folder / "rabbitmq.conf").write_text("\n".join(lines) + "\n")
        (self.folder / "env.conf").touch()
        (self.folder / "plugins").write_text("[].\n")
        (self.folder / ".erlang.cookie").touch(mode=0o600)
        (self.folder / ".erlang.cookie").write_text(self._cookie)

    def _variables(self, server):
        return {
            "HOME": self.folder,
            "PATH": f"{server.parent}{os.pathsep}{os.environ['PATH']}",
            "RUNNING_UNDER_SYSTEMD": "true",  # The script then execs Erlang, so signals reach the broker.
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": self._epmd_port,
            "ERL_AFLAGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
            "RABBITMQ_NODENAME": self.node,
            "RABBITMQ_DIST_PORT": self._distribution_port,
            "RABBITMQ_CONF_ENV_FILE": self.folder / "env.conf",
            "RABBITMQ_CONFIG_FILE": self.folder / "rabbitmq.conf",
            "RABBITMQ_ADVANCED_CONFIG_FILE": self.folder / "advanced.config",
            "RABBITMQ_ENABLED_PLUGINS_FILE": self.folder / "plugins",
            "RABBITMQ_MNESIA_BASE": self.folder / "data",
            "RABBITMQ_LOG_BASE": self.folder / "log",
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SCHEDULER_BIND_TYPE": "u",
        }

    def start(self, *, wait=True):
        self._epmd.start()
        return super().start(wait=wait)

    def close(self):
        super().close()
        if not self._joining:
            self._epmd.close()

    def evaluate(self, expression):
        """Evaluates Erlang on the node, as `rabbitmqctl eval` does, in milliseconds rather than seconds."""
        done = subprocess.run(
            [self._erl_call, "-address", f"127.0.0.1:{self._distribution_port}", "-R", "-e"],
            input=f"{expression}.\n",
            env=environment(self.env),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.stdout.startswith("{ok,"), f"{expression}: {done.stdout}{done.stderr}"
        return done.stdout.strip().removeprefix("{ok,").removesuffix("}").strip()

    def create_vhost(self):
        name = f"shop_{uuid.uuid4().hex[:12]}"
        self.evaluate(
            f'ok = rabbit_vhost:add(<<"{name}">>, <<"tests">>),'
            f'ok = rabbit_auth_backend_internal:set_permissions(<<"{self.user}">>, <<"{name}">>,'
            '<<".*">>, <<".*">>, <<".*">>, <<"tests">>)'
        )
        return name

    def delete_vhost(self, name):
        self.evaluate(f'ok = rabbit_vhost:delete(<<"{name}">>, <<"tests">>)')

    @contextlib.contextmanager
    def alarm(self):
        """A real memory alarm for the length of the block: the broker blocks its publishers."""
        self.evaluate("vm_memory_monitor:set_vm_memory_high_watermark({absolute, 1})")
        try:
            self.wait_until(lambda: self.evaluate("length(rabbit_alarm:get_alarms())") != "0")
            yield self
        finally:
            self.evaluate("vm_memory_monitor:set_vm_memory_high_watermark(0.4)")

    def url(self, vhost="%2F", port=None):
        return f"amqp://{self.user}:{self.password}@127.0.0.1:{port or self.port}/{vhost}"

    @contextlib.contextmanager
    def channel(self, vhost="%2F"):
        """A pika channel with publisher confirms."""
        with pika.BlockingConnection(pika.URLParameters(self.url(vhost))) as connection:
            channel = connection.channel()
            channel.confirm_delivery()
            yield channel

    def answers(self):
        try:
            with self.channel():
                return self.evaluate("rabbit:is_running()") == "true"
        except (pika.exceptions.AMQPError, pika.adapters.utils.connection_workflow.AMQPConnectorException):
            return False
