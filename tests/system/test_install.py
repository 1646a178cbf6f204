"""The ways to get seckill, tried outside the checkout. `./dev verify-install` also runs the long ones."""

import os
import pwd
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, Process, Redis, Up, eventually, free_port, program
from harness.container import read_dockerfile
from harness.installing import BUILD, build_consumer, compiler_of_the_build, install_libraries, run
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
    run(*user.words, clone / "dev", "build", cwd="/")
    user.starts_up_and_drills(clone / "build/release/bin/seckill")


class BareDebian:
    """A tree from debootstrap. Its mounts and processes end with the command that enters it."""

    ENTER = """
        mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"
        mount -t proc proc "$0/proc"
        exec chroot "$0" "$@"
    """
    TRIAL_UNIT = """
        [Unit]
        Requires=multi-user.target
        After=multi-user.target
        SuccessAction=exit
        FailureAction=exit

        [Service]
        Type=oneshot
        Environment=HOME=/root
        ExecStart=/trial
        StandardOutput=file:/trial.log
    """

    def __init__(self, tree):
        self.tree = tree
        run(program("debootstrap"), "--variant=minbase", "bookworm", tree)
        # How this machine reaches the network.
        shutil.copy("/etc/hosts", tree / "etc")
        if (authorities := Path("/usr/local/share/ca-certificates")).exists():
            shutil.copytree(authorities, tree / authorities.relative_to("/"))

    def words(self, script):
        variables = ["HOME=/root", "LANG=C.UTF-8", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"]
        variables += [
            f"{name}={value}" for name, value in os.environ.items() if name.lower().endswith("_proxy")
        ]
        variables += ["PIP_CERT=/etc/ssl/certs/ca-certificates.crt"]
        isolated = [
            "unshare",
            "--mount",
            "--pid",
            "--fork",
            "--kill-child",
            "sh",
            "-ec",
            self.ENTER,
            self.tree,
        ]
        return [*isolated, "env", "-i", *variables, "bash", "-ec", script]

    def install(self, package, *others):
        """Without starting any server."""
        shutil.copy(package, self.tree / "seckill.deb")
        script = f"""
            printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d
            apt-get update
            DEBIAN_FRONTEND=noninteractive apt-get install --yes /seckill.deb {" ".join(others)}
            rm /usr/sbin/policy-rc.d"""
        run(*self.words(script))

    def boot_and_run(self, script):
        """Under its own systemd, with a network of its own. The container ends with the script's status."""
        shutil.copy(script, self.tree / "trial")
        (self.tree / "etc/systemd/system/trial.service").write_text(self.TRIAL_UNIT)
        nspawn = [program("systemd-nspawn"), "--register=no", "--keep-unit", "--console=pipe"]
        nspawn += ["--private-network", "--directory", self.tree]
        try:
            run(*nspawn, "--boot", "systemd.unit=trial.service", stdin=subprocess.DEVNULL)
        finally:
            print((self.tree / "trial.log").read_text())


@pytest.fixture
def debian(tmp_path):
    return BareDebian(tmp_path / "debian")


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


def assert_image_serves(image, debian, shop):
    """As the Dockerfile's user, with its command and health check, on the servers of `shop`."""
    port = free_port()
    variables = image.variables | {
        f"SECKILL_{name.upper()}_URL": shop.settings[name]["url"] for name in ("redis", "rabbitmq", "mysql")
    }
    variables |= {"SECKILL_ADMIN_TOKEN": shop.admin_token, "SECKILL_HTTP_LISTEN": f"127.0.0.1:{port}"}
    user, group = image.only("USER").split(":")

    def inside(*words):
        as_user = ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups", "env", "HOME=/"]
        return debian.words("exec " + shlex.join([*as_user, *map("=".join, variables.items()), *words]))

    def is_healthy():
        return subprocess.run(inside("sh", "-c", image.health_check), capture_output=True).returncode == 0

    assert run(*inside("id", "-u")) != "0\n"
    assert not is_healthy()
    run(*inside(*image.entrypoint, "migrate"))
    with Process(inside(*image.entrypoint, *image.command), shop.folder / "container.log") as container:
        container.wait_until(is_healthy)
        run(*inside(*image.entrypoint, *DRILL))
        run(*inside(*image.entrypoint, "doctor"))
        with shop.redis_server.down():
            eventually(lambda: not is_healthy())
        container.wait_until(is_healthy)
        # The program is process 1 of its namespace, as in a container. Our child is its parent.
        os.kill(int(Path(f"/proc/{container.pid}/task/{container.pid}/children").read_text()), signal.SIGTERM)
        assert container.wait() == 0, container.log


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_the_last_stage_of_the_dockerfile_serves_this_builds_package(debian, package, make_shop, tmp_path):
    built = tmp_path / "built"
    (built / "src/build/package").mkdir(parents=True)
    shutil.copy(package, built / "src/build/package")
    _, image = read_dockerfile()
    image.build(debian, earlier={"build": built})
    assert_image_serves(image, debian, make_shop(migrate=False))


@pytest.mark.long
@pytest.mark.timeout(7200)
def test_both_stages_of_the_dockerfile_make_an_image_that_serves(debian, make_shop, tmp_path):
    build, image = read_dockerfile()
    builder = BareDebian(tmp_path / "builder")
    build.build(builder, earlier={})
    image.build(debian, earlier={build.name: builder.tree})
    assert_image_serves(image, debian, make_shop(migrate=False))
