"""The two ways in which MySQL goes back: a dump is restored, or a replica that lags is promoted."""

import re
import subprocess

from .mariadb import MariaDb
from .process import DIES_WITH_US, program
from .proxy import Proxy
from .waiting import eventually


class Dump:
    """The shop's database at this moment, as its server's own program dumps it."""

    def __init__(self, shop):
        self._shop = shop
        self.text = self._run(
            *shop.mariadb.dump_command, "--single-transaction", "--hex-blob", "--no-tablespaces"
        )

    def restore(self):
        """Loads it over the shop's database, table by table, whoever is connected."""
        self._load(self.text)

    def restore_and_wipe_redis(self):
        """Wipes it while MySQL is half loaded, or else a process would refill the journal from MySQL."""
        restore_the_rest = self.restore_up_to("DROP TABLE IF EXISTS `zz_seckill_change`")
        self._shop.redis.flushall()
        restore_the_rest()

    def restore_into(self, shop):
        """Makes another shop's database a copy."""
        self._load(self.text, shop)

    def restore_up_to(self, statement):
        """Stops before the statement that begins so, and returns a function that loads the rest."""
        cut = self.text.index(statement.encode())
        preamble = self.text[: self.text.index(b"DROP TABLE")]
        self._load(self.text[:cut])
        return lambda: self._load(preamble + self.text[cut:])

    def restore_through(self, table):
        """Stops once that table is loaded, and returns a function that loads the rest."""
        after = self.text[self.text.index(f"CREATE TABLE `{table}`".encode()) :]
        return self.restore_up_to(re.search(rb"DROP TABLE IF EXISTS `\w+`", after)[0].decode())

    def _load(self, text, shop=None):
        self._run(program("mariadb"), given=text, shop=shop)

    def _run(self, path, *options, given=b"", shop=None):
        shop = shop or self._shop
        login = ["--no-defaults", f"--socket={shop.mariadb.socket}", "--user=root"]
        command = [*DIES_WITH_US, path, *login, *options, shop.database]
        done = subprocess.run(command, input=given, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout


class ReplicatedMariaDb:
    """A primary and its asynchronous replica. Clients reach whichever is in charge at `entrance`."""

    def __init__(self, folder, own):
        self.primary = own(MariaDb(folder / "primary", "--server-id=1", "--log-bin=log")).start(wait=False)
        self.replica = own(MariaDb(folder / "replica", "--server-id=2", "--read-only")).start()
        self.primary.start()
        self.entrance = own(Proxy(self.primary.port))
        self._link = own(Proxy(self.primary.port))
        self.primary.sql("CREATE USER copier@'127.0.0.1' IDENTIFIED BY 'copier-secret'")
        self.primary.sql("GRANT REPLICATION SLAVE ON *.* TO copier@'127.0.0.1'")
        source = (
            f"MASTER_HOST = '127.0.0.1', MASTER_PORT = {self._link.port},"
            " MASTER_USER = 'copier', MASTER_PASSWORD = 'copier-secret'"
        )
        if self.replica.is_mysql:
            source = source.replace("MASTER", "SOURCE")
            self.replica.sql(f"CHANGE REPLICATION SOURCE TO {source}, GET_SOURCE_PUBLIC_KEY = 1")
        else:
            self.replica.sql(f"CHANGE MASTER TO {source}")
        self.replica.sql("START REPLICA")

    def start_lagging(self):
        """The replica gets all that was committed so far, and nothing that is committed after the call."""
        status, source = ("BINARY LOG", "SOURCE") if self.primary.is_mysql else ("MASTER", "MASTER")
        (log,) = self.primary.sql(f"SHOW {status} STATUS")
        (wait,) = self.replica.sql(
            f"SELECT {source}_POS_WAIT(%s, %s, 60) AS events", log["File"], log["Position"]
        )
        assert wait["events"] not in (None, -1), self.replica.sql("SHOW REPLICA STATUS")
        self._link.black_hole()

    def fail_over(self):
        """Kills the primary and puts the replica in its place."""
        assert self._link.delayed, "the replica has missed nothing"
        self.primary.kill()

        def applied_all_it_got():
            (status,) = self.replica.sql("SHOW REPLICA STATUS")
            name = "Replica" if self.replica.is_mysql else "Slave"
            return "has read all relay log" in status[f"{name}_SQL_Running_State"]

        eventually(applied_all_it_got)
        self.replica.sql("STOP REPLICA")
        self.replica.sql("SET GLOBAL read_only = OFF")
        self.entrance.target_port = self.replica.port
        self.entrance.cut()
