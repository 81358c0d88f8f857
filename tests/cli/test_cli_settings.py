import re
from pathlib import Path

import pytest

from lianzi.prosody.errors import InputError
from lianzi.settings import Settings, load_settings


def test_an_option_wins_over_its_variable_and_an_empty_variable_is_unset(monkeypatch):
    monkeypatch.setenv("LIANZI_PORT", "9000")
    monkeypatch.setenv("LIANZI_HOST", "")
    assert load_settings(port=None).port == 9000
    assert load_settings(port=0).port == 0
    assert load_settings().host == "127.0.0.1"


def test_a_wrong_redis_url_is_named_without_its_password(monkeypatch):
    monkeypatch.setenv("LIANZI_REDIS_URL", "redis://user:secret")
    with pytest.raises(InputError, match="LIANZI_REDIS_URL") as raised:
        load_settings()
    assert "secret" not in str(raised.value)


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `LIANZI_(\w+)`", manual, re.MULTILINE)
    assert {name.lower() for name in listed} == set(Settings.model_fields)
