"""Fixtures of the system tests. MariaDB and RabbitMQ start once; each shop has its own part of them."""

import contextlib
import itertools
import logging
import os
import shutil
import string
import tempfile
from functools import partial

import pytest

pytest.register_assert_rewrite("harness")

from harness import BINARY, MariaDb, RabbitMq, Shop  # noqa: E402
from harness.browser import Visitor, chromium  # noqa: E402
from harness.buyer_page import Demo  # noqa: E402
from harness.releases import RELEASES  # noqa: E402
from harness.surroundings import folder_in_memory, standardize  # noqa: E402
from harness.upgrading import LeftShop  # noqa: E402

# Workers take whole files. These long ones are spread among the others, and come early enough that no worker
# starts one when the rest are nearly done. Files that keep a core busy, with a browser or a JVM, take turns
# with files that mostly wait: if all of a kind ran together, the cores would be crowded and then idle.
LONG_FILES = [
    "test_faults",
    "test_buyer_page",
    "test_installation",
    "test_example_shop_page",
    "test_redis_goes_back",
    "test_generated_clients",
    "test_jwks",
    "test_buyer_page_network",
    "test_rules_faults",
    "test_console_import",
    "test_drill",
    "test_hmdp_by_hand",
    "test_console",
    "test_restores_reach",
    "test_erasure",
    "test_hmdp",
    "test_upgrade",
    "test_tracing",
    "test_lock_redisson",
    "test_model",
    "test_example_shop",
    "test_restores",
    "test_sessions",
    "test_restores_gaps",
    "test_console_service",
    "test_openapi",
    "test_line_faults",
    "test_recovery",
    "test_console_lost_replies",
    "test_audit",
    "test_doctor",
    "test_hmdp_replies",
    "test_cluster",
    "test_console_books_faults",
    "test_draw_verify",
    "test_console_orders",
    "test_sales",
    "test_server_errors",
    "test_draw_page",
    "test_webhooks",
    "test_up",
    "test_repair",
    "test_tls",
    "test_vouching",
    "test_rehearsals",
    "test_upgrade_rules",
]


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests marked `long`")


def pytest_configure(config):
    logging.getLogger("pika").setLevel(logging.CRITICAL)
    state = tempfile.TemporaryDirectory(prefix="seckill-state-")
    config.add_cleanup(state.cleanup)
    standardize(state.name)
    if not config.getoption("--long") and (folder := folder_in_memory()):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", folder)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]
    short_files = sorted({item.path.stem for item in items} - set(LONG_FILES))
    places = {name: at / len(short_files) for at, name in enumerate(short_files)}
    places |= {name: 0.75 * at / len(LONG_FILES) for at, name in enumerate(LONG_FILES)}
    items.sort(key=lambda item: (places[item.path.stem], item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failure shows the end of each `serve` log."""
    report = yield
    folder = (getattr(item, "funcargs", None) or {}).get("tmp_path")
    if report.failed and folder:
        for log in sorted(folder.glob("shop-*/serve-*.log")):
            report.sections.append((str(log), log.read_text(errors="replace")[-4000:]))
    return report


@pytest.fixture(scope="session")
def _shared_servers(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        folders = {name: tmp_path_factory.mktemp(name) for name in ("rabbitmq", "mariadb")}
        for folder in folders.values():  # After a failure only their logs are worth the space.
            stack.callback(shutil.rmtree, folder / "data", ignore_errors=True)
        rabbitmq = stack.enter_context(contextlib.closing(RabbitMq(folders["rabbitmq"])))
        rabbitmq.start(wait=False)
        mariadb = stack.enter_context(MariaDb(folders["mariadb"]))
        yield mariadb, rabbitmq.start()


@pytest.fixture(scope="session")
def mariadb(_shared_servers):
    """A test may kill or freeze it: the shop brings it back."""
    return _shared_servers[0]


@pytest.fixture(scope="session")
def rabbitmq(_shared_servers):
    """A test may kill or freeze it: the shop brings it back."""
    return _shared_servers[1]


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.version)
def release(request):
    """Each earlier release in turn. Only a long test may `build()` it."""
    return request.param


@pytest.fixture
def left_by(tmp_path, own, rabbitmq):
    """`left_by(release, "logins")` is a shop with that snapshot, which is not migrated yet."""
    folders = (tmp_path / f"shop-{letter}" for letter in string.ascii_lowercase)
    return lambda release, name: own(LeftShop(next(folders), rabbitmq, release.snapshot(name)))


@pytest.fixture
def own():
    """`own(Redis(tmp_path / "replica")).start()`: closed after the test, and after its shops."""
    with contextlib.ExitStack() as stack:
        yield lambda resource: stack.enter_context(contextlib.closing(resource))


@pytest.fixture
def make_shop(request, tmp_path, own, mariadb, rabbitmq):
    """Makes migrated shops with nothing serving yet. `servers` replaces any of the three, by name.

    With `binary=release.binary`, that release migrates the shop and is its `binary`.
    """
    numbers = itertools.count(1)

    def make(*, migrate=True, servers=None, binary=BINARY, **sections):
        chosen = {"mariadb": mariadb, "rabbitmq": rabbitmq} | (servers or {})
        shop = own(Shop(tmp_path / f"shop-{next(numbers)}", **chosen, binary=binary))
        for marker in reversed(list(request.node.iter_markers("settings"))):
            shop.configure(**marker.kwargs)
        shop.configure(**sections)
        if migrate:
            shop.run("migrate").ok()
        return shop

    return make


@pytest.fixture
def idle_shop(make_shop):
    """A migrated shop in which the test starts the processes."""
    return make_shop()


@pytest.fixture
def shop(idle_shop):
    """A shop with one `serve` in all four roles. Change it with `@pytest.mark.settings(limit={...})`."""
    idle_shop.serve()
    return idle_shop


@pytest.fixture(scope="module")
def shared_shop(tmp_path_factory, mariadb, rabbitmq):
    """As `shop`, for all those tests of a file that make their own sales and break nothing."""
    with contextlib.closing(Shop(tmp_path_factory.mktemp("shop"), mariadb, rabbitmq)) as shop:
        shop.run("migrate").ok()
        shop.serve()
        yield shop


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser):
    """Opens pages. A script's error, or a failed request that the test did not expect, fails the test."""
    with contextlib.closing(Visitor(browser)) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    """`seckill up --demo`, on servers of its own. A file that needs other options has its own `up`."""
    with Demo(tmp_path_factory.mktemp("demo"), "--demo") as up:
        yield up


@pytest.fixture
def visit(visitor, up):
    """`visit(sale)` opens the buyer's page of `up`."""
    return partial(up.visit, visitor)
