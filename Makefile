# `make help` lists the targets. Each ends by printing the command to run next.

SHELL := bash
PRESET ?= csd-nlp
# TORCH=cpu installs torch without CUDA.
TORCH ?=
# FILE reaches the shell as a variable, so a name with spaces or quotes stays one name.
export FILE
# So do the filters and the search of load-acl and load-pubmed.
QUERY ?= hypertension/drug therapy[majr] AND randomized controlled trial[pt] AND hasabstract
export QUERY VENUES YEARS

BIN := .venv/bin
PLATFORM := $(BIN)/platform
UV := .tools/bin/uv
UV_VERSION := 0.14.0
INSTALLED := .venv/installed
COMPOSE := docker compose --env-file "$${IDEAGRAPH_HOME:-.ideagraph}/server.env" -f docker/compose.yaml
DATA := "$$IDEAGRAPH_TEST_DATA"
SCIERC := $(DATA)/entities/scierc
CDR := $(DATA)/entities/bc5cdr/CDR
BC5CDR := $(CDR)_TrainingSet.PubTator.txt $(CDR)_DevelopmentSet.PubTator.txt
TRAINED := loaders/ideagraph_loaders/tagging/trained
next = @printf '\nNext: %s\n' '$(1)' >&2

.PHONY: help install demo load-dblp load-acl load-pubmed test lock bench reproduce taggers demo-index needs-data docker-up docker-down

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
	$(call next,$(PLATFORM) train)

load-acl: $(INSTALLED) ## Download the ACL Anthology, or take FILE=, and load it (VENUES=ACL,EMNLP YEARS=2016-)
	@$(PLATFORM) $(if $(value FILE),load "$${FILE/#\~/$$HOME}",fetch acl) --domain cs --venues "$$VENUES" --years "$$YEARS"
	$(call next,$(PLATFORM) train)

load-pubmed: $(INSTALLED) ## Search PubMed for QUERY=, or take FILE=, and load the papers (YEARS=2000-)
	@$(PLATFORM) $(if $(value FILE),load "$${FILE/#\~/$$HOME}",fetch pubmed --query "$$QUERY") --domain biomed \
		--venues "$$VENUES" --years "$$YEARS"
	$(call next,$(PLATFORM) train)

test: $(INSTALLED) ## Lint, check types and imports, and run the tests against a real Neo4j
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile
	$(call next,make demo)

lock: | $(UV) ## Pin the dependencies anew, for Linux and macOS
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 --quiet --no-header --no-annotate \
		--output-file requirements.txt
	$(call next,make test)

bench: $(INSTALLED) needs-data ## Measure the manual's figures (hours on two cores)
	$(UV) pip install --quiet --python .venv --constraints requirements.txt --group bench
	for name in speed scale main_job tagging grouping vagueness reading matching; do $(BIN)/python bench/$$name.py || exit; done
	$(BIN)/python bench/stances.py test
	for name in backtests triangles evolution transe track_record; do $(BIN)/python bench/$$name.py || exit; done
	$(BIN)/python bench/backtests.py ablation
	$(call next,make test)

reproduce: $(INSTALLED) ## Make the papers' tables from DBLP V10, or FILE=, or IDEAGRAPH_TEST_DATA (hours on two cores)
	$(BIN)/python bench/reproduce.py $(if $(value FILE),"$${FILE/#\~/$$HOME}")
	$(call next,less reproduction/tables.md)

taggers: $(INSTALLED) needs-data ## Train the four shipped taggers anew (about three hours on two cores)
	$(PLATFORM) tagger train $(SCIERC)/train.json --validation $(SCIERC)/dev.json --held-out $(SCIERC)/test.json \
		--unlabelled $(DATA)/corpora/nlp.jsonl.xz --unlabelled $(DATA)/corpora/cv.jsonl.xz --out $(TRAINED)/cs.safetensors
	$(PLATFORM) tagger train $(BC5CDR) --held-out $(CDR)_TestSet.PubTator.txt --out $(TRAINED)/biomed.safetensors
	$(PLATFORM) tagger train $(SCIERC)/train.json --validation $(SCIERC)/dev.json --held-out $(SCIERC)/test.json \
		--unlabelled $(DATA)/corpora/nlp.jsonl.xz --unlabelled $(DATA)/corpora/cv.jsonl.xz \
		--teacher $(TRAINED)/cs.safetensors --layers 6 --steps 18000 --out $(TRAINED)/cs-fast.safetensors
	$(PLATFORM) tagger train $(BC5CDR) --held-out $(CDR)_TestSet.PubTator.txt \
		--unlabelled $(DATA)/corpora/drug-reviews.jsonl.xz --unlabelled $(DATA)/corpora/trials.jsonl.xz \
		--teacher $(TRAINED)/biomed.safetensors --out $(TRAINED)/biomed-fast.safetensors
	$(BIN)/python tools/mesh.py $(BC5CDR)
	$(call next,make demo-index)

demo-index: $(INSTALLED) needs-data ## Make the demo's concept index anew
	$(PLATFORM) load --home .ideagraph-index $(DATA)/corpora/nlp.jsonl.xz --domain cs
	$(PLATFORM) export --home .ideagraph-index platform/ideagraph/data/nlp-index.jsonl.xz --no-text --min-papers 2
	$(PLATFORM) db down --home .ideagraph-index
	$(call next,make demo)

needs-data:
	@test -d $(DATA)/corpora || { echo 'Set IDEAGRAPH_TEST_DATA: see docs/development.md.' >&2; exit 1; }

docker-up: ## Start Neo4j in Docker, and make this workspace use it
	docker/configure.sh
	$(COMPOSE) up --detach --wait neo4j
	$(call next,make load-dblp)

docker-down: ## Stop that Neo4j, and make this workspace use its own again
	$(COMPOSE) down
	rm "$${IDEAGRAPH_HOME:-.ideagraph}/server.env"
	$(call next,$(PLATFORM) db up)
