"""The shop's own records, in SQLite. Stock and orders are seckill's."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

_TABLES = """
CREATE TABLE IF NOT EXISTS customers (
    name TEXT PRIMARY KEY, subject TEXT NOT NULL, password_hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS payments (
    order_id TEXT PRIMARY KEY, payment_id TEXT NOT NULL, subject TEXT NOT NULL, amount INTEGER NOT NULL,
    refunded INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS handled_events (sequence INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS vouchers (order_id TEXT PRIMARY KEY, code TEXT NOT NULL);
"""


class Database:
    def __init__(self, file: Path) -> None:
        self._file = file
        with self.transaction() as sql:
            sql.executescript(_TABLES)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with contextlib.closing(sqlite3.connect(self._file)) as connection, connection:
            yield connection
