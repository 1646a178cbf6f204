import re

from .redis_groups import ask
from .seckill import ROOT


def documented_rules(*, cluster=False):
    """The rules of the Redis user in the manual."""
    page = (ROOT / "docs/failures.md").read_text()
    rules = re.search(r"ACL SETUSER seckill on >password (.*?)```", page, re.DOTALL)[1].split()
    if cluster:
        rules += re.search(r"\| Cluster \| Add `(.*)`", page)[1].replace("\\|", "|").split()
    return rules


def add_documented_user(cluster):
    """Gives every node the user of the manual, and returns the URL that logs in as that user."""
    for node in cluster.nodes:
        ask(node, "ACL", "SETUSER", "seckill", "on", ">secret", *documented_rules(cluster=True))
    return cluster.url.replace("://", "://seckill:secret@")
