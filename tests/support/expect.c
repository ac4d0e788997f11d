#include "support/expect.h"

#include "math/random.h"

#include <stdlib.h>

void expect_range(const char *what, double actual, double low, double high, const char *file, int line) {
    int passed = actual >= low && actual <= high;
    if (!passed || getenv("MARGINS"))
        print_error("%s:%d: %s is %.7g, and should be from %.7g to %.7g\n", file, line, what, actual, low, high);
    if (!passed) _fail(file, line);
}

void expect_close(const char *what, double actual, double wanted, double slack, double percent, const char *file,
                  int line) {
    slack += fabs(wanted) * percent / 100;
    expect_range(what, actual, wanted - slack, wanted + slack, file, line);
}

double expect_random(uint64_t *seed, double low, double high) {
    *seed = random_at(*seed, 0);
    return low + (high - low) * random_unit(*seed);
}
