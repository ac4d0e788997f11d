# Every test program prints TAP, and tests/run.sh adds them up.

SUPPORT_OBJECTS := $(call objects_of,$(wildcard tests/support/*.c))
$(BUILD)/support.a: $(SUPPORT_OBJECTS) $(call value_of,SUPPORT_OBJECTS)

C_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
$(C_TESTS): %: %.o $(BUILD)/support.a $(BUILD)/server.a $(call value_of,LINK)
	$(call step,LINK)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) $(WRAPS) -lcmocka -o $@

$(BUILD)/tests/world/test_stopping: private WRAPS = -Wl,--wrap=host_has_stopped,--wrap=host_check

KERNEL_SOURCES := $(filter %.wide.c,$(SERVER_SOURCES))
KERNELS = $(if $(AVX2),$(shell sed -n 's/^void KERNEL(\([a-z_]*\)).*/\1/p' $(KERNEL_SOURCES)))
$(BUILD)/tests/world/test_kernels: private WRAPS = $(KERNELS:%=-Wl,--wrap=%_avx2)
$(BUILD)/tests/world/test_kernels.o: tests/world/test_kernels.c $(KERNEL_SOURCES) $(call value_of,COMPILE)
	$(call step,CC,$<)
	$(COMPILE) -DKERNELS='$(foreach name,$(KERNELS),EACH($(name)))' -MMD -MP -c $< -o $@

# A test in TypeScript is bundled into a program for Node.js.
WEB_TESTS := $(patsubst %.ts,$(BUILD)/%.cjs,$(wildcard tests/web/test_*.ts))
BROWSER_TESTS := $(patsubst %.ts,$(BUILD)/%.cjs,$(wildcard tests/web/browser/test_*.ts))
$(BUILD)/%.cjs: %.ts $(shell find tests/web -name '*.ts') $(WEB_SOURCES) $(WEB_PACKAGES)
	$(call step,BUNDLE,$<)
	$(WEB_TOOLS)/esbuild $< --outfile=$@ --bundle --platform=node --external:playwright-core --sourcemap=inline \
	    --banner:js='#!/usr/bin/env -S node --test-reporter=tap --enable-source-maps' --log-level=warning
	chmod +x $@

SHELL_TESTS := $(filter-out tests/install/%,$(wildcard tests/*/test_*.sh))

# ONLY="scene net" narrows a run to those folders of tests/.
chosen = $(if $(ONLY),$(foreach folder,$(ONLY),$(filter $(BUILD)/tests/$(folder)/% tests/$(folder)/%,$1)),$1)

# Tests run a checked build, which has a folder of its own.
TESTED := $(if $(CHECKED),$(BUILD),$(BUILD)/checked)
tested = $(patsubst $(BUILD)/%,$(TESTED)/%,$(call chosen,$1))

# $(call run_tests,PROGRAMS)
define run_tests
+$(MAKE) $(JOBS) CHECKED=1 BUILD=$(TESTED) $(TESTED)/drench $(call tested,$1)
DRENCH=$(abspath $(TESTED)/drench) PYTHON='$(PYTHON)' sh tests/run.sh $(call tested,$1)
endef

test: ## build and run the tests (ONLY="scene net" picks folders of tests/)
	$(SET_UP) build test python
	$(call run_tests,$(C_TESTS) $(WEB_TESTS) $(SHELL_TESTS))

test-browser: export NODE_PATH := $(abspath $(WEB)/node_modules)
test-browser: ## test the dashboard in Chromium, against the daemon
	$(SET_UP) build browser
	$(call run_tests,$(BROWSER_TESTS))

test-readers: export READERS_PYTHON ?= python3
test-readers: ## read the exports with VTK, Blender, OpenUSD and safetensors, and install the Python client
	$(SET_UP) build python readers
	$(call run_tests,tests/readers/readers.sh)

test-wet-scenes: export SEEDS ?= 0-4999
test-wet-scenes: ## audit 5,000 random scenes of water on cloth (SEEDS=FIRST-LAST picks others)
	$(SET_UP) build test
	$(MAKE) $(JOBS) CHECKED=1 BUILD=$(TESTED) $(TESTED)/tests/physics/test_wet_scenes
	$(TESTED)/tests/physics/test_wet_scenes

test-install: ## test the source tarball and what it installs
	$(SET_UP) build run
	sh tests/run.sh tests/install/test_install.sh

validation: ## compare runs with experiment and theory, and write docs/validation.md (CASES picks some)
	$(SET_UP) build validation
	$(MAKE) $(JOBS) $(BUILD)/drench
	DRENCH=$(abspath $(BUILD)/drench) $(PYTHON) -B tests/validation $(CASES)

bench: ## time the benchmark scenes, on a machine that is doing nothing else
	$(SET_UP) build bench
	$(MAKE) $(JOBS) $(BUILD)/drench
	DRENCH=$(abspath $(BUILD)/drench) $(PYTHON) -B tests/bench/bench.py $(ARGS)

bench-peers: ## the same, and Blender on the same jobs
	$(SET_UP) peers
	$(MAKE) bench ARGS='--peers $(ARGS)'

# Each sanitizer has a build folder of its own.
SANITIZED := -O2 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all

test-asan: ## run the C tests under AddressSanitizer and UndefinedBehaviorSanitizer
	$(MAKE) CHECKED=1 BUILD=$(BUILD)/asan CFLAGS='$(SANITIZED) -fsanitize=address,undefined,float-cast-overflow' test-c

UNTHREADED := fuzz physics cloth coupling geometry scene

test-tsan: ## run the threaded C tests under ThreadSanitizer
	$(MAKE) CHECKED=1 BUILD=$(BUILD)/tsan CFLAGS='$(SANITIZED) -fsanitize=thread' WITHOUT="$(UNTHREADED)" test-c

test-c:
	$(SET_UP) build test
	$(call run_tests,$(filter-out $(foreach folder,$(WITHOUT),$(BUILD)/tests/$(folder)/%),$(C_TESTS)))

.PHONY: test test-browser test-readers test-wet-scenes test-install test-asan test-tsan test-c validation bench bench-peers
