"""Requests made from our own OpenAPI document, valid and not, against a real server."""

import os
import subprocess
import sysconfig
from pathlib import Path

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "response_headers_conformance",
)


def test_no_request_gets_a_5xx_or_a_reply_outside_the_document(server, tmp_path):
    command = [Path(sysconfig.get_path("scripts"), "schemathesis"), "run"]
    command += [f"{server.address}/openapi.json", "--checks", ",".join(CHECKS)]
    command += ["--phases", "fuzzing", "--max-examples", "12", "--seed", "1"]
    command += ["--request-timeout", "120", "--suppress-health-check", "all"]
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
