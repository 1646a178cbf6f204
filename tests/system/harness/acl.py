import re

from .seckill import ROOT


def documented_rules(*, cluster=False):
    """The rules of the Redis user in the manual."""
    page = (ROOT / "docs/failures.md").read_text()
    rules = re.search(r"ACL SETUSER seckill on >password (.*?)```", page, re.DOTALL)[1].split()
    if cluster:
        rules += re.search(r"\| Cluster \| Add `(.*)`", page)[1].replace("\\|", "|").split()
    return rules
