#include "net/sample.h"

#include "math/random.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static uint64_t rank_of(int64_t id) { return random_at(0, (uint64_t)id); }

/* A bound that `wanted` ranks are within, found a digit at a time. Only ids that repeat can put more within it. */
static uint64_t find_bound(const int64_t *ids, int count, int wanted) {
    uint64_t prefix = 0;
    for (int shift = 64 - DIGIT_BITS;; shift -= DIGIT_BITS) {
        int tally[DIGITS] = {0}, digit = 0;
        for (int i = 0; i < count; i++) {
            uint64_t leading = rank_of(ids[i]) >> shift;
            if (leading >> DIGIT_BITS == prefix) tally[leading % DIGITS]++;
        }
        while (tally[digit] < wanted) wanted -= tally[digit++];
        prefix = prefix << DIGIT_BITS | (uint64_t)digit;
        if (tally[digit] == wanted || shift == 0) return prefix << shift | ((UINT64_C(1) << shift) - 1);
    }
}

void sample_choose(const int64_t *ids, int count, int wanted, int32_t *rows) {
    uint64_t bound = find_bound(ids, count, wanted);
    for (int i = 0, chosen = 0; chosen < wanted; i++)
        if (rank_of(ids[i]) <= bound) rows[chosen++] = i;
}
