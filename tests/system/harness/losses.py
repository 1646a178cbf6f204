"""What the service says of the times that MySQL went back, and the journal from which it recovers."""

from itertools import islice

from .waiting import eventually

JOURNAL = "seckill:{journal}:entries"
# The statements that end a transaction with a change are sent together with its COMMIT.
IN_EACH_COMMIT = b"INSERT INTO zz_seckill_change"
_HEAD = "seckill:{journal}:head"


def recovery(shop):
    return shop.admin.get("/admin/recovery").ok()


def losses(shop):
    """Newest first."""
    return recovery(shop)["losses"]


def is_held(shop):
    states = {loss["state"] for loss in losses(shop)}
    return "held" in states and "recovering" not in states


def orders_to_check(shop):
    return {order["orderId"] for order in recovery(shop)["orders"]}


def await_restored(shop):
    """Waits until a loss has been mended unaided, and returns all losses."""

    def restored():
        found = losses(shop)
        assert {loss["state"] for loss in found} == {"restored"}, found
        # A time zone that has come back reaches the server a moment after the command.
        assert shop.run("recover", "--json").ok().json["losses"] == found
        return found

    return eventually(restored)


def await_hold(shop):
    """Returns the loss that is held."""
    eventually(lambda: is_held(shop), what="a hold")
    report = shop.run("recover", "--json")
    assert (report.status, report.json["settled"]) == (1, False), report
    return report.json["losses"][0]


def journal_number(shop):
    """The number of the latest change that Redis has."""
    return int((shop.redis.hget(_HEAD, "mark") or "0 0").split()[1])


def await_journal(shop):
    """Waits until Redis has every change that MySQL has now."""
    latest = shop.scalar("SELECT change_number FROM seckill_0_position")
    eventually(lambda: journal_number(shop) >= latest, what="a whole journal")


def await_attempts(shop, count=60):
    """Waits while the service tries to use MySQL so many times. With a keeper, each duty has several turns.

    Every try begins by reading the journal's head.
    """
    with shop.redis.monitor() as monitor:
        reads = (seen for seen in monitor.listen() if seen["command"].startswith(f"HMGET {_HEAD}"))
        assert len(list(islice(reads, count))) == count


def logged(shop, event):
    """How often, by all processes together."""
    return sum(server.log.count(f"event={event}") for server in shop.servers)


def overflow_the_journal(shop):
    """Makes changes of one and a half megabytes."""
    wordy = {"title": "🎉" * 255, "rules": "🎉" * 1024, "payValue": 1, "actualValue": 2}
    for _ in range(300):
        shop.admin.post("/voucher", wordy).ok()
