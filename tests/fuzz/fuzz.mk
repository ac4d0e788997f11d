# Fuzzing with libFuzzer. test_corpus.c calls the same functions, so the tests need no clang.

FUZZ_OBJECTS := $(call objects_of,$(wildcard tests/fuzz/fuzz_*.c))
$(BUILD)/tests/fuzz/test_corpus: $(FUZZ_OBJECTS)

READERS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
SECONDS_EACH ?= 600
# The engine adds 0 to the null pointer of an empty list, which clang's pointer-overflow check would report.
FUZZ_BUILD := CHECKED=1 BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -gline-tables-only -fno-sanitize-recover=all \
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow'

$(BUILD)/fuzz_%: $(FUZZ_OBJECTS) $(BUILD)/server.a
	$(call step,LINK)
	$(LINK) -fsanitize=fuzzer -Wl,--defsym=LLVMFuzzerTestOneInput=fuzz_$* $^ $(LIBS) -o $@

fuzz: ## fuzz the readers, one after another (READERS="obj stl", SECONDS_EACH=600)
	$(SET_UP) build fuzz
	$(MAKE) $(JOBS) $(FUZZ_BUILD) $(READERS:%=$(BUILD)/fuzz/fuzz_%)
	sh tests/fuzz/fuzz.sh $(BUILD)/fuzz $(SECONDS_EACH) $(READERS)

.SECONDARY: $(FUZZ_OBJECTS)
.PHONY: fuzz
