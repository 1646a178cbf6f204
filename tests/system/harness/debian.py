"""A bare Debian 12 in a folder. Making and entering it needs root."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from .installing import run
from .process import program


def copy_of_bare_debian(tree, tmp_path_factory):
    """Each test gets a copy, so debootstrap runs only once."""
    run("cp", "--archive", "--reflink=auto", _bootstrapped(tmp_path_factory.getbasetemp()), tree)
    return tree


@functools.cache
def _bootstrapped(folder):
    tree = folder / "debootstrap"
    run(program("debootstrap"), "--variant=minbase", "bookworm", tree)
    # How this machine reaches the network.
    shutil.copy("/etc/hosts", tree / "etc")
    if (authorities := Path("/usr/local/share/ca-certificates")).exists():
        shutil.copytree(authorities, tree / authorities.relative_to("/"))
    # A throwaway tree need not sync each file that it unpacks.
    (tree / "etc/dpkg/dpkg.cfg.d/throwaway").write_text("force-unsafe-io\n")
    return tree


class BareDebian:
    """Enters such a tree. Its mounts and processes end with the command that enters it."""

    ENTER = """
        mount --bind "$0" "$0"  # A root that is no mount point can have no mount namespace of its own.
        mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"
        mount -t proc proc "$0/proc"
        exec chroot "$0" "$@"
    """
    TRIAL_UNIT = """
        [Unit]
        Requires=multi-user.target
        After=multi-user.target
        SuccessAction=exit
        FailureAction=exit

        [Service]
        Type=oneshot
        Environment=HOME=/root
        ExecStart=/trial
        StandardOutput=file:/trial.log
    """

    def __init__(self, tree):
        self.tree = tree

    def words(self, script):
        variables = ["HOME=/root", "LANG=C.UTF-8", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"]
        variables += [
            f"{name}={value}" for name, value in os.environ.items() if name.lower().endswith("_proxy")
        ]
        variables += ["PIP_CERT=/etc/ssl/certs/ca-certificates.crt"]
        isolated = [
            "unshare",
            "--mount",
            "--pid",
            "--fork",
            "--kill-child",
            "sh",
            "-ec",
            self.ENTER,
            self.tree,
        ]
        return [*isolated, "env", "-i", *variables, "bash", "-ec", script]

    def install(self, package, *others):
        """Without starting any server."""
        shutil.copy(package, self.tree / "seckill.deb")
        script = f"""
            printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d
            apt-get update
            DEBIAN_FRONTEND=noninteractive apt-get install --yes /seckill.deb {" ".join(others)}
            rm /usr/sbin/policy-rc.d"""
        run(*self.words(script))

    def boot_and_run(self, script):
        """Under its own systemd, with a network of its own. The container ends with the script's status."""
        shutil.copy(script, self.tree / "trial")
        (self.tree / "etc/systemd/system/trial.service").write_text(self.TRIAL_UNIT)
        nspawn = [program("systemd-nspawn"), "--register=no", "--keep-unit", "--console=pipe"]
        nspawn += ["--private-network", "--directory", self.tree]
        try:
            run(*nspawn, "--boot", "systemd.unit=trial.service", stdin=subprocess.DEVNULL)
        finally:
            print((self.tree / "trial.log").read_text())
