"""The commands of docs/money.md do what their comments say."""

import re

from harness import BINARY, ROOT
from harness.manual import paste
from test_sales_guide import SAYS, checked


def test_the_worked_examples(shop, tmp_path):
    guide = (ROOT / "docs/money.md").read_text()
    lines = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).splitlines()
    expect = 'expect() { [[ $2 == *"$1"* ]] && echo as-said; }'
    settings = {
        "SECKILL_CONFIG": shop.config,
        "URL": shop.server.url,
        "TOKEN": shop.admin_token,
        "no_proxy": "*",
    }
    # The first purchase of a new process may have to wait for its order ids.
    shop.sale().buy_when_available(1)

    printed = paste("\n".join([expect, *map(checked, lines)]), tmp_path, {"seckill": [BINARY]}, env=settings)

    assert printed.splitlines().count("as-said") == sum(bool(SAYS.fullmatch(line)) for line in lines) >= 19
    shop.run("audit").ok()
