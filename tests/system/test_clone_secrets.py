"""What the manual has a user write into the clone reaches neither a commit nor the image."""

import subprocess
from pathlib import PurePath

import pytest

from harness import ROOT
from harness.manual import blocks, paste

SECRETS = [
    ".env",
    ".env.production",
    "hmdp.toml",
    "hmdp.toml.bak",
    "seckill.toml",
    "settings/seckill.toml",
    "deploy/seckill.toml",
    "deploy/.env",
    "deploy/server.key",
    "hmdp.sql",
    "hmdp.sql.gz",
    "orders.csv",
]


def git(*words):
    return subprocess.run(["git", "-C", ROOT, *words], capture_output=True, text=True).stdout.splitlines()


def in_build_context(name):
    """.dockerignore leaves everything out, and then names the files and folders to keep."""
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    return any(PurePath(name).is_relative_to(line[1:]) for line in lines if line.startswith("!"))


@pytest.mark.parametrize("name", SECRETS)
def test_git_and_docker_ignore_it(name):
    assert git("check-ignore", name) == [name]
    assert not in_build_context(name)


def test_the_projects_own_files_are_not_ignored():
    assert git("ls-files", "--cached", "--ignored", "--exclude-per-directory=.gitignore") == []
    deployed = git("ls-files", "deploy")
    assert "deploy/hmdp.toml" in deployed
    assert [name for name in deployed if not in_build_context(name)] == []


def test_making_the_secrets_again_keeps_the_passwords_that_the_volumes_have(tmp_path):
    make_secrets = blocks("install.md", "In containers")[0]
    paste(make_secrets, tmp_path, {})
    first = (tmp_path / ".env").read_text()
    assert "MYSQL_PASSWORD=" in first
    paste(make_secrets, tmp_path, {})
    assert (tmp_path / ".env").read_text() == first
