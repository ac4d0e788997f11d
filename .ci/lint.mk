# Formatters, linters and type checkers. FILES narrows them to some files or folders.

FILES ?= .ci api clients deploy include server tests
files_like = $(sort $(shell find $(FILES:./%=%) -name node_modules -prune -o -type f \( $1 \) -print))
LINTED_C = $(call files_like,-name '*.[ch]')
LINTED_SHELL = $(call files_like,-name '*.sh' -o -path .ci/run)
LINTED_PYTHON = $(call files_like,-name '*.py')
LINTED_YAML = $(call files_like,-name '*.yaml')
LINTED_WEB = $(call files_like,-name '*.ts' -o -name '*.mjs' -o -name '*.css' -o -path '$(WEB)/*.json' ! -name package-lock.json)

# These have a package.json of their own, so that a plain build does not install them.
LINTERS := $(call node_modules,.ci)
BIOME := .ci/node_modules/.bin/biome check --config-path=biome.json --error-on-warnings

lint: ## run the linters and type checkers (FILES="server/net tests/net" narrows them)
	$(SET_UP) build test lint
	$(MAKE) $(JOBS) --keep-going --output-sync lint-format lint-shell lint-yaml lint-web lint-python lint-api \
	    lint-layers $(patsubst %.c,$(BUILD)/%.linted,$(filter %.c,$(LINTED_C)))

format: ## lay the code out as `make lint` wants it (FILES narrows it)
	$(SET_UP) build lint
	$(if $(LINTED_C),clang-format -i $(LINTED_C))
	$(if $(LINTED_WEB),$(MAKE) $(LINTERS) && $(BIOME) --write --linter-enabled=false $(LINTED_WEB))
	$(if $(LINTED_PYTHON),$(MAKE) $(LINTERS) && node .ci/ruff.mjs --write $(LINTED_PYTHON))

lint-format:
	$(if $(LINTED_C),clang-format --dry-run --Werror $(LINTED_C))

lint-shell:
	$(if $(LINTED_SHELL),shellcheck --external-sources $(LINTED_SHELL))

lint-yaml:
	$(if $(LINTED_YAML),yamllint --strict -c .ci/yamllint.yaml $(LINTED_YAML))

lint-web: $(LINTERS) $(WEB_PACKAGES)
	$(if $(LINTED_WEB),$(BIOME) $(LINTED_WEB) && $(WEB_TOOLS)/tsc --project $(WEB))
	$(if $(filter tests/%,$(LINTED_WEB)),$(WEB_TOOLS)/tsc --project tests/web)

lint-python: $(LINTERS)
	$(if $(LINTED_PYTHON),node .ci/ruff.mjs $(LINTED_PYTHON))
	$(if $(LINTED_PYTHON),$(PYTHON) -m mypy --cache-dir=$(BUILD)/mypy --ignore-missing-imports --check-untyped-defs \
	    $(LINTED_PYTHON))
	$(if $(filter clients/%,$(LINTED_PYTHON)),$(PYTHON) -m mypy --cache-dir=$(BUILD)/mypy-strict \
	    --ignore-missing-imports --strict $(filter clients/%,$(LINTED_PYTHON)))

lint-api: $(LINTERS)
	$(if $(call files_like,-path api/openapi.json),REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true \
	    .ci/node_modules/.bin/redocly lint --config=.ci/redocly.yaml --format=stylish api/openapi.json)

# The JSON parser is in base for the layers above the world. If a world called it, the check would say so.
lint-layers: $(filter-out %/json_parse.o,$(ENGINE_OBJECTS))
	sh .ci/check-includes.sh
	sh .ci/check-json-calls.sh
	$(PYTHON) .ci/check_constants.py
	sh .ci/check-symbols.sh $^

# The static analyser gives up on a function after this many steps. Its default of 225,000 doubles the time.
ANALYSER_STEPS ?= 30000

# A file that passed is not looked at again until it or one of its headers changes. It is compiled in full, since
# some warnings come from the optimiser.
$(BUILD)/%.linted: %.c $(wildcard .clang-tidy tests/.clang-tidy) $(call value_of,COMPILE)
	$(call step,LINT,$<)
	$(if $(filter %.wide.c,$<),$(COMPILE_WIDE) $(AVX2),$(COMPILE)) -g0 -Werror -MMD -MP -MF $@.d -MT $@ -S $< -o /dev/null
	clang-tidy --quiet $< -- $(LANGUAGE) -DDRENCH_CHECKED -Wno-psabi -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_STEPS)
	touch $@

.PHONY: lint format lint-format lint-shell lint-yaml lint-web lint-python lint-api lint-layers
