"""Stands in for the scheduler and the kubelet, for the pods of one namespace."""

import threading
from concurrent.futures import ThreadPoolExecutor

from ..website import Website
from .control_plane import ApiError
from .pod import Pod


class Node:
    """`images` gives the program in each image. `pods` has all that it ever started, by name."""

    def __init__(self, plane, namespace, folder, images):
        self.plane, self.name, self.folder, self.images = plane, namespace, folder, images
        self.pods = {}
        self._namespace = f"/api/v1/namespaces/{namespace}"
        self._reported = {}
        self._logs = Website(self._serve_log, (plane.certificate, plane.key))
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self._logs.port}},
        }
        plane.call("POST", "/api/v1/nodes", {"metadata": {"name": self.name}, "status": status})
        self._closing = threading.Event()
        self._thread = ThreadPoolExecutor(1)
        self._work = self._thread.submit(self._run)

    def close(self):
        """Raises what ended its work early, if anything did."""
        self._closing.set()
        self._thread.shutdown()
        for pod in self.pods.values():
            pod.close()
        self._logs.close()
        self._work.result()

    def read_secret(self, name):
        return self.plane.call("GET", f"{self._namespace}/secrets/{name}")["data"]

    def ready_pods(self, selector):
        """Those to which a Service with that selector leads."""
        return [
            pod
            for pod in list(self.pods.values())
            if pod.is_ready
            and pod.terminated_at is None
            and pod.manifest["metadata"]["labels"].items() >= selector.items()
        ]

    def _serve_log(self, visit):
        _, _, _, pod, _ = visit.path.split("/")  # /containerLogs/NAMESPACE/POD/CONTAINER
        return 200, {}, self.pods[pod].log.encode()

    def _run(self):
        while not self._closing.wait(0.2):
            for manifest in self.plane.call("GET", f"{self._namespace}/pods")["items"]:
                try:
                    self._tend(manifest)
                except ApiError as error:
                    if error.status != 404:  # A controller has just removed it.
                        raise

    def _tend(self, manifest):
        name = manifest["metadata"]["name"]
        path = f"{self._namespace}/pods/{name}"
        is_deleted = "deletionTimestamp" in manifest["metadata"]
        if name not in self.pods:
            if is_deleted:
                return
            binding = {"metadata": {"name": name}, "target": {"name": self.name}}
            self.plane.call("POST", f"{path}/binding", binding)
            binary = self.images[manifest["spec"]["containers"][0]["image"]]
            self.pods[name] = Pod(manifest, self.folder / name, binary, self.read_secret).start()
        pod = self.pods[name]
        if is_deleted:
            pod.go_on_terminating()
        pod.probe_if_due()
        has_ended = not pod.running
        if (status := _status_of(pod)) != self._reported.get(name):
            self._offer_exec()
            self.plane.call("PATCH", f"{path}/status", {"status": status})
            self._reported[name] = status
        if is_deleted and has_ended:
            self.plane.call("DELETE", f"{path}?gracePeriodSeconds=0")

    def _offer_exec(self):
        """The script `exec` runs a command in the newest pod that is ready."""
        if ready := self.ready_pods({}):
            (self.folder / "exec.new").write_text(f'exec {ready[-1].exec_line} "$@"\n')
            (self.folder / "exec.new").replace(self.folder / "exec")


def _status_of(pod):
    """A server that ends unasked is not started again, so that the test sees it."""
    may_end = pod.spec["restartPolicy"] == "Never" or pod.terminated_at is not None
    phase = "Running" if pod.running or not may_end else "Succeeded" if pod.status == 0 else "Failed"
    return {"phase": phase, "conditions": [{"type": "Ready", "status": str(pod.is_ready and pod.running)}]}
