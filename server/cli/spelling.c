#include "cli/spelling.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 40 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Insertions, deletions, replacements and swaps of neighbours (optimal string alignment). */
static size_t edit_distance(const char *typed, size_t rows, const char *known, size_t columns) {
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) cost[i][0] = i;
    for (size_t j = 0; j <= columns; j++) cost[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            size_t replaced = cost[i - 1][j - 1] + (tolower((unsigned char)typed[i - 1]) != known[j - 1]);
            cost[i][j] = least(replaced, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && typed[i - 1] == known[j - 2] && typed[i - 2] == known[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

/* A word that only lacks its end, or runs on past it, is near however much differs: "val", "--output". */
void spelling_consider(spelling *guess, const char *candidate) {
    size_t length = strlen(candidate);
    if (guess->length > LONGEST || length > LONGEST) return;
    size_t distance = edit_distance(guess->typed, guess->length, candidate, length);
    size_t shared = least(guess->length, length);
    size_t dashes = strspn(candidate, "-");
    if (shared > dashes && strncmp(guess->typed, candidate, shared) == 0) distance = 1;
    if (distance > (length - dashes + 2) / 3 || (guess->nearest && distance >= guess->distance)) return;
    guess->nearest = candidate;
    guess->distance = distance;
}
