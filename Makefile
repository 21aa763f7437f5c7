# Each target sets up .venv first. In a conda environment, use its tools: make test BIN=
PYTHON ?= python3
BIN ?= .venv/bin/
RUNTIME := $(if $(filter .venv/bin/,$(BIN)),.venv/runtime)
READY := $(if $(RUNTIME),.venv/ready)
# Tests run side by side, so NumPy's own threads would only get in the way.
PYTEST := OMP_NUM_THREADS=1 $(BIN)pytest -q
# jsonschema's optional grammar of URIs takes seconds to import, in each program that a test starts.
# What hides it lies outside the checkout, where the sandbox may read.
QUICK_START := PYTHONPATH=$$(cd $$(mktemp -d) && echo "raise ImportError" > rfc3987_syntax.py && pwd)
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header pyproject.toml
TORCH_LESSON := course/lessons/11_pytorch.ipynb
export PATH := $(if $(BIN),$(abspath $(BIN)):)$(PATH)

.PHONY: demo lab site test test-whole lint-js test-browser test-install test-torch lessons benchmark pins

demo: $(RUNTIME)
	$(BIN)mlcourse demo

lab: $(RUNTIME)
	$(BIN)mlcourse lab

# The stock course, with every assignment released, in site/.
site: $(if $(RUNTIME),.venv/site)
	course=$$(mktemp -d) && trap 'rm -r "$$course"' EXIT && cd "$$course" && \
		mlcourse init . >/dev/null && mlcourse release && mlcourse site "$(CURDIR)/site"

test: $(READY)
	$(BIN)ruff check .
	$(BIN)ruff format --check .
	$(BIN)mypy
	$(BIN)python -m compileall -q autograde course/coursekit solutions
	$(QUICK_START) $(PYTEST) -n 2 --dist loadfile --no-loadscope-reorder \
		--nbval --nbval-current-env tests solutions course/lessons course/source \
		--ignore $(TORCH_LESSON)

test-whole: $(READY)
	$(QUICK_START) $(PYTEST) -n 2 -m whole tests

# Needs npm.
lint-js: .venv/js/ready
	NODE_PATH=.venv/js/node_modules .venv/js/node_modules/.bin/eslint --config .ci/eslint.cjs \
		--no-error-on-unmatched-pattern autograde course

# Needs Chromium on the PATH.
test-browser: $(READY)
	$(PYTEST) -m browser tests/browser

test-install: $(READY)
	$(PYTEST) -m install tests/install

test-torch: $(READY)
	$(BIN)python -m pip install --quiet torch==2.13.0
	$(PYTEST) -m torch tests/pytorch
	$(PYTEST) --nbval --nbval-current-env $(TORCH_LESSON)

lessons: $(READY)
	$(BIN)python -m autograde.course.refresh course/lessons/*.ipynb

benchmark: $(READY)
	$(BIN)python benchmarks/numerics.py
	$(BIN)python benchmarks/grading.py
	$(BIN)python benchmarks/alike.py
	$(BIN)python benchmarks/lab.py
	$(BIN)python benchmarks/week.py

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	$(PIN) -o requirements.txt
	$(PIN) --extra dev --extra site --constraint requirements.txt -o requirements-dev.txt

# What learning and teaching need.
.venv/runtime: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --no-deps -r requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps -e .
	touch $@

# That, and what builds the site.
.venv/site: .venv/runtime requirements-dev.txt
	.venv/bin/python -m pip install --quiet --constraint requirements-dev.txt -e ".[site]"
	touch $@

# All that, and the development tools.
.venv/ready: .venv/runtime requirements-dev.txt
	.venv/bin/python -m pip install --quiet --no-deps -r requirements-dev.txt
	touch $@

.venv/js/ready:
	npm install --silent --no-save --prefix .venv/js eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0
	touch $@
