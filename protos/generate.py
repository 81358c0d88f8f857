"""Write the Python code for the protos under a source root: `generate.py services`."""

import sys
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

PROTOS = Path(__file__).parent


def generate(source_root: Path) -> int:
    for stale in source_root.glob("lianzi/v1/*_pb2*"):
        stale.unlink()
    status: int = protoc.main(
        [
            "protoc",
            f"--proto_path={PROTOS}",
            f"--proto_path={files('grpc_tools') / '_proto'}",
            *(f"--{kind}_out={source_root}" for kind in ("python", "pyi", "grpc_python")),
            *sorted(map(str, PROTOS.rglob("*.proto"))),
        ]
    )
    return status


if __name__ == "__main__":
    sys.exit(generate(Path(sys.argv[1])))
