DENO_VERSION := 2.9.6
DENO ?= $(CURDIR)/.tools/bin/deno
RUN := $(DENO) run --quiet --allow-all
VITEST := $(RUN) npm:vitest run
export DENO_NO_UPDATE_CHECK := 1

SOURCE := $(shell find hooks lib -type f) deno.json scripts/build.ts scripts/compile.ts scripts/pack.ts
SHELL_SCRIPTS = .ci/run $(shell git ls-files '*.sh' ':!test/bench/baseline' ':!test/fixtures')

.PHONY: build install demo test lint bench matrix agents dist clean

build: dist/byline

dist/byline: $(SOURCE) node_modules/.installed
	$(RUN) scripts/build.ts

# ARGS goes to `byline install`, as in: make install ARGS='--scope global'
install: build
	dist/byline install $(ARGS)

demo: build
	$(RUN) scripts/demo.ts

# ARGS goes to vitest, as in: make test ARGS='--project e2e tagging'
test: build
	$(VITEST) $(ARGS)

lint: node_modules/.installed
	$(DENO) fmt --check
	$(DENO) lint
	$(DENO) check --quiet mod.ts hooks lib scripts $(wildcard images/*.ts)
	$(DENO) check --quiet --no-lock --config scripts/page_check.json lib/report/page/main.js
	shellcheck $(SHELL_SCRIPTS)

# ARGS names the suites to run, as in: make bench ARGS=hooks
bench: build
	$(RUN) test/bench/main.ts $(ARGS)

matrix: build
	$(VITEST) --config test/matrix/vitest.config.ts $(ARGS)

agents: build
	$(VITEST) --config test/agents/vitest.config.ts $(ARGS)

dist: build
	$(RUN) scripts/dist.ts

clean:
	rm -rf dist

node_modules/.installed: deno.json deno.lock | $(DENO)
	$(DENO) install --quiet --frozen
	@touch $@

$(CURDIR)/.tools/bin/deno:
	sh scripts/get_deno.sh $(DENO_VERSION)
