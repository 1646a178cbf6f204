"""Runs the commands that the manual prints."""

import os
import re
import shlex
import textwrap

from .process import Process, program
from .seckill import BINARY, ROOT


def blocks(page, heading, language="sh"):
    """The code blocks of one section of a page in docs/."""
    text = (ROOT / "docs" / page).read_text()
    section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^##|\Z)", text, re.DOTALL | re.MULTILINE)[1]
    found = [
        textwrap.dedent(block) for block in re.findall(rf"```{language}\n(.*?) *```", section, re.DOTALL)
    ]
    assert found, f"{page} has no {language} block under {heading}"
    return found


def in_database_of(shop, script):
    """The manual calls the database `hmdp`."""
    return re.sub(r"\bhmdp\b", shop.database, script)


def clients_of(shop):
    """For `paste`: each client reaches the shop's own server."""
    rabbitmq, mysql = (
        shop.rabbitmq,
        ["--no-defaults", f"--socket={shop.mariadb.socket}", "--user=root"],
    )
    dump, *dump_options = shop.mariadb.dump_command
    return {
        "seckill": [BINARY],
        "mariadb": [program("mariadb"), *mysql],
        "mariadb-dump": [dump, *mysql, *dump_options],
        "redis-cli": [program("redis-cli"), "-e", "-p", shop.redis_server.port],
        "rabbitmqctl": [
            "env",
            *(f"{name}={value}" for name, value in rabbitmq.env.items()),
            rabbitmq.command[0].with_name("rabbitmqctl"),
        ],
    }


def paste(script, folder, programs, *, env=None):
    """Runs `script` in `folder`, fails at its first failing command, and returns what it printed.

    `programs` gives the words that a name stands for, so that each client reaches the test's own server.
    What the script leaves in the background gets SIGTERM at its end, and must end well.
    """
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    for name, words in programs.items():
        (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
        (folder / "bin" / name).chmod(0o755)
    ending = "for job in $(jobs -p); do kill $job; wait $job; done"
    command = ["bash", "-e", "-o", "pipefail", "-x", "-c", f"{script}\n{ending}"]
    (folder / "shell.log").unlink(missing_ok=True)
    variables = {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"} | (env or {})
    with Process(command, folder / "shell.log", env=variables, cwd=folder) as shell:
        assert shell.wait(120) == 0, shell.log[-6000:]
        return shell.log
