"""The man page, docs/api.md and the console's words keep up with the program."""

import json
import re

from harness import BINARY, ROOT, source_file
from harness.description import closed, resolved
from harness.surface import command_line_of

DESCRIPTION = json.loads(source_file("openapi.json").read_text())


def test_the_man_page_names_every_command_and_flag():
    page = re.sub(r"\\f[BIRP]", "", (ROOT / "deploy/seckill.1.in").read_text()).replace("\\-", "-")
    offered = {word for fact in command_line_of(BINARY).offers for word in fact if " " not in word}
    assert {"recover", "rewind", "--permits"} <= offered
    assert offered - {"alone", "-h"} - set(re.findall(r"[\w-]+", page)) == set()


def test_the_api_page_names_every_route():
    page = (ROOT / "docs/api.md").read_text()
    pages = ("/console", "/demo", "/draw/{")
    routes = [path for path in DESCRIPTION["paths"] if not path.startswith(pages)]
    # A row may give several routes, the later ones by their last part alone.
    assert [path for path in routes if path not in page and f"`/{path.split('/')[-1]}`" not in page] == []


def test_the_buyers_page_has_words_for_every_refusal():
    called = ("buy", "joinLine", "leaveLine", "cancelMyOrder", "payDemoOrder")
    operations = [each for path in DESCRIPTION["paths"].values() for each in path.values()]
    replies = [each["responses"]["200"] for each in operations if each["operationId"] in called]
    codes = {code for reply in replies for code in resolved(DESCRIPTION, reply)["x-codes"]}
    assert {"line_full", "order_ended", "not_enough"} <= codes
    words = re.findall(
        r'^  "refusal\.(\w+)": \[', (ROOT / "console/demo/wording.js").read_text(), re.MULTILINE
    )
    assert codes - set(words) == {"duplicate"}  # The page shows the order instead.


def test_the_console_has_words_for_every_state_and_outcome():
    schemas = closed(DESCRIPTION)["components"]["schemas"]
    replies = schemas["ActivityPoint"]["properties"]["replies"]
    wanted = {f"state.{state}" for state in schemas["SaleState"]["enum"] + schemas["OrderState"]["enum"]}
    wanted |= {f"outcome.{code}" for code in replies["propertyNames"]["enum"] if code != "unauthorized"}
    words = re.findall(r'^  "([\w.]+)": \[', (ROOT / "console/admin/words.js").read_text(), re.MULTILINE)
    assert wanted - set(words) == set()
