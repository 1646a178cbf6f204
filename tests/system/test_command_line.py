"""Exit statuses, and where the settings come from."""

import re

import pytest

from harness import run_seckill


def test_version():
    assert re.fullmatch(r"seckill \d+\.\d+\.\d+\n", run_seckill("--version").ok().stdout)


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ([], "Usage: seckill"),
        (["sale"], "restock"),
        (["serv"], "did you mean serve?"),
        (["sale", "restok"], "did you mean restock?"),
        (["up", "--dmeo"], "did you mean --demo?"),
        (["up", "--port", "70000"], "--port must be"),
        (["sessions", "--count", "many"], "--count must be a whole number"),
        (["serve", "--config", "/no/such.toml"], "/no/such.toml: No such file"),
    ],
)
def test_a_wrong_call_ends_with_2_and_says_what_would_do(words, hint):
    result = run_seckill(*words)
    assert result.status == 2
    assert hint in result.stderr


def test_config_comes_before_the_variable_and_that_before_the_last_up(tmp_path):
    for name in ("named", "variable", "last"):
        (tmp_path / name).write_text(f"[limit]\n{name} = 1\n")
    (tmp_path / "seckill").mkdir()
    (tmp_path / "seckill/last-up.toml").symlink_to(tmp_path / "last")
    env = {"XDG_STATE_HOME": tmp_path}

    assert "unknown key limit.last" in run_seckill("serve", env=env).stderr
    env["SECKILL_CONFIG"] = tmp_path / "variable"
    assert "unknown key limit.variable" in run_seckill("serve", env=env).stderr
    assert "unknown key limit.named" in run_seckill("serve", "--config", tmp_path / "named", env=env).stderr


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("ADMN_LISTEN", "ADMIN_LISTEN"),
        ("LIMITS_RATE", "LIMIT_RATE"),
        ("RABBIT_URL", "RABBITMQ_URL"),
        ("WEBHOOK", "WEBHOOKS"),
    ],
)
def test_a_variable_with_a_misspelt_section_is_not_passed_over(written, meant):
    result = run_seckill("serve", env={f"SECKILL_{written}": "1"})
    assert result.status == 2
    assert f"did you mean SECKILL_{meant}?" in result.stderr


def test_the_environment_alone_is_enough(idle_shop, tmp_path):
    env = {
        f"SECKILL_{name.upper()}_URL": idle_shop.settings[name]["url"]
        for name in ("redis", "rabbitmq", "mysql")
    }
    env |= {"SECKILL_ADMIN_TOKEN": idle_shop.admin_token, "XDG_STATE_HOME": tmp_path}
    assert run_seckill("sale", "list", env=env).status == 0


@pytest.mark.parametrize("section", ["redis", "rabbitmq", "mysql"])
def test_a_wrong_url_ends_with_2_and_keeps_its_password(idle_shop, section):
    result = idle_shop.run(
        "serve", env={f"SECKILL_{section.upper()}_URL": "ftp://shop:hunter2@127.0.0.1:1/0"}
    )
    assert result.status == 2
    assert section in result.stderr.lower()
    assert "hunter2" not in result.stderr
