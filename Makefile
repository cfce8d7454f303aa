# `make run` and `make test` do all the set-up that they need.
PYTHON ?= python3
PORT ?= 8000
# `make run EXTRAS=` leaves out torch, transformers and onnxruntime: word vectors only.
EXTRAS ?= models,onnx

BIN := .venv/bin
# The tests of one file share their servers, so they stay in one process. Files go in
# their own order, not the largest first, which would leave the site's few long tests for last.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
comma := ,
INSTALLED := .venv/installed-$(subst $(comma),-,$(EXTRAS))
DEVELOPER := .venv/installed-everything
ASSETS := static/vendor/LICENSES.txt
JS_TOOLS := node_modules/.tools-installed

.PHONY: run example test pytest test-quick lint test-slow benchmarks assets format lock oracle

run: $(INSTALLED) $(ASSETS)
	@exec $(BIN)/linspector serve --port $(PORT)

example: $(INSTALLED)
	@$(BIN)/linspector example

test: lint pytest

pytest: $(DEVELOPER) $(JS_TOOLS)
	$(PYTEST)

# No server, browser, PyTorch or real data: see `--quick` in tests/conftest.py.
test-quick: $(DEVELOPER)
	$(BIN)/ruff check
	$(PYTEST) --quick

lint: $(DEVELOPER) $(JS_TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	LINSPECTOR_HOME=.mypy_cache/home $(BIN)/mypy
	npm run --silent eslint
	npm run --silent types

test-slow: $(DEVELOPER) $(JS_TOOLS)
	$(PYTEST) -m slow

benchmarks: $(DEVELOPER) $(ASSETS)
	$(BIN)/python -m benchmarks

assets: $(ASSETS)

format: $(DEVELOPER)
	$(BIN)/ruff format
	npx --yes prettier@3 --print-width 100 --write static/js static/css scripts/*.js *.js

# Installs real AllenNLP with micromamba, and makes the test archives and their references again.
oracle: $(DEVELOPER)
	$(BIN)/python -m tests.oracle

# Pins what pyproject.toml asks for, keeping the pins that still fit.
lock: $(BIN)/python
	$(BIN)/python scripts/lock.py

$(BIN)/python:
	$(PYTHON) -c "import sys; sys.exit('Linspector needs Python 3.11 or later.' if sys.version_info < (3, 11) else 0)"
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".$(if $(EXTRAS),[$(EXTRAS)])"
	@touch $@

$(DEVELOPER): pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@touch $@

$(ASSETS): package-lock.json scripts/vendor.js
	npm ci --omit=dev --ignore-scripts --no-audit --no-fund
	npm run --silent build

# After the assets, whose `npm ci` takes the tools out again.
$(JS_TOOLS): $(ASSETS)
	npm ci --include=dev --ignore-scripts --no-audit --no-fund
	@touch $@
