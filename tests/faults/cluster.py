"""Two replicas of the gateway and of each service, and clients that never retry."""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families

from lianzi.serving.grpc.descriptors import SERVICES

PARTS = (*SERVICES, "gateway")
KEY = "the-key-of-the-fault-run"
DEADLINE_SECONDS = 60
POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
REQUESTS = {
    "rhyme": ("/v1/analyze", {"text": POEM}),
    "generation": ("/v1/compose", {"prompt": "私语", "line_length": 5, "effort": "quick"}),
    "polishing": ("/v1/suggest", {"text": POEM, "target": {"line": 1, "position": 3}}),
    "translation": ("/v1/translate", {"text": "The moon whispers.", "target": "zh"}),
    "works": ("/v1/works", {"text": POEM}),
}
CLIENT = {
    "headers": {"Authorization": f"Bearer {KEY}"},
    "timeout": 4 * DEADLINE_SECONDS,
    "trust_env": False,
}


def wait_until(condition):
    end = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < end, "it never came true"
        time.sleep(0.25)


def han(seed, length):
    """Text that no cache has seen, and that does not compress."""
    return "".join(map(chr, random.Random(seed).choices(range(0x4E00, 0x9000), k=length)))


def together(action, things):
    with ThreadPoolExecutor(len(things)) as threads:
        return list(threads.map(action, things))


class Replica:
    """A process that keeps its ports across restarts."""

    def __init__(self, part, free_port, cluster):
        self.part, self.port, self._probe_port = part, free_port(), free_port()
        self._cluster = cluster
        self._stack = ExitStack()
        self.process, self.logs = None, []

    def start(self):
        environment = self._cluster.environment | {"LIANZI_METRICS_PORT": str(self._probe_port)}
        serving = self._cluster.serve(self.part, "--port", str(self.port), **environment)
        running = self._stack.enter_context(serving)
        self.process, self.address = running.process, running.address
        self.logs.append(running.log)

    def stop(self):
        """Sends SIGTERM, and waits."""
        self._stack.close()

    def kill(self):
        if self.process:
            self.process.kill()
        self._stack.close()

    def probe(self, path):
        return self._cluster.http.get(f"http://127.0.0.1:{self._probe_port}{path}")

    def total(self, metric, **labels):
        families = text_string_to_metric_families(self.probe("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == metric and labels.items() <= s.labels.items()
        )

    def has_served(self):
        if self.part == "gateway":
            return self.total("lianzi_backend_calls_total", code="OK")
        return self.total("lianzi_rpc_requests_total", code="OK")


class Cluster:
    def __init__(self, serve, free_port, environment):
        self.serve = serve
        self.http = httpx.Client(**CLIENT)
        self.replicas = {part: [Replica(part, free_port, self) for _ in range(2)] for part in PARTS}
        self.everyone = [replica for pair in self.replicas.values() for replica in pair]
        self.environment = environment | {
            f"LIANZI_{name.upper()}_ADDRESS": "ipv4:"
            + ",".join(f"127.0.0.1:{replica.port}" for replica in self.replicas[name])
            for name in SERVICES
        }

    def ask(self, name, gateway=None, fields=(), **options):
        path, body = REQUESTS[name]
        address = (gateway or self.replicas["gateway"][0]).address
        return self.http.post(address + path, json=body | dict(fields), **options)

    def is_ready(self):
        gateways = self.replicas["gateway"]
        return all(self.http.get(f"{one.address}/readyz").is_success for one in gateways)


class Load:
    """A client for each kind of request, behind a balancer that follows the gateways' readiness."""

    def __init__(self, cluster):
        self._cluster = cluster
        self._over = threading.Event()
        self._gateways = cluster.replicas["gateway"]
        self.answered, self.lost, self.saved = Counter(), [], []
        self._threads = [threading.Thread(target=self._balance)]
        self._threads += [threading.Thread(target=self._client, args=[name]) for name in REQUESTS]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._over.set()
        for thread in self._threads:
            thread.join()

    def goes_on(self):
        """Waits until each client has had a few more replies."""
        before = self.answered.copy()
        wait_until(lambda: self.lost or all(self.answered[n] > before[n] + 3 for n in REQUESTS))

    def _balance(self):
        while not self._over.wait(0.2):
            self._gateways = list(filter(self._is_ready, self._cluster.replicas["gateway"]))

    def _is_ready(self, gateway):
        with suppress(httpx.TransportError):
            return self._cluster.http.get(f"{gateway.address}/readyz/gateway").is_success

    def _client(self, name):
        for turn in itertools.count():
            if self._over.wait(0.2):
                return
            try:
                gateways = self._gateways
                reply = self._cluster.ask(name, gateways[turn % len(gateways)])
                assert reply.is_success, reply.text
            except Exception as error:
                self.lost.append((name, repr(error)))
                continue
            self.answered[name] += 1
            if name == "works":
                self.saved.append(reply.json()["id"])
