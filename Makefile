# Each target builds the environment that it needs.
SYSTEM_PYTHON ?= python$(shell cat .python-version)
RECBOLE_PYTHON ?= python3.11
# TORCH=cpu installs torch without the 4 GB of CUDA libraries that it brings on Linux.
TORCH ?= default
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu
OLDEST_SNAKEMAKE := 9.23.1
BIN := .venv/bin
PYTHON := $(BIN)/python

.PHONY: install demo test test-long lint bench gpu-check

install: .venv/.installed

demo: install
	$(BIN)/recprism run

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Three workers for two cores, since the tests on SLURM mostly wait for a time limit.
test-long: install .venv/snakemake-$(OLDEST_SNAKEMAKE)
	$(BIN)/pytest --numprocesses 3 --dist loadfile -m long
	PYTHONPATH=$(CURDIR)/.venv/snakemake-$(OLDEST_SNAKEMAKE) \
		$(BIN)/pytest --numprocesses 2 tests/workflow/test_reruns.py

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH="$(BIN):$$PATH" snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

gpu-check: install
	$(PYTHON) -m benchmarks.gpu_check
	$(BIN)/pytest -k cuda tests/models tests/effectiveness

bench: install .venv-recbole/.installed
	$(PYTHON) -m benchmarks

.venv/pyvenv.cfg: .python-version
	$(SYSTEM_PYTHON) -m venv --clear .venv

.venv/.installed: .venv/pyvenv.cfg requirements.lock pyproject.toml
ifeq ($(TORCH),cpu)
	$(PYTHON) -m pip install --no-deps --index-url $(TORCH_CPU_INDEX) $$(grep ^torch== requirements.lock)
endif
	$(PYTHON) -m pip install --requirement requirements.lock --editable .
	touch $@

.venv/snakemake-%: | .venv/.installed
	$(PYTHON) -m pip install --no-deps --target $@ snakemake==$*

# RecBole needs older versions of NumPy, pandas and setuptools than RecPrism does, and so of Python.
.venv-recbole/.installed:
	$(RECBOLE_PYTHON) -m venv .venv-recbole
	.venv-recbole/bin/python -m pip install \
		torch==2.13.0 recbole==1.2.1 numpy==1.26.4 'setuptools<80' 'pandas<3'
	touch $@
