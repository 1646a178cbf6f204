"""/metrics, and the alert rules, dashboard and manual that rest on it."""

import json
import re
import subprocess

import pytest
import yaml

from harness import ROOT, eventually, free_port, program

RULES = ROOT / "deploy/alerts.yml"
DASHBOARD = ROOT / "deploy/grafana.json"
MANUAL = ROOT / "docs/alerts.md"

# For each alert, series that are healthy for 10 minutes and then show its fault, a sample every 10 s.
FLAG_DROPS, STARTS_RISING = "1x60 0x60", "0x60 1+5x60"
FAULTS = {
    "SeckillDown": {'up{job="seckill"}': FLAG_DROPS},
    "SeckillRedisDisconnected": {'seckill_connected{server="redis"}': FLAG_DROPS},
    "SeckillStoreDisconnected": {'seckill_connected{server="mysql"}': FLAG_DROPS},
    "SeckillTurningBuyersAway": {
        'seckill_replies_total{code="won"}': "0+20x120",
        'seckill_replies_total{code="busy"}': "0+1x60 61+5x60",
    },
    "SeckillUnconfirmedReplies": {'seckill_replies_total{code="unconfirmed"}': STARTS_RISING},
    "SeckillSlowPurchases": {
        'seckill_purchase_duration_seconds_bucket{le="1"}': "0+10x60 600x60",
        'seckill_purchase_duration_seconds_bucket{le="2.5"}': "0+10x120",
        'seckill_purchase_duration_seconds_bucket{le="+Inf"}': "0+10x120",
    },
    "SeckillOrdersNotStored": {"seckill_oldest_unstored_order_age_seconds": "30x60 40+10x60"},
    "SeckillOrdersOverdue": {"seckill_orders_overdue_total": STARTS_RISING},
    "SeckillOrdersRejected": {"seckill_orders_rejected_total": "0x60 1x60"},
    "SeckillMessagesParked": {"seckill_parked_messages": "0x60 1x60"},
    "SeckillReleasesOwed": {"seckill_owed_releases": "0x50 3x9 3x60"},
    "SeckillSaleRebuilt": {"seckill_rebuilds_total": "0x60 1x60"},
    "SeckillKeeperLosingLock": {"seckill_locks_lost_total": "0x30 1x29 2+1x60"},
    "SeckillRecordsWentBack": {"seckill_records_went_back_total": "0x60 1x60"},
    # A loss that the journal restores holds for a moment only.
    "SeckillRecoveryHold": {"seckill_recovery_hold": "0x57 1x2 1x60"},
    "SeckillJournalDropping": {
        "seckill_journal_dropped_entries": STARTS_RISING,
        "seckill_journal_reach_seconds": "-1x60 86400x60",
    },
    "SeckillOrdersSetAside": {"seckill_set_aside_orders": "0x60 1x60"},
    "SeckillStrayPayments": {"seckill_stray_payments": "0x60 1x60"},
    "SeckillWebhookLagging": {'seckill_webhook_lag_seconds{webhook="shop"}': "100x60 110+10x60"},
    "SeckillLoginKeysStale": {'seckill_login_key_fetches_total{result="failed"}': "0x50 1x9 2+2x60"},
    "SeckillReloadFailed": {"seckill_reload_failed": "0x60 1x60"},
}


def promtool(*words, text=""):
    done = subprocess.run([program("promtool"), *words], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def alerts():
    return [rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]]


