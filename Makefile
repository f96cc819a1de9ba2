PYTHON ?= python3
BIN := .venv/bin
VENDOR := templates/app/assets/vendor
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet --constraint constraints.txt
PYTEST := -m pytest -n auto --dist worksteal
MICROMAMBA = $(or $(shell command -v micromamba),$(error This needs micromamba on the PATH, to fetch other Pythons))
CONDA_CREATE = $(MICROMAMBA) create --quiet --yes --override-channels --channel conda-forge
OLDEST := .pythons/3.11
NEWEST := .pythons/3.15
# Puts the compiled wheel ahead of the checkout.
COMPILED := PYTHONSAFEPATH=1 PYTHONPATH=$(CURDIR)/.compiled
DEBIAN := git wine wine64 firefox-esr webkit2gtk-driver gir1.2-webkit2-4.1 python3-gi xvfb pulseaudio pulseaudio-utils \
	gstreamer1.0-libav gstreamer1.0-plugins-good gstreamer1.0-plugins-bad
APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq

.PHONY: demo test test-platforms test-oldest test-newest test-compiled lint bench bench-compiled pictures vendor

demo: .venv/has-rummy
	$(BIN)/rummy check recordings
	$(BIN)/rummy build recordings -o site

test: .venv/has-test
	$(BIN)/python $(PYTEST) $(TESTS)

test-platforms: .pythons/windows/python.exe .pythons/3.13/bin/python .venv/has-platforms
	@test "$$(dpkg-query --show --showformat '$${db:Status-Status}\n' $(DEBIAN) 2>&1 | sort -u)" = installed || \
		{ $(APT) update && $(APT) install --yes --no-install-recommends $(DEBIAN); }
	$(BIN)/python -m pytest $(or $(TESTS),tests/platforms)

# The test tools come second, so that they are not taken at their own oldest, and leave the rest as it is.
test-oldest: .venv/has-platforms | $(OLDEST)/bin/python
	$(BIN)/uv pip install --quiet --python $(OLDEST) --upgrade --resolution lowest-direct --editable '.[review,transcribe]'
	$(BIN)/uv pip install --quiet --python $(OLDEST) --editable '.[test]'
	$(OLDEST)/bin/python $(PYTEST) $(TESTS)

test-newest: .venv/has-platforms | $(NEWEST)/bin/python
	$(BIN)/uv pip install --quiet --python $(NEWEST) --upgrade --editable '.[test]'
	$(NEWEST)/bin/python $(PYTEST) $(TESTS)

test-compiled: .venv/has-test .compiled
	$(COMPILED) $(BIN)/python $(PYTEST) --import-mode=append $(TESTS)

lint: .venv/has-lint node_modules/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

bench-compiled: .venv/has-bench .compiled
	$(COMPILED) $(BIN)/python -m benchmarks $(ONLY)

pictures: .venv/has-test
	$(BIN)/python docs/take_pictures.py

# Fetches the app's two libraries again, at the versions in package.json, with the licences of all that is in them.
vendor: node_modules/has-lint
	for name in codemirror wavesurfer; do \
		npx esbuild --bundle --minify --format=esm --target=es2020 --legal-comments=none --log-level=warning \
			--metafile=node_modules/bundled.json --outfile=$(VENDOR)/$$name.js < $(VENDOR)/$$name.d.ts && \
		grep -oE 'node_modules/(@[^/]+/)?[^/]+' node_modules/bundled.json | sort -u | \
			while read -r package; do echo "== $${package#*/}"; cat $$package/LICENSE*; echo; done \
			> $(VENDOR)/$$name.LICENSE.txt || exit 1; \
	done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rummy Archive needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.compiled: hatch_build.py $(shell find archive engine templates -type f ! -name '*.nb?' ! -name '*.pyc') | $(BIN)/python
	rm -rf $@ dist/*-cp3*.whl
	HATCH_BUILD_HOOK_ENABLE_CUSTOM=1 $(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .
	$(PIP) --no-deps --target $@ dist/*-cp3*.whl

.pythons/%/bin/python:
	$(CONDA_CREATE) --prefix $(CURDIR)/.pythons/$* python=$*

.pythons/windows/python.exe:
	$(CONDA_CREATE) --prefix $(CURDIR)/$(@D) --platform win-64 python=3.12

node_modules/has-lint: package.json
	npm install --silent --no-package-lock
	@touch $@

.venv/has-rummy: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]'
	@touch $@
