"""What the Helm chart renders and refuses. test_kubernetes.py installs it."""

import subprocess

import pytest
import yaml

from harness import ROOT, program, run_seckill
from harness.installing import run
from harness.kubernetes.control_plane import tool

CHART = ROOT / "deploy/helm/seckill"
IMAGE = "--set=image.repository=any"
ALERTING = "serviceMonitor.enabled=true,prometheusRule.enabled=true,secret.keys.adminTokens=tokens"


def render(*options, chart=CHART):
    """The manifests by kind."""
    text = run(tool("helm"), "template", "shop", chart, "--namespace=production", IMAGE, *options)
    return {manifest["kind"]: manifest for manifest in yaml.safe_load_all(text)}


def pod_of(manifest):
    return manifest["spec"]["template"]["spec"]


def test_the_chart_has_the_programs_version():
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["version"] == chart["appVersion"] == run_seckill("--version").ok().stdout.split()[1]


@pytest.mark.long
def test_helm_finds_no_fault():
    everything = f"--set={ALERTING},autoscaling.enabled=true,ingress.enabled=true,ingress.host=shop.example"
    assert "0 chart(s) failed" in run(tool("helm"), "lint", "--strict", CHART, IMAGE, everything)


@pytest.mark.long
@pytest.mark.parametrize(
    ("values", "named"),
    [
        ("image.repository=", "image.repository"),
        ("replica=3", "replica"),
        ("drainSeconds=301", "drainSeconds"),
        ("settings.http.drain=5m", "drain"),
        ("settings.http.threads=0", "threads"),
        ("settings.admin.token=in-plain-sight", "admin"),
        ("settings.mysql.url=in-plain-sight", "url"),
        ("podUser.runAsUser=0", "runAsUser"),
        ("ingress.enabled=true", "ingress.host"),
        ("serviceMonitor.enabled=true", "secret.keys.adminTokens"),
        ("prometheusRule.enabled=true", "serviceMonitor.enabled"),
    ],
)
def test_values_that_cannot_work_or_are_unsafe_are_refused(values, named):
    words = [tool("helm"), "template", CHART, IMAGE, f"--set={values}"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 1
    assert named in done.stderr.partition("Error:")[2]


@pytest.mark.long
def test_values_of_every_kind_reach_both_pods(tmp_path):
    values = {
        "settings": {
            "limit": {"backlog": 10_000_000, "rate": 0.5},
            "log": {"orders": False},
            "login": {"audience": ["a,b", "c"], "issuer": "$(HOME)"},
        },
        "secret": {"keys": {"mysqlCa": "ca", "rabbitmqCa": "ca", "loginCa": "ca"}},
        "podUser": {"runAsUser": None, "runAsGroup": None, "fsGroup": 1_000_650_000},
        "nodeSelector": {"pool": "sales"},
        "migration": {"stopped": ["writer", "relay"]},
    }
    (tmp_path / "values.yaml").write_text(yaml.safe_dump(values))
    manifests = render(f"--values={tmp_path / 'values.yaml'}")
    assert pod_of(manifests["Job"])["containers"][0]["args"] == ["--stopped", "writer,relay"]
    for pod in (pod_of(manifests["Job"]), pod_of(manifests["Deployment"])):
        variables = {each["name"]: each["value"] for each in pod["containers"][0]["env"]}
        assert variables.items() >= {
            ("SECKILL_LIMIT_BACKLOG", "10000000"),
            ("SECKILL_LIMIT_RATE", "0.5"),
            ("SECKILL_LOG_ORDERS", "false"),
            ("SECKILL_LOGIN_AUDIENCE", '["a,b","c"]'),
            ("SECKILL_LOGIN_ISSUER", "$$(HOME)"),
            *(
                (f"SECKILL_{name}_CA_FILE", "/run/secrets/seckill/ca")
                for name in ("MYSQL", "RABBITMQ", "LOGIN")
            ),
        }
        assert [item["key"] for item in pod["volumes"][0]["secret"]["items"]].count("ca") == 1
        assert pod["securityContext"].keys() == {"runAsNonRoot", "seccompProfile", "fsGroup"}
        assert (pod["securityContext"]["fsGroup"], pod["nodeSelector"]) == (1_000_650_000, {"pool": "sales"})


@pytest.mark.long
def test_the_packaged_chart_has_every_alert_and_each_sees_only_its_own_release(tmp_path):
    run(tool("helm"), "package", CHART, "--destination", tmp_path)
    (package,) = tmp_path.glob("*.tgz")
    rendered = render(f"--set={ALERTING}", chart=package)["PrometheusRule"]["spec"]
    shipped = yaml.safe_load((ROOT / "deploy/alerts.yml").read_text())
    own = {"namespace": "production", "service": "shop-seckill-admin"}
    matchers = 'namespace="production",service="shop-seckill-admin",'
    ours, theirs = (
        [rule for group in each["groups"] for rule in group["rules"]] for each in (rendered, shipped)
    )
    for rule, original in zip(ours, theirs, strict=True):
        assert rule["expr"].count(matchers) == original["expr"].count("seckill_") + original["expr"].count(
            "up{"
        )
        widened = rule["expr"].replace(matchers, "").replace("{}", "")
        assert rule | {"expr": widened} == original | {"labels": original["labels"] | own}

    def series(name, namespace, value):
        labels = f'job="seckill",namespace="{namespace}",service="{own["service"]}"'
        return {"series": f"{name}{{{labels}}}", "values": f"{value}x5"}

    def firing(alerts, *input_series):
        samples = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts]
        query = 'count by (alertname) (ALERTS{alertstate="firing"})'
        check = {"expr": query, "eval_time": "4m", "exp_samples": samples}
        return {"interval": "1m", "input_series": list(input_series), "promql_expr_test": [check]}

    up, stray = series("up", "production", 1), "seckill_stray_payments"
    cases = [
        firing([], up, series("up", "staging", 0), series(stray, "staging", 1)),
        firing(["SeckillStrayPayments"], up, series(stray, "production", 1)),
        firing(["SeckillDown"], series("up", "staging", 1)),
    ]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(rendered))
    (tmp_path / "cases.yml").write_text(yaml.safe_dump({"rule_files": ["rules.yml"], "tests": cases}))
    assert "SUCCESS" in run(program("promtool"), "test", "rules", tmp_path / "cases.yml")
