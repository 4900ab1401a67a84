PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: verify proofs goals accept test lint typecheck install clean

verify: $(READY)
	$(BIN)/rankproof verify --out reports
	$(BIN)/python -c 'from rankproof.engine.index import ship; ship()'

proofs: $(READY)
	$(BIN)/python -m rankproof.engine.proofs compile $(BUILD)

goals: $(READY)
	@$(BIN)/python -m rankproof.engine.proofs goals

accept: $(READY)
	$(BIN)/python -m rankproof.engine.proofs accept $(CLAIMS)

test: $(READY)
	$(BIN)/pytest -n 2

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy and import-linter cannot follow setuptools' package-dir mapping, so they read a tree of links.
typecheck: $(READY)
	rm -rf .typecheck && mkdir -p .typecheck/rankproof
	ln -s "$(CURDIR)"/src/rankproof/[a-z]* "$(CURDIR)"/src/rankproof/__*.py \
		"$(CURDIR)"/theory "$(CURDIR)"/numerics .typecheck/rankproof/
	MYPYPATH=.typecheck $(BIN)/mypy -p rankproof
	PYTHONPATH=.typecheck $(BIN)/lint-imports --no-cache

install: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rankproof needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

clean:
	rm -rf $(VENV) .typecheck build dist rankproof-out
