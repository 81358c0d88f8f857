"""What the chart's objects mean, which an API server cannot judge."""

import ipaddress
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

CHART = Path(__file__).parents[2] / "charts/lianzi"
EVERYTHING = f"--values={Path(__file__).with_name('everything.yaml')}"
NO_TRITON = "--set=triton.enabled=false"
SERVICES = {"rhyme", "generation", "polishing", "translation"}
SCHEME_PORTS = {"rediss": 6379}


@pytest.fixture(scope="module")
def default(render):
    return render()


@pytest.fixture(scope="module")
def everything(render):
    return render(EVERYTHING)


@pytest.fixture(scope="module")
def no_triton(render):
    return render(NO_TRITON)


@pytest.fixture(scope="module")
def vllm(render):
    return render("--set=chat.vllm.enabled=true,gateway.apiKeysSecret=mine")


@pytest.fixture(params=["default", "everything", "no_triton", "vllm"])
def objects(request):
    return request.getfixturevalue(request.param)


def pods(objects):
    return {
        component: item["spec"]["template"]
        for (kind, component), item in objects.items()
        if kind in ("Deployment", "StatefulSet", "Job")
    }


def container(objects, component):
    (only,) = pods(objects)[component]["spec"]["containers"]
    return only


def variables(objects, component):
    """As the container would see them, with a stand-in for each secret and mounted file."""
    values = {
        variable["name"]: variable.get("value", "a-secret-of-any-length")
        for variable in container(objects, component)["env"]
    }
    mounts = tuple(m["mountPath"] for m in container(objects, component).get("volumeMounts", []))
    return {name: __file__ if value.startswith(mounts) else value for name, value in values.items()}


def allows(objects, component, direction, peer, port):
    """Whether a pod's network policy lets `peer`, a component or an address, through."""

    def matches(entry):
        if peer in pods(objects):
            labels = pods(objects)[peer]["metadata"]["labels"]
            wanted = entry.get("podSelector", {}).get("matchLabels")
            return entry == {"namespaceSelector": {}} or wanted == labels
        block = entry.get("ipBlock", {})
        within = [
            ipaddress.ip_address(peer) in ipaddress.ip_network(network)
            for network in (block.get("cidr", "0.0.0.0/32"), *block.get("except", ()))
        ]
        return within[0] and not any(within[1:])

    side = "to" if direction == "egress" else "from"
    return any(
        port in {entry["port"] for entry in rule["ports"]}
        and (side not in rule or any(map(matches, rule[side])))
        for rule in objects["NetworkPolicy", component]["spec"].get(direction, [])
    )


def test_the_chart_passes_lint(require_program):
    subprocess.run([require_program("helm"), "lint", "--strict", CHART, EVERYTHING], check=True)


def test_every_variable_is_a_setting_and_draining_has_time(objects, read_settings):
    for component, pod in pods(objects).items():
        settings = read_settings(variables(objects, component))
        if component in SERVICES | {"gateway", "triton"}:
            draining = settings.drain_delay_seconds + settings.drain_seconds
            assert pod["spec"]["terminationGracePeriodSeconds"] > draining
            assert settings.drain_seconds >= settings.deadline_seconds


def test_policies_admit_exactly_the_calls_that_the_settings_make(objects):
    served = {
        f"{item['metadata']['name']}.default.svc": (component, item["spec"]["ports"][0]["port"])
        for (kind, component), item in objects.items()
        if kind == "Service"
    }
    for caller in pods(objects):
        called = set()
        for name, value in variables(objects, caller).items():
            if name.endswith(("_ADDRESS", "_URL", "_ENDPOINT")):
                url = urlsplit(value if "//" in value else f"//{value}")
                port = url.port or SCHEME_PORTS[url.scheme]
                if url.hostname in served:
                    called.add((served[url.hostname][0], port))
                else:
                    assert allows(objects, caller, "egress", "10.0.0.1", port)
        admitted = {
            (callee, port)
            for callee, port in served.values()
            if allows(objects, caller, "egress", callee, port)
            and allows(objects, callee, "ingress", caller, port)
        }
        assert admitted == called, caller


def test_policies_admit_dns_scrapes_and_the_hub(objects):
    for component in pods(objects):
        assert allows(objects, component, "egress", "10.96.0.10", 53)
        downloads = component in ("translation", "triton", "vllm")
        assert allows(objects, component, "egress", "203.0.113.7", 443) == downloads
        assert not allows(objects, component, "egress", "10.96.0.1", 443)
        if port := variables(objects, component).get("LIANZI_METRICS_PORT"):
            assert allows(objects, component, "ingress", "migrate", int(port))
            assert not allows(objects, component, "ingress", "203.0.113.7", int(port))


