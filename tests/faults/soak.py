"""`make soak`: two clients flood a deployment, while a third sends small requests.

The flood is ordinary requests at ten times the measured capacity, and sixteen at once of each
kind of request at its largest. Rate limits are off, so all of it reaches the queues.
"""

import asyncio
import itertools
import math
import os
import random
import re
import ssl
import statistics
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil
import pytest
import yaml

from benchmarks.workloads import OCTAVE, PROMPTS, QUATRAIN, STANZA
from lianzi.engine.runtime import usable_cpus
from lianzi.serving.grpc.descriptors import SERVICES
from tests.faults.cluster import han, wait_until

pytestmark = pytest.mark.anyio
SECONDS = 60 * float(os.environ.get("SOAK_MINUTES", 10))
LAYOUT = os.environ.get("SOAK_LAYOUT", "triton")
SMALL_SECONDS = 2
GROWTH = 0.10
FLOODERS, MODEST = ("the-first-flooder", "the-other-flooder"), "the-modest-client"
VALUES = yaml.safe_load((Path(__file__).parents[2] / "charts/lianzi/values.yaml").read_text())


def english(n, lines):
    words, rng = re.findall(r"\w+", STANZA), random.Random(n)
    return "\n".join(" ".join(rng.choices(words, k=4)) for _ in range(lines))


def draft(n, text, **fields):
    return {"text": text, "prompt": "".join(random.Random(n).sample(OCTAVE[:7], 5)), **fields}


def compose(n, **fields):
    return "compose", {"prompt": PROMPTS[n % len(PROMPTS)], "seed": n, **fields}


def translate(n, lines, **fields):
    """Each direction in turn, as each loads models of its own."""
    chinese = "\n".join("".join(random.Random(n + i).sample(OCTAVE[:7], 4)) for i in range(lines))
    portuguese = "\n".join(["o vento passa devagar"] * lines)
    source, target, text = (
        ("en", "zh", english(n, lines)),
        ("zh", "en", chinese),
        ("en", "pt", english(n, lines)),
        ("pt", "zh", portuguese),
    )[n % 4]
    return "translate", {"text": text, "source": source, "target": target, **fields}


def translate_most(n):
    return translate(n, 200)


