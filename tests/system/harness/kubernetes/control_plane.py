"""etcd, the API server and the controllers. The tests' pods are admitted, made and removed by them."""

import contextlib
import http.client
import json
import secrets
import ssl

from ..certificates import Authority
from ..process import Process, free_port, program
from ..seckill import ROOT

CONTROLLERS = "deployment,disruption,garbagecollector,horizontalpodautoscaling,job,replicaset,serviceaccount"


def tool(name):
    """`./dev test --long` installs these."""
    return program(name, folders=[str(ROOT / "build/compat/kubernetes/bin")])


class ApiError(Exception):
    def __init__(self, status, body):
        super().__init__(status, body)
        self.status = status


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.port, self.token = folder, free_port(), secrets.token_hex(16)
        self.authority = Authority(folder / "tls")
        self.certificate, self.key = self.authority.issue("IP:127.0.0.1")
        self._tls = ssl.create_default_context(cafile=self.authority.certificate)
        with contextlib.ExitStack() as stack:
            store = f"http://127.0.0.1:{free_port()}"
            stack.enter_context(self._etcd(store))
            stack.enter_context(self._api_server(store)).wait_until(self._is_ready, 240)
            for kind in ("ServiceMonitor", "PrometheusRule"):
                self._define_operators_kind(kind)
            stack.enter_context(self._controllers())
            self.close = stack.pop_all().close

    def call(self, method, path, body=None):
        """The reply's JSON, or its bytes if it is none."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self._tls)
        with contextlib.closing(connection):
            connection.request(method, path, body and json.dumps(body), headers)
            reply = connection.getresponse()
            content = reply.read()
        if reply.status >= 300:
            raise ApiError(reply.status, content)
        return json.loads(content) if reply.headers["Content-Type"] == "application/json" else content

    def write_kubeconfig(self, path):
        server = f"https://127.0.0.1:{self.port}"
        cluster = {"server": server, "certificate-authority": str(self.authority.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path.touch(0o600)
        path.write_text(json.dumps(config))
        return path

    def _process(self, name, *flags):
        return Process([tool(name), *flags], self.folder / f"{name}.log")

    def _etcd(self, url):
        peer = f"http://127.0.0.1:{free_port()}"
        return self._process(
            "etcd",
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={url}",
            f"--advertise-client-urls={url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
        )

    def _api_server(self, store):
        (self.folder / "tokens.csv").write_text(f"{self.token},test,test,system:masters\n")
        return self._process(
            "kube-apiserver",
            f"--etcd-servers={store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self.port}",
            f"--tls-cert-file={self.certificate}",
            f"--tls-private-key-file={self.key}",
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            "--authorization-mode=RBAC",
            f"--service-account-issuer=https://127.0.0.1:{self.port}",
            f"--service-account-key-file={self.certificate}",
            f"--service-account-signing-key-file={self.key}",
            "--service-cluster-ip-range=192.0.2.0/24",
            "--kubelet-preferred-address-types=InternalIP",
        )

    def _controllers(self):
        return self._process(
            "kube-controller-manager",
            f"--kubeconfig={self.write_kubeconfig(self.folder / 'kubeconfig')}",
            f"--controllers={CONTROLLERS}",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def _is_ready(self):
        with contextlib.suppress(OSError, ApiError):
            return self.call("GET", "/readyz")

    def _define_operators_kind(self, kind):
        """Stands in for a definition of the Prometheus Operator's, and accepts any fields."""
        group, plural = "monitoring.coreos.com", f"{kind.lower()}s"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        spec = {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        definition = {"metadata": {"name": f"{plural}.{group}"}, "spec": spec}
        self.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
