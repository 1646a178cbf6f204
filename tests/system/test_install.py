"""The ways to get seckill, tried outside the checkout. `./dev verify-install` also runs the long ones."""

import os
import pwd
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, Process, Redis, Up, free_port
from harness.debian import BareDebian, copy_of_bare_debian
from harness.installing import (
    BUILD,
    CACHE_LOCALE,
    build_consumer,
    compiler_of_the_build,
    copy_compiler_cache,
    install_libraries,
    run,
)
from harness.process import DIES_WITH_US

DRILL = ["drill", "--buyers", "2000", "--stock", "100"]


class NormalUser:
    """`nobody` when the tests run as root. `words` put a command in their hands."""

    def __init__(self, home):
        self.home = home
        self.words = []
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(home, nobody.pw_uid, nobody.pw_gid)
            self.words = [
                *DIES_WITH_US,
                f"--reuid={nobody.pw_uid}",
                f"--regid={nobody.pw_gid}",
                "--clear-groups",
            ]
        self.words += ["env", "-i", f"HOME={home}", "PATH=/usr/local/bin:/usr/bin:/bin"]

    def starts_up_and_drills(self, seckill):
        with Up(self.home, seckill=[*self.words, seckill]) as up:
            assert up.config.stat().st_uid != 0
            run(*self.words, seckill, *DRILL, cwd="/")
            assert up.stop() == 0


@pytest.fixture
def user():
    with tempfile.TemporaryDirectory(prefix="seckill-user-") as home:
        yield NormalUser(Path(home))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (made,) = folder.glob("*.deb")
    return made


def git_url(folder):
    """A copy of what is committed, for the owner of `folder`."""
    run("git", "clone", "--quiet", "--bare", "--no-local", ROOT, folder / "seckill.git")
    run("chown", "-R", f"--reference={folder}", folder / "seckill.git")
    return f"file://{folder}/seckill.git"


def assert_consumer_takes_a_lock(folder, *options):
    consumer = build_consumer(folder, *options)
    with Redis(folder / "redis") as redis:
        assert run(consumer, redis.url) == "held true, fenced true, rival false, permit true\n"


def test_the_package_names_its_dependencies_and_holds_what_an_operator_needs(package):
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libhiredis", "libmariadb3", "librabbitmq4", "libssl3", "tzdata"))
    files = {line.split()[5] for line in run("dpkg-deb", "--contents", package).splitlines()}
    assert {
        "./usr/bin/seckill",
        "./usr/lib/systemd/system/seckill.service",
        "./usr/share/doc/seckill/copyright",
        "./usr/share/man/man1/seckill.1.gz",
        "./usr/share/seckill/alerts.yml",
        "./usr/share/seckill/seckill.example.toml",
    } <= files


def test_the_example_settings_lack_only_their_secrets(idle_shop):
    example = ["sale", "list", "--config", ROOT / "deploy/seckill.example.toml"]
    assert "admin.token must" in idle_shop.run(*example).stderr

    text = (ROOT / "deploy/seckill.example.toml").read_text()
    filled = idle_shop.folder / "filled.toml"
    filled.write_text(text.replace('token = ""', f'token = "{idle_shop.admin_token}"'))
    urls = {
        f"SECKILL_{name.upper()}_URL": idle_shop.settings[name]["url"]
        for name in ("redis", "rabbitmq", "mysql")
    }
    assert idle_shop.run("sale", "list", "--config", filled, env=urls).status == 0


@pytest.mark.slow
def test_a_normal_user_runs_the_packaged_program(package, user):
    run("dpkg-deb", "--extract", package, user.home / "root")
    user.starts_up_and_drills(user.home / "root/usr/bin/seckill")


@pytest.mark.slow
def test_a_project_built_with_gcc_finds_the_installed_libraries(tmp_path):
    prefix = install_libraries(tmp_path / "staged").rename(tmp_path / "moved")
    assert_consumer_takes_a_lock(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=g++")


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_a_project_fetches_the_libraries(tmp_path):
    assert_consumer_takes_a_lock(
        tmp_path, f"-DSECKILL_URL={git_url(tmp_path)}", f"-DCMAKE_CXX_COMPILER={compiler_of_the_build()}"
    )


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_a_normal_user_builds_from_a_git_url(user):
    clone = user.home / "my clone"
    run(*user.words, "git", "clone", "--quiet", git_url(user.home), clone, cwd="/")
    copy_compiler_cache(user.home / ".ccache")
    run(*user.words, CACHE_LOCALE, clone / "dev", "build", cwd="/")
    user.starts_up_and_drills(clone / "build/release/bin/seckill")


@pytest.fixture
def debian(tmp_path, tmp_path_factory):
    return BareDebian(copy_of_bare_debian(tmp_path / "debian", tmp_path_factory))


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_the_package_installs_and_runs_on_a_bare_debian(debian, package):
    debian.install(package)
    script = f"""
        useradd --create-home shopkeeper
        su - shopkeeper -c '
            seckill up --port 0 >up.log &
            until grep -qs Ctrl-C up.log; do kill -0 $! && sleep 0.2 || exit; done
            seckill {" ".join(DRILL)} && kill $! && wait $!'
        apt-get purge --yes seckill"""
    run(*debian.words(script))
    assert not (debian.tree / "usr/bin/seckill").exists()


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_the_unit_serves_under_systemd_beside_debians_own_servers(debian, package):
    debian.install(package, "systemd-sysv", "mariadb-server", "curl")
    debian.boot_and_run(ROOT / "tests/install/as_a_service")
    assert not (debian.tree / "usr/bin/seckill").exists()


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_the_unit_reloads_changed_settings_and_waits_for_a_long_drain(debian, package):
    debian.install(package, "--no-install-recommends", "systemd-sysv", "curl")
    debian.boot_and_run(ROOT / "tests/install/reload_and_stop")


@pytest.mark.long
@pytest.mark.timeout(7200)
def test_the_two_commands_of_the_readme_pass_on_a_bare_debian(debian, tmp_path):
    run("git", "clone", "--quiet", "--no-local", ROOT, debian.tree / "seckill")
    with Process(debian.words(f"cd /seckill; ./dev run --port {free_port()}"), tmp_path / "run.log") as dev:
        dev.wait_for_log("Ctrl-C stops", 3600)
        run(*debian.words(f"/seckill/build/release/bin/seckill {' '.join(DRILL)}"))
    assert not (debian.tree / "usr/sbin/policy-rc.d").exists()
    run(*debian.words("cd /seckill; ./dev test"))
