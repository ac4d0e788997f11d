/* Vectors, angles, random numbers and lists. This is the baseline build of wide.h; tests/world holds AVX2 to it. */
#include "base/list.h"
#include "math/random.h"
#include "math/trig.h"
#include "math/wide.h"
#include "support/expect.h"

#include <limits.h>

static wide counting(float first, float step) { return first + step * (wide){0, 1, 2, 3, 4, 5, 6, 7}; }

#define expect_lanes(actual, wanted) assert_memory_equal((wide[]){actual}, (wide[]){wanted}, sizeof(wide))

TEST(shuffles_treat_two_vectors_as_one_row) {
    wide first = counting(0, 1), second = counting(8, 1);
    expect_lanes(wide_previous(first, second), counting(7, 1));
    expect_lanes(wide_next(first, second), counting(1, 1));
    expect_lanes(wide_evens(first, second), counting(0, 2));
    expect_lanes(wide_odds(first, second), counting(1, 2));
    expect_lanes(wide_join(wide_high(first), wide_low(second)), counting(4, 1));
}

TEST(a_transposition_turns_rows_into_columns) {
    wide rows[LANES];
    for (int row = 0; row < LANES; row++) rows[row] = counting(10.0F * (float)row, 1);
    wide_transpose(rows);
    for (int row = 0; row < LANES; row++) expect_lanes(rows[row], counting((float)row, 10));
}

TEST(masks_have_a_bit_for_each_lane) {
    for (unsigned bits = 0; bits <= ALL_LANES; bits++) {
        assert_int_equal(wide_bits(wide_mask(bits)), bits);
        wide powers = wide_select(wide_mask(bits), (wide){1, 2, 4, 8, 16, 32, 64, 128}, wide_zero());
        expect_near(wide_sum(powers), bits, 0);
        expect_near(wide_largest(powers), bits ? 1U << (31 - __builtin_clz(bits)) : 0, 0);
    }
}

TEST(rounding_is_symmetric_and_clamping_removes_a_nan) {
    expect_lanes(wide_from_int(wide_round((wide){-2.5F, -1.4F, -0.5F, -0.1F, 0.1F, 0.5F, 1.4F, 2.5F})),
                 ((wide){-2, -1, 0, 0, 0, 0, 1, 2}));
    expect_lanes(wide_clamp((wide){NAN, -INFINITY, 0, 1, 2, 3, INFINITY, NAN}, 1, 2), ((wide){1, 1, 1, 1, 2, 2, 2, 1}));
}

TEST(sine_and_cosine_are_good_to_the_last_bits) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        double degrees = expect_random(&seed, -1, 1) * (i % 2 ? 400 : 1e7);
        long double radians = fmodl(degrees, 360) * M_PIl / 180;
        expect_near((double)(trig_of_degrees(degrees).sine - sinl(radians)), 0, 2e-16);
        expect_near((double)(trig_of_degrees(degrees).cosine - cosl(radians)), 0, 2e-16);
    }
}

TEST(right_angles_are_exact) {
    for (int quarters = -9; quarters <= 9; quarters++) {
        expect_near(trig_of_degrees(90 * quarters).sine, round(sin(quarters * M_PI / 2)), 0);
        expect_near(trig_of_degrees(90 * quarters).cosine, round(cos(quarters * M_PI / 2)), 0);
    }
}

/* Each mean may stray by four standard deviations. */
TEST(random_offsets_are_even_centred_and_independent) {
    enum { DRAWS = 40000 };
    quad sum = {0}, squares = {0}, products = {0};
    for (uint64_t i = 0; i < DRAWS; i++) {
        quad offset = random_offset(random_at(7, i));
        sum += offset;
        squares += offset * offset;
        products += offset * (quad){offset[1], offset[2], offset[0], 0};
    }
    for (int axis = 0; axis < 3; axis++) {
        expect_near(sum[axis] / DRAWS, 0, 4 / sqrt(12.0 * DRAWS));
        expect_near(squares[axis] / DRAWS, 1.0 / 12, 4 / sqrt(180.0 * DRAWS));
        expect_near(products[axis] / DRAWS, 0, 4 / sqrt(144.0 * DRAWS));
    }
    expect_near(squares[3], 0, 0);
}

TEST(a_list_keeps_its_items_when_it_grows_and_when_it_cannot) {
    LIST(int) numbers = {0};
    for (int i = 0; i < 1000; i++) assert_true(list_push(&numbers, 3 * i));
    assert_false(list_reserve(&numbers, INT_MAX));
    assert_int_equal(numbers.count, 1000);
    assert_int_equal((uintptr_t)numbers.at % sizeof(wide), 0);
    for (int i = 0; i < numbers.count; i++) assert_int_equal(numbers.at[i], 3 * i);
    list_free(&numbers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shuffles_treat_two_vectors_as_one_row),
        cmocka_unit_test(a_transposition_turns_rows_into_columns),
        cmocka_unit_test(masks_have_a_bit_for_each_lane),
        cmocka_unit_test(rounding_is_symmetric_and_clamping_removes_a_nan),
        cmocka_unit_test(sine_and_cosine_are_good_to_the_last_bits),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(random_offsets_are_even_centred_and_independent),
        cmocka_unit_test(a_list_keeps_its_items_when_it_grows_and_when_it_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
