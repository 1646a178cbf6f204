"""Reads the Compose file, so that its options can be tried without Compose."""

import json
import re

import yaml

from .seckill import ROOT


def read_compose(env_file):
    """The services, with the variables of `env_file` filled in."""
    variables = dict(line.split("=", 1) for line in env_file.read_text().splitlines())
    text = (ROOT / "compose.yaml").read_text()
    # Compose fills in values that it has parsed already, so a password of digits stays text.
    parsed = json.dumps(yaml.safe_load(text)["services"])
    return json.loads(re.sub(r"\$\{(\w+)[^}]*\}", lambda found: variables[found[1]], parsed))
