"""A command that is not told its settings never guesses between two installations."""

import os
import shutil

import pytest

from harness import BINARY, program, run_seckill
from harness.up import Up

SYSTEM_FILE = "/etc/seckill/seckill.toml"


class Machine:
    """Runs commands without privileges, in a mount namespace where a folder of the test's stands for /etc."""

    def __init__(self, folder):
        self.etc = folder / "etc"
        self.state = folder / "state"
        self.system_file = self.etc / "seckill/seckill.toml"
        self.last_up = self.state / "seckill/last-up.toml"
        self.system_file.parent.mkdir(parents=True)
        self.last_up.parent.mkdir(parents=True)

    def run(self, *words, env=None):
        script = 'mount --bind "$0" /etc && exec setpriv --bounding-set=-all --inh-caps=-all "$@"'
        as_root = ["--map-root-user"] if os.geteuid() else []  # Linux refuses that inside a chroot.
        isolated = [*as_root, "--mount", "sh", "-c", script, self.etc, BINARY, *words]
        variables = {"XDG_STATE_HOME": self.state} | (env or {})
        return run_seckill(*isolated, binary=program("unshare"), env=variables, timeout=20)


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    yield machine
    machine.system_file.parent.chmod(0o755)


def assert_unclear(result, *named):
    assert result.status == 2, result
    for part in ("unclear which settings are meant", "--config", *named):
        assert str(part) in result.stderr


@pytest.mark.slow
def test_beside_the_systems_settings_no_command_takes_those_of_an_up_unasked(machine, make_shop, tmp_path):
    demo, production = make_shop(), make_shop()
    for shop in (demo, production):
        shop.serve()
    rehearsal, real = demo.sale(), production.sale()
    assert rehearsal.id == real.id
    shutil.copy(production.config, machine.system_file)
    machine.last_up.symlink_to(demo.config)

    commands = [f"sale pause {real.id}", f"lock job -- touch {tmp_path}/ran", "doctor", "serve", "migrate"]
    commands += [
        "audit",
        "recover",
        "sessions",
        "drill --buyers 1 --stock 1",
        "parked discard",
        "webhook list",
    ]
    for command in commands:
        assert_unclear(machine.run(*command.split()), demo.config, SYSTEM_FILE, machine.last_up)
    assert (rehearsal.get().state, real.get().state) == ("open", "open")
    assert not (tmp_path / "ran").exists()

    machine.run("sale", "pause", real.id, "--config", SYSTEM_FILE).ok()
    assert (
        machine.run("sale", "show", real.id, "--json", env={"SECKILL_CONFIG": demo.config}).json["state"]
        == "open"
    )
    machine.last_up.unlink()
    assert machine.run("sale", "show", real.id, "--json").json["state"] == "paused"


@pytest.mark.parametrize("closed", ["file", "folder"])
def test_system_settings_that_this_user_cannot_read_are_not_passed_over(machine, idle_shop, closed):
    shutil.copy(idle_shop.config, machine.system_file)
    (machine.system_file if closed == "file" else machine.system_file.parent).chmod(0)
    variables = {
        f"SECKILL_{name.upper()}_URL": idle_shop.settings[name]["url"]
        for name in ("redis", "rabbitmq", "mysql")
    }
    variables["SECKILL_ADMIN_TOKEN"] = idle_shop.admin_token

    refused = machine.run("sale", "list", env=variables)
    assert (refused.status, f"{SYSTEM_FILE}: Permission denied" in refused.stderr) == (2, True)
    machine.last_up.symlink_to(idle_shop.config)
    assert_unclear(machine.run("sale", "list"), idle_shop.config, SYSTEM_FILE)
    machine.run("sale", "list", "--config", "/dev/null", env=variables).ok()


def test_an_up_counts_while_its_folder_is_closed_and_not_once_it_is_gone(machine, idle_shop, tmp_path):
    shutil.copy(idle_shop.config, machine.system_file)
    (folder := tmp_path / "demo").mkdir(mode=0)
    machine.last_up.symlink_to(folder / "seckill.toml")
    refused = machine.run("sale", "list")
    folder.rmdir()

    assert_unclear(refused, folder, SYSTEM_FILE)
    machine.run("sale", "list").ok()


@pytest.mark.parametrize("server", ["redis", "rabbitmq", "mysql"])
def test_the_settings_of_an_up_are_not_mixed_with_another_server(machine, make_shop, server):
    demo, other = make_shop(), make_shop(migrate=False)
    machine.last_up.symlink_to(demo.config)
    variable = f"SECKILL_{server.upper()}_URL"

    refused = machine.run("sale", "list", env={variable: other.settings[server]["url"]})
    assert_unclear(refused, demo.config, variable)
    assert other.settings[server]["url"] not in refused.stderr
    machine.run("sale", "list", env={variable: demo.settings[server]["url"], "SECKILL_LIMIT_RATE": 1}).ok()


@pytest.mark.slow
def test_a_later_up_does_not_take_the_commands_of_one_that_still_runs(machine, idle_shop, tmp_path):
    with Up(tmp_path) as earlier:
        machine.run("sale", "list").ok()
        machine.last_up.unlink()
        machine.last_up.symlink_to(idle_shop.config)
        assert_unclear(machine.run("sale", "list"), earlier.config, idle_shop.config)
    machine.run("sale", "list").ok()
