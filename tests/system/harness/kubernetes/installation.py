"""A shop that is installed and run by the commands and values of docs/kubernetes.md."""

import base64
import json
import uuid

import yaml

from ..installing import run
from ..manual import blocks, paste
from ..sale import Order
from ..seckill import BINARY, ROOT, source_file
from .control_plane import tool
from .node import Node

PAGE = "kubernetes.md"
# `kubectl exec` needs a real kubelet.
KUBECTL = """
    if [ "$1 $2 $3" = "exec deployment/seckill --" ]; then shift 3; exec sh {node}/exec "$@"; fi
    exec {kubectl} "$@"
"""


def merged(values, more):
    if isinstance(values, dict) and isinstance(more, dict):
        return values | {key: merged(values.get(key), value) for key, value in more.items()}
    return more


def printed_values(heading):
    return yaml.safe_load(blocks(PAGE, heading, "yaml")[0])


def with_a_later_schema(path):
    """Today's program, but its last migration has the next number. Migrations are safe to repeat."""
    last = max(source_file("001_hmdp_tables.sql").parent.glob("*.sql")).name
    number, _, rest = last.partition("_")
    program = BINARY.read_bytes()
    assert last.encode() in program
    path.write_bytes(program.replace(last.encode(), f"{int(number) + 1:03}_{rest}".encode()))
    path.chmod(0o755)
    return path


class Installation:
    """It begins with the namespace and the Secret. The image's tags are 0.3.0, `patched` and `migrating`."""

    def __init__(self, plane, shop):
        self.plane, self.shop, self.folder = plane, shop, shop.folder / "shell"
        self.namespace = f"test-{uuid.uuid4().hex[:8]}"
        self.folder.mkdir()
        (self.folder / "deploy").symlink_to(ROOT / "deploy")
        self.env = {"HOME": self.folder, "KUBECONFIG": plane.write_kubeconfig(self.folder / "kubeconfig")}
        self.values = {}
        self.set(printed_values("Installing"), {"drainSeconds": 1})
        image = self.values["image"]
        programs = {image["tag"]: BINARY, "patched": BINARY}
        programs["migrating"] = with_a_later_schema(self.folder / "later-seckill")
        images = {f"{image['repository']}:{tag}": binary for tag, binary in programs.items()}
        for server in ("redis", "rabbitmq", "mysql"):
            (self.folder / f"{server}-url").write_text(shop.settings[server]["url"] + "\n")
        self.node = shop.own(Node(plane, self.namespace, shop.folder / "pods", images))
        self.paste("Installing")

    def set(self, *changes):
        for change in changes:
            self.values = merged(self.values, change)
        (self.folder / "values.yaml").write_text(yaml.safe_dump(self.values))

    def paste(self, heading, number=0, **variables):
        """Runs a block as it is printed, but for the namespace's name."""
        script = blocks(PAGE, heading)[number].replace("flash-sales", self.namespace)
        kubectl = KUBECTL.format(node=self.node.folder, kubectl=tool("kubectl"))
        programs = {"helm": [tool("helm")], "kubectl": ["sh", "-c", kubectl, "kubectl"]}
        return paste(script, self.folder, programs, env=self.env | variables)

    def apply(self, *changes):
        self.set(*changes)
        return self.paste("Installing", 1)

    def run(self, name, *words):
        return run("env", *(f"{key}={value}" for key, value in self.env.items()), tool(name), *words)

    def get(self, *words):
        return json.loads(self.run("kubectl", "get", *words, "--output=json"))

    def secret(self, key, name="seckill"):
        return base64.b64decode(self.node.read_secret(name)[key]).decode()

    def add_secrets(self, keys):
        self.plane.call("PATCH", self._path("secrets/seckill"), {"stringData": keys})

    def evict(self, pod):
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod.name}}
        self.plane.call("POST", self._path(f"pods/{pod.name}/eviction"), eviction)

    @property
    def deployed_revision(self):
        history = json.loads(self.run("helm", "history", "seckill", "--output=json"))
        (revision,) = (each["revision"] for each in history if each["status"] == "deployed")
        return revision

    @property
    def pods(self):
        """Those that get requests."""
        return self.node.ready_pods({})

    def behind(self, service, authorization=None):
        """A client for each pod to which that Service leads."""
        spec = self.plane.call("GET", self._path(f"services/{service}"))["spec"]
        (port,) = spec["ports"]
        return [
            pod.client(port["targetPort"], authorization) for pod in self.node.ready_pods(spec["selector"])
        ]

    @property
    def admin(self):
        return self.behind("seckill-admin", f"Bearer {self.secret('admin-token')}")[0]

    def sale(self, stock):
        return self.admin.post("/voucher/seckill", self.shop.voucher(stock)).ok()

    def buy(self, sale, buyer):
        self.shop.login([buyer])
        clients = self.behind("seckill", self.shop.token(buyer))
        assert clients, "the Service leads to no pod"
        return Order(self.shop, buyer, clients[buyer % len(clients)].post(f"/voucher-order/seckill/{sale}"))

    def _path(self, resource):
        return f"/api/v1/namespaces/{self.namespace}/{resource}"
