"""A campaign, whose sales share a capacity and a limit for each buyer."""

import collections
from urllib.parse import quote

from .line import LineSale, in_seconds
from .planting import figures, settled
from .rules import ask_for, campaign_tag, edit, new_campaign
from .waiting import eventually


class Campaign:
    """`terms` have their JSON names. Without any, the campaign begins with its first sale."""

    def __init__(self, shop, name=None, **terms):
        self.shop = shop
        self.name = name or new_campaign()
        self.path = f"/admin/campaigns/{quote(self.name, safe='')}"
        self.sales = []
        if terms:
            self.set(**terms).ok()

    def sale(self, stock=10, kind=LineSale, **fields):
        """Adds a sale of up to four units an order. It has a line only with `waitList=True`."""
        usual = {"campaign": self.name, "maxQuantity": 4, "pay_within": 3600}
        usual |= {"waitList": False} if kind is LineSale else {}
        self.sales.append(kind(self.shop, stock, **(usual | fields)))
        return self.sales[-1]

    def get(self):
        return self.shop.admin.get(self.path)

    def set(self, **terms):
        return self.shop.admin.request("PUT", self.path, terms)

    def pause(self):
        return self.shop.admin.post(f"{self.path}/pause")

    def resume(self):
        return self.shop.admin.post(f"{self.path}/resume")

    def call_off(self, **fields):
        return self.shop.admin.post(f"{self.path}/call-off", fields or None)

    def terms(self):
        """(capacity, maxUnits)"""
        shown = self.get().ok()
        return shown.get("capacity"), shown.get("maxUnits")

    def units_by_buyer(self):
        """The live units in MySQL."""
        units = collections.Counter()
        for sale in self.sales:
            for row in sale.rows():
                if row["status"] not in (4, 6):
                    units[row["user_id"]] += row["quantity"] - row["refunded_quantity"]
        return units

    def comes_to(self, units_by_buyer):
        """Waits until exactly these buyers hold so many units, and each sale's audit is balanced."""

        def reached():
            assert self.units_by_buyer() == units_by_buyer
            return [settled(sale, timeout=0) for sale in self.sales]

        eventually(reached, what="the campaign's expected holders")

    def wait_for_stock(self, stock):
        def reached():
            assert (shown := self.get().ok()["stock"]) == stock, shown
            return True

        eventually(reached, what=f"a stock of {stock} in the campaign")

    @property
    def record(self):
        """The name of the Redis hash that its sales share."""
        return f"seckill:campaign:{campaign_tag(self.sales[-1])}"

    def key(self, sale, what):
        return f"seckill:{what}:{campaign_tag(sale)}:{sale.id}"


def refusal(sale, buyer, quantity=1):
    """The final answer's code, with the `unitsLeft` or `stock` that it names."""
    reply = ask_for(sale, buyer, quantity)
    figure = reply.json.get("unitsLeft", reply.json.get("stock"))
    return reply.code if figure is None else (reply.code, figure)


def await_refusal(sale, buyer, quantity, expected):
    """For a refusal that follows a release, which reaches Redis and the gateways a moment later."""

    def refused():
        assert (heard := refusal(sale, buyer, quantity)) == expected, heard
        return True

    eventually(refused, what=f"the refusal {expected}")


def retire(sale):
    """Needs a sale that began three hours ago, and `keeper.retain` of one hour."""
    edit(sale, endTime=in_seconds(-7200)).ok()
    age = "UPDATE seckill_action SET create_time = create_time - INTERVAL 2 HOUR WHERE voucher_id = %s"
    sale.shop.sql(age, sale.id)
    eventually(lambda: figures(sale).get("retired"), what="the sale to be retired")


def generation(sale):
    """It rises with each rebuild."""
    return sale.shop.scalar("SELECT generation FROM seckill_sale WHERE voucher_id = %s", sale.id)
