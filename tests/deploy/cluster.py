"""A real Kubernetes API server over etcd. It has no node, so no pod ever runs."""

import json
import secrets
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import httpx
import trustme


class Cluster:
    def __init__(self, api, helm, folder):
        self.api, self._helm, self._folder = api, helm, folder

    def get(self, path):
        return self.api.get(path).raise_for_status().json()

    def create(self, path, body, **options):
        reply = self.api.post(path, json=body, params=options)
        assert reply.is_success, reply.text

    def helm(self, namespace, *arguments, on_job=lambda job: None):
        """Helm waits for its hooks, so this plays the part of the controller that ends a job."""
        command = [self._helm, "--kubeconfig", self._folder / "kubeconfig", "-n", namespace]
        log, jobs = self._folder / "helm.log", f"/apis/batch/v1/namespaces/{namespace}/jobs"
        with log.open("w") as output, _running([*command, *arguments], output) as process:
            while process.poll() is None:
                for job in self.get(jobs)["items"]:
                    if not job["status"]:
                        on_job(job)
                        self._complete(f"{jobs}/{job['metadata']['name']}")
                time.sleep(0.1)
        assert process.returncode == 0 and "warning" not in log.read_text().lower(), log.read_text()

    def _complete(self, job):
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        met = [{"type": name, "status": "True"} for name in ("SuccessCriteriaMet", "Complete")]
        status = {"startTime": now, "completionTime": now, "succeeded": 1, "conditions": met}
        headers = {"Content-Type": "application/merge-patch+json"}
        self.api.patch(f"{job}/status", json={"status": status}, headers=headers).raise_for_status()


@contextmanager
def run_cluster(require_program, folder):
    helm, etcd, apiserver = map(require_program, ("helm", "etcd", "kube-apiserver"))
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        port, store_port, peer_port = (each.getsockname()[1] for each in sockets)
    url, store = f"https://127.0.0.1:{port}", f"http://127.0.0.1:{store_port}"
    token = _write_credentials(folder, url)
    etcd_flags = {
        "data-dir": folder / "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": f"http://127.0.0.1:{peer_port}",
    }
    apiserver_flags = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "10.96.0.0/16",
        "tls-cert-file": folder / "server.crt",
        "tls-private-key-file": folder / "server.key",
        "token-auth-file": folder / "tokens.csv",
        "authorization-mode": "RBAC",
        "service-account-issuer": url,
        "service-account-key-file": folder / "server.key",
        "service-account-signing-key-file": folder / "server.key",
    }
    with ExitStack() as stack:
        log = stack.enter_context((folder / "cluster.log").open("w"))
        servers = [
            stack.enter_context(_running([program, *(f"--{k}={v}" for k, v in flags.items())], log))
            for program, flags in ((etcd, etcd_flags), (apiserver, apiserver_flags))
        ]
        api = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            verify=ssl.create_default_context(cafile=folder / "ca.crt"),
            timeout=60,
            trust_env=False,
        )
        stack.enter_context(api)
        deadline = time.monotonic() + 180
        while not _is_ready(api):
            alive = all(server.poll() is None for server in servers)
            assert alive and time.monotonic() < deadline, (folder / "cluster.log").read_text()
            time.sleep(0.2)
        yield Cluster(api, helm, folder)


@contextmanager
def _running(command, output):
    with subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield process
        finally:
            process.kill()


def _is_ready(api):
    try:
        return api.get("/readyz").is_success
    except httpx.TransportError:
        return False


def _write_credentials(folder, url):
    authority, token = trustme.CA(), secrets.token_hex()
    server = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.crt")
    server.cert_chain_pems[0].write_to_path(folder / "server.crt")
    server.private_key_pem.write_to_path(folder / "server.key")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    configuration = {
        "clusters": [{"name": "it", "cluster": {"server": url, "certificate-authority": "ca.crt"}}],
        "users": [{"name": "it", "user": {"token": token}}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
        "current-context": "it",
    }
    (folder / "kubeconfig").touch(mode=0o600)
    (folder / "kubeconfig").write_text(json.dumps(configuration))
    return token
