"""Compose's services as processes, each with a loopback address in place of a container's."""

import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]


class Stack:
    """Commands, variables, ports and health checks are Compose's. Only host names change."""

    def __init__(self, services, folder, postgres_programs):
        self.services, self._folder, self._postgres = services, folder, postgres_programs
        network = f"127.{1 + secrets.randbelow(254)}.{secrets.randbelow(256)}"
        self.hosts = {name: f"{network}.{number}" for number, name in enumerate(services, 1)}
        self._processes = {}

    def up(self):
        needs = {name: service.get("depends_on", {}) for name, service in self.services.items()}
        for name in TopologicalSorter(needs).static_order():
            for other, need in needs[name].items():
                if need["condition"] == "service_healthy":
                    self._await_health(other)
                elif need["condition"] == "service_completed_successfully":
                    assert self._processes[other].wait(120) == 0, self.log(other)
            self._start(name)
        for name in reversed(self._processes):
            if "healthcheck" in self.services[name]:
                self._await_health(name)

    def down(self):
        """Stops each service before those that it needs, and gives their exit statuses."""
        try:
            for name, process in reversed(self._processes.items()):
                process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)
                process.wait(70)
        finally:
            for process in self._processes.values():
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        return {name: process.wait() for name, process in self._processes.items()}

    def log(self, name):
        return (self._folder / f"{name}.log").read_text()

    def _start(self, name):
        service, user = self.services[name], None
        command = [*(service.get("entrypoint") or ()), *(service.get("command") or ())]
        if name == "redis":
            command += ["--bind", self.hosts[name]]
        elif name == "postgres":
            user = "nobody" if os.geteuid() == 0 else None
            command = self._set_up_postgres(service["environment"], user)
        with (self._folder / f"{name}.log").open("w") as log:
            self._processes[name] = subprocess.Popen(
                command,
                cwd=ROOT if "build" in service else self._folder,
                env=self._environment(name),
                user=user,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _set_up_postgres(self, variables, user):
        """Does what the official image does at first start, and gives the server's command."""
        role, data, password = variables["POSTGRES_USER"], self._folder / "data", "password"
        (self._folder / password).write_text(variables["POSTGRES_PASSWORD"], encoding="utf-8")
        if user:
            for path in (self._folder, self._folder / password):
                shutil.chown(path, user)

        def run(program, *arguments, **options):
            command = [self._postgres / program, *arguments]
            subprocess.run(command, cwd=self._folder, user=user, check=True, **options)

        access = ("--auth=scram-sha-256", "--username", role, "--pwfile", password)
        run("initdb", "--no-sync", "--encoding=UTF8", "--no-locale", *access, data)
        run(
            "postgres",
            "--single",
            "-D",
            data,
            "postgres",
            input=b"CREATE DATABASE " + role.encode(),
        )
        return ["postgres", "-D", data, "-h", self.hosts["postgres"], "-k", ""]

    def _environment(self, name):
        def locate(match):
            shared = self.services[match[0]]["networks"].keys() & self.services[name]["networks"]
            assert shared, f"{name} cannot reach {match[0]}"
            return self.hosts[match[0]]

        path = [Path(sys.executable).parent, self._postgres, os.environ["PATH"]]
        variables = {
            "PATH": os.pathsep.join(map(str, path)),
            "HOME": str(self._folder),
            "LIANZI_TRANSLATION_ENGINE": "in-house",
        }
        host_name = rf"\b({'|'.join(self.hosts)})(?=:\d)"
        for variable, value in self.services[name].get("environment", {}).items():
            if value is not None:
                value = value.replace("0.0.0.0", self.hosts[name])
                variables[variable] = re.sub(host_name, locate, value)
        return variables

    def _await_health(self, name):
        _, *check = self.services[name]["healthcheck"]["test"]
        check = [word.replace("127.0.0.1", self.hosts[name]) for word in check]
        deadline = time.monotonic() + 180
        while subprocess.run(check, env=self._environment(name), capture_output=True).returncode:
            for other, process in self._processes.items():
                assert not process.poll(), self.log(other)
            assert time.monotonic() < deadline, self.log(name)
            time.sleep(0.5)
