PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# Without saved bytecode, each of the many processes that the tests start compiles Fracas anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint javascript suite benchmarks pins

# Plays the example. At a terminal, it then opens the browser table.
run: .venv/.run
	$(BIN)/fracas play dodge-parry --auto --seed 1
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/fracas serve --folder fights; fi

# Each checker uses one core, so the suite does not wait for the Python ones.
test: .venv/.test
	@$(MAKE) --no-print-directory -j2 lint suite

lint: .venv/.test
	$(BIN)/ruff check . scripts/browser-tools scripts/screenshots
	$(BIN)/ruff format --check . scripts/browser-tools scripts/screenshots
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/lint-imports importlinter-types.toml

javascript: .venv/.test
	$(BIN)/python scripts/browser-tools

suite: javascript
	$(BIN)/pytest -q -n auto --dist worksteal

benchmarks: .venv/.benchmarks
	@for file in $$(grep -l '__main__' benchmarks/*.py | grep -v _peer); do \
		echo "== $$file"; $(BIN)/python $$file || failed=1; done; exit $${failed:-0}

# Rewrites the pins from what is installed.
pins: .venv/.benchmarks
	$(BIN)/python -m pip list --format=freeze --exclude fracas --exclude pip \
		--exclude setuptools > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Fracas needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/.run

# d20 pins a release of its parser that fails on Python 3.15, and works with the latest.
.venv/.benchmarks: .venv/.test
	$(PIP) --no-deps d20 lark cachetools
	@touch $@