def test_grpc_services_are_headless_and_every_workload_has_a_budget(objects):
    for component in pods(objects).keys() & (SERVICES | {"triton", "gateway"}):
        service = objects["Service", component]["spec"]
        assert (service.get("clusterIP") == "None") == (component != "gateway")
        ports = {p["name"]: p["containerPort"] for p in container(objects, component)["ports"]}
        assert all(ports[port["targetPort"]] == port["port"] for port in service["ports"])
        budget = objects["PodDisruptionBudget", component]["spec"]
        labels = pods(objects)[component]["metadata"]["labels"]
        assert service["selector"] == budget["selector"]["matchLabels"] == labels


def test_whoever_downloads_models_can_write_its_cache(default, no_triton):
    for objects, component in ((default, "triton"), (no_triton, "translation")):
        assert "/cache" in {m["mountPath"] for m in container(objects, component)["volumeMounts"]}


def test_a_workload_s_values_win_over_the_defaults(everything, read_settings):
    assert "replicas" not in everything["Deployment", "generation"]["spec"]
    assert everything["HorizontalPodAutoscaler", "generation"]["spec"]["minReplicas"] == 2
    assert everything["Deployment", "rhyme"]["spec"]["replicas"] == 3
    assert ("HorizontalPodAutoscaler", "rhyme") not in everything
    assert container(everything, "rhyme")["image"] == "registry.example/verse/lianzi-gateway:2027.1"
    assert container(everything, "polishing")["image"] == "registry.example/verse/lianzi:2027.1"
    settings = read_settings(variables(everything, "gateway"))
    assert (settings.drain_seconds, settings.max_body_bytes) == (90.5, 1000000)
    assert {"poems.example", "verse.internal", "localhost"} <= set(settings.allowed_hosts)
    assert settings.rate_limit_per_minute and settings.api_keys and settings.grpc_tls_ca


def test_only_triton_gets_the_gpu(everything, compose):
    for component, pod in pods(everything).items():
        limits = container(everything, component)["resources"]["limits"]
        tolerated = {toleration["key"] for toleration in pod["spec"]["tolerations"]}
        expected = (1, {"verse", "nvidia.com/gpu"}) if component == "triton" else (None, {"verse"})
        assert (limits.get("nvidia.com/gpu"), tolerated) == expected
    assert variables(everything, "triton")["LIANZI_DEVICE"] == "cuda"
    in_compose = compose("-f", "docker-compose.gpu.yml")["triton"]
    assert container(everything, "triton")["args"] == in_compose["command"]


def test_external_stores_replace_the_bundled_ones(everything):
    assert not {"postgresql", "redis"} & {component for _, component in everything}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("gateway.replica=3", "replica"),
        ("rhyme.replicas=0", "minimum"),
        ("rhyme.env.LIANZI_PORT=1", "LIANZI_PORT"),
        ("redis.url=cache:6379", "/redis/url"),
        ("ingress.enabled=true,ingress.host=poems.example", "gateway.trustedProxies"),
        ("ingress.enabled=true,gateway.rateLimitPerMinute=0", "ingress.host"),
    ],
)
def test_wrong_values_are_refused_by_name(render, value, cause):
    with pytest.raises(ValueError, match=cause):
        render(f"--set={value}")


def test_a_chat_model_needs_keys_or_a_choice_to_be_public(render, read_settings):
    chat = "--set=chat.url=https://chat.example/v1,chat.apiKeySecret=mine"
    with pytest.raises(ValueError, match=r"apiKeysSecret, or chat\.public"):
        render(chat)
    objects = render(chat, "--set=chat.public=true,chat.extraBody.reasoning_effort=none")
    gateway = read_settings(variables(objects, "gateway"))
    assert (gateway.chat_public, gateway.chat_api_key, gateway.deadline_seconds) == (
        True,
        None,
        180,
    )
    assert not allows(objects, "gateway", "egress", "203.0.113.7", 443)
    for component in SERVICES - {"rhyme"}:
        settings = read_settings(variables(objects, component))
        assert settings.chat_api_key and settings.redis_url
        assert settings.chat_extra_body == {"reasoning_effort": "none"}
        assert allows(objects, component, "egress", "203.0.113.7", 443)


def test_the_rhyme_service_alone_mounts_the_corpus(default, everything):
    told = {name for name in SERVICES if "LIANZI_CORPUS_DIR" in variables(everything, name)}
    assert told == {"rhyme"} and "LIANZI_CORPUS_DIR" not in variables(default, "rhyme")
    rhyme = container(everything, "rhyme")
    assert {"name": "LIANZI_CORPUS_DIR", "value": "/corpus"} in rhyme["env"]
    assert {"name": "corpus", "mountPath": "/corpus", "readOnly": True} in rhyme["volumeMounts"]
    claim = {"name": "corpus", "persistentVolumeClaim": {"claimName": "poems", "readOnly": True}}
    assert claim in pods(everything)["rhyme"]["spec"]["volumes"]
