# Each target sets up .venv first, so Python 3.11 or later and make are all that is needed.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint bench pictures weights book

run: .venv/app-installed
	$(BIN)/linkboard serve $(ARGS)

PYTEST := $(BIN)/pytest --numprocesses logical --dist worksteal

test: .venv/test-installed
	$(PYTEST) -m "not slow and not extras" $(ARGS)

test-all: .venv/dev-installed
	$(PYTEST) $(ARGS)

# The last three steps need Node, which nothing else does.
lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python tools/api_types.py
	npx --yes --package typescript@5 tsc -p tsconfig.json
	npx --yes --package typescript@5 tsc --allowJs --checkJs --noEmit --strict --lib es2023,webworker \
		src/linkboard/server/static/service-worker.js

bench: .venv/dev-installed
	for name in speed deadlines solver referee reading live labyrinth; do $(BIN)/python benchmarks/$$name.py || exit; done

pictures: .venv/app-installed
	$(BIN)/python tools/pictures.py

# The folder's weights are the shipped ones until new ones have won their match.
MINUTES ?= 60
weights: .venv/dev-installed
	$(BIN)/linkboard train $(GAME) --minutes $(MINUTES) --games 200 --out build/weights-$(GAME)
	cp build/weights-$(GAME)/weights.npz src/linkboard/catalog/$(GAME)/

book: .venv/app-installed
	$(BIN)/linkboard book $(GAME) --moves "$(MOVES)" --minutes $(MINUTES) --out build/book-$(GAME)
	cp build/book-$(GAME)/book.json.xz src/linkboard/catalog/$(GAME)/

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Linkboard needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# uv installs the tests' many packages some ten times as fast as pip.
$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/test-installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv --editable '.[test]'
	@touch $@ .venv/app-installed

# pip takes PyTorch's build for CPUs if it is set up to find one, where uv would not. Few of
# PyTorch's modules are ever imported, so they are not compiled ahead.
TORCH := 2.13.0
.venv/dev-installed: pyproject.toml | $(BIN)/uv
	@echo "About to install PyTorch, Dask, OpenSpiel, Playwright, Schemathesis and the linters."
	@echo "On Linux, the public index's PyTorch brings 2.7 GB of CUDA, which no test uses. To avoid"
	@echo "that, press Ctrl-C, and first install the CPU build of PyTorch $(TORCH) into .venv."
	$(BIN)/pip install --disable-pip-version-check --no-compile torch==$(TORCH)
	$(BIN)/uv pip install --quiet --python .venv --editable '.[dev]'
	@touch $@ .venv/test-installed .venv/app-installed
