import subprocess
from pathlib import Path

import pytest
import yaml

from tests.deploy.queries import ALERTS, PANELS

CASES = Path(__file__).with_name("alerts.test.yml")
CONFIGURATION = Path(__file__).parents[2] / "deploy/prometheus.yml"


@pytest.fixture
def promtool(require_program):
    return lambda *arguments: subprocess.run([require_program("promtool"), *arguments], check=True)


def test_every_alert_fires_on_its_fault_alone(promtool):
    promtool("test", "rules", CASES)
    cases = [c for t in yaml.safe_load(CASES.read_text())["tests"] for c in t["alert_rule_test"]]
    assert {case["alertname"] for case in cases if "exp_alerts" in case} == set(ALERTS)


def test_the_dashboard_s_queries_are_valid(promtool, tmp_path):
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(PANELS)]
    (tmp_path / "rules.yml").write_text(yaml.dump({"groups": [{"name": "panels", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yml")


def test_prometheus_finds_its_rules_and_every_service_with_metrics(promtool, compose):
    promtool("check", "config", "--syntax-only", CONFIGURATION)
    configuration, services = yaml.safe_load(CONFIGURATION.read_text()), compose("--profile=*")
    mounted = {volume["target"] for volume in services["prometheus"]["volumes"]}
    assert set(configuration["rule_files"]) <= mounted
    (search,) = configuration["scrape_configs"][0]["dns_sd_configs"]
    assert {name: str(search["port"]) for name in search["names"]} == {
        name: port
        for name, service in services.items()
        if (port := service.get("environment", {}).get("LIANZI_METRICS_PORT"))
    }


def test_a_release_s_alerts_watch_the_job_that_it_is_scraped_as(render):
    objects = render("--set=monitoring.serviceMonitor=true,monitoring.alerts=true", "-n", "verse")
    (endpoint,) = objects["ServiceMonitor", "metrics"]["spec"]["endpoints"]
    labels = {rule["targetLabel"]: rule.get("replacement") for rule in endpoint["relabelings"]}
    assert labels == {"job": "verse/poems-lianzi", "component": None}
    (group,) = objects["PrometheusRule", "alerts"]["spec"]["groups"]
    assert len(group["rules"]) == len(ALERTS)
    for rule in group["rules"]:
        assert rule["expr"].count("{") == rule["expr"].count('{job="verse/poems-lianzi"') > 0
