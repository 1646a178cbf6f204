"""What a shop has in its three servers, as text files."""

import json
import re
import time

import pika
from pymysql.constants import CLIENT
from pymysql.converters import escape_item
from pymysql.cursors import Cursor

_QUEUES = ("seckill.orders", "seckill.parked")
# As every release has declared them.
_QUEUE_ARGUMENTS = {"x-queue-type": "quorum", "x-delivery-limit": 2**31 - 1}


class Snapshot:
    """A folder. `shown.json` has the time, and whatever the API said that a test will need."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, shop, **shown):
        """No `serve` may be running."""
        assert not any(server.running for server in shop.servers)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._write("mysql.sql", _dump(shop))
        self._write("redis.jsonl", map(json.dumps, _keys(shop)))
        self._write("rabbitmq.jsonl", map(json.dumps, _messages(shop)))
        self._write("shown.json", [json.dumps({"time": time.time(), **shown}, indent=1, ensure_ascii=False)])

    @property
    def shown(self):
        return json.loads((self.folder / "shown.json").read_text())

    def load(self, shop):
        self.load_mysql(shop)
        with shop.redis.pipeline() as steps:
            for key in self._read("redis.jsonl"):
                _write_key(steps, **key)
            steps.execute()
        with shop.channel() as channel:
            for message in self._read("rabbitmq.jsonl"):
                channel.queue_declare(message["queue"], durable=True, arguments=_QUEUE_ARGUMENTS)
                properties = pika.BasicProperties(**message["properties"])
                channel.basic_publish("", message["queue"], _bytes(message["body"]), properties, True)

    def load_mysql(self, shop):
        """As a backup is restored: it replaces the tables that it has, and leaves any others."""
        connection = shop.mariadb.connect(shop.database, client_flag=CLIENT.MULTI_STATEMENTS)
        with connection, connection.cursor() as cursor:
            cursor.execute((self.folder / "mysql.sql").read_text())
            while cursor.nextset():
                pass

    def _write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def _read(self, name):
        return map(json.loads, (self.folder / name).read_text().splitlines())


def _dump(shop):
    """Unlike mariadb-dump's, MySQL can load it too: it gives no value to a generated column."""
    with shop.mariadb.connect(shop.database, cursorclass=Cursor) as connection, connection.cursor() as cursor:

        def rows(statement):
            cursor.execute(statement)
            return cursor.fetchall()

        for (table,) in sorted(rows("SHOW TABLES")):
            yield f"DROP TABLE IF EXISTS {table};\n{rows(f'SHOW CREATE TABLE {table}')[0][1]};"
            stored = [name for name, *_, extra in rows(f"DESCRIBE {table}") if "GENERATED" not in extra]
            columns = ", ".join(f"`{name}`" for name in stored)
            values = [", ".join(map(_literal, row)) for row in rows(f"SELECT {columns} FROM {table}")]
            if values:
                yield f"INSERT INTO {table} ({columns}) VALUES\n(" + "),\n(".join(values) + ");"
            yield ""


def _literal(value):
    if not isinstance(value, bytes):
        return escape_item(value, "utf8mb4")
    is_text = re.fullmatch(rb"[ -~\n]*", value)
    return escape_item(value.decode(), "utf8mb4") if is_text else f"0x{value.hex()}"


def _text(value):
    """One character for each byte."""
    if isinstance(value, dict):
        return {_text(field): _text(each) for field, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_text, value))
    return value.decode("latin-1") if isinstance(value, bytes) else value


def _bytes(value):
    if isinstance(value, dict):
        return {_bytes(field): _bytes(each) for field, each in value.items()}
    if isinstance(value, list):
        return list(map(_bytes, value))
    return value.encode("latin-1") if isinstance(value, str) else value


def _keys(shop):
    with shop.redis_server.client(decode_responses=False) as redis:
        readers = {
            "string": redis.get,
            "hash": redis.hgetall,
            "set": lambda key: sorted(redis.smembers(key)),
            "zset": lambda key: dict(redis.zrange(key, 0, -1, withscores=True)),
            "stream": lambda key: [redis.xinfo_stream(key)["last-generated-id"], redis.xrange(key)],
        }
        for key in sorted(redis.keys()):
            kind = redis.type(key).decode()
            if kind != "none" and not key.startswith(b"login:token:"):  # The tests write those themselves.
                value, ttl = readers[kind](key), redis.pttl(key)
                if ttl != -2:
                    yield _text(
                        {"key": key, "kind": kind, "value": value} | ({"ttl": ttl} if ttl >= 0 else {})
                    )


def _write_key(steps, key, kind, value, ttl=None):
    key, value = _bytes(key), _bytes(value)
    match kind:
        case "string":
            steps.set(key, value)
        case "hash":
            steps.hset(key, mapping=value)
        case "set":
            steps.sadd(key, *value)
        case "zset":
            steps.zadd(key, value)
        case "stream":
            last_id, entries = value
            steps.xadd(key, {"": ""}, "0-1").xdel(key, "0-1")  # A stream may be empty.
            for entry_id, fields in entries:
                steps.xadd(key, fields, entry_id)
            steps.execute_command("XSETID", key, last_id)
    if ttl is not None:
        steps.pexpire(key, ttl)


def _messages(shop):
    """They return to their queue when the channel closes."""
    with shop.channel() as channel:
        for queue in _QUEUES:
            channel.queue_declare(queue, durable=True, arguments=_QUEUE_ARGUMENTS)
            while (got := channel.basic_get(queue))[0]:
                _, properties, body = got
                (properties.headers or {}).pop("x-delivery-count", None)
                given = {name: value for name, value in vars(properties).items() if value}
                yield {"queue": queue, "properties": given, "body": _text(body)}
