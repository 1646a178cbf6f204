"""The Helm chart in a real control plane, by the commands of docs/kubernetes.md. Its pods are processes."""

import contextlib
import secrets
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from harness import Redis, eventually, free_port
from harness.certificates import Authority
from harness.kubernetes.control_plane import ApiError, ControlPlane
from harness.kubernetes.installation import Installation, printed_values
from harness.manual import blocks, clients_of, in_database_of, paste
from harness.upgrading import schema_version
from harness.webhooks import Endpoint, variable

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with contextlib.closing(ControlPlane(tmp_path_factory.mktemp("control-plane"))) as plane:
        yield plane


@pytest.fixture
def cluster(plane, make_shop):
    return Installation(plane, make_shop(migrate=False))


def sell(cluster, sale, buyer):
    """Returns once the order is paid. Just after a start, the sale may not be built yet."""
    order = eventually(lambda: (reply := cluster.buy(sale, buyer)).code != "busy" and reply)
    order.ok()
    payment = {"paymentId": f"payment-{order.id}", "payType": 1}
    eventually(lambda: cluster.admin.post(f"/admin/orders/{order.id}/pay", payment).ok())


def paying_buyers(cluster):
    rows = cluster.shop.sql("SELECT user_id FROM tb_voucher_order WHERE status = 2 ORDER BY user_id")
    return [row["user_id"] for row in rows]


def tags(cluster):
    return [pod.container["image"].rpartition(":")[2] for pod in cluster.pods]


def test_it_installs_without_privileges_and_sells_with_the_admin_port_apart(cluster):
    cluster.apply(printed_values("Reaching it"))
    assert "The schema is up to date" in cluster.paste("Installing", 2)
    sale = cluster.sale(stock=1)
    sell(cluster, sale, 1)
    refusal = cluster.buy(sale, 2)
    assert (refusal.code, refusal.message.isascii()) == ("sold_out", True)  # The values ask for English.

    (rule,) = cluster.get("ingress", "seckill")["spec"]["rules"]
    (backend,) = (path["backend"]["service"] for path in rule["http"]["paths"])
    assert backend["port"]["name"] == cluster.get("service", backend["name"])["spec"]["ports"][0]["name"]
    token = f"Bearer {cluster.secret('admin-token')}"
    for path in ("/metrics", "/console/", "/admin/sales"):
        assert [client.get(path).status for client in cluster.behind(backend["name"], token)] == [404, 404]
        assert cluster.admin.get(path).status == 200

    inside = ["sh", cluster.node.folder / "exec", "sh", "-c", "id -u; touch /var/tmp/written-by-a-pod"]
    done = subprocess.run(inside, capture_output=True, text=True)
    assert (done.stdout, "Read-only file system" in done.stderr) == ("10001\n", True)
    assert [pod.spec["enableServiceLinks"] for pod in cluster.node.pods.values()] == [False] * 3
    with pytest.raises(AssertionError, match='violates PodSecurity "restricted'):
        cluster.run("kubectl", "run", "unrestricted", "--image=any")

    pods = cluster.pods
    with cluster.shop.redis_server.down():
        eventually(lambda: not cluster.behind("seckill"))
        assert all(pod.passes("livenessProbe") and pod.passes("startupProbe") for pod in pods)
    eventually(lambda: cluster.pods == pods)


def test_an_evicted_pod_drains_and_the_budget_keeps_the_other(cluster):
    cluster.apply({"drainSeconds": 5})
    sale, (leaving, staying) = cluster.sale(stock=2), cluster.pods
    assert leaving.spec["terminationGracePeriodSeconds"] == 65
    cluster.shop.login([1])
    eventually(lambda: cluster.get("poddisruptionbudget", "seckill")["status"]["disruptionsAllowed"] == 1)

    cluster.evict(leaving)
    with pytest.raises(ApiError, match="disruption budget"):
        cluster.evict(staying)

    eventually(lambda: not leaving.passes("readinessProbe"))
    leaving.client("http", cluster.shop.token(1)).post(f"/voucher-order/seckill/{sale}").ok()
    assert leaving.wait() == 0
    assert time.monotonic() - leaving.terminated_at >= 5
    eventually(lambda: cluster.shop.scalar("SELECT user_id FROM tb_voucher_order") == 1)


