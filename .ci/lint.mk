# Formatters, linters and type checkers. FILES narrows them to some files or folders.

FILES ?= .ci clients deploy include server tests
files_like = $(sort $(shell find $(FILES:./%=%) -name node_modules -prune -o -type f \( $1 \) -print))
LINTED_C = $(call files_like,-name '*.[ch]')
LINTED_SHELL = $(call files_like,-name '*.sh' -o -path .ci/run)
LINTED_WEB = $(call files_like,-name '*.ts' -o -name '*.css' -o -path '$(WEB)/*.json' ! -name package-lock.json)
BIOME := $(NODE_TOOLS)/biome check --config-path=biome.json --error-on-warnings

lint: ## run the linters and type checkers (FILES="server/net tests/net" narrows them)
	$(SET_UP) build test lint
	$(MAKE) $(JOBS) --keep-going --output-sync lint-format lint-shell lint-web lint-layers \
	    $(patsubst %.c,$(BUILD)/%.linted,$(filter %.c,$(LINTED_C)))

format: ## lay the code out as `make lint` wants it (FILES narrows it)
	$(SET_UP) build lint
	$(if $(LINTED_C),clang-format -i $(LINTED_C))
	$(if $(LINTED_WEB),$(MAKE) -s $(NODE_MODULES) && $(BIOME) --write --linter-enabled=false $(LINTED_WEB))

lint-format:
	$(if $(LINTED_C),clang-format --dry-run --Werror $(LINTED_C))

lint-shell:
	$(if $(LINTED_SHELL),shellcheck --external-sources $(LINTED_SHELL))

lint-web: $(NODE_MODULES)
	$(if $(LINTED_WEB),$(BIOME) $(LINTED_WEB) && $(NODE_TOOLS)/tsc --project $(WEB))

lint-layers: $(ENGINE_OBJECTS)
	sh .ci/check-includes.sh
	sh .ci/check-symbols.sh $^

# A file that passed is not looked at again until it or one of its headers changes. It is compiled in full, since
# some warnings come from the optimiser.
$(BUILD)/%.linted: %.c $(wildcard .clang-tidy tests/.clang-tidy) $(call value_of,COMPILE)
	$(call step,LINT,$<)
	$(if $(filter %.wide.c,$<),$(COMPILE_WIDE) $(AVX2),$(COMPILE)) -Werror -MMD -MP -MF $@.d -MT $@ -S $< -o /dev/null
	clang-tidy --quiet $< -- $(LANGUAGE) -Wno-psabi -fno-caret-diagnostics
	touch $@

.PHONY: lint format lint-format lint-shell lint-web lint-layers
