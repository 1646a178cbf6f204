"""Reads the Dockerfile and the Compose file, so that their steps can run without a container engine."""

import json
import re
import shutil

import yaml

from .installing import run
from .seckill import ROOT

# These change no file, and only say how a container is run.
_DESCRIBING = ("USER", "ENV", "EXPOSE", "HEALTHCHECK", "ENTRYPOINT", "CMD")


class Stage:
    """One FROM and its steps, each a pair of an instruction and its text."""

    def __init__(self, origin):
        base, _, self.name = origin.partition(" AS ")
        assert base == "debian:bookworm-slim", f"a bare Debian 12 cannot stand for {base}"
        self.steps = []

    def only(self, instruction):
        (text,) = (text for each, text in self.steps if each == instruction)
        return text

    @property
    def variables(self):
        return dict(text.split("=", 1) for instruction, text in self.steps if instruction == "ENV")

    @property
    def entrypoint(self):
        return json.loads(self.only("ENTRYPOINT"))

    @property
    def command(self):
        return json.loads(self.only("CMD"))

    @property
    def health_check(self):
        return self.only("HEALTHCHECK").partition(" CMD ")[2]

    def build(self, debian, *, earlier):
        """Runs the steps in a `BareDebian`. `earlier` has the trees of earlier stages, by name."""
        for instruction, text in self.steps:
            if instruction == "RUN":
                run(*debian.words(text))
            elif instruction == "COPY" and text.startswith("--from="):
                stage, pattern, target = text.removeprefix("--from=").split()
                (file,) = earlier[stage].glob(pattern.lstrip("/"))
                shutil.copy(file, debian.tree / target.lstrip("/"))
            elif instruction == "COPY" and text.startswith(". "):
                copy_context(debian.tree / text.removeprefix(". /"))
            else:
                assert instruction in _DESCRIBING, f"the tests cannot run {instruction} {text}"


def read_dockerfile():
    """Its stages, in order."""
    stages = []
    for line in _lines("Dockerfile"):
        instruction, text = line.split(" ", 1)
        if instruction == "FROM":
            stages.append(Stage(text))
        else:
            stages[-1].steps.append((instruction, text))
    return stages


def copy_context(target):
    """What .dockerignore lets through. It leaves everything out, and then names what to keep."""
    everything, *kept = _lines(".dockerignore")
    assert everything == "*"
    target.mkdir()
    run("cp", "--archive", "--parents", *(line.removeprefix("!") for line in kept), target, cwd=ROOT)


def read_compose(env_file):
    """The services, with the variables of `env_file` filled in."""
    variables = dict(line.split("=", 1) for line in env_file.read_text().splitlines())
    text = (ROOT / "compose.yaml").read_text()
    # Compose fills in values that it has parsed already, so a password of digits stays text.
    parsed = json.dumps(yaml.safe_load(text)["services"])
    return json.loads(re.sub(r"\$\{(\w+)[^}]*\}", lambda found: variables[found[1]], parsed))


def _lines(name):
    text = (ROOT / name).read_text().replace("\\\n", "")
    return [line for line in text.splitlines() if line and not line.startswith("#")]
