# `make help` lists the targets; docs/building.md says more.

BUILD ?= $(if $(CHECKED),build/checked,build)
CFLAGS ?= -O2 -g
# The system's Python, which is the one that sees Debian's modules.
PYTHON ?= /usr/bin/python3

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Each step prints one short line; V=1 prints the commands too.
ifneq ($(V),1)
.SILENT:
endif
step = printf '  %-6s %s\n' '$1' '$(or $2,$@)'; mkdir -p $(@D)

# The targets that people type first install what is missing, and then build in a second make, which sees what was
# installed and uses every core unless -j says otherwise.
SET_UP = SETUP='$(SETUP)' CC='$(CC)' PYTHON='$(PYTHON)' sh deploy/setup.sh
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# $(BUILD)/values/NAME holds the variable NAME and is rewritten only when that changes, so that a target can depend
# on its flags or on the list of its inputs.
value_of = $(BUILD)/values/$1
.PRECIOUS: $(call value_of,%)
$(call value_of,%): export VALUE = $($*)
$(call value_of,%): FORCE
	mkdir -p $(@D)
	printf '%s\n' "$$VALUE" | cmp -s - $@ || printf '%s\n' "$$VALUE" >$@

include clients/web/web.mk server/server.mk deploy/install.mk tests/tests.mk tests/fuzz/fuzz.mk tests/deploy/deploy.mk \
    tests/operating/operating.mk tests/portable/portable.mk tests/web/studio/studio.mk .ci/lint.mk

all: ## build the program, build/drench, and the library
	$(SET_UP) build
	$(MAKE) $(JOBS) $(BUILD)/drench $(LIBRARIES)

run: ## build, then start the daemon (ARGS go to `drench serve`)
	$(SET_UP) build run
	$(MAKE) $(JOBS) $(BUILD)/drench
	exec $(BUILD)/drench serve $(ARGS)

clean: ## remove what was built
	rm -rf $(BUILD)

help: ## list the targets
	awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' Makefile $(filter %.mk,$(MAKEFILE_LIST))

.PHONY: all run clean help FORCE
-include $(shell find $(BUILD)/server $(BUILD)/tests -name '*.d' 2>/dev/null)
