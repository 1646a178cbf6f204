"""Lets a release's own program leave its data, and saves that for the upgrade tests.

    PYTHONPATH=tests/system build/venv/bin/python -m harness.recording 0.2.0

Each scene is a function of a fresh, migrated shop and of `save(name, **shown)`, which makes a `Snapshot`.
"""

import contextlib
import functools
import json

from ..shop import Shop
from ..snapshot import Snapshot
from ..surface import command_line_of, documented_settings
from ..trial import NO_RESCUE
from . import backups, logins, orders, rules


def record(release, target, folder, mariadb, rabbitmq):
    """Writes into `target` what `release.recorded` has. `folder` is for the shops' own files."""
    scenes = [orders.leave_orders, logins.leave_orders_of_odd_subjects, backups.leave_a_shop_and_its_backup]
    if release.has_rules:
        scenes += [rules.leave_rules_and_lines, rules.leave_an_unfinished_rebuild]

    @contextlib.contextmanager
    def new_shop(name):
        with contextlib.closing(Shop(folder / name, mariadb, rabbitmq, binary=release.binary)) as shop:
            shop.configure(keeper=NO_RESCUE, redis={"timeout": "30s"})
            shop.run("migrate").ok()
            yield shop

    def save(shop, name, **shown):
        Snapshot(target / name).save(shop, **shown)

    for scene in scenes:
        with new_shop(scene.__name__) as shop:
            scene(shop, functools.partial(save, shop))
    with new_shop("copy") as shop:
        backups.leave_a_copy(shop, functools.partial(save, shop), Snapshot(target / "backup"))
    with new_shop("interface") as shop:
        _record_interface(release, shop, target)


def _record_interface(release, shop, target):
    settings = documented_settings((release.prefix / "share/doc/seckill/docs/settings.md").read_text())
    (target / "settings.json").write_text(json.dumps(settings, indent=1) + "\n")
    (target / "command_line.jsonl").write_text(command_line_of(release.binary).to_text())
    (target / "openapi.json").write_text(shop.serve("gateway").http.get("/openapi.json").text)
