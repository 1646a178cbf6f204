import argparse
import shutil
import tempfile
from pathlib import Path

from .. import MariaDb, RabbitMq
from ..releases import RELEASES
from ..surroundings import standardize
from . import record

releases = {release.version: release for release in RELEASES}
parser = argparse.ArgumentParser(description="Records what a release stores and offers.")
parser.add_argument("version", choices=releases)
release = releases[parser.parse_args().version].build()

with tempfile.TemporaryDirectory(prefix="seckill-recording-") as name:
    folder = Path(name)
    standardize(folder)
    with MariaDb(folder / "mariadb") as mariadb, RabbitMq(folder / "rabbitmq") as rabbitmq:
        record(release, folder / "recorded", folder, mariadb, rabbitmq)
    shutil.rmtree(release.recorded, ignore_errors=True)
    shutil.copytree(folder / "recorded", release.recorded)
print(release.recorded)
