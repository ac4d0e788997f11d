BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := libmicrohttpd libwebsockets libcjson sqlite3 libzstd

# Equal bytes on every machine: no fused multiply-add, no fast math, no -march=native.
EXACT := -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Wno-psabi
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -pthread -Iinclude -Iserver -Itests $(EXACT) $(WARNINGS) $(CFLAGS) -MMD -MP
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

SOURCES := $(filter-out server/cli/main.c,$(wildcard server/*/*.c))
# A *.wide.c file is built twice: for any processor, and for AVX2 (see server/base/wide.h).
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(patsubst %.c,$(BUILD)/%.avx2.o,$(filter %.wide.c,$(SOURCES)))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))

$(BUILD)/drench: $(BUILD)/server/cli/main.o $(BUILD)/server.a
	$(CC) $(CFLAGS) $^ $(LIBS) -o $@

$(BUILD)/server.a: $(OBJECTS)
$(BUILD)/support.a: $(SUPPORT)
$(BUILD)/%.a:
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/%.avx2.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -mavx2 -DWIDE_AVX2 -c $< -o $@

$(TESTS): %: %.o $(BUILD)/support.a $(BUILD)/server.a
	$(CC) $(CFLAGS) $^ $(LIBS) -lcmocka -o $@

test: $(TESTS)
	set -e; for test in $(TESTS); do $$test; done

.PHONY: test
-include $(wildcard $(BUILD)/*/*/*.d)
