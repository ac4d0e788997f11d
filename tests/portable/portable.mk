# Other compilers and processors: each builds in a folder of its own, checked and without warnings, and gives the
# bytes of this build. So the checks are also shown to change no result.

DIGEST := tests/portable/digest
FLOAT_MODE_TEST := tests/base/test_float_mode

# These two need the library alone, so a cross build needs few packages.
$(BUILD)/$(DIGEST) $(BUILD)/$(FLOAT_MODE_TEST).alone: $(LIBRARY_OBJECTS) $(call value_of,LINK)
$(BUILD)/$(DIGEST): $(BUILD)/$(DIGEST).o
	$(call step,LINK)
	$(LINK) $(filter %.o,$^) -lcjson -lm -pthread -o $@
$(BUILD)/$(FLOAT_MODE_TEST).alone: $(BUILD)/$(FLOAT_MODE_TEST).o
	$(call step,LINK)
	$(LINK) $(filter %.o,$^) -lcjson -lcmocka -lm -pthread -o $@

# $(call same_bytes,COMMAND)
same_bytes = DIGEST=$(BUILD)/$(DIGEST) OTHER_DIGEST='$1' sh tests/run.sh tests/portable/same_bytes.sh

GCC11 ?= gcc-11

test-gcc11: ## build with GCC 11, the oldest that will do, and compare its bytes (GCC11 names it)
	GCC11='$(GCC11)' $(SET_UP) build gcc11
	$(MAKE) $(JOBS) $(BUILD)/$(DIGEST)
	$(MAKE) $(JOBS) CHECKED=1 BUILD=$(BUILD)/gcc11 CC='$(GCC11)' CFLAGS='-O2 -Werror' \
	    $(addprefix $(BUILD)/gcc11/,drench $(DIGEST))
	$(call same_bytes,$(BUILD)/gcc11/$(DIGEST))

ARM64 := $(abspath $(BUILD)/aarch64)
ARM64_LIBRARIES := $(ARM64)/unpacked/usr/lib/aarch64-linux-gnu
QEMU := qemu-aarch64 -L $(ARM64)/unpacked

$(ARM64_LIBRARIES)/libcjson.so:
	sh tests/portable/unpack_arm64.sh $(ARM64)/unpacked libc6 libcjson-dev libcjson1 libcmocka-dev libcmocka0

test-aarch64: ## build the library for aarch64, and compare its bytes under qemu-user (FRAMES of each example)
	$(SET_UP) build test aarch64
	$(MAKE) $(JOBS) $(BUILD)/$(DIGEST) $(ARM64_LIBRARIES)/libcjson.so
	$(MAKE) $(JOBS) CHECKED=1 BUILD=$(ARM64) CC=aarch64-linux-gnu-gcc PACKAGES=libcjson CFLAGS='-O2 -Werror' \
	    LDFLAGS=-L$(ARM64_LIBRARIES) $(addprefix $(ARM64)/,$(DIGEST) $(FLOAT_MODE_TEST).alone)
	$(QEMU) $(ARM64)/$(FLOAT_MODE_TEST).alone
	$(call same_bytes,$(QEMU) $(ARM64)/$(DIGEST))

.PHONY: test-gcc11 test-aarch64
