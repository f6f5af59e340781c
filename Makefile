# Each target sets up what it needs in .venv. Only Python 3.11 or later, git and make are assumed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: test lint demo docs bench screenshots

test: $(VENV)/.ready
	$(BIN)/pytest -n auto

lint: $(VENV)/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: $(VENV)/.ready
	$(BIN)/python example_site/demo.py

docs: $(VENV)/.ready
	$(BIN)/mkdocs build --strict

bench: $(VENV)/.ready
	$(BIN)/python benchmarks/speed.py $(or $(DOCS),$(error name a docs folder: make bench DOCS=path/to/docs))

screenshots: $(VENV)/.ready
	$(BIN)/python example_site/screenshots.py

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable '.[browser,c2pa,pdf]' --group dev
	touch $@
