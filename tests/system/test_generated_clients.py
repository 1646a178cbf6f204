"""Clients that are generated as docs/api.md says compile strictly, and run a sale. Their sources are in
tests/clients."""

import contextlib
import json
import re
import shutil
import subprocess

import pytest

from harness import ROOT, program
from harness.manual import blocks, paste
from harness.website import Website

SOURCES = ROOT / "tests/clients"
JARS = ROOT / "build/java/clients"
# For programs that end within seconds, the JVM's defaults cost twice the time.
SHORT_LIVED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
# The generator's own code raises these. Any other warning is an error.
WARNINGS_OF_THE_TEMPLATES = {
    "okhttp-gson": "-rawtypes,-unchecked",
    "native": "-deprecation,-serial,-unchecked",
}

STORY = """\
offer Tea 3 false
won {order}
again false duplicate {order}
stored unpaid auth0|ann
payment paid 9000000000
refused 409 already_paid
refunded paid 1 3000000000
repeated true
event store 3
event pay 3
event refund 1
request pay-7
listed {order}
takings 6000000000 6000000000
pause true
"""
# Two codes, a state and a cause, which the stand-in for a later release replaces with unknown ones.
RENAMED = re.compile(r"\b(duplicate|already_paid|paid|refund)\b")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout


def generate(command, shop, folder):
    download = blocks("api.md", "Generating a client")[0]
    # Without `offline`, npx would fetch a tool that is missing.
    env = {"SECKILL": shop.server.url, "no_proxy": "*", "npm_config_offline": "true"}
    paste(download + command, folder, {"java": [program("java"), *SHORT_LIVED]}, env=env)


def typescript_client(shop, folder):
    shutil.copytree(SOURCES / "typescript", folder, dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(ROOT / "console/node_modules")
    (folder / "manual.mts").write_text(*blocks("api.md", "TypeScript", "ts"))
    generate(*blocks("api.md", "TypeScript"), shop, folder)
    run(folder / "node_modules/.bin/tsc", cwd=folder)
    return [program("node"), folder / "story.mjs"]


def java_client(shop, folder, library):
    run(SOURCES / "java/build")
    (folder / "openapi-generator-cli.jar").symlink_to(JARS / "openapi-generator-cli.jar")
    (command,) = blocks("api.md", "Java")
    generate(command if library == "native" else command.replace("--library native", ""), shop, folder)
    sources = [*(folder / "seckill-client/src/main").rglob("*.java"), SOURCES / "java/Story.java"]
    sources.append(SOURCES / "java" / library / "Library.java")
    path = ["--class-path", f"{folder}/classes:{JARS}/dependency/*"]
    strictly = [
        f"-Xlint:all,{WARNINGS_OF_THE_TEMPLATES[library]}",
        "-Werror",
        "-proc:none",
        "-encoding",
        "UTF-8",
    ]
    (folder / "classes").mkdir()
    javac = [program("javac"), *(f"-J{flag}" for flag in SHORT_LIVED)]
    run(*javac, *strictly, *path, "-d", folder / "classes", *sources)
    return [program("java"), *SHORT_LIVED, *path, "Story"]


@pytest.fixture(
    scope="module",
    params=[
        "typescript",
        *(pytest.param(java, marks=pytest.mark.slow) for java in WARNINGS_OF_THE_TEMPLATES),
    ],
)
def story(request, shared_shop, tmp_path_factory):
    """`story(url)` runs the sale there, and gives what the client printed."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "typescript":
        command = typescript_client(shared_shop, folder)
    else:
        command = java_client(shared_shop, folder, request.param)
    # The first purchase of a new process may have to wait for its order ids.
    shared_shop.sale().buy_when_available(1)
    return lambda url: run(*command, url, shared_shop.admin_token)


def latest_order(shop):
    return shop.admin.get("/admin/orders?order=newest&limit=1").ok()[0]["orderId"]


def test_a_sale_runs_through_the_client(story, shared_shop):
    printed = story(shared_shop.server.url)

    assert printed == STORY.format(order=latest_order(shared_shop))


def as_a_later_release(value):
    """With a new field in every object, and with codes and states that no client knows."""
    if isinstance(value, list):
        return [as_a_later_release(item) for item in value]
    if isinstance(value, dict):
        return {name: as_a_later_release(inner) for name, inner in value.items()} | {"addedLater": 1}
    return f"new_{value}" if isinstance(value, str) and RENAMED.fullmatch(value) else value


def test_the_client_reads_new_fields_codes_and_states(story, shared_shop):
    def relay(visit):
        passed_on = ("authorization", "accept", "content-type", "idempotency-key", "x-request-id")
        headers = {name: value for name, value in visit.headers.items() if name.lower() in passed_on}
        reply = shared_shop.http.request(visit.method, visit.path, body=visit.body, headers=headers)
        body = json.dumps(as_a_later_release(reply.json)).encode()
        return reply.status, {"Content-Type": "application/json"}, body

    with contextlib.closing(Website(relay)) as later_release:
        printed = story(later_release.url)

    assert printed == RENAMED.sub(r"new_\1", STORY).format(order=latest_order(shared_shop))
