"""Sentinel and Cluster on servers that speak only TLS, to clients and to each other."""

import ssl

import redis

from .certificates import Authority
from .process import free_port
from .redis_groups import RedisCluster, SentinelGroup
from .redis_server import Redis


class _TlsRedis(Redis):
    def __init__(self, folder, authority, files, *options, **named):
        super().__init__(folder, *options, **named)
        self.command += ["--port", 0, "--tls-port", self.port, "--tls-replication", "yes"]
        self.command += ["--tls-cluster", "yes"] if "--cluster-enabled" in options else []
        self.command += ["--tls-cert-file", files[0], "--tls-key-file", files[1]]
        self.command += ["--tls-ca-cert-file", authority.certificate, "--tls-auth-clients", "no"]
        # redis-py's own TLS reads all of the system's authorities for each connection.
        context = ssl.create_default_context(cafile=authority.certificate)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT

        class Connection(redis.Connection):
            def _connect(self):
                return context.wrap_socket(super()._connect(), server_hostname="127.0.0.1")

        self._connection_class = Connection

    def client(self, **options):
        client = super().client(**options)
        client.connection_pool.connection_class = self._connection_class
        return client


class _WithTls:
    def start(self):
        self.authority = Authority(self._folder / "authority")
        self._files = self.authority.issue("IP:127.0.0.1")
        super().start()
        self.url = self.url.replace("redis+", "rediss+")
        return self

    def _server(self, *options, **named):
        folder = self._folder / f"redis-{free_port()}"
        return self._own(_TlsRedis(folder, self.authority, self._files, *options, **named)).start()


class TlsSentinelGroup(_WithTls, SentinelGroup):
    def client(self):
        return self.first.client()


class TlsCluster(_WithTls, RedisCluster):
    def client(self):
        nodes = [redis.cluster.ClusterNode("127.0.0.1", node.port) for node in self.nodes]
        return redis.RedisCluster(
            startup_nodes=nodes, decode_responses=True, protocol=2, ssl=True, ssl_cert_reqs="none"
        )
