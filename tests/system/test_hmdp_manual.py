"""The steps of docs/hmdp.md, pasted into a shell beside a running Java app and a Redis as installed."""

import contextlib
import re

import pytest

from harness import BINARY, ROOT, DebianRedis, Shop, free_port, program
from harness.hmdp import Hmdp, create_hmdp_tables
from harness.manual import blocks, paste
from harness.process import DIES_WITH_US


@pytest.fixture
def java(tmp_path, mariadb, rabbitmq):
    with (
        DebianRedis(tmp_path / "redis") as redis,
        contextlib.closing(Shop(tmp_path / "shop-1", mariadb, rabbitmq, redis)) as shop,
    ):
        shop.redis = redis.client(db=6)
        shop.configure(redis={"url": redis.url.removesuffix("/0") + "/6"})
        create_hmdp_tables(shop)
        yield shop.own(Hmdp(shop)).start()


@pytest.mark.slow
def test_the_steps_work_as_they_are_printed(java, tmp_path):
    shop, sale = java.shop, java.sale(stock=3)
    sale.buy(1, java).ok()
    sale.wait_for_rows(1)
    settings = (ROOT / "deploy/hmdp.toml").read_text().replace(":8082", f":{free_port()}")
    for section, scheme in [("redis", "redis"), ("rabbitmq", "amqp"), ("mysql", "mysql")]:
        settings, changed = re.subn(f'"{scheme}://.*?"', f'"{shop.settings[section]["url"]}"', settings)
        assert changed == 1
    (tmp_path / "hmdp.toml").write_text(settings)
    programs = {
        "seckill": [*DIES_WITH_US, BINARY],
        "redis-cli": [program("redis-cli"), "-e", "-p", shop.redis_server.port],
    }

    printed = paste("".join(blocks("hmdp.md", "Steps")), tmp_path, programs)

    assert re.search(r"ok +rabbitmq +hmdp_queue +seckillQueue: 0 messages, [1-9]", printed)
    assert "promise_at_risk" not in printed
    assert "appendfsync always" in (shop.redis_server.folder / "redis.conf").read_text()
    sale.buy(2, java).ok()
    sale.wait_for_rows(2)
    audit = (
        shop.run(
            "audit",
            sale.id,
            "--json",
            env={"SECKILL_SHOP_SHARED": "true", "SECKILL_SHOP_TIME_ZONE": "Asia/Shanghai"},
        )
        .ok()
        .json
    )
    assert (audit["total"], audit["stored"], audit["stock"]) == (3, 2, 1)
