import re
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pymysql

from .http import Client
from .process import Process, free_port
from .seckill import BINARY, assert_no_sanitizer_report, run_seckill


class Up(Process):
    """`seckill up`, with servers of its own: `with Up(tmp_path, "--demo") as up:`."""

    def __init__(self, folder, *words, data="data", env=None, seckill=(BINARY,)):
        """`seckill` are the words that run the program."""
        self.data = Path(folder) / data
        self.config = self.data / "seckill.toml"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = Client(self.port)
        command = [*seckill, "up", "--dir", self.data, "--port", self.port, *words]
        env = {"XDG_STATE_HOME": Path(folder) / "state"} | (env or {})
        super().__init__(command, Path(folder) / f"up-{self.port}.log", env=env)
        self._earlier = 0

    def start(self, *, wait=True):
        if not self.running:
            self._earlier = len(self.log)
        return super().start(wait=wait)

    @property
    def output(self):
        """What the latest start printed."""
        return self.log[self._earlier :]

    def answers(self):
        return "Ctrl-C" in self.output

    @property
    def settings(self):
        return tomllib.loads(self.config.read_text(encoding="utf-8-sig"))

    @property
    def admin_token(self):
        return self.settings["admin"]["token"]

    @property
    def admin(self):
        return Client(self.port, f"Bearer {self.admin_token}")

    @property
    def demo_sale(self):
        """The id of the sale that --demo made."""
        return int(re.search(r"/demo/\?sale=(\d+)", self.output)[1])

    def sql(self, statement):
        url = urlsplit(self.settings["mysql"]["url"])
        login = {"user": url.username, "password": url.password, "database": url.path[1:]}
        options = {"ssl_disabled": True, "autocommit": True}
        with (
            pymysql.connect(host=url.hostname, port=url.port, **login, **options) as link,
            link.cursor() as cursor,
        ):
            cursor.execute(statement)
            return cursor.fetchall()

    def run(self, *words, **options):
        """Runs a command, which has to find the settings by itself."""
        return run_seckill(*words, env={"XDG_STATE_HOME": self.env["XDG_STATE_HOME"]}, **options)

    def close(self):
        self.stop()
        assert_no_sanitizer_report(self.log)
