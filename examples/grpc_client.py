"""Compose a quatrain over gRPC.

lianzi serve generation
python examples/grpc_client.py 秋夜思乡 [ADDRESS]
"""

import json
import sys

import grpc

from lianzi.v1.generation_pb2 import ComposeRequest
from lianzi.v1.generation_pb2_grpc import GenerationServiceStub

# Spread calls over all the addresses of the name, and skip the replicas that are not ready.
BALANCING = {"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}


def main(prompt: str, address: str = "127.0.0.1:50052") -> None:
    options = [("grpc.service_config", json.dumps(BALANCING)), ("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(address, options) as channel:
        stub = GenerationServiceStub(channel)  # type: ignore[no-untyped-call]
        try:
            reply = stub.Compose(ComposeRequest(prompt=prompt, line_length=5), timeout=60)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
    poem = reply.poems[0]
    print(poem.text)
    print(poem.analysis.form, poem.analysis.rhyme)


if __name__ == "__main__":
    main(*sys.argv[1:])
