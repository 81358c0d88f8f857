# Targets: `lianzi` for the gateway and the four services, and `triton` for Triton on a CPU.
FROM python:3.11.15-slim-bookworm AS base
ENV PATH=/opt/lianzi/bin:$PATH HF_HOME=/cache
# A new volume takes its owner from /cache. Everything else stays root's, and so read-only.
RUN useradd --uid 10001 --user-group --home-dir /tmp --no-create-home lianzi \
    && install -d -o lianzi -g lianzi /cache
RUN --mount=type=bind,target=/src --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/lianzi \
    && /opt/lianzi/bin/pip install -c /src/constraints.txt /src
WORKDIR /opt/lianzi

FROM base AS triton
RUN --mount=type=cache,target=/root/.cache/pip python -m lianzi.triton install
COPY --chmod=755 model_repository model_repository
USER 10001:10001
CMD ["python", "-m", "lianzi.triton", "serve"]

FROM base AS lianzi
USER 10001:10001
CMD ["lianzi", "serve"]