def test_each_pod_is_scraped_as_the_service_monitor_says(cluster):
    cluster.paste("Metrics and alerts")
    cluster.apply(printed_values("Metrics and alerts"))
    selected = "--selector=release=prometheus"
    (monitor,) = (each["spec"] for each in cluster.get("servicemonitors", selected)["items"])
    labels = ",".join(map("=".join, monitor["selector"]["matchLabels"].items()))
    (service,) = cluster.get("services", f"--selector={labels}")["items"]
    name, (endpoint,) = service["metadata"]["name"], monitor["endpoints"]
    assert [port["name"] for port in service["spec"]["ports"]] == [endpoint["port"]]

    authorization = endpoint["authorization"]
    clients = cluster.behind(
        name, f"{authorization['type']} {cluster.secret(**authorization['credentials'])}"
    )
    assert ["seckill_build_info" in client.get(endpoint["path"]).text for client in clients] == [True, True]
    assert clients[0].get("/admin/sales").status == 403

    (rules,) = cluster.get("prometheusrules", selected)["items"]
    job = service["metadata"]["labels"][monitor["jobLabel"]]
    down = rules["spec"]["groups"][0]["rules"][0]["expr"]
    assert f'up{{namespace="{cluster.namespace}",service="{name}",job="{job}"}}' in down


def test_the_optional_secrets_are_used_and_only_the_job_may_change_tables(plane, make_shop, own, tmp_path):
    authority = Authority(tmp_path / "tls")
    server_files = authority.issue("IP:127.0.0.1")
    tls_port = free_port()
    tls = {"port": tls_port, "auth-clients": "no", "cert-file": server_files[0], "key-file": server_files[1]}
    options = [word for name, value in tls.items() for word in (f"--tls-{name}", value)]
    redis = own(Redis(tmp_path / "redis", *options)).start()
    shop = make_shop(migrate=False, servers={"redis": redis})
    cluster, user, jwt_secret = Installation(plane, shop), shop.database, secrets.token_hex(32)
    shop.sql(f"CREATE USER {user}@'127.0.0.1' IDENTIFIED BY 'password'")
    shop.sql(f"GRANT SELECT, INSERT, UPDATE, DELETE ON {shop.database}.* TO {user}@'127.0.0.1'")
    endpoint = own(Endpoint(tls=server_files, ca_file="/run/secrets/seckill/shop-ca"))
    cluster.add_secrets(
        {
            "mysql-url": f"mysql://{user}:password@127.0.0.1:{shop.mariadb.port}/{shop.database}",
            "migration-mysql-url": shop.settings["mysql"]["url"],
            "jwt-secret": jwt_secret,
            "webhooks": variable(endpoint)["SECKILL_WEBHOOKS"],
            "redis-url": f"rediss://127.0.0.1:{tls_port}/0",
            "redis-ca": authority.certificate.read_text(),
            "shop-ca": authority.certificate.read_text(),
        }
    )
    cluster.apply(printed_values("More secrets"))

    token = jwt.encode({"sub": "ann", "exp": int(time.time()) + 600}, jwt_secret)
    cluster.behind("seckill", f"Bearer {token}")[0].post(f"/voucher-order/seckill/{cluster.sale(1)}").ok()
    eventually(lambda: endpoint.events)
    holders = [file.parts[-3] for file in cluster.node.folder.glob("*/secret/migration-mysql-url")]
    assert [name.startswith("seckill-migrate-") for name in holders] == [True]

    cluster.add_secrets({"admin-token": "the-next-admin-token"})
    assert cluster.admin.get("/admin/sales").status == 401
    cluster.paste("More secrets")
    eventually(lambda: len(cluster.pods) == 2)
    cluster.admin.get("/admin/sales").ok()


