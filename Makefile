# `make help` lists the targets. Each ends by printing the command to run next.

SHELL := bash
PRESET ?= csd-nlp
# TORCH=cpu installs torch without CUDA.
TORCH ?=
# FILE reaches the shell as a variable, so a name with spaces or quotes stays one name.
export FILE

BIN := .venv/bin
PLATFORM := $(BIN)/platform
UV := .tools/bin/uv
UV_VERSION := 0.14.0
INSTALLED := .venv/installed
COMPOSE := docker compose --env-file "$${IDEAGRAPH_HOME:-.ideagraph}/server.env" -f docker/compose.yaml
next = @printf '\nNext: %s\n' '$(1)' >&2

.PHONY: help install demo load-dblp test test-wheel lock taggers demo-index docker-up docker-down

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile
	$(call next,make demo)

$(UV):
	python3 -m venv .tools
	.tools/bin/python -m pip install --quiet uv==$(UV_VERSION)

# uv takes the machine's Python 3.11 or 3.12, and downloads one if there is neither.
$(INSTALLED): requirements.txt pyproject.toml | $(UV)
	test -x $(BIN)/python || $(UV) venv --quiet --python '>=3.11,<3.13' .venv
	$(UV) pip install --quiet --python .venv --compile-bytecode $(if $(TORCH),--torch-backend $(TORCH)) \
		--constraints requirements.txt --group dev --editable .
	touch $@

install: $(INSTALLED) ## Make .venv with the pinned versions (TORCH=cpu for torch without CUDA)
	$(call next,make demo)

demo: $(INSTALLED) ## Load the NLP literature's concepts, train, and print the top ideas
	@$(PLATFORM) demo
	$(call next,$(PLATFORM) browse --home .ideagraph-demo)

load-dblp: $(INSTALLED) ## Download DBLP V10, or take FILE=, and load PRESET=csd-nlp, csd-cv or all
	@$(PLATFORM) $(if $(value FILE),load "$${FILE/#\~/$$HOME}",fetch dblp) --preset '$(PRESET)'
	$(call next,$(PLATFORM) train cp-gnn)

test: $(INSTALLED) ## Lint, check types and imports, and run the tests against a real Neo4j
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest
	$(call next,make demo)

lock: | $(UV) ## Pin the dependencies anew, for Linux and macOS
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 --quiet --no-header --no-annotate \
		--output-file requirements.txt
	$(call next,make test)

docker-up: ## Start Neo4j in Docker, and make this workspace use it
	docker/configure.sh
	$(COMPOSE) up --detach --wait neo4j
	$(call next,make load-dblp)

docker-down: ## Stop that Neo4j, and make this workspace use its own again
	$(COMPOSE) down
	rm "$${IDEAGRAPH_HOME:-.ideagraph}/server.env"
	$(call next,$(PLATFORM) db up)
