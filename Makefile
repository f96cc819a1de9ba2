PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet --constraint constraints.txt

.PHONY: demo test lint bench

demo: .venv/has-rummy
	$(BIN)/rummy check recordings
	$(BIN)/rummy build recordings -o site

test: .venv/has-test
	$(BIN)/python -m pytest -n auto $(TESTS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rummy Archive needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/has-rummy: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]'
	@touch $@
