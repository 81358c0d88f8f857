PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: serve test lint protos studio

serve: .venv/runtime.stamp
	@$(BIN)/lianzi serve $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/buf lint protos
	$(BIN)/buf format --diff --exit-code protos

protos: .venv/dev.stamp
	$(BIN)/python protos/generate.py services

# The only target that needs Node. Commit what it builds, so that no other does.
studio: .venv/runtime.stamp studio/node_modules/.package-lock.json
	$(BIN)/python -m lianzi.gateway | npm --prefix studio run --silent types
	npm --prefix studio run --silent build

studio/node_modules/.package-lock.json: studio/package-lock.json
	cd studio && npm ci --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev,train]'
	@touch $@ .venv/runtime.stamp
