"""Another build of seckill, with which this one takes turns."""

import argparse
import dataclasses
import shutil
from pathlib import Path

from harness.releases import RELEASES, BuildError

from .contest import say


def build_of_seckill(text: str) -> Path:
    """The program of a released version, built if need be, or the one at a path."""
    for release in RELEASES:
        if text == release.version:
            say(f"Building seckill {text}, unless that is done")
            try:
                return Path(dataclasses.replace(release, optimized=True).build().binary)
            except BuildError as error:
                raise argparse.ArgumentTypeError(str(error)) from None
    if not (found := shutil.which(Path(text).absolute())):
        versions = ", ".join(release.version for release in RELEASES)
        raise argparse.ArgumentTypeError(f"{text} is neither a program nor a release ({versions})")
    return Path(found)
