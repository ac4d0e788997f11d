#include "scene/text/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_COMPARED = 32 };

static int least(int a, int b) { return a < b ? a : b; }

static bool alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Letters to add, drop, change or swap with a neighbour, whatever their case. */
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LONGEST_COMPARED), columns = (int)strnlen(b, LONGEST_COMPARED);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++) cost[i][0] = i;
    for (int j = 0; j <= columns; j++) cost[0][j] = j;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int best =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            bool swapped = i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]);
            cost[i][j] = swapped ? least(best, cost[i - 2][j - 2] + 1) : best;
        }
    return cost[rows][columns];
}

void spelling_offer(spelling *guess, const char *name) {
    const char *typed = guess->typed;
    int distance = edit_distance(typed, name);
    bool holds = strlen(typed) >= 3 && strlen(name) >= 3 && (strcasestr(name, typed) || strcasestr(typed, name));
    if (!holds && 3 * distance > (int)strlen(name) + 1) return;
    int cost = 2 * distance + !alike(typed[0], name[0]); /* of two as near, the one that starts right */
    if (!guess->best || cost < guess->cost) *guess = (spelling){typed, name, cost};
}
