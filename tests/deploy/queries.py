"""The PromQL of the alerts and the dashboard."""

import json
from pathlib import Path

import yaml

FILES = Path(__file__).parents[2] / "charts/lianzi/files"
(_GROUP,) = yaml.safe_load((FILES / "alerts.yml").read_text())["groups"]
ALERTS = {rule["alert"]: rule["expr"] for rule in _GROUP["rules"]}
PANELS = [
    target["expr"].replace("$__rate_interval", "1m")
    for panel in json.loads((FILES / "dashboard.json").read_text())["panels"]
    for target in panel.get("targets", [])
]
