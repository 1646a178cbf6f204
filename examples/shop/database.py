"""The shop's own records, in SQLite. Stock and orders are seckill's."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

_TABLES = """
CREATE TABLE IF NOT EXISTS customers (
    name TEXT PRIMARY KEY, subject TEXT NOT NULL, password_hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS receipts (
    payment_id TEXT PRIMARY KEY, order_id TEXT NOT NULL, subject TEXT NOT NULL, amount INTEGER NOT NULL,
    currency TEXT NOT NULL, paid INTEGER NOT NULL DEFAULT 0, refunded INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS handled_events (sequence INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS codes (payment_id TEXT PRIMARY KEY, code TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS refunds_to_make (sequence INTEGER PRIMARY KEY, order_id TEXT NOT NULL);
"""


class Database:
    def __init__(self, file: Path, tables: str = _TABLES) -> None:
        self._file = file
        with self.transaction() as sql:
            sql.executescript(tables)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with contextlib.closing(sqlite3.connect(self._file)) as connection, connection:
            connection.row_factory = sqlite3.Row
            connection.execute("BEGIN IMMEDIATE")  # What a transaction has read stays true until it ends.
            yield connection
