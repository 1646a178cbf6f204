"""Builds the Dockerfile with buildah, and runs the image with runc. Both need root, and ask no registry."""

import json
import resource
from pathlib import Path

from .installing import run
from .process import Process, program
from .seckill import ROOT


class Image:
    """All that buildah and runc store is in `folder`."""

    BASE = "debian:bookworm-slim"
    NAME = "seckill"

    def __init__(self, folder):
        (folder / "tmp").mkdir()
        # vfs works on any file system, and leaves nothing mounted.
        self.buildah = ["env", f"TMPDIR={folder / 'tmp'}", program("buildah"), "--storage-driver=vfs"]
        self.buildah += [f"--root={folder / 'storage'}", f"--runroot={folder / 'state'}"]
        self.runc = [program("runc"), f"--root={folder / 'runc'}"]
        self.run_options = ["--isolation=oci", f"--runtime={self.runc[0]}", "--network=host"]
        self.run_options += [f"--runtime-flag=root={folder / 'runc'}"]

    def make_base(self, debian):
        """From a tree of debootstrap, which gets what sets Debian's slim image apart."""
        with (debian / "etc/apt/sources.list").open("a") as sources:
            sources.write("deb http://deb.debian.org/debian bookworm-updates main\n")
            sources.write("deb http://deb.debian.org/debian-security bookworm-security main\n")
        (debian / "etc/dpkg/dpkg.cfg.d/slim").write_text(
            "path-exclude /usr/share/doc/*\npath-exclude /usr/share/man/*\n"
        )
        for folder in ("usr/share/doc", "usr/share/man", "var/cache/apt/archives", "var/lib/apt/lists"):
            run("find", debian / folder, "-mindepth", "1", "-delete")
        container = run(*self.buildah, "from", "scratch").strip()
        run(*self.buildah, "copy", container, debian, "/")
        run(*self.buildah, "commit", "--rm", container, self.BASE)

    def build(self):
        options = ["--format=docker", "--pull-never", *self.run_options, *_modest_limits()]
        run(*self.buildah, "build", *options, f"--tag={self.NAME}", ROOT)

    @property
    def config(self):
        return json.loads(run(*self.buildah, "inspect", "--type=image", self.NAME))["Docker"]["config"]


class Container(Process):
    """As Compose runs it, without capabilities. It shares our network, to reach the tests' servers."""

    def __init__(self, image, log_path, variables, *, volumes=(), command=None):
        self.image = image
        self.name = run(*image.buildah, "from", "--pull-never", *_modest_limits(), image.NAME).strip()
        options = [*image.run_options, "--cap-drop=ALL", *(f"--volume={volume}" for volume in volumes)]
        options += [f"--env={name}={value}" for name, value in variables.items()]
        words = [*image.config["Entrypoint"], *(command or image.config["Cmd"])]
        super().__init__([*image.buildah, "run", *options, self.name, "--", *words], log_path)

    @property
    def _running_ids(self):
        listed = json.loads(run(*self.image.runc, "list", "--format=json")) or []
        return [each["id"] for each in listed if each["status"] == "running"]

    @property
    def exec_words(self):
        """They run a command beside process 1, as its user and with its variables."""
        (only,) = self.wait_until(lambda: self._running_ids)
        return [*self.image.runc, "exec", only]

    @property
    def root(self):
        return Path(run(*self.image.buildah, "mount", self.name).strip())

    def signal(self, number):
        """To process 1, as an engine sends it."""
        for each in self._running_ids:
            run(*self.image.runc, "kill", each, int(number))

    def close(self):
        super().close()
        run(*self.image.buildah, "rm", self.name)


def _modest_limits():
    """buildah's defaults may be above ours, and not every root may raise a limit."""
    _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
    return [f"--ulimit=nofile={files}:{files}", "--ulimit=nproc=4096:4096"]
