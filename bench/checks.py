"""Whether a round counts. Each check yields what is wrong, in words."""

from collections.abc import Iterator

from harness import Shop

from .contestants import Stall
from .load import Tally
from .stage import Stage


class WrongOutcome(Exception):
    """The replies or the stores are not what a round must leave, so its speed means nothing."""


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise WrongOutcome(f"{what}: expected {expected}, found {found}")


def find_faults(stage: Stage, stall: Stall, tally: Tally, units: int, quantity: int) -> list[str]:
    """Each sale had `units`, and each buyer asked for `quantity`."""
    faults = list(_check_replies(tally))
    if stall.takes_stock:
        left, holders = _read_redis(stage, stall)
        faults += _check_redis(tally, units, quantity, left, holders)
        if stall.shop:
            faults += _check_mysql(stall.shop, units, quantity, holders)
    return faults + stall.own_faults()


def _check_replies(tally: Tally) -> Iterator[str]:
    if tally.answered < max(1, 0.99 * tally.sent):
        yield f"{tally.answered} of {tally.sent} were answered; one got {tally.example or 'no reply'}"
    if 0 < len(tally.latencies) < tally.answered:
        yield "a connection lost a reply, and its latencies with it"
    if tally.duplicate:
        yield f"{tally.duplicate} buyers were told `duplicate`, but none came twice"


def _read_redis(stage: Stage, stall: Stall) -> tuple[dict[int, int], dict[int, int]]:
    """The stock and the number of holders of each sale."""
    left = {sale: int(stage.redis.get(f"seckill:stock:{stall.key_prefix}{sale}")) for sale in stall.sales}
    return left, {sale: stage.redis.scard(f"seckill:order:{stall.key_prefix}{sale}") for sale in stall.sales}


def _check_redis(
    tally: Tally, units: int, quantity: int, left: dict[int, int], holders: dict[int, int]
) -> Iterator[str]:
    if wrong := [sale for sale in left if left[sale] < 0 or left[sale] + quantity * holders[sale] != units]:
        yield f"in Redis, stock and holders do not add up for {len(wrong)} sales"
    held = sum(holders.values())
    if not tally.won <= held <= tally.won + tally.sent - tally.answered:
        yield f"{tally.won} buyers were told yes, but Redis has {held} holders"
    if tally.sold_out and all(left.values()):
        yield f"{tally.sold_out} buyers were told `sold_out` with stock left"


def _check_mysql(shop: Shop, units: int, quantity: int, holders: dict[int, int]) -> Iterator[str]:
    rows = shop.sql(
        "SELECT voucher_id, stock, COUNT(id) AS orders, COUNT(DISTINCT user_id) AS buyers"
        " FROM tb_seckill_voucher LEFT JOIN tb_voucher_order USING (voucher_id) GROUP BY voucher_id, stock"
    )
    found = {row["voucher_id"]: (row["orders"], row["buyers"], units - row["stock"]) for row in rows}
    if wrong := [sale for sale, held in holders.items() if found[sale] != (held, held, quantity * held)]:
        sale = wrong[0]
        yield f"sale {sale}: {holders[sale]} holders, but MySQL's orders, buyers and sold are {found[sale]}"
