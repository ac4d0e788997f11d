/* Assertions, for our own mistakes. A user's mistake gets a status instead (fault.h).
 *
 * They are on in a checked build, which is what every test runs (make CHECKED=1), and cost nothing in a release. A
 * condition must have no side effects, so that both builds give the same bytes. */
#ifndef BASE_CHECK_H
#define BASE_CHECK_H

#ifdef DRENCH_CHECKED
#ifdef NDEBUG
#error "NDEBUG would turn off the assertions of a checked build"
#endif
#include <assert.h>

#define ASSERT(condition) assert(condition)
#define CHECKED_BUILD 1
#else
/* The condition is still compiled, and never evaluated. */
#define ASSERT(condition) ((void)sizeof(!(condition)))
/* For a check that takes a loop: `if (CHECKED_BUILD) check_sorted(...)`. */
#define CHECKED_BUILD 0
#endif

/* 0 <= index < count */
#define ASSERT_INDEX(index, count) ASSERT((index) >= 0 && (index) < (count))

#endif
