"""Big sales. The limits are for a quiet machine; `--long -s` prints the figures."""

import os
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

from harness import BINARY, eventually
from harness.planting import WITHOUT_KEEPER, plant_orders, settled
from harness.process import DIES_WITH_US

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]


def processor_seconds(*processes):
    stats = (
        Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].split() for process in processes
    )
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def test_a_hundred_thousand_orders_that_fall_due_together_are_on_sale_again_within_ten_seconds(idle_shop):
    shop, count = idle_shop, 100_000
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=count + 20_000, pay_within=3600)
    plant_orders(sale, count, due=True)
    assert sale.repair().ok()["stored"] == count
    crowd = sale.crowd(range(count + 1, count + 20_001), rate=200)
    crowd.wait_for("won", 20)

    began, before = time.monotonic(), processor_seconds(shop.mariadb, shop.redis_server)
    keeper = shop.serve("keeper", wait=False)
    samples = range(1, count + 1, 500)
    eventually(lambda: not any(shop.redis.smismember(sale.key("order"), [*samples, count])), 120)
    ended = time.monotonic()
    spent = processor_seconds(shop.mariadb, shop.redis_server, keeper) - before

    crowd.settle()
    during = [answer for answer in crowd.answers if began < answer.sent < ended]
    slowest = max(answer.received - answer.sent for answer in during)
    print(f"\nexpired in {ended - began:.1f} s beside {len(during)} purchases, slowest {slowest:.3f} s")
    print(f"MySQL, Redis and the keeper used {spent:.1f} s of processor time")
    assert {answer.code for answer in during} == {"won"}
    assert settled(sale)["stored"] == len(crowd.wins)
    assert ended - began < 10


def measured(shop, *words):
    """Runs a command, and returns its lines of output and its peak memory in MiB."""
    began = time.monotonic()
    command = [*DIES_WITH_US, BINARY, *map(str, words), "--config", shop.config]
    peak = 0
    with (shop.folder / "output").open("w+b") as output, subprocess.Popen(command, stdout=output) as child:
        while child.poll() is None:
            peak = max(peak, peak_megabytes(child.pid))
            time.sleep(0.05)
        output.seek(0)
        lines = sum(1 for _ in output)
    print(f"\n{words}: {time.monotonic() - began:.1f} s, {peak:.0f} MiB")
    assert child.returncode == 0
    return lines, peak


def peak_megabytes(pid):
    with open(f"/proc/{pid}/status") as status:
        return sum(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def test_a_million_holders_are_rebuilt_audited_and_exported_in_little_memory_and_short_calls(idle_shop):
    shop, count = idle_shop, 1_000_000
    gateway = shop.serve("gateway")
    sale = shop.sale(stock=count + 5)
    base = plant_orders(sale, count)
    shop.redis.flushall()
    shop.redis.config_set("slowlog-log-slower-than", 5000)
    shop.redis.config_set("slowlog-max-len", 100_000)
    shop.redis.slowlog_reset()

    began = time.monotonic()
    keeper = shop.serve("keeper")
    eventually(lambda: sale.redis_stock == 5, 600)
    print(f"\nrebuilt in {time.monotonic() - began:.1f} s, {peak_megabytes(keeper.pid):.0f} MiB")
    assert peak_megabytes(keeper.pid) < 64
    assert sale.buy(count).id == str(base + count)
    assert measured(shop, "audit", sale.id)[1] < 64
    assert measured(shop, "sale", "repair", sale.id)[1] < 64
    lines, peak = measured(shop, "sale", "export", sale.id)
    assert lines == count + 1
    assert peak < 64

    before, began = peak_megabytes(gateway.pid), time.monotonic()
    url = f"{gateway.url}/admin/sales/{sale.id}/orders?format=csv"
    request = urllib.request.Request(url, headers={"Authorization": gateway.admin.authorization})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        assert sum(1 for _ in reply) == count + 1
    growth = peak_megabytes(gateway.pid) - before
    print(f"exported over HTTP in {time.monotonic() - began:.1f} s, {growth:.0f} MiB more")
    assert growth < 16

    slow = shop.redis.slowlog_get(100_000)
    calls = sorted(((entry["duration"] / 1000, entry["command"][:20]) for entry in slow), reverse=True)
    print(f"{len(calls)} Redis calls over 5 ms; the slowest took {calls[:5]} ms")
    assert [call for call in calls if call[0] >= 50] == []
