PYTHON ?= python3
INPUT ?= docs/inputs/example.txt
# Each Python has environments of its own.
VENV := .venv/$(shell $(PYTHON) -c 'import sys; print(*sys.version_info[:2], sep=".")')
RUN := $(VENV)/run/bin
DEV := $(VENV)/dev/bin
PYTEST := $(DEV)/python -m pytest -q -n auto --dist worksteal
# The path is passed in the environment, unexpanded, so that no character in it is special.
export CRABCARDS_INPUT := $(value INPUT)
unexport INPUT
# Without bytecode, each of the tests' child processes would compile all its modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help run test test-slow test-long test-install lint docs prove mutate verify bench clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-13s %s\n", $$1, $$2}' Makefile

run: $(RUN)/.ready ## Play both parts on an input file; INPUT=path for your own
	@$(RUN)/crabcards combat -- "$$CRABCARDS_INPUT"

test: $(DEV)/.ready ## Run the generated tests, the proofs and all other quick tests
	$(PYTEST)

test-slow: $(DEV)/.ready ## Run the slow tests: end to end, more examples, planted faults, exhaustive checks
	$(PYTEST) -m slow

test-long: $(DEV)/.ready ## Run the largest cases of the slow tests, which CI has no time for
	$(PYTEST) -m long

test-install: $(DEV)/.ready ## Install from a wheel and from git, and try the newest Hypothesis
	$(PYTEST) -m install tests/release/test_install.py

lint: $(DEV)/.ready ## Run ruff on everything, and mypy --strict and import-linter on the source
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy --strict crabcards
	$(DEV)/lint-imports --no-cache

docs: $(DEV)/.ready ## Build the manual into build/html, and check its links
	rm -rf build/html
	ICONTRACT_SLOW=1 $(DEV)/sphinx-build -q -n -W docs build/html

prove: $(DEV)/.ready ## Prove the shipped code with Z3
	ICONTRACT_SLOW=1 $(DEV)/python -m tests.evidence.proofs

mutate: $(DEV)/.ready ## Count the mutants that are noticed, and store the counts (slow)
	$(DEV)/python -m tests.evidence.mutation

verify: $(DEV)/.ready ## Rerun all evidence, and store the counts of mutants (about 90 minutes)
	$(MAKE) test test-slow test-long
	$(DEV)/python -m tests.evidence.prover.trials
	$(DEV)/python -m tests.evidence.exhaustive.census
	$(MAKE) mutate

bench: $(DEV)/.ready ## Measure speed and generated tests; see CRABCARDS_CORPUS and CRABCARDS_PACKAGE
	ICONTRACT_SLOW= $(DEV)/python -m tests.evidence.benchmarks.speed
	ICONTRACT_SLOW= $(DEV)/python -m tests.evidence.benchmarks.cost
	ICONTRACT_SLOW= $(DEV)/python -m tests.evidence.benchmarks.generation

clean: ## Remove the virtual environments and all that was built
	rm -rf .venv build dist crabcards.egg-info

$(DEV)/.ready: EXTRAS := [dev]
$(VENV)/%/bin/.ready: setup.cfg pyproject.toml
	@echo "Setting up $(VENV)/$* ..." >&2
	@$(PYTHON) -m venv $(VENV)/$*
	@$(@D)/pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)'
	@touch $@
