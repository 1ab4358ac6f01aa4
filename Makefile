PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint bench

demo: $(VENV)/has-product
	$(BIN)/search-explorer demo

# The tests start hundreds of processes, and without bytecode each would compile every library anew.
test: export PYTHONDONTWRITEBYTECODE =
test: $(VENV)/has-test
	$(BIN)/python -m pytest -n 2 --dist worksteal

lint: $(VENV)/has-test node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --no-install biome ci --error-on-warnings
	npx --no-install tsc

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks $(SECTIONS)

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check --editable ".$(if $(filter product,$*),,[$*])"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --no-audit --no-fund
