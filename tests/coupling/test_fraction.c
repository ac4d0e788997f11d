/* A cell beside a surface has the volume fraction that it would have if the liquid went on beyond that surface. */
#include "coupling/boundary/fraction.h"
#include "support/expect.h"

/* The weight that a centre gives to liquid between two heights over it, in cells. */
static double weight_between(double low, double high) {
    enum { SLICES = 4000 };
    double sum = 0;
    for (int i = 0; i < SLICES; i++) sum += fmax(1 - fabs(low + (high - low) * (i + 0.5) / SLICES), 0);
    return sum * (high - low) / SLICES;
}

static double corrected(double seen, double distance, float upwards) {
    const nearest_crossing nearest = {.distance = wide_splat((float)distance), .upwards = wide_splat(upwards)};
    return fraction_with_hidden_weight(wide_splat((float)seen), &nearest)[0];
}

TEST(a_pond_on_a_level_surface_has_its_true_level) {
    for (int tenths = 0; tenths <= 10; tenths++)
        for (int quarters = 0; quarters <= 8; quarters++) {
            const double distance = 0.1 * tenths, level = fmax(distance, 0.5) - distance + 0.25 * quarters;
            expect_near(corrected(weight_between(-distance, level), distance, 1), weight_between(-1, level), 1e-4);
        }
}

TEST(a_film_of_a_fifth_of_a_cell_makes_no_liquid_cell) {
    for (int tenths = 0; tenths <= 10; tenths++)
        expect_below(corrected(weight_between(-0.1 * tenths, 0.2 - 0.1 * tenths), 0.1 * tenths, 1), 0.5);
}

TEST(an_upright_surface_leaves_the_level_beside_it_alone) {
    for (int tenths = 0; tenths <= 10; tenths++)
        expect_near(corrected(0.3 * weight_between(-0.1 * tenths, 1), 0.1 * tenths, 0), 0.3, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pond_on_a_level_surface_has_its_true_level),
        cmocka_unit_test(a_film_of_a_fifth_of_a_cell_makes_no_liquid_cell),
        cmocka_unit_test(an_upright_surface_leaves_the_level_beside_it_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
