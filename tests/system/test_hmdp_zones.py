"""hmdp keeps a sale's times as wall-clock values, which people read in the shop's zone: here, China's."""

import pytest

from harness import eventually
from harness.hmdp import Hmdp, adopted, hmdp_shop, wall_clock

pytestmark = pytest.mark.slow


@pytest.fixture(
    scope="module",
    params=[
        ("America/Los_Angeles", "-05:00", "Asia/Tokyo"),
        pytest.param(("UTC", "+00:00", "Europe/Berlin"), marks=pytest.mark.long),
    ],
    ids=lambda zones: "JVM {} MySQL {} machine {}".format(*zones),
)
def java(request, tmp_path_factory, mariadb, rabbitmq):
    """test_hmdp.py has the mix in which the JVM and MySQL are in China too."""
    jvm, mysql, machine = request.param
    with hmdp_shop(tmp_path_factory.mktemp("hmdp"), mariadb, rabbitmq, mysql_zone=mysql) as shop:
        shop.run("migrate", env={"TZ": machine}).ok()
        shop.serve(env={"TZ": machine}, limit={"rate": 0})
        yield shop.own(Hmdp(shop, zone=jvm)).start()


def listed_window(side, shop_id):
    (voucher,) = eventually(lambda: side.http.get(f"/voucher/list/{shop_id}").ok())
    return voucher["beginTime"], voucher["endTime"]


def test_we_read_the_times_that_java_wrote(java):
    begin, end = "2037-01-13T10:00:00", "2037-07-13T23:30:00"
    sale = adopted(java.sale(shopId=2, beginTime=begin, endTime=end))

    assert listed_window(java, 2) == listed_window(java.shop, 2) == (begin, end)
    seen = sale.get().ok()
    assert (seen["beginTime"], seen["endTime"]) == (f"{begin}+08:00", f"{end}+08:00")


def test_java_reads_the_times_that_we_wrote(java):
    sale = java.shop.sale(shopId=3, beginTime="2037-01-13T02:00:00Z", endTime="2037-07-13 23:30")
    assert listed_window(java, 3) == ("2037-01-13T10:00:00", "2037-07-13T23:30:00")

    java.shop.admin.patch(f"/admin/sales/{sale.id}", {"endTime": "2037-08-01T00:00:00+09:00"}).ok()
    assert listed_window(java, 3) == ("2037-01-13T10:00:00", "2037-07-31T23:00:00")


@pytest.mark.parametrize(
    ("begins_in", "ends_in", "code"), [(600, 1200, "not_started"), (-600, 600, None), (-1200, -600, "ended")]
)
def test_a_sale_is_open_when_the_page_says_so(java, begins_in, ends_in, code):
    sale = adopted(java.sale(beginTime=wall_clock(begins_in), endTime=wall_clock(ends_in)))

    assert sale.buy(1).code == code


def test_ids_from_both_sides_never_collide(java):
    """Only ids with the same second can collide, and those must have drawn from the same day's counter."""
    sale = adopted(java.sale(stock=60))

    ids = [sale.buy(buyer, java if buyer % 2 else None).ok() for buyer in range(1, 61)]

    days_and_serials = {((order >> 32) // 86_400, order % 2**32) for order in ids}
    assert len(days_and_serials) == len(sale.wait_for_rows(60)) == 60
