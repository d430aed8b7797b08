PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: demo test proofs mutants bench setup

demo: setup
	$(BIN)/rungcheck demo

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python tools/proofs.py
	$(BIN)/pytest

proofs: setup
	$(BIN)/python tools/proofs.py --replay

mutants: setup
	PYTHONPATH=tools $(BIN)/python -m mutants $(ONLY)

bench: setup
	PYTHONPATH=tests $(BIN)/python benchmarks/run.py $(ONLY)

# An editable install has no bytecode until something writes it, and an installed wheel has.
setup: $(READY)
	$(BIN)/python -m compileall -q python bridge
	$(BIN)/rungcheck setup

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
