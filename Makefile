PYTHON ?= python3
BIN = .venv/bin
# An editable install leaves the source uncompiled, which is slow where Python may not cache it.
COMPILE = $(BIN)/python -m compileall -q derivations render

.PHONY: sheets test lint benchmark

sheets: .venv/installed
	$(BIN)/derive build probabilistic_modeling networks_and_em --as solutions --as slides --as html

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadscope

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

benchmark: .venv/installed-benchmark
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(COMPILE)
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(COMPILE)
	touch $@