def test_without_a_migration_it_upgrades_and_rolls_back_during_a_sale(cluster):
    cluster.apply({"drainSeconds": 3})
    sale, revision, buyers = cluster.sale(stock=2000), cluster.deployed_revision, iter(range(1, 2001))

    def keep_buying_during(heading):
        with ThreadPoolExecutor(1) as thread:
            change = thread.submit(cluster.paste, heading, revision=revision)
            while not change.done():
                cluster.buy(sale, next(buyers)).ok()
                time.sleep(0.15)
            change.result()

    cluster.set({"image": {"tag": "patched"}})
    keep_buying_during("Upgrading")
    eventually(lambda: tags(cluster) == ["patched"] * 2)
    keep_buying_during("Rolling back")
    eventually(lambda: tags(cluster) == ["0.3.0"] * 2)
    sold = next(buyers) - 1
    assert sold > 10
    eventually(lambda: cluster.shop.scalar("SELECT COUNT(*) FROM tb_voucher_order") == sold)

    pods = cluster.pods
    with pytest.raises(AssertionError, match="did you mean SECKILL_LIMIT_RATE"):
        cluster.apply({"settings": {"limit": {"rat": 10}}})
    assert cluster.pods == pods


def on_the_stores(cluster, heading, number=0):
    """The lines of a block of upgrading.md that are not about the Debian package."""
    lines = [line for line in blocks("upgrading.md", heading)[number].splitlines() if "sudo " not in line]
    paste(in_database_of(cluster.shop, "\n".join(lines)), cluster.shop.folder, clients_of(cluster.shop))


def restore_the_copies(cluster):
    for number in (0, 1):
        on_the_stores(cluster, "Rolling back", number)
    shop = cluster.shop
    shop.redis_server.command += ["--appendonly", "no"]
    with shop.redis_server.down():
        shutil.copy(shop.folder / "before.rdb", shop.redis_server.folder / "dump.rdb")


@pytest.mark.parametrize("autoscaled", [False, True])
def test_a_migration_waits_for_the_old_pods_to_end_and_the_way_back_for_the_copies(cluster, autoscaled):
    cluster.apply(printed_values("Scaling") if autoscaled else {})
    count = 3 if autoscaled else 2
    eventually(lambda: len(cluster.pods) == count, 60)
    sale, revision, schema = cluster.sale(stock=2), cluster.deployed_revision, schema_version(cluster.shop)
    sell(cluster, sale, 1)

    cluster.set({"image": {"tag": "migrating"}})
    old_pods = cluster.pods
    with pytest.raises(AssertionError, match=blocks("kubernetes.md", "Upgrading", "text")[0].strip()):
        cluster.paste("Upgrading")
    assert (schema_version(cluster.shop), cluster.pods) == (schema, old_pods)
    assert cluster.deployed_revision == revision

    cluster.paste("With a migration")
    assert [pod.status for pod in old_pods] == [0] * count
    on_the_stores(cluster, "With a migration")
    cluster.paste("With a migration", 1)
    eventually(lambda: tags(cluster) == ["migrating"] * count, 60)
    assert schema_version(cluster.shop) == schema + 1

    new_pods = cluster.pods
    with pytest.raises(AssertionError, match="run the newer release"):
        cluster.paste("Rolling back", revision=revision)
    assert cluster.pods == new_pods

    cluster.paste("With a migration")
    restore_the_copies(cluster)
    cluster.paste("Rolling back", revision=revision)
    eventually(lambda: tags(cluster) == ["0.3.0"] * count, 60)
    assert schema_version(cluster.shop) == schema
    sell(cluster, sale, 2)
    assert (cluster.buy(sale, 3).code, paying_buyers(cluster)) == ("sold_out", [1, 2])
