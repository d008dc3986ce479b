PYTHON ?= python3
VENV ?= .venv
BIN = $(abspath $(VENV))/bin

.PHONY: demo test lint docs

# Adds the example sessions to a vault of their own and asks about them.
demo: $(VENV)/installed
	@PATH="$(BIN):$$PATH" sh examples/demo.sh .demo

test: $(VENV)/installed-dev
	"$(BIN)/python" -m pytest -n auto $(ARGS)

lint: $(VENV)/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

# Writes the command reference from each command's --help.
docs: $(VENV)/installed
	"$(BIN)/python" -m memcli.cli.reference > docs/commands.md

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/installed: pyproject.toml $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable ".[dev]"
	@touch $@ $(VENV)/installed
