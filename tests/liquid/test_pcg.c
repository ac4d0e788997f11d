/* Conjugate gradients with multigrid, on a full tank with air above it, given the right-hand side of a chosen solution.
 */
#include "liquid/pcg/pcg.h"
#include "support/expect.h"

typedef struct {
    int cells[3];
    float spring; /* of a term between the tank's first cell and the same one a line up, outside the stencil */
    pcg system;
} tank;

/* A long wave, with noise on it. */
static double chosen(const tank *water, const int at[3]) {
    uint64_t seed = (uint64_t)at[0] + 1000 * ((uint64_t)at[1] + 1000 * (uint64_t)at[2]);
    return cos(3.0 * at[0] / water->cells[0]) * (1 - (double)at[1] / water->cells[1]) + expect_random(&seed, 0, 0.1);
}

static double diagonal_at(const tank *water, const int at[3]) { return at[1] == water->cells[1] - 1 ? 2 : 0; }

static double outflow(const tank *water, const int at[3]) {
    double sum = diagonal_at(water, at) * chosen(water, at);
    for (int side = 0; side < SIDES; side++) {
        int axis = side / 2, next[3] = {at[0], at[1], at[2]};
        next[axis] += side & 1 ? 1 : -1;
        if (next[axis] >= 0 && next[axis] < water->cells[axis]) sum += chosen(water, at) - chosen(water, next);
    }
    return sum;
}

static int line_at_height(tank *water, int y) { return *line_map_entry(&pcg_finest(&water->system)->map, 0, y, 0); }

static double add_spring(void *context, const wide *x, wide *product) {
    tank *water = context;
    int low = line_at_height(water, 0), high = line_at_height(water, 5);
    float stretch = x[low][0] - x[high][0];
    product[low][0] += water->spring * stretch;
    product[high][0] -= water->spring * stretch;
    return water->spring * stretch * stretch;
}

/* Writes the system, and leaves the chosen solution in `solution`. */
static void assemble(tank *water, const compute *cpu) {
    const int *cells = water->cells, along_x = pool_chunks(cells[0], LANES), count = along_x * cells[1] * cells[2];
    line_place *places = test_malloc((size_t)count * sizeof *places);
    for (int i = 0; i < count; i++)
        places[i] = (line_place){{i % along_x, i / along_x % cells[1], i / along_x / cells[1]}};
    assert_true(pcg_init(&water->system, cells) && pcg_lay_out(&water->system, places, count, cpu));
    test_free(places);
    multigrid_level *level = pcg_finest(&water->system);
    for (int line = 1; line <= count; line++) {
        const int *place = level->map.places.at[line].at;
        matrix_line *row = &level->matrix.at[line];
        *row = (matrix_line){0};
        level->rhs.at[line] = water->system.solution.at[line] = wide_zero();
        for (int lane = 0; lane < int_min(LANES, cells[0] - LANES * place[0]); lane++) {
            const int at[3] = {LANES * place[0] + lane, place[1], place[2]};
            for (int axis = 0; axis < 3; axis++) row->link[axis][lane] = (float)(at[axis] > 0);
            row->extra_diagonal[lane] = (float)diagonal_at(water, at);
            level->rhs.at[line][lane] = (float)outflow(water, at);
            water->system.solution.at[line][lane] = (float)chosen(water, at);
        }
    }
    add_spring(water, water->system.solution.at, level->rhs.at);
}

/* Starts from a guess that is `share` of the solution, and returns the iterations. */
static int solve(tank water, float share) {
    const compute cpu = {.avx2 = compute_has_avx2()};
    assemble(&water, &cpu);
    const int lines = water.system.solution.count;
    wide *solution = water.system.solution.at, *exact = memory_allocate((size_t)lines, sizeof *exact);
    for (int line = 0; line < lines; line++) {
        exact[line] = solution[line];
        solution[line] *= share;
    }
    const pcg_result result = pcg_solve(&water.system, &(pcg_term){add_spring, &water},
                                        &(pcg_goal){.tolerance = 1e-5F, .most_iterations = 100}, &cpu);
    float error = 0;
    for (int line = 0; line < lines; line++) error = fmaxf(error, wide_largest(wide_abs(solution[line] - exact[line])));
    expect_below(error, 1e-3);
    memory_free(exact);
    pcg_free(&water.system);
    assert_true(result.converged);
    return result.iterations;
}

TEST(odd_and_thin_tanks_are_solved) {
    assert_in_range(solve((tank){.cells = {13, 7, 5}}, 0), 1, 16);
    assert_in_range(solve((tank){.cells = {1, 37, 1}}, 0), 1, 16);
    assert_in_range(solve((tank){.cells = {75, 33, 1}}, 0), 1, 16);
}

/* Without multigrid they would grow as the side does, eightfold. */
TEST(iterations_barely_grow_with_the_size) {
    int small = solve((tank){.cells = {8, 8, 8}}, 0);
    assert_in_range(solve((tank){.cells = {64, 64, 64}}, 0), 1, small + 4);
}

TEST(a_right_guess_costs_no_iteration) { assert_int_equal(solve((tank){.cells = {20, 9, 3}}, 1), 0); }

TEST(a_term_that_the_preconditioner_lacks_is_solved_with_the_rest) {
    assert_in_range(solve((tank){.cells = {20, 9, 3}, .spring = 4}, 0), 1, 22);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_and_thin_tanks_are_solved),
        cmocka_unit_test(iterations_barely_grow_with_the_size),
        cmocka_unit_test(a_right_guess_costs_no_iteration),
        cmocka_unit_test(a_term_that_the_preconditioner_lacks_is_solved_with_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
