# Each target sets up what it needs in .venv. Only Python 3.11 or later, git and make are assumed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: test test-model lint demo docs bench screenshots

test: $(VENV)/.ready
	$(BIN)/pytest -n auto

# The pin keeps CI on one tested release of torch.
test-model: $(VENV)/.ready
	$(BIN)/python -m pip install --quiet torch==2.13.0 --editable '.[local]'
	FACTCHECK_TEST_MODEL=1 $(BIN)/pytest tests/llm/test_local_judge.py tests/claims/test_verify_local.py

lint: $(VENV)/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: $(VENV)/.ready
	$(BIN)/python example_site/demo.py

docs: $(VENV)/.ready
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

bench: $(VENV)/.ready
	$(BIN)/python benchmarks/speed.py $(or $(DOCS),$(error name a docs folder: make bench DOCS=path/to/docs))
	$(BIN)/python benchmarks/ledger.py
	$(BIN)/python benchmarks/audit.py

screenshots: $(VENV)/.ready
	$(BIN)/python example_site/screenshots.py

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable '.[browser,c2pa,pdf]' --group dev
	@# The browser tests serve highlight.js from here. Without npm, they are skipped.
	-npm install --silent --no-save --no-package-lock --prefix $(VENV) @highlightjs/cdn-assets@11.8.0
	touch $@
