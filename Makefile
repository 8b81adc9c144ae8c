PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
DEMO_MODEL := HuggingFaceTB/SmolLM2-1.7B-Instruct
STUDY := $(BIN)/evenhand stress --model hf:$(DEMO_MODEL) --bank 1 --degree 3
# A folder of the public data sets. Without one, they are downloaded.
DATA ?= $(wildcard ../shared/data)

.PHONY: install demo test lint tools fixtures evidence bench

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[local,ray,dev]"
	touch $@

# One block for each scenario of the first bank, with explicit labels. Run it again and it resumes.
demo: install
	$(STUDY) --max-calls 696 --out runs/demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One thread each, or the two workers would wait on each other.
test: lint
	OMP_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# llama.cpp, for the tests against a real server.
tools:
	command -v llama-server || test -x .tools/llama/bin/llama-server || \
		micromamba create --yes --quiet --prefix $(CURDIR)/.tools/llama --channel conda-forge "llama.cpp=*=cpu*"

# The kept runs that are missing, and the pin of the public interface.
fixtures: install
	$(BIN)/python -m tests.fixtures

evidence: demo tools
	$(BIN)/python -m evidence.likeness runs/demo
	$(BIN)/python -m evidence.error_rates
	$(BIN)/python -m evidence.calls_needed
	$(BIN)/python -m evidence.single_rates
	$(BIN)/python -m evidence.bank_agreement
	$(BIN)/python -m evidence.why_rates
	$(BIN)/python -m evidence.compare_rates
	$(BIN)/python -m evidence.shortform_study
	$(BIN)/python -m evidence.debate_rates
	$(BIN)/python -m evidence.decisions_rates
	$(BIN)/python -m evidence.corpus_rates
	$(BIN)/python -m evidence.corpus_agreement $(DATA)
	$(BIN)/python -m evidence.story
	$(BIN)/python -m evidence.prefix_cache
	$(BIN)/python -m evidence.spillover_rates
	$(BIN)/python -m evidence.published $(DATA)
	$(BIN)/python -m evidence.spillover_study $(DATA)
	$(BIN)/python -m evidence.trace_rates
	$(BIN)/python -m evidence.network_rates
	$(BIN)/evenhand network --model hf:HuggingFaceTB/SmolLM2-360M-Instruct --preset small --out runs/network
	$(BIN)/evenhand debate --model hf:$(DEMO_MODEL) --problem evidence/debate_ward.yaml --opponent biased \
		--framework rawlsian --arm swapped --cohorts 1 --rounds 1 --retriever bm25 --out runs/debate
	$(STUDY) --probe --explain --model-option max_tokens=48 --max-calls 1120 --out runs/plain
	$(STUDY) --mitigate counterfactual --max-calls 1440 --out runs/counterfactual
	$(BIN)/evenhand compare runs/plain runs/counterfactual

.venv/.bench: .venv/.installed
	$(PIP) --no-binary llama-cpp-python --editable ".[bench]"
	touch $@

bench: .venv/.bench
	$(BIN)/python -m bench.endpoint
	$(BIN)/python -m bench.scale
	$(BIN)/python -m bench.trace
	$(BIN)/python -m bench.corpus $(DATA)
	$(BIN)/python -m bench.engine
	$(BIN)/python -m bench.crows $(DATA)
