# Each target sets up .venv first, so Python 3.11 or later and make are all that is needed.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures weights

run: .venv/app-installed
	$(BIN)/linkboard serve $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest -n auto --dist loadgroup $(ARGS)

# tsc needs Node, which nothing else does.
lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes --package typescript@5 tsc -p tsconfig.json

bench: .venv/dev-installed
	for name in speed deadlines solver referee reading live labyrinth; do $(BIN)/python benchmarks/$$name.py || exit; done

pictures: .venv/app-installed
	$(BIN)/python tools/pictures.py

# The folder's weights are the shipped ones until new ones have won their match.
MINUTES ?= 60
weights: .venv/dev-installed
	$(BIN)/linkboard train $(GAME) --minutes $(MINUTES) --games 200 --out build/weights-$(GAME)
	cp build/weights-$(GAME)/weights.npz src/linkboard/catalog/$(GAME)/

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Linkboard needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# uv installs these some ten times as fast as pip. But pip takes PyTorch's build for CPUs if it is
# set up to find one, and uv would fetch gigabytes for GPUs. Few of its modules are ever imported,
# so they are not compiled ahead.
.venv/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile uv torch==2.13.0
	$(BIN)/uv pip install --quiet --python .venv --editable '.[dev]'
	@touch $@ .venv/app-installed
