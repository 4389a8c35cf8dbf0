# Each target builds the environment that it needs.
SYSTEM_PYTHON ?= python3
BIN := .venv/bin
PYTHON := $(BIN)/python

.PHONY: install demo test lint bench

install: .venv/.installed

demo: install
	$(BIN)/snakemake --cores 8

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH="$(BIN):$$PATH" snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

bench: install .venv-recbole/.installed
	$(PYTHON) -m benchmarks

.venv/.installed: requirements.lock pyproject.toml
	$(SYSTEM_PYTHON) -m venv .venv
	$(PYTHON) -m pip install --requirement requirements.lock --editable .
	touch $@

# RecBole needs older versions of NumPy, pandas and setuptools than RecPrism does.
.venv-recbole/.installed:
	$(SYSTEM_PYTHON) -m venv .venv-recbole
	.venv-recbole/bin/python -m pip install \
		torch==2.13.0 recbole==1.2.1 numpy==1.26.4 'setuptools<80' 'pandas<3'
	touch $@
