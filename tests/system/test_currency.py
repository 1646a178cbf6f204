"""An installation has one currency, in which its commands, sheets and replies agree."""

import re

import pytest

from harness import eventually
from harness.backups import Dump
from harness.losses import await_restored
from harness.planting import WITHOUT_KEEPER
from harness.serving import serving_shop

CREATE = ["sale", "create", "--stock", 5, "--pay-value", 4900]


def setting(code):
    return {"SECKILL_SHOP_CURRENCY": code}


def currency_of(shop):
    return shop.run("currency").ok().stdout.strip()


def told_by_server(shop):
    status = shop.admin.get("/admin/status").ok()
    return status.get("currency"), status.get("currencyDigits")


def sheet(price):
    return f'sku,title,price,stock,beginTime,endTime\nRUN,Shoe,"{price}",5,2037-01-01,2037-01-01\n'


@pytest.fixture(scope="module")
def tokyo(tmp_path_factory, mariadb, rabbitmq):
    """Only `migrate` and `serve` had the setting."""
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"currency": "jpy"}) as shop:
        shop.configure(shop={"currency": None})
        yield shop


def test_a_price_in_yen_is_imported_as_it_is_written(tokyo):
    report = tokyo.run("sale", "import", "-", "--json", input=sheet("¥19,800")).ok().json

    (sale,) = report["sales"]
    assert sale["payValue"] == 19800
    assert "price    19800 JPY\n" in tokyo.run("sale", "show", sale["id"]).ok().stdout


@pytest.mark.parametrize(
    ("price", "cause"),
    [
        ("198.50", "has decimals, and JPY has none"),
        ("19.800", "has decimals, and JPY has none; if that marks thousands, leave it out"),
        ("198元", "has a sign or word that is not known to mean the shop's currency, JPY"),
        ("free", "must be an amount in JPY, like 1980"),
    ],
)
def test_a_price_that_is_not_plainly_in_yen_is_refused(tokyo, price, cause):
    refused = tokyo.run("sale", "import", "-", input=sheet(price))

    assert refused.status == 2
    assert f'row 2, column price: "{price}" {cause}' in refused.stderr


def test_the_status_the_doctor_and_a_new_sale_name_the_currency(tokyo):
    assert told_by_server(tokyo) == ("JPY", 0)
    assert "with amounts in 1 JPY" in tokyo.run("doctor").stdout
    assert "sells at 4900 JPY" in tokyo.run(*CREATE).ok().stderr


def test_another_setting_is_refused_with_both_sides(tokyo):
    for words in (CREATE, ["serve"], ["migrate"], ["currency"]):
        refused = tokyo.run(*words, env=setting("EUR"), timeout=20)
        assert refused.status == 2
        assert re.search("shop.currency is EUR.*in JPY", refused.stderr), refused
    assert currency_of(tokyo) == "JPY"


def test_an_unknown_code_is_refused(tokyo):
    for refused in (tokyo.run(*CREATE, env=setting("RMB")), tokyo.run("currency", "RMB")):
        assert refused.status == 2
        assert "ISO 4217" in refused.stderr


def test_a_shop_with_orders_states_its_currency_once_and_no_amount_changes(shop):
    sale = shop.sale(payValue=4900)
    order = sale.buy(1).stored()
    assert told_by_server(shop) == ("CNY", 2)

    shown = shop.run("sale", "show", sale.id, env=setting("JPY")).ok().stdout

    assert "price    4900 JPY" in shown
    eventually(lambda: told_by_server(shop) == ("JPY", 0))
    assert eventually(lambda: order.pay(amount=4900).ok())["payValue"] == 4900
    refused = shop.run("currency", "EUR")
    assert (refused.status, "stays JPY" in refused.stderr) == (2, True), refused
    assert shop.run("currency", "JPY").ok().stdout == "JPY\n"


def test_a_wrong_currency_can_be_corrected_only_until_somebody_has_won(make_shop):
    shop = make_shop(shop={"currency": "USD"})
    shop.serve("gateway")
    sale = shop.sale()
    assert "shop.currency is USD" in shop.run("currency", "EUR").stderr
    shop.configure(shop={"currency": "EUR"})

    assert shop.run("currency", "EUR").ok().stdout == "EUR\n"

    eventually(lambda: told_by_server(shop) == ("EUR", 2))
    sale.buy_when_available(1)
    assert sale.rows() == []  # No writer runs, so only Redis knows of the win.
    assert "stays EUR" in shop.run("currency", "GBP", env=setting("GBP")).stderr


@pytest.mark.slow
@pytest.mark.settings(keeper={"lease": "1s"})
def test_a_currency_that_was_stated_after_a_backup_comes_back(shop):
    dump = Dump(shop)
    shop.run("migrate", env=setting("KWD")).ok()

    dump.restore()

    await_restored(shop)
    assert currency_of(shop) == "KWD"


def test_the_recorded_decimals_count_and_not_those_of_icu(make_shop):
    shop = make_shop(shop={"currency": "HUF"})
    shop.sql("UPDATE seckill_installation SET currency_digits = 1")

    assert "sells at 490.0 HUF" in shop.run(*CREATE).ok().stderr


def test_a_process_that_has_not_reached_mysql_does_not_guess(make_shop):
    shop = make_shop(shop={"currency": "JPY"})
    link = shop.proxy("mysql")
    link.cut(refuse=True)
    shop.serve(WITHOUT_KEEPER, shop={"currency": None})
    assert told_by_server(shop) == (None, None)

    link.restore()

    eventually(lambda: told_by_server(shop) == ("JPY", 0))
