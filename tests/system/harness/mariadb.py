import os
import re
import subprocess
import uuid
from pathlib import Path

import pymysql

from .process import Process, free_port, program
from .seckill import ROOT

# As the manual has them, so that the tests on MySQL try its advice.
_MYSQLDUMP_OPTIONS = re.search("`mysqldump (--[^`]+)`", (ROOT / "docs/backup.md").read_text())[1].split()


class MariaDb(Process):
    """A private MariaDB. SECKILL_TEST_MYSQL names another server program, which may be MySQL's `mysqld`."""

    user = "shop"
    password = "mysql-secret"

    def __init__(self, folder, *options, server=None):
        self.folder = Path(folder)
        self.port = free_port()
        self._server = server or program("mariadbd", "SECKILL_TEST_MYSQL")
        self.is_mysql = "MariaDB" not in subprocess.check_output([self._server, "--version"], text=True)
        mysqldump = [Path(self._server).with_name("mysqldump"), *_MYSQLDUMP_OPTIONS]
        self.dump_command = mysqldump if self.is_mysql else [program("mariadb-dump")]
        self.socket = self.folder / "db.sock"
        self._storage = [
            "--no-defaults",
            f"--datadir={self.folder / 'data'}",
            f"--tmpdir={self.folder}",
            "--innodb-redo-log-capacity=64M" if self.is_mysql else "--innodb-log-file-size=64M",
            *(["--user=root"] if os.geteuid() == 0 else []),
        ]
        command = [self._server, *self._storage, "--bind-address=127.0.0.1", f"--port={self.port}"]
        command += [f"--socket={self.socket}", "--skip-name-resolve", "--innodb-buffer-pool-size=256M"]
        command += ["--max-connections=500", *(["--mysqlx=OFF"] if self.is_mysql else [])]
        super().__init__([*command, *options], self.folder / "mariadb.log")

    def start(self, *, wait=True):
        if not (self.folder / "data").exists():
            self._install()
        return super().start(wait=wait)

    def _install(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.is_mysql:
            command = [self._server, *self._storage, "--initialize-insecure"]
        else:
            command = [program("mariadb-install-db"), *self._storage]
            command += ["--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"]
        installer = Process(command, self.folder / "install.log").start()
        assert installer.wait(300) == 0, installer.log

    def connect(self, database=None, **options):
        """A PyMySQL connection as root, in UTC, that commits each statement and returns rows as dicts."""
        defaults = {
            "autocommit": True,
            "charset": "utf8mb4",
            "cursorclass": pymysql.cursors.DictCursor,
            "init_command": "SET time_zone = '+00:00'",
            "ssl_disabled": True,
        }
        return pymysql.connect(
            unix_socket=str(self.socket), user="root", database=database, **defaults | options
        )

    def sql(self, statement, *values, database=None):
        """Runs one statement, whose `%s` stand for `values`, and returns its rows."""
        with self.connect(database) as connection, connection.cursor() as cursor:
            cursor.execute(statement, values or None)
            return list(cursor.fetchall())

    def create_database(self):
        name = f"shop_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
        self.sql(f"CREATE USER IF NOT EXISTS '{self.user}'@'127.0.0.1' IDENTIFIED BY '{self.password}'")
        self.sql(f"GRANT ALL ON {name}.* TO '{self.user}'@'127.0.0.1'")
        return name

    def drop_database(self, name):
        # A transaction that a failed test left open would hold the drop up.
        for session in self.sql("SELECT id AS id FROM information_schema.processlist WHERE db = %s", name):
            try:
                self.sql(f"KILL {session['id']}")
            except pymysql.OperationalError as error:
                if error.args[0] != pymysql.constants.ER.NO_SUCH_THREAD:
                    raise
        self.sql(f"DROP DATABASE IF EXISTS {name}")

    def url(self, database, port=None):
        return f"mysql://{self.user}:{self.password}@127.0.0.1:{port or self.port}/{database}"

    def answers(self):
        try:
            return bool(self.sql("SELECT 1"))
        except pymysql.Error:
            return False
