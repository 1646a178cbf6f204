"""The commands of docs/upgrading.md, as they are printed but for the database's name."""

import shutil

import pytest

from harness import BINARY
from harness.manual import blocks, clients_of, in_database_of, paste
from harness.releases import RELEASES
from harness.upgrading import schema_version


class Machine:
    """Stands in for apt and systemd. Installing points a link at a program, which the service then runs."""

    def __init__(self, shop, old):
        self.shop, self.folder = shop, shop.folder / "shell"
        for name, binary in (("old", old), ("new", BINARY)):
            (self.folder / name).mkdir(parents=True)
            (self.folder / name / "seckill_1_amd64.deb").symlink_to(binary)
        shop.binary = self.folder / "installed"
        shop.binary.symlink_to(old)
        self.service = None

    def run(self, heading, number=0):
        """Pastes a block. The harness must own the service, so it does the lines of systemctl itself."""
        block, printed = in_database_of(self.shop, blocks("upgrading.md", heading)[number]), ""
        install = ["bash", "-c", f'ln -sf "$(realpath "${{@: -1}}")" {self.shop.binary}', "apt-get"]
        env = {"SECKILL_CONFIG": self.shop.config} | self.shop.env
        programs = clients_of(self.shop) | {
            "sudo": ["env"],
            "apt-get": install,
            "seckill": [self.shop.binary],
        }
        for line in block.splitlines():
            if line.startswith("sudo systemctl "):
                self.control(*line.split()[2:4])
            else:
                printed += paste(line, self.folder, programs, env=env)
        return printed

    def control(self, verb, unit):
        assert unit == "seckill"
        if verb in ("stop", "restart") and self.service and self.service.running:
            assert self.service.stop() == 0
        if verb in ("start", "restart"):
            self.service = self.service.start() if self.service else self.shop.serve()

    def roll_back(self, *, redis_too):
        for number in (0, 1):
            self.run("Rolling back", number)
        if redis_too:
            redis = self.shop.redis_server
            redis.command += ["--appendonly", "no"]
            with redis.down():
                shutil.rmtree(redis.folder / "appendonlydir")
                shutil.copy(self.folder / "before.rdb", redis.folder / "dump.rdb")
            self.shop.redis.config_set("appendonly", "yes")
        self.run("Rolling back", 2)


def selling_machine(make_shop, old):
    shop = make_shop(binary=old)
    machine = Machine(shop, old)
    machine.control("start", "seckill")
    sale = shop.sale(stock=3)
    paid, unpaid = sale.buy_when_available(1).stored(), sale.buy_when_available(2).stored()
    paid.pay().ok()
    return machine, sale, [paid, unpaid]


def assert_sells_the_last_unit(sale, orders):
    assert [order.get().state for order in orders] == ["paid", "unpaid"]
    sale.buy_when_available(3).stored().pay().ok()
    assert sale.buy(4).code == "sold_out"
    assert sale.audit().balanced


def test_without_a_migration_a_restart_is_all(make_shop):
    machine, sale, orders = selling_machine(make_shop, BINARY)
    assert "-- 0 migrations are pending" in machine.run("Find out what it takes")
    machine.run("Without a migration")
    assert_sells_the_last_unit(sale, orders)


@pytest.mark.slow
def test_what_the_last_release_left_is_upgraded(left_by):
    shop = left_by(RELEASES[-1], "backup")
    machine, before = Machine(shop, BINARY), schema_version(shop)
    assert "-- 0 migrations" not in machine.run("Find out what it takes")
    for number in (0, 1):
        machine.run("With a migration", number)
    assert schema_version(shop) > before

    for number in (0, 1):
        machine.run("Rolling back", number)
    assert (schema_version(shop), shop.sql("SHOW TABLES LIKE 'seckill_0_position'")) == (before, [])


@pytest.mark.slow
def test_rolling_back_stops_at_a_refund_that_would_be_lost(make_shop):
    machine, _, (paid, _) = selling_machine(make_shop, BINARY)
    for number in (0, 1):
        machine.run("With a migration", number)
    assert paid.refund_part(0, amount=100).state == "paid"
    with pytest.raises(AssertionError, match=r"< 3\s+---\s+> 4"):
        machine.run("Rolling back")


@pytest.mark.long
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("started", [False, True])
def test_the_last_release_is_upgraded_rolled_back_and_upgraded_again(make_shop, started):
    machine, sale, orders = selling_machine(make_shop, RELEASES[-1].build().binary)
    before = schema_version(machine.shop)
    machine.run("Find out what it takes")
    for number in range(1 + started):
        machine.run("With a migration", number)
    assert schema_version(machine.shop) > before

    machine.roll_back(redis_too=started)
    assert schema_version(machine.shop) == before
    assert_sells_the_last_unit(sale, orders)

    machine.run("Find out what it takes")
    for number in (0, 1):
        machine.run("With a migration", number)
    orders[1].cancel().ok()
    sale.buy_when_available(4).stored()