def review(_):
    return "review", {"text": (QUATRAIN + "\n") * (20_000 // (len(QUATRAIN) + 1))}


SMALL = {
    "analyze": lambda n: ("analyze", {"text": QUATRAIN}),
    "compose": lambda n: compose(n, line_length=5, effort="quick"),
    "suggest": lambda n: ("suggest", draft(n, QUATRAIN, target={"line": 2, "position": 3})),
    "translate": lambda n: translate(n, 4),
    "save": lambda n: ("works", {"text": QUATRAIN}),
}
ORDINARY = [
    *SMALL.values(),
    compose,
    lambda n: compose(n, line_count=8),
    lambda n: ("polish", draft(n, QUATRAIN, targets=[{"line": 3}])),
    lambda n: ("critique", draft(n, OCTAVE)),
]
LARGEST = [
    review,
    lambda n: compose(
        n, count=10, effort="best", line_length=9, line_count=24, keywords=["明月", "清风"]
    ),
    lambda n: ("polish", draft(n, OCTAVE, count=10, line_count=24)),
    translate_most,
]


@pytest.fixture
def deployment(request, serve):
    """The gateway's address, and each part's process."""
    shared = {"LIANZI_API_KEYS": ",".join([*FLOODERS, MODEST]), "LIANZI_DRAIN_SECONDS": "0"}
    shared["LIANZI_CLIENT_BYTES_PER_DAY"] = "1GiB"
    with ExitStack() as stack:
        parts = {}
        if LAYOUT == "triton":
            parts["triton"] = stack.enter_context(request.getfixturevalue("triton")())
            shared["LIANZI_TRITON_URL"] = parts["triton"].address
        if LAYOUT == "one":
            front = parts["lianzi serve"] = stack.enter_context(serve(**shared))
        else:
            assert LAYOUT in ("triton", "services"), "LAYOUT is triton, services or one"
            for name in SERVICES:
                parts[name] = stack.enter_context(serve(name, **shared))
                shared[f"LIANZI_{name.upper()}_ADDRESS"] = parts[name].address
            front = parts["gateway"] = stack.enter_context(serve("gateway", **shared))
        wait_until(lambda: httpx.get(f"{front.address}/readyz", trust_env=False).is_success)
        for name in parts.keys() & VALUES.keys():
            weigh(parts[name].process.pid, chart_cores(name) / chart_cores("triton"))
        yield front.address, {name: psutil.Process(one.process.pid) for name, one in parts.items()}


def family(process):
    return [process, *process.children(recursive=True)]


def cpu_seconds(process):
    """With that of its children, living or ended."""
    total = 0
    for one in family(process):
        with suppress(psutil.NoSuchProcess):
            total += sum(one.cpu_times()[:4])
    return total


def mebibytes(process, field):
    """Summed over it and its living children."""
    total = 0
    for one in family(process):
        with suppress(OSError):
            status = Path(f"/proc/{one.pid}/status").read_text()
            total += sum(map(int, re.findall(rf"{field}:\s*(\d+)", status)))
    return total / 1024


def in_chart(part, kind, resource):
    own = VALUES[part].get("resources", {}).get(kind, {})
    return own.get(resource) or VALUES["defaults"]["resources"][kind][resource]


def chart_cores(part):
    request = in_chart(part, "requests", "cpu")
    return int(request.removesuffix("m")) / (1000 if request.endswith("m") else 1)


def weigh(pid, share):
    """As Kubernetes weighs a pod by its CPU request. A step of niceness is a factor of 1.25."""
    Path(f"/proc/{pid}/autogroup").write_text(str(round(-math.log(share, 1.25))))
    time.sleep(0.15)  # Linux takes one such change in a tenth of a second.


def chart_limit(part):
    """In MiB, or None for a process that the chart does not run."""
    if part not in VALUES:
        return None
    limit = in_chart(part, "limits", "memory")
    return int(limit[:-2]) * {"Mi": 1, "Gi": 1024}[limit[-2:]]


class Clients:
    def __init__(self, address, processes):
        self._address, self._processes, self._numbers = address, processes, itertools.count()
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.statuses, self.small, self.memory = Counter(), defaultdict(list), defaultdict(list)
        self.refused, self.flooded, self.peaks = [], 0, defaultdict(float)

    async def request(self, method, path, timeout=120, **options):
        """With a client of its own, as a pool of hundreds of connections would cost a core."""
        async with httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=timeout) as http:
            return await http.request(method, self._address + path, **options)

    async def send(self, kind, key):
        route, body = kind(next(self._numbers))
        headers = {"Authorization": f"Bearer {key}"}
        reply = await self.request("POST", f"/v1/{route}", json=body, headers=headers)
        self.statuses[route, reply.status_code] += 1
        return reply

    def cpu_seconds(self):
        return sum(map(cpu_seconds, self._processes.values()))

    async def capacity(self):
        """Ordinary requests a second, from the CPU time that they take once all is loaded."""

        for kind in [*[SMALL["translate"]] * 4, *ORDINARY]:
            (await self.send(kind, MODEST)).raise_for_status()
        before = self.cpu_seconds()
        for kind in ORDINARY:
            (await self.send(kind, MODEST)).raise_for_status()
        return usable_cpus() * len(ORDINARY) / (self.cpu_seconds() - before)

    async def flood(self, per_second):
        """Arrivals do not wait for replies."""

        async def call(kind, key):
            await self.send(kind, key)
            self.flooded += 1

        started = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            for turn, kind in enumerate(itertools.cycle(ORDINARY)):
                if (early := started + turn / per_second - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                calls.create_task(call(kind, FLOODERS[turn % 2]))

    async def insist(self, kind, key):
        while True:
            reply = await self.send(kind, key)
            await asyncio.sleep(min(int(reply.headers.get("retry-after", 0)), 5))

    async def print_poster(self, key, patience):
        saved = await self.send(lambda n: ("works", {"text": han(n, 10_000)}), key)
        if saved.is_success:
            try:
                path = f"{saved.headers['location']}/poster.png"
                status = (await self.request("GET", path, patience)).status_code
            except httpx.TimeoutException:
                status = 499
            self.statuses["poster", status] += 1

    async def print_posters(self, key, patience):
        while True:
            await self.print_poster(key, patience)
            await asyncio.sleep(5)

    async def ask_modestly(self):
        for name, kind in itertools.cycle(SMALL.items()):
            await asyncio.sleep(0.5)
            # On a loop of its own, so that the flood's bookkeeping is not in its time.
            reply = await asyncio.to_thread(asyncio.run, self.send(kind, MODEST))
            self.small[name].append(reply.elapsed.total_seconds())
            if not reply.is_success:
                self.refused.append((name, reply.status_code))

    async def watch_memory(self):
        """A poster's process comes and goes, so growth is judged without those."""
        while True:
            for name, process in self._processes.items():
                self.peaks[name] = max(self.peaks[name], mebibytes(process, "VmHWM"))
                own = process.memory_info().rss / 2**20
                self.memory[name].append(mebibytes(process, "VmRSS") if name == "triton" else own)
            await asyncio.sleep(2)


async def test_soak(deployment):
    address, processes = deployment
    clients = Clients(address, processes)
    capacity = await clients.capacity()
    at_rest = {name: mebibytes(process, "VmRSS") for name, process in processes.items()}
    # Once to their end, so that their memory counts even if the flood leaves them no time.
    watching = asyncio.create_task(clients.watch_memory())
    await asyncio.gather(
        clients.print_poster(MODEST, 120),
        *(clients.send(k, MODEST) for k in (review, translate_most)),
    )
    watching.cancel()
    clients.memory.clear()
    used = {name: cpu_seconds(process) for name, process in processes.items()}
    jobs = [clients.flood(10 * capacity), clients.ask_modestly(), clients.watch_memory()]
    for key, turn in itertools.product(FLOODERS, range(8)):
        jobs += [clients.insist(kind, key) for kind in LARGEST]
        jobs.append(clients.print_posters(key, patience=(2, 120)[turn % 2]))
    async with asyncio.TaskGroup() as group:
        tasks = list(map(group.create_task, jobs))
        await asyncio.sleep(SECONDS)
        for task in tasks:
            task.cancel()

    overload = clients.flooded / SECONDS / capacity
    cores = {name: (cpu_seconds(processes[name]) - then) / SECONDS for name, then in used.items()}
    print(
        f"\n{LAYOUT} for {SECONDS:.0f} s, at {overload:.1f} times {capacity:.1f} requests a second"
    )
    print(f"It had {sum(cores.values()):.1f} of {usable_cpus()} cores")
    faults = [f"a small request got {refusal}" for refusal in clients.refused]
    faults += [f"no small {name} was answered" for name in SMALL if name not in clients.small]
    if overload < 8:
        faults.append("much of the flood was not sent, or not answered")
    for (route, status), count in sorted(clients.statuses.items()):
        print(f"{route:<12} {status} {count:>7}")
        if status not in (200, 201, 429, 499, 504):
            faults.append(f"{route} gave {status}")
    print("\nSmall request, s     median  slowest")
    for name, seconds in clients.small.items():
        print(f"{name:<20} {statistics.median(seconds):>6.2f} {max(seconds):>8.2f}")
        if max(seconds) > SMALL_SECONDS:
            faults.append(f"a small {name} took {max(seconds):.1f} s")
    print("\nProcess       cores  MiB at rest   peak  limit  growth in the last third")
    for name, samples in clients.memory.items():
        third = len(samples) // 3
        growth = max(samples[-third:]) / max(samples[:-third]) - 1
        peak, limit = clients.peaks[name], chart_limit(name)
        sizes = f"{at_rest[name]:>12.0f} {peak:>6.0f} {limit or '':>6}"
        print(f"{name:<13} {cores[name]:>5.2f} {sizes} {growth:>+7.0%}")
        if growth > GROWTH or (limit and peak > limit):
            faults.append(f"{name} grew by {growth:.0%}, to {peak:.0f} MiB")
    assert not faults
