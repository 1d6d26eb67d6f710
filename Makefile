PYTHON ?= python3
INPUT ?= docs/inputs/example.txt
RUN := .venv/run/bin
DEV := .venv/dev/bin
# The path is passed in the environment, unexpanded, so that no character in it is special.
export CRABCARDS_INPUT := $(value INPUT)
unexport INPUT

.PHONY: help run test lint docs test-install prove mutate verify bench clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-13s %s\n", $$1, $$2}' Makefile

run: $(RUN)/.ready ## Play both parts on an input file; INPUT=path for your own
	@$(RUN)/crabcards combat -- "$$CRABCARDS_INPUT"

test: $(DEV)/.ready ## Run the generated tests, the proofs and all other tests
	$(DEV)/python -m pytest -q -n auto --dist worksteal

lint: $(DEV)/.ready ## Run ruff on everything and mypy --strict on the source
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy --strict crabcards

docs: $(DEV)/.ready ## Build the manual into build/html
	ICONTRACT_SLOW=1 $(DEV)/sphinx-build -q -E -n -W docs build/html

test-install: $(DEV)/.ready ## Install from a wheel and from git, and try the newest Hypothesis
	$(DEV)/python -m pytest -q -n 2 -m install tests/test_install.py

prove: $(DEV)/.ready ## Run the Z3 and CrossHair proofs, and their planted faults
	$(DEV)/python -m pytest -q -n auto tests/verification/test_proofs.py tests/verification/test_symbolic.py

mutate: $(DEV)/.ready ## Count the mutants that the contracts kill (slow)
	$(DEV)/python -m tests.mutation

verify: $(DEV)/.ready ## Rerun all evidence: tests, proofs, exhaustive checks and mutants (slow)
	$(MAKE) test
	$(DEV)/python -m tests.verification.table
	$(MAKE) mutate

bench: $(DEV)/.ready ## Measure speed against plain solvers; CRABCARDS_CORPUS=folder for real inputs
	ICONTRACT_SLOW= $(DEV)/python -m tests.bench

clean: ## Remove the virtual environments and all that was built
	rm -rf .venv build dist crabcards.egg-info

$(DEV)/.ready: EXTRAS := [dev]
.venv/%/bin/.ready: setup.cfg pyproject.toml
	@echo "Setting up .venv/$* ..." >&2
	@$(PYTHON) -m venv .venv/$*
	@$(@D)/pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)'
	@touch $@
