"""The commands of docs/sales.md do what their comments say."""

import os
import re
import subprocess

from harness import BINARY, ROOT
from harness.process import environment

GUIDE = (ROOT / "docs/sales.md").read_text()
SAYS = re.compile(r"(.*?) {2,}# (.*)")


def checked(line):
    """A command with a comment must print that comment."""
    if not (found := SAYS.fullmatch(line)):
        return line
    return f"printed=$({found[1]})\nexpect '{found[2]}' \"$printed\""


def test_the_worked_examples(shop, tmp_path):
    lines = "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)).splitlines()
    expect = 'expect() { [[ $2 == *"$1"* ]] || { echo "wanted $1 in $2" >&2; exit 1; }; echo as-said; }'
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/seckill").symlink_to(BINARY)
    settings = {"SECKILL_CONFIG": shop.config, "URL": shop.server.url, "TOKEN": shop.admin_token}
    # The first purchase of a new process may have to wait for its order ids.
    shop.sale().buy_when_available(1)

    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join([expect, *map(checked, lines)])],
        cwd=tmp_path,
        env=environment(settings | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "no_proxy": "*"}),
        capture_output=True,
        text=True,
    )
    complaints = [line for line in done.stderr.splitlines() if " sells at " not in line]
    ignored = [
        'seckill: Column A, "Type", is no field of a sale, and was ignored.',
        "seckill: These rows have no price, and were ignored: 2.",
    ]
    assert (done.returncode, complaints) == (0, ignored)
    assert done.stdout.count("as-said") == sum(bool(SAYS.fullmatch(line)) for line in lines) >= 19
    shop.run("audit").ok()

    sheet = (tmp_path / "autumn.csv").read_text().replace("19.99", "19.999")
    assert f"```text\n{shop.run('sale', 'import', '-', input=sheet).stderr}```" in GUIDE
