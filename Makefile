# Each target does its own set-up, and repeats only what has gone stale.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FRONTEND := platform/frontend
BUNDLE := platform/ardoise/web/bundle/manifest.json
NODE_MODULES := $(FRONTEND)/node_modules/.package-lock.json
PEERS := tests/interop/signon/peers

# Contributors install with uv, which is several times faster than pip. The sandbox cannot write
# bytecode, so it is compiled now.
UV_INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
PYTEST := $(BIN)/pytest -q --dist loadfile --no-loadscope-reorder
ON_POSTGRES := $(addprefix tests/platform/,coursework/exams runtime/grading storage teaching/gradebook \
	coursework/files/test_keeping.py teaching/privacy teaching/similarity/test_teams_and_files.py \
	teaching/teams/test_changing.py teaching/marking/test_code_review.py web \
	publishing/git/test_served.py publishing/test_history.py) --ignore tests/platform/web/security

.PHONY: demo quick test test-postgres test-lms test-wheel lint docs setup bundle

demo: $(VENV)/.installed $(BUNDLE)
	$(BIN)/ardoise demo --data .demo

# Between two edits: no browser, no server, no PostgreSQL.
quick: $(VENV)/.installed-dev $(BUNDLE)
	$(PYTEST) -n auto --quick tests

test: $(VENV)/.installed-dev $(BUNDLE)
	$(PYTEST) -n auto tests exercises

# The storage and web tests again, on a throwaway PostgreSQL.
test-postgres: $(VENV)/.installed-dev $(BUNDLE)
	CI=1 ARDOISE_TEST_DATABASE=postgresql $(PYTEST) $(ON_POSTGRES)

# Against an LMS, an OpenID provider and a CAS server that others wrote. With CI set, none skips.
test-lms: $(VENV)/.installed-peers $(PEERS)/node_modules/.package-lock.json $(BUNDLE)
	CI=1 $(PYTEST) tests/interop

# Builds the last commit from its git URL, and uses it elsewhere: with the newest versions of its
# dependencies, then with the lowest that it declares.
test-wheel: $(VENV)/.installed-dev
	$(BIN)/python .ci/check_wheel.py

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual as a site, in site/. A broken link or anchor fails it.
docs: $(VENV)/.installed-dev
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build

setup: $(VENV)/.installed-peers $(PEERS)/node_modules/.package-lock.json $(BUNDLE)

bundle: $(BUNDLE)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python $(NODE_MODULES)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[data]'
	touch $@

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/uv $(NODE_MODULES)
	$(UV_INSTALL) --editable '.[dev]'
	touch $@ $(VENV)/.installed

$(VENV)/.installed-peers: tests/interop/requirements.txt $(VENV)/.installed-dev
	$(UV_INSTALL) --requirement $<
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	@command -v npm >/dev/null || { echo "Ardoise needs Node.js 18 or later, with npm, to bundle its editor." >&2; exit 1; }
	cd $* && npm ci --no-audit --no-fund --loglevel=error

# Folders are listed too, so that removing a file counts as a change.
$(BUNDLE): $(NODE_MODULES) $(FRONTEND)/build.js $(shell find $(FRONTEND)/src)
	node $(FRONTEND)/build.js
