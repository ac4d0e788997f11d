# The program, and the rules that compile all C.

PACKAGES := libmicrohttpd libwebsockets libcjson sqlite3 libzstd zlib libcurl
LIBS := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lm -pthread

# The include folders of other packages count as the system's, so that their headers raise no warnings.
LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread -Iinclude -Iserver -Itests \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Wno-psabi
# Equal bytes on every machine: no fused multiply-add and no fast math, whatever CFLAGS says.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
# The program and the shared library are made from the same objects.
SHAREABLE := -fPIC -fno-semantic-interposition

# A checked build has assertions and ledgers (server/base/check.h), and gives the same bytes as a release.
CHECKS := $(if $(CHECKED),-DDRENCH_CHECKED)

COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) $(SHAREABLE) $(CHECKS) $(CPPFLAGS) $(CFLAGS) $(EXACT)
LINK := $(CC) $(CFLAGS) $(LDFLAGS)

# A *.wide.c file holds kernels. It is built for any processor and, on x86-64, again for AVX2 (server/math/wide.h).
COMPILE_WIDE := $(patsubst -O2,-O3,$(COMPILE))
AVX2 := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),-mavx2 -DWIDE_AVX2)
objects_of = $(1:%.c=$(BUILD)/%.o) $(if $(AVX2),$(patsubst %.c,$(BUILD)/%.avx2.o,$(filter %.wide.c,$1)))

$(BUILD)/%.o: %.c $(call value_of,COMPILE)
	$(call step,CC,$<)
	$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/%.wide.o: %.wide.c $(call value_of,COMPILE)
	$(call step,CC,$<)
	$(COMPILE_WIDE) -MMD -MP -c $< -o $@

$(BUILD)/%.wide.avx2.o: %.wide.c $(call value_of,COMPILE)
	$(call step,AVX2,$<)
	$(COMPILE_WIDE) $(AVX2) -MMD -MP -c $< -o $@

# `ar r` would drop one of two objects that have the same name in different folders.
$(BUILD)/%.a:
	$(call step,AR)
	rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# The table of server/net/routes/embedded.h, as PATH=FILE.
EMBEDDED_DATA := $(wildcard api/*.json scenes/*.json)
EMBEDDED_WEB := $(WEB_FILES) $(wildcard $(WEB)/src/thumbnails/*.webp)
EMBEDDED := $(sort $(foreach file,$(EMBEDDED_DATA),$(file)=$(file)) \
    $(foreach file,$(EMBEDDED_WEB),web/$(notdir $(file))=$(file)))

$(BUILD)/embedded.c: server/embed.sh $(EMBEDDED_DATA) $(EMBEDDED_WEB) $(call value_of,EMBEDDED)
	$(call step,EMBED)
	sh $< $(EMBEDDED) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c server/net/routes/embedded.h $(call value_of,COMPILE)
	$(COMPILE) -fno-lto -c $< -o $@

# $(call sources_in,LAYERS)
sources_in = $(sort $(shell find $(1:%=server/%) -name '*.c'))
SERVER_SOURCES := $(call sources_in,*)
SERVER_OBJECTS := $(call objects_of,$(filter-out server/cli/main.c,$(SERVER_SOURCES))) $(BUILD)/embedded.o
$(BUILD)/server.a: $(SERVER_OBJECTS) $(call value_of,SERVER_OBJECTS)

$(BUILD)/drench: $(BUILD)/server/cli/main.o $(BUILD)/server.a $(call value_of,LINK)
	$(call step,LINK)
	$(LINK) $(filter %.o %.a,$^) $(LIBS) -o $@