def dashboard_queries():
    panels = json.loads(DASHBOARD.read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    return [re.sub(r"\$__\w+", "1m", query) for query in queries]


def rise(server, name, to):
    def risen():
        assert server.metrics()[name] >= to
        return True

    eventually(risen, what=f"{name} to reach {to}")


def test_promtool_accepts_the_rules_and_the_dashboards_queries(tmp_path):
    rules = [{"record": f"panel:query{n}", "expr": query} for n, query in enumerate(dashboard_queries())]
    queries = tmp_path / "queries.yml"
    queries.write_text(yaml.safe_dump({"groups": [{"name": "dashboard", "rules": rules}]}))
    promtool("check", "rules", "--lint-fatal", RULES, queries)


def test_each_alert_is_silent_until_its_fault(tmp_path):
    def story(name):
        series = {'up{job="seckill"}': "1x120"} | FAULTS[name]
        firing = 'count by (alertname) (ALERTS{alertstate="firing"})'
        alone = [{"labels": f'{{alertname="{name}"}}', "value": 1}]
        return {
            "interval": "10s",
            "input_series": [{"series": key, "values": values} for key, values in series.items()],
            "promql_expr_test": [
                {"expr": firing, "eval_time": "10m", "exp_samples": []},
                {"expr": firing, "eval_time": "16m", "exp_samples": alone},
            ],
        }

    stories = tmp_path / "stories.yml"
    tests = [story(rule["alert"]) for rule in alerts()]
    stories.write_text(yaml.safe_dump({"rule_files": [str(RULES)], "tests": tests}))
    promtool("test", "rules", stories)


def test_a_full_journal_alerts_at_first_and_then_only_while_it_reaches_back_less_than_a_week(tmp_path):
    # A sample a minute. Dropping begins after two hours, and a rush shortens the reach after five.
    # In the fourth hour no keeper runs for ten minutes, and then the other process's takes over.
    month, day = 30 * 86400, 86400
    series = {
        'seckill_journal_dropped_entries{instance="a"}': "0x119 1+1x79 0x199",
        'seckill_journal_reach_seconds{instance="a"}': f"-1x119 {month}x79 0x199",
        'seckill_journal_dropped_entries{instance="b"}': "0x209 90+1x189",
        'seckill_journal_reach_seconds{instance="b"}': f"0x209 {month}x89 {day}x99",
    }
    fires = {110: False, 125: True, 175: True, 190: False, 215: False, 265: False, 305: True, 395: True}
    story = {
        "interval": "1m",
        "input_series": [{"series": key, "values": values} for key, values in series.items()],
        "promql_expr_test": [
            {
                "expr": 'count(ALERTS{alertname="SeckillJournalDropping", alertstate="firing"})',
                "eval_time": f"{minute}m",
                "exp_samples": [{"labels": "{}", "value": 1}] if firing else [],
            }
            for minute, firing in fires.items()
        ],
    }
    stories = tmp_path / "stories.yml"
    stories.write_text(yaml.safe_dump({"rule_files": [str(RULES)], "tests": [story]}))
    promtool("test", "rules", stories)


def test_the_manual_says_what_to_do_at_each_alert():
    explained = re.findall(r"^### (\w+)\n\n\*\*(\w+)\.", MANUAL.read_text(), re.MULTILINE)
    assert explained == [(rule["alert"], rule["labels"]["severity"].title()) for rule in alerts()]


def test_a_fresh_process_exports_what_the_rules_dashboard_and_manual_name(idle_shop):
    secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
    webhooks = f'[{{name = "shop", url = "http://127.0.0.1:{free_port()}/", secret = "{secret}"}}]'
    server = idle_shop.serve(env={"SECKILL_WEBHOOKS": webhooks})
    eventually(lambda: sum(name.startswith("seckill_connected") for name in server.metrics()) == 3)
    eventually(lambda: sum(name.startswith("seckill_webhook") for name in server.metrics()) == 4)
    text = idle_shop.admin.get("/metrics").text
    promtool("check", "metrics", text=text)

    series = server.metrics()
    for query in [rule["expr"] for rule in alerts()] + dashboard_queries():
        for name, labels in re.findall(r"(seckill_\w+)(\{.*?\})?", query):
            family = [each for each in series if each.partition("{")[0] == name]
            assert family, query
            for label, values in re.findall(r'(code|hop|server|result)[=!~]+"(.*?)"', labels):
                assert all(f'{name}{{{label}="{value}"}}' in family for value in values.split("|")), query

    documented = re.findall(r"^\| `(seckill_\w+)` \| (\w+)", MANUAL.read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(re.findall(r"^# TYPE (\w+) (\w+)", text, re.MULTILINE))


def test_a_sale_moves_the_figures_and_adds_no_series(shop):
    eventually(lambda: sum(name.startswith("seckill_connected") for name in shop.server.metrics()) == 3)
    before = shop.server.metrics()
    sale = shop.sale(stock=3)
    codes = [sale.buy(buyer).code for buyer in (1, 2, 3, 1, 4, 5)]
    assert codes == [None, None, None, "duplicate", "sold_out", "sold_out"]
    assert shop.http.post(f"/voucher-order/seckill/{sale.id}").status == 401
    rise(shop.server, "seckill_orders_stored_total", 3)
    rise(shop.server, 'seckill_batch_size_sum{hop="relay"}', 3)
    rise(shop.server, 'seckill_batch_size_sum{hop="write"}', 3)

    after = shop.server.metrics()
    replies = {name.split('"')[1]: value for name, value in after.items() if "replies" in name and value}
    assert replies == {"won": 3, "duplicate": 1, "sold_out": 2, "unauthorized": 1}
    assert after["seckill_purchase_duration_seconds_count"] >= 6
    assert after["seckill_purchase_duration_seconds_sum"] > 0
    assert after['seckill_batch_size_sum{hop="admit"}'] == 6
    assert after['seckill_batch_size_count{hop="session"}'] > 0
    assert after["seckill_http_connections"] >= 1
    assert after["seckill_rebuilds_total"] == 0
    assert after.keys() == before.keys()


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "1h"})
def test_the_backlog_shows_which_hop_is_missing(idle_shop):
    keeper = idle_shop.serve("gateway,keeper")
    sale = idle_shop.sale()
    assert sale.buy(1).success
    rise(keeper, 'seckill_backlog{hop="outbox"}', 1)
    rise(keeper, 'seckill_backlog{hop="unstored"}', 1)
    rise(keeper, "seckill_oldest_unstored_order_age_seconds", 1)

    idle_shop.serve("relay")
    rise(keeper, 'seckill_backlog{hop="queue"}', 1)

    writer = idle_shop.serve("writer")
    rise(writer, "seckill_orders_stored_total", 1)
    eventually(lambda: not any(v for k, v in keeper.metrics().items() if "backlog" in k or "oldest" in k))


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "100ms"})
def test_what_the_keeper_puts_right_is_counted(idle_shop):
    server = idle_shop.serve("gateway,writer,keeper")
    sale = idle_shop.sale(pay_within=1)
    assert sale.buy(1).success
    rise(server, "seckill_orders_overdue_total", 1)
    rise(server, "seckill_orders_expired_total", 1)

    idle_shop.publish(b"not json")
    rise(server, "seckill_messages_parked_total", 1)
    rise(server, "seckill_parked_messages", 1)

    idle_shop.redis.flushall()
    rise(server, "seckill_locks_lost_total", 1)
    rise(server, "seckill_rebuilds_total", 1)


def test_an_outage_shows_and_ends(idle_shop):
    proxies = {name: idle_shop.proxy(name) for name in ("redis", "rabbitmq", "mysql")}
    server = idle_shop.serve()

    def connected(name):
        return server.metrics().get(f'seckill_connected{{server="{name}"}}')

    for name, proxy in proxies.items():
        eventually(lambda name=name: connected(name) == 1, what=f"{name} to be up")
        proxy.cut(refuse=True)
        eventually(lambda name=name: connected(name) == 0, what=f"{name} to be down")
        proxy.restore()
        eventually(lambda name=name: connected(name) == 1, what=f"{name} to be back")
