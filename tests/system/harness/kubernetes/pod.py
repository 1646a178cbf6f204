"""Runs what a pod's spec says as a process: its command, variables, user, mounts and probes."""

import base64
import os
import re
import shlex
import shutil
import signal
import time
from http.client import HTTPException

from ..http import Client
from ..process import Process, free_port

IMAGE_FOLDER = "/run/image"


class Pod(Process):
    """It has mounts of its own but our network, so each of its ports becomes a free one of loopback."""

    def __init__(self, manifest, folder, binary, read_secret):
        self.manifest, self.spec = manifest, manifest["spec"]
        self.name = manifest["metadata"]["name"]
        (self.container,) = self.spec["containers"]
        self.ports = {port["containerPort"]: free_port() for port in self.container.get("ports", [])}
        self.is_ready = False
        self.terminated_at = None
        self._has_started = False
        self._next_probe = self._failed_probes = 0

        folder.mkdir(parents=True)
        mounts = ["mount -t tmpfs -o mode=755 run /run", f"mkdir {IMAGE_FOLDER}"]
        mounts += [f"touch {IMAGE_FOLDER}/seckill", f"mount --bind {binary} {IMAGE_FOLDER}/seckill"]
        volumes = {volume["name"]: volume["secret"] for volume in self.spec["volumes"]}
        for mount in self.container["volumeMounts"]:
            volume, source, target = volumes[mount["name"]], folder / mount["name"], mount["mountPath"]
            self._write_volume(source, volume, read_secret(volume["secretName"]))
            mounts += [f"mkdir -p {target}", f"mount --bind -o ro {source} {target}"]
        if self.container["securityContext"]["readOnlyRootFilesystem"]:
            mounts.append("mount -o remount,bind,ro /")
        script = "\n".join([*mounts, 'exec "$@"'])
        command = [*self._as_its_user(), *self.container["command"], *self.container.get("args", [])]
        super().__init__(
            ["unshare", "--mount", "sh", "-ec", script, "pod", *command], folder / "log", cwd="/"
        )

    def _write_volume(self, folder, volume, secret):
        folder.mkdir()
        for item in volume["items"]:
            file = folder / item["path"]
            file.write_bytes(base64.b64decode(secret[item["key"]]))
            file.chmod(volume["defaultMode"])
            shutil.chown(file, 0, self.spec["securityContext"]["fsGroup"])

    def _as_its_user(self):
        ids = self.spec["securityContext"]
        words = ["setpriv", f"--reuid={ids['runAsUser']}", f"--regid={ids['runAsGroup']}"]
        words += [f"--groups={ids['fsGroup']}", "--no-new-privs", "--pdeathsig=KILL"]
        variables = [f"{each['name']}={self._value(each.get('value', ''))}" for each in self.container["env"]]
        return [*words, "env", "-i", f"PATH={IMAGE_FOLDER}:{os.defpath}", "HOME=/home/seckill", *variables]

    def _value(self, text):
        if address := re.fullmatch(r"0\.0\.0\.0:(\d+)", text):
            return f"127.0.0.1:{self.ports.get(int(address[1])) or free_port()}"
        return text.replace("$$", "$")

    @property
    def exec_line(self):
        """Followed by a command, it runs that as `kubectl exec` would."""
        return shlex.join(["nsenter", "--mount", f"--target={self.pid}", *self._as_its_user()])

    def client(self, port_name, authorization=None):
        (number,) = (port["containerPort"] for port in self.container["ports"] if port["name"] == port_name)
        return Client(self.ports[number], authorization)

    def passes(self, probe_name):
        probe = self.container[probe_name]
        client = self.client(probe["httpGet"]["port"])
        try:
            return client.get(probe["httpGet"]["path"], timeout=probe["timeoutSeconds"]).status == 200
        except (OSError, HTTPException):
            return False

    def probe_if_due(self):
        if "readinessProbe" not in self.container or time.monotonic() < self._next_probe:
            return
        self._has_started = self._has_started or self.passes("startupProbe")
        probe = self.container["readinessProbe" if self._has_started else "startupProbe"]
        self._next_probe = time.monotonic() + probe["periodSeconds"]
        if self._has_started and self.passes("readinessProbe"):
            self.is_ready, self._failed_probes = True, 0
        elif self.is_ready:
            self._failed_probes += 1
            self.is_ready = self._failed_probes < probe["failureThreshold"]

    def go_on_terminating(self):
        """SIGTERM at the first call, and SIGKILL once the grace period is over."""
        if self.terminated_at is None:
            self.terminated_at = time.monotonic()
            self.signal(signal.SIGTERM)
        elif time.monotonic() > self.terminated_at + self.spec["terminationGracePeriodSeconds"]:
            self.kill()
