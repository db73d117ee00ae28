PYTHON ?= python3
BIN := .venv/bin

NATIVE := $(wildcard vimp_host/native/*.pyx vimp_host/native/*.pxi vimp_host/native/*.h)

.PHONY: run test test-plain lint

run: .venv/.run
	$(BIN)/vimp-host serve tanks snakes holdout cells stowaway football brawl siege $(ARGS)

# Tests often wait, so two cores have work for three.
test: .venv/.dev
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

# The parts that the compiled module touches, without it.
test-plain: .venv/.dev
	VIMP_PURE_PYTHON=1 $(MAKE) test ARGS="tests/room tests/wire tests/server $(ARGS)"

# The only target that needs Node.
lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx tsc

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet --prefer-binary --editable .
	touch $@

.venv/.dev: pyproject.toml $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet --prefer-binary --editable '.[dev,postgres,rl]'
	touch $@ .venv/.run

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
