"""A pretend payment provider, with a ledger of its own. Its reports come late, twice and out of order."""

import logging
import random
import secrets
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from werkzeug.exceptions import Gone, NotFound

from .database import Database

_TABLES = """
CREATE TABLE IF NOT EXISTS checkouts (
    payment_id TEXT PRIMARY KEY, order_id TEXT NOT NULL, amount INTEGER NOT NULL, closes REAL NOT NULL,
    by_hand INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS ledger (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, payment_id TEXT NOT NULL, amount INTEGER NOT NULL,
    refunded INTEGER NOT NULL, booked INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS reports (number INTEGER NOT NULL, due REAL NOT NULL);
"""
_ENTRIES = (
    "SELECT number, kind, payment_id, order_id, ledger.amount, refunded, booked"
    " FROM ledger JOIN checkouts USING (payment_id)"
)
_LONGEST_DELAY = 2.0  # Seconds. A real provider may take days.

Kind = Literal["charge", "refund", "return"]
"""A return is a refund that the shop has labelled as that of a stray payment."""


class Entry(NamedTuple):
    """A line of the ledger, which is also what a report says."""

    number: int
    kind: Kind
    payment_id: str
    order_id: str
    amount: int
    refunded: int
    """Of that payment, with this entry."""
    booked: bool
    """A charge moves its money at once. A refund takes until its first report."""


Receiver = Callable[[Entry], None]
"""Stands for the shop's webhook. If it raises an error, the report comes again."""


class Provider:
    def __init__(self, file: Path) -> None:
        self._database = Database(file, _TABLES)

    def open_checkout(self, order_id: str, amount: int, *, closes: float, payment_id: str | None) -> str:
        """Returns the payment's id. Given an earlier one, it keeps that checkout open for longer."""
        payment_id = payment_id or f"pay_{secrets.token_hex(12)}"
        with self._database.transaction() as sql:
            sql.execute(
                "INSERT INTO checkouts VALUES (?, ?, ?, ?, 0)"
                " ON CONFLICT DO UPDATE SET closes = excluded.closes",
                [payment_id, order_id, amount, closes],
            )
        return payment_id

    def charge(self, payment_id: str, *, by_hand: bool = False) -> None:
        """The buyer pays, at most once. With `by_hand`, only `report` tells of this payment."""
        with self._database.transaction() as sql:
            found = sql.execute("SELECT amount, closes FROM checkouts WHERE payment_id = ?", [payment_id])
            if not (checkout := found.fetchone()):
                raise NotFound("There is no such checkout.")
            if sql.execute("SELECT 1 FROM ledger WHERE payment_id = ?", [payment_id]).fetchone():
                return
            if checkout["closes"] < time.time():
                raise Gone("This checkout has closed.")
            sql.execute("UPDATE checkouts SET by_hand = ? WHERE payment_id = ?", [by_hand, payment_id])
            _enter(sql, "charge", payment_id, checkout["amount"], refunded=0)

    def has_charged(self, payment_id: str) -> bool:
        with self._database.transaction() as sql:
            return bool(sql.execute("SELECT 1 FROM ledger WHERE payment_id = ?", [payment_id]).fetchone())

    def refund(self, payment_id: str, *, up_to: int | None = None, kind: Kind = "refund") -> None:
        """Brings a payment's refunds to `up_to`, or to all of it. So it is safe to repeat."""
        with self._database.transaction() as sql:
            entries = sql.execute(f"{_ENTRIES} WHERE payment_id = ? ORDER BY number", [payment_id]).fetchall()
            if not entries:
                return  # The money was not paid here.
            charged, refunded = entries[0]["amount"], entries[-1]["refunded"]
            wanted = charged if up_to is None else min(up_to, charged)
            if wanted > refunded:
                _enter(sql, kind, payment_id, wanted - refunded, refunded=wanted)

    def ledger(self) -> list[Entry]:
        with self._database.transaction() as sql:
            return [Entry(*row) for row in sql.execute(f"{_ENTRIES} ORDER BY number")]

    def report(self, number: int, receive: Receiver) -> None:
        with self._database.transaction() as sql:
            sql.execute("UPDATE ledger SET booked = 1 WHERE number = ?", [number])
            if not (entry := sql.execute(f"{_ENTRIES} WHERE number = ?", [number]).fetchone()):
                raise NotFound("The ledger has no such entry.")
        receive(Entry(*entry))

    def send_reports(self, receive: Receiver, now: float) -> None:
        """Those that are due by `now`."""
        with self._database.transaction() as sql:
            due = sql.execute("SELECT rowid, number FROM reports WHERE due <= ? ORDER BY due", [now])
            reports = due.fetchall()
        for row, number in reports:
            try:
                self.report(number, receive)
                outcome = "DELETE FROM reports WHERE rowid = :row"
            except Exception as error:
                logging.warning("The provider will repeat its report of entry %d: %s", number, error)
                outcome = "UPDATE reports SET due = :later WHERE rowid = :row"
            with self._database.transaction() as sql:
                sql.execute(outcome, {"row": row, "later": now + _LONGEST_DELAY})


def _enter(sql: sqlite3.Connection, kind: Kind, payment_id: str, amount: int, *, refunded: int) -> None:
    """Each entry is reported twice, after delays of their own, so one report may overtake another."""
    entry = kind, payment_id, amount, refunded, kind == "charge"
    number = sql.execute("INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?, ?)", entry).lastrowid
    for _ in range(2):
        sql.execute(
            "INSERT INTO reports SELECT ?, ? FROM checkouts WHERE payment_id = ? AND NOT by_hand",
            [number, time.time() + random.uniform(0.1, _LONGEST_DELAY), payment_id],
        )
