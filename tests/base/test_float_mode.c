/* The floating-point mode, which `make test-aarch64` checks on that processor too. */
#include "base/float_mode.h"
#include "support/expect.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

/* As bits, since a comparison would take a denormal for 0. */
static uint32_t product(float a, float b) {
    volatile float first = a, second = b, result = first * second;
    const float value = result;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

enum { LEAST_NORMAL_BITS = 1 << 23 };

TEST(denormals_are_flushed_going_in_and_coming_out_until_the_mode_is_restored) {
    const float_mode before = float_mode_enter();
    const uint32_t result = product(FLT_MIN, 0.5F), negative = product(FLT_MIN, -0.5F), input = product(0x1p-127F, 4);
    float_mode_restore(before);
    assert_int_equal(result, 0);
    assert_int_equal(negative, 1U << 31);
    assert_int_equal(input, 0);
    assert_int_equal(product(FLT_MIN, 0.5F), LEAST_NORMAL_BITS / 2);
}

TEST(rounding_is_to_nearest_whatever_the_program_chose) {
    const float over_one = 1 + FLT_EPSILON;
    const uint32_t nearest = product(over_one, over_one);
    fesetround(FE_UPWARD);
    const float_mode before = float_mode_enter();
    const uint32_t inside = product(over_one, over_one);
    float_mode_restore(before);
    const uint32_t after = product(over_one, over_one);
    fesetround(FE_TONEAREST);
    assert_int_equal(inside, nearest);
    assert_int_equal(after, nearest + 1);
}

/* (1 + e)(1 - e) is 1 - e², which rounds to 1. And 1 - e/2 is a float, so it is too small on both. */
TEST(the_processors_differ_only_where_a_product_rounds_up_to_the_least_normal) {
    const float_mode before = float_mode_enter();
    const uint32_t rounds_up = product(FLT_MIN * (1 + FLT_EPSILON), 1 - FLT_EPSILON);
    const uint32_t stays_under = product(FLT_MIN, 1 - FLT_EPSILON / 2), exact = product(2 * FLT_MIN, 0.5F);
    float_mode_restore(before);
#ifdef __aarch64__
    assert_int_equal(rounds_up, 0);
#else
    assert_int_equal(rounds_up, LEAST_NORMAL_BITS);
#endif
    assert_int_equal(stays_under, 0);
    assert_int_equal(exact, LEAST_NORMAL_BITS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(denormals_are_flushed_going_in_and_coming_out_until_the_mode_is_restored),
        cmocka_unit_test(rounding_is_to_nearest_whatever_the_program_chose),
        cmocka_unit_test(the_processors_differ_only_where_a_product_rounds_up_to_the_least_normal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
