"""The image, built from the Dockerfile and run as a container. `./dev verify-install` runs these."""

import re
import shlex
import subprocess

import pytest

from harness import ROOT, Client, Order, eventually, free_port
from harness.container import Container, Image
from harness.debian import copy_of_bare_debian
from harness.installing import run
from harness.manual import blocks
from harness.seckill import to_toml

pytestmark = [pytest.mark.long, pytest.mark.timeout(3600)]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    image = Image(folder)
    image.make_base(copy_of_bare_debian(folder / "debian", tmp_path_factory))
    image.build()
    return image


class ContainedShop:
    """The image on the servers of `shop`. The URLs are variables, and the token is in a mounted file."""

    def __init__(self, image, shop):
        self.image, self.shop, self.port = image, shop, free_port()
        self.admin = Client(self.port, f"Bearer {shop.admin_token}")
        self.settings = shop.folder / "settings"
        self.settings.mkdir()
        self.write_token(shop.admin_token)
        with self._container("migrate", ["migrate"]) as migrate:
            assert migrate.wait() == 0, migrate.log
        self.container = shop.own(self._container("serve")).start()
        self.container.wait_until(self.is_healthy)

    def _container(self, name, command=None):
        variables = {
            f"SECKILL_{server.upper()}_URL": self.shop.settings[server]["url"]
            for server in ("redis", "rabbitmq", "mysql")
        }
        variables["SECKILL_HTTP_LISTEN"] = f"127.0.0.1:{self.port}"
        log, volumes = self.shop.folder / f"{name}-1.log", [f"{self.settings}:/etc/seckill:ro"]
        return Container(self.image, log, variables, volumes=volumes, command=command)

    def write_token(self, token):
        (self.settings / "seckill.toml").write_text(to_toml({"admin": {"token": token}}))

    def execute(self, *words):
        return run(*self.container.exec_words, *words)

    def paste(self, block):
        """Runs the `docker compose exec` lines of a block of the manual."""
        commands = re.findall(r"^docker compose exec seckill (.*)", block, re.MULTILINE)
        assert commands, block
        for command in commands:
            self.execute(*shlex.split(command))

    def is_healthy(self):
        kind, check = self.image.config["Healthcheck"]["Test"]
        assert kind == "CMD-SHELL"
        words = [*self.container.exec_words, "sh", "-c", check]
        return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


@pytest.fixture
def contained(image, make_shop):
    return ContainedShop(image, make_shop(migrate=False))


def test_it_sells_a_voucher_as_a_normal_user_and_writes_no_file(contained):
    shop = contained.shop
    assert contained.execute("stat", "--format=%u:%g", "/proc/1") == "10001:10001\n"
    sale = contained.admin.post("/voucher/seckill", shop.voucher(stock=1)).ok()
    shop.login([1, 2])

    def buy(buyer):
        return Client(contained.port, shop.token(buyer)).post(f"/voucher-order/seckill/{sale}")

    order = Order(shop, 1, buy(1))
    eventually(lambda: shop.scalar("SELECT user_id FROM tb_voucher_order WHERE id = %s", order.id) == 1)
    assert buy(2).code == "sold_out"
    contained.execute("seckill", "drill", "--buyers", "2000", "--stock", "100")
    contained.paste(blocks("install.md", "In containers")[1])

    assert contained.container.stop() == 0, contained.container.log
    assert run("find", contained.container.root, "-user", "10001") == ""


def test_its_health_check_follows_redis(contained):
    with contained.shop.redis_server.down():
        eventually(lambda: not contained.is_healthy())
    contained.container.wait_until(contained.is_healthy)


def test_the_manuals_reload_reaches_process_1(contained):
    assert contained.execute("cat", "/proc/1/cmdline").endswith("seckill\0serve\0")
    changed = "a-token-that-a-reload-brings"
    contained.write_token(changed)
    assert contained.admin.get("/admin/sales").status == 200

    contained.paste(blocks("install.md", "In containers")[2])

    contained.container.wait_for_log("changed=admin.token")
    assert contained.admin.get("/admin/sales").status == 401
    assert Client(contained.port, f"Bearer {changed}").get("/admin/sales").status == 200
    assert contained.container.log.count("event=listening") == 1


def test_the_build_is_given_only_what_dockerignore_names(image, tmp_path):
    (tmp_path / "Dockerfile").write_text("FROM scratch\nCOPY . /\n")
    given = tmp_path / "given"
    run(*image.buildah, "build", f"--file={tmp_path / 'Dockerfile'}", f"--output={given}", ROOT)
    for name, is_given in {
        "dev": True,
        "console/demo": True,
        "console/package.json": False,
        ".git": False,
    }.items():
        assert ((ROOT / name).exists(), (given / name).exists()) == (True, is_given), name
