"""Nothing that the manual or an example prints in the place of a secret is accepted as one."""

import re

import pytest

from harness import ROOT, free_port, run_seckill
from harness.seckill import to_toml

PRINTED_BY_EARLIER_MANUALS = {"at-least-16-characters", "another-16-characters"}
PLACES = {
    "admin.token": lambda text: {"admin": {"token": text}},
    "admin.tokens[0].token": lambda text: {
        "admin": {"tokens": [{"name": "till", "token": text, "scopes": ["orders"]}]}
    },
    "shop.jwt_secret": lambda text: {"shop": {"jwt_secret": text}},
    "webhooks[0].secret": lambda text: {
        "[webhooks]": {"name": "shop", "url": f"http://127.0.0.1:{free_port()}/", "secret": text}
    },
}
_PRINTED = [
    r'(?:token|secret) = \[?"([^"\n]+)"',
    r"SECKILL_\w*(?:TOKEN|SECRET)(?:=|: )[\"']?([^\"'\n]+)",
    r"`([^`\n]*openssl rand[^`\n]*)`",
    r"\$\(openssl rand[^)]*\)",
    r"whsec_[\w+/=]+",
]


def printed_secrets():
    patterns = ("*.md", "compose.yaml", "docs/*.md", "deploy/*.*", "examples/**/*.toml", "examples/**/*.md")
    shipped = "\n".join(file.read_text() for pattern in patterns for file in ROOT.glob(pattern))
    return {found for pattern in _PRINTED for found in re.findall(pattern, shipped)}


@pytest.mark.parametrize("key", PLACES)
def test_a_printed_secret_is_refused_when_it_is_pasted(tmp_path, key):
    printed, file = printed_secrets(), tmp_path / "seckill.toml"
    assert {"...", "whsec_...", "openssl rand -hex 16"} <= printed

    def is_refused(text):
        file.write_text(to_toml(PLACES[key](text)))
        result = run_seckill("doctor", "--config", file)
        return result.status == 2 and re.search(rf"seckill.toml:\d+: {re.escape(key)} ", result.stderr)

    assert not is_refused("whsec_" + "aB3d" * 8)
    assert [text for text in printed | PRINTED_BY_EARLIER_MANUALS if not is_refused(text)] == []


@pytest.mark.parametrize("example", ["seckill.example.toml", "hmdp.toml"])
def test_a_shipped_settings_file_needs_a_token_of_the_shops_own(example):
    result = run_seckill("doctor", "--config", ROOT / "deploy" / example)
    assert result.status == 2
    assert "admin.token" in result.stderr
