"""docker-compose.yml with its overrides, and the Dockerfiles that it names."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
OURS = {"gateway", "rhyme", "generation", "polishing", "translation", "triton", "migrate"}
GPU = ("-f", "docker-compose.gpu.yml")
MONITORING = ("--profile", "monitoring")
CHAT = ("--profile", "chat", "--profile", "chat-gpu")
PINNED = re.compile(r"[\w./-]+:(v?\d+\.\d+[\w.-]*|server-b\d+)")


@pytest.fixture(scope="module", params=[(), GPU, MONITORING, GPU + MONITORING + CHAT], ids=" ".join)
def services(request, compose):
    return compose(*request.param)


def published(services):
    return {
        (name, port["host_ip"], port["published"])
        for name, service in services.items()
        for port in service.get("ports", [])
    }


def test_monitoring_is_a_profile(compose):
    assert set(compose()) == OURS | {"redis", "postgres"}
    assert set(compose(*MONITORING)) - set(compose()) == {"prometheus", "grafana"}


def test_only_the_gateway_is_published_and_on_loopback(services):
    assert published(services) == {("gateway", "127.0.0.1", "8000")}


def test_grafana_is_published_on_request(compose):
    services = compose("-f", "docker-compose.grafana.yml", *MONITORING, GATEWAY_PORT="80")
    assert published(services) == {("gateway", "127.0.0.1", "80"), ("grafana", "127.0.0.1", "3000")}


@pytest.mark.parametrize("name", ["POSTGRES_PASSWORD", "REDIS_PASSWORD", "GRAFANA_PASSWORD"])
def test_no_password_has_a_default(compose, name):
    with pytest.raises(ValueError, match=f"{name}.*make .env"):
        compose(**{name: ""})


def test_containers_are_confined_and_their_files_exist(services):
    for service in services.values():
        assert int(service["user"].partition(":")[0]) > 0
        assert service["read_only"] and service["cap_drop"] == ["ALL"]
        for volume in service.get("volumes", []):
            assert volume["type"] == "volume" or Path(volume["source"]).is_file()


def test_images_are_pinned_or_built_from_pinned_ones(services):
    for service in services.values():
        if "image" in service:
            assert PINNED.fullmatch(service["image"])
            continue
        dockerfile = (ROOT / service["build"]["dockerfile"]).read_text()
        bases = {stage: base for base, stage in re.findall(r"FROM (\S+) AS (\S+)", dockerfile)}
        assert service["build"]["target"] in bases
        assert all(base in bases or PINNED.fullmatch(base) for base in bases.values())
        assert f"USER {service['user']}" in dockerfile


def test_the_chart_has_the_same_images_and_version(compose):
    services, chart = compose(), ROOT / "charts/lianzi"
    values = yaml.safe_load((chart / "values.yaml").read_text())
    assert values["postgresql"]["image"] == services["postgres"]["image"]
    assert values["redis"]["image"] == services["redis"]["image"]
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((chart / "Chart.yaml").read_text())["appVersion"] == version


def test_every_variable_is_a_setting_and_draining_has_time(services, read_settings):
    for name in OURS:
        settings = read_settings(services[name]["environment"])
        minutes, seconds = re.fullmatch(
            r"(\d+)m(\d+)s", services[name]["stop_grace_period"]
        ).groups()
        assert 60 * int(minutes) + int(seconds) > settings.drain_seconds


def test_the_gateway_is_guarded_unless_told_otherwise(compose, read_settings):
    settings = read_settings(compose()["gateway"]["environment"])
    assert settings.allowed_hosts == ("localhost", "127.0.0.1")
    assert settings.rate_limit_per_minute and settings.redis_url
    assert not settings.trusted_proxies

    services = compose(LIANZI_ALLOWED_HOSTS="poems.example", LIANZI_RATE_LIMIT_PER_MINUTE="")
    settings = read_settings(services["gateway"]["environment"])
    assert settings.allowed_hosts == ("localhost", "127.0.0.1", "poems.example")
    assert settings.rate_limit_per_minute is None


def test_only_triton_gets_the_gpu(compose, read_settings):
    on_cpu, on_gpu = compose(), compose(*GPU)
    assert {name for name in on_gpu if on_gpu[name] != on_cpu[name]} == {"triton"}
    assert read_settings(on_gpu["triton"]["environment"]).device == "cuda"
    (device,) = on_gpu["triton"]["deploy"]["resources"]["reservations"]["devices"]
    assert device["capabilities"] == ["gpu"]


@pytest.mark.parametrize(("profile", "server"), [("chat", "llama"), ("chat-gpu", "vllm")])
def test_a_chat_server_is_a_profile(profile, server, compose, read_settings):
    given = {"LIANZI_CHAT_URL": "http://chat:8080/v1", "LIANZI_CHAT_API_KEY": "secret"}
    services = compose("--profile", profile, **given)
    assert set(services) - set(compose()) == {server}
    assert services[server]["networks"]["default"]["aliases"] == ["chat"]
    settings = {name: read_settings(services[name]["environment"]) for name in OURS}
    told = {name for name in OURS if settings[name].chat_api_key and settings[name].redis_url}
    assert told == {"generation", "polishing", "translation"}
    assert settings["gateway"].deadline_seconds == settings["generation"].deadline_seconds == 180


def test_the_rhyme_service_mounts_a_folder_of_indexed_poems(compose, read_settings):
    rhyme = compose(CORPUS_DIR="./data/corpus")["rhyme"]
    (mount,) = rhyme["volumes"]
    assert Path(mount["source"]) == ROOT / "data/corpus" and mount["read_only"]
    assert read_settings(rhyme["environment"]).corpus_dir == Path(mount["target"])
