/* cmocka, and checks of measured numbers that print both values. A NaN fails them all. */
#ifndef SUPPORT_EXPECT_H
#define SUPPORT_EXPECT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define expect_between(actual, low, high) expect_range(#actual, actual, low, high, __FILE__, __LINE__)
#define expect_below(actual, high) expect_between(actual, -INFINITY, high)
#define expect_above(actual, low) expect_between(actual, low, INFINITY)
#define expect_near(actual, wanted, slack) expect_close(#actual, actual, wanted, slack, 0, __FILE__, __LINE__)
#define expect_percent(actual, wanted, percent) expect_close(#actual, actual, wanted, 0, percent, __FILE__, __LINE__)

/* With MARGINS set in the environment, it also prints the checks that pass, to show how much room each has. */
void expect_range(const char *what, double actual, double low, double high, const char *file, int line);
void expect_close(const char *what, double actual, double wanted, double slack, double percent, const char *file,
                  int line);

/* Begins a test that takes no state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* The next of a seeded sequence, evenly spread from `low` up to `high`. */
double expect_random(uint64_t *seed, double low, double high);

#endif
