import os
import signal
import socket
from pathlib import Path

from .process import Process, free_port, program
from .seckill import ROOT

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx(Process):
    """A private nginx. `http` is the inside of its http block, and must listen on `port`."""

    def __init__(self, folder, port, http, *, workers=1, modules=()):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self._main = [
            *(f"load_module /usr/lib/nginx/modules/{module}.so;" for module in modules),
            *(["user root;"] if os.geteuid() == 0 else []),  # Nobody else may enter the folder.
            f"daemon off; pid nginx.pid; error_log stderr notice; worker_processes {workers};",
            "events { worker_connections 4096; }",
        ]
        self._write(http)
        # Only SIGTERM makes the master take its workers along.
        command = ["setpriv", "--pdeathsig", "TERM", program("nginx"), "-e", "stderr"]
        super().__init__([*command, "-p", self.folder, "-c", "nginx.conf"], self.folder / "nginx.log")

    def _write(self, http):
        temporary = [f"{kind}_temp_path {kind};" for kind in _TEMPORARY]
        lines = [*self._main, "http {", "access_log off;", *temporary, http, "}"]
        (self.folder / "nginx.conf").write_text("\n".join(lines) + "\n")

    def reload(self, http):
        """`nginx -s reload` with another http block. Returns once an old worker has finished its requests."""
        ended = self.log.count("exited with code")
        self._write(http)
        self.signal(signal.SIGHUP)
        self.wait_until(lambda: self.log.count("exited with code") > ended)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.signal(signal.SIGTERM)
        self.thaw()
        self.wait()


class ReverseProxy(Nginx):
    """Takes turns between gateways, and skips one that refuses connections.

    `shop.own(ReverseProxy(tmp_path / "nginx", [first.port, second.port])).start()`
    """

    def __init__(self, folder, ports):
        port = free_port()
        servers = " ".join(f"server 127.0.0.1:{gateway} max_fails=0;" for gateway in ports)
        http = f"""
            upstream gateways {{ {servers} keepalive 64; }}
            server {{
                listen 127.0.0.1:{port};
                location / {{
                    proxy_pass http://gateways;
                    proxy_http_version 1.1;
                    proxy_set_header Connection "";
                    proxy_set_header Host $http_host;
                    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                }}
            }}"""
        super().__init__(folder, port, http)


class ShippedCache(Nginx):
    """deploy/nginx-cache.conf before one gateway. A second server notes what it lets through."""

    def __init__(self, folder, gateway):
        port, noting = free_port(), free_port()
        self._notes = Path(folder) / "let-through.log"
        text = (ROOT / "deploy/nginx-cache.conf").read_text()
        for shipped, ours in {
            "/var/lib/nginx/seckill": f"{folder}/cache",
            "listen 8080": f"listen 127.0.0.1:{port}",
            "127.0.0.1:8081": f"127.0.0.1:{noting}",
        }.items():
            assert text.count(shipped) == 1
            text = text.replace(shipped, ours)
        text += f"""
            log_format target $request_uri;
            server {{
                listen 127.0.0.1:{noting};
                access_log {self._notes} target;
                proxy_set_header Host $http_host;
                location / {{ proxy_pass http://127.0.0.1:{gateway}; proxy_http_version 1.1; }}
            }}"""
        super().__init__(folder, port, text)

    def let_through(self):
        """The target of each request that has reached the gateway."""
        return self._notes.read_text().split()
