"""TLS to Sentinel and to a cluster, whose servers we learn of from others, also after a failover."""

import pytest

from harness import eventually
from harness.certificates import Authority
from harness.redis_groups import await_replica
from harness.tls_groups import TlsCluster, TlsSentinelGroup


def fail_sentinels_master(group, sale):
    await_replica(group.first)
    group.first.kill()
    group.await_failover()
    sale.shop.redis = group.second.client()


def fail_the_sales_master(cluster, sale):
    master = cluster.owner(sale.key("stock"))
    await_replica(master)
    master.kill()
    cluster.await_failover(sale.key("stock"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "fail_over"),
    [
        pytest.param(TlsSentinelGroup, fail_sentinels_master, id="sentinel"),
        pytest.param(TlsCluster, fail_the_sales_master, id="cluster"),
    ],
)
def test_a_sale_goes_on_over_tls_through_a_failover(make_shop, own, tmp_path, kind, fail_over):
    group = own(kind(tmp_path / "group")).start()
    shop = make_shop(servers={"redis": group}, redis={"ca_file": Authority(tmp_path / "other").certificate})

    def redis_problems():
        rows = shop.run("doctor", "--json").json
        return {
            row["check"]: row["found"]
            for row in rows
            if row["server"].startswith("redis") and row["level"] != "ok"
        }

    assert "certificate" in redis_problems()["reachable"]
    shop.configure(redis={"ca_file": group.authority.certificate})
    eventually(lambda: not redis_problems())

    shop.serve()
    sale = shop.sale(stock=40)
    shop.login(range(1, 61))
    before = sale.crowd(range(1, 21)).wait().wins
    sale.wait_for_rows(20)

    fail_over(group, sale)

    after = sale.crowd(range(21, 61)).wait().wins
    sale.wait_for_rows(40)
    assert sale.live_orders() == before | after
    eventually(lambda: sale.audit().balanced)
