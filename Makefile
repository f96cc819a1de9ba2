PYTHON ?= python3
BIN := .venv/bin
VENDOR := templates/app/assets/vendor
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet --constraint constraints.txt

.PHONY: demo test lint bench vendor

demo: .venv/has-rummy
	$(BIN)/rummy check recordings
	$(BIN)/rummy build recordings -o site

test: .venv/has-test
	$(BIN)/python -m pytest -n auto --dist worksteal $(TESTS)

lint: .venv/has-lint node_modules/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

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

node_modules/has-lint: package.json
	npm install --silent --no-package-lock
	@touch $@

.venv/has-rummy: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]'
	@touch $@
