# Each target first makes or updates its own environment in .venv.
PYTHON ?= $(firstword $(shell command -v python3.11) python3)
BIN := .venv/bin

.PHONY: run setup test test-slow lint bench translations

run: .venv/.installed
	@$(BIN)/lamplighter

setup: .venv/.installed
	@$(BIN)/lamplighter setup

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m "not slow"

test-slow: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

translations: .venv/.installed-dev
	$(BIN)/python -m bot.cli.catalogues $(NEW)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed
