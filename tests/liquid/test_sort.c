#include "liquid/particles/sort.h"
#include "support/expect.h"

enum { COUNT = 20000 };
static const int CELLS[3] = {21, 16, 9};

/* Some land outside the domain. */
static vec3 target_of(int id) {
    uint64_t seed = (uint64_t)id;
    vec3 target = {0};
    for (int axis = 0; axis < 3; axis++) target[axis] = (float)expect_random(&seed, -1, CELLS[axis] + 1);
    return target;
}

static bool stays(int id) {
    vec3 target = target_of(id), size = {(float)CELLS[0], (float)CELLS[1], (float)CELLS[2]};
    return quad_bits((target > 0) & (target < size)) == 7;
}

/* Each particle's speed is its id. */
static void expect_sorted_tile(const particles *all, const particle_tile *tile) {
    uint8_t occupied[sizeof tile->occupied] = {0};
    for (int i = tile->begin; i < tile->end; i++) {
        int id = (int)all->ids.at[all->rank[i]];
        expect_near(all->velocity[1][i], id, 0);
        assert_int_equal(all->origin[i], id);
        assert_true(stays(id));
        assert_int_equal(quad_bits(vec3_load(all->position, i) != target_of(id)), 0);
        assert_int_equal(quad_bits(particles_cube_in_tile(tile, all->cube[i]) != cube_of(target_of(id))), 0);
        if (i > tile->begin) assert_true(all->cube[i] * COUNT + id > all->cube[i - 1] * COUNT + all->origin[i - 1]);
        occupied[all->cube[i] / TILE_EDGE] |= 1U << all->cube[i] % TILE_EDGE;
    }
    assert_memory_equal(tile->occupied, occupied, sizeof occupied);
}

TEST(the_sort_is_stable_by_tile_and_cube_and_drops_what_is_outside) {
    for (int threads = 1; threads <= 3; threads += 2) {
        compute cpu = {.avx2 = threads > 1 && compute_has_avx2()};
        assert_int_equal(pool_create(threads, &cpu.workers, &(fault){0}), DRENCH_OK);
        particles all = {0};
        assert_true(particles_reserve(&all, COUNT));
        int staying = 0, placed = 0;
        for (int id = 0; id < COUNT; id++) {
            particles_add(&all, vec3_all(1), target_of(id), (vec3){0, (float)id});
            staying += stays(id);
        }
        float fastest;
        assert_true(particles_sort(&all, CELLS, &cpu, &fastest) && particles_close_ranks(&all));
        expect_percent(fastest, COUNT - 1, 1e-4);
        assert_int_equal(all.count, staying);
        assert_int_equal(all.tiles.count, 3 * 3 * 2);
        for (int tile = 0; tile < all.tiles.count; placed = all.tiles.at[tile++].end) {
            assert_int_equal(all.tiles.at[tile].begin, placed);
            expect_sorted_tile(&all, &all.tiles.at[tile]);
        }
        assert_int_equal(placed, staying);
        particles_free(&all);
        pool_destroy(cpu.workers);
    }
}

TEST(a_particle_that_is_not_a_number_is_dropped_and_reported) {
    particles all = {0};
    assert_true(particles_reserve(&all, 2));
    particles_add(&all, vec3_all(1), vec3_all(NAN), vec3_all(NAN));
    particles_add(&all, vec3_all(1), vec3_all(2), vec3_all(1));
    float fastest;
    assert_true(particles_sort(&all, CELLS, &(compute){0}, &fastest));
    assert_int_equal(all.count, 1);
    assert_true(isinf(fastest));
    particles_free(&all);
}

TEST(the_speed_of_a_share_is_that_of_the_distribution) {
    particles all = {0};
    assert_true(particles_reserve(&all, COUNT));
    for (int id = 0; id < COUNT; id++) particles_add(&all, vec3_all(1), vec3_all(1), (vec3){0, (float)id / COUNT});
    expect_between(particles_speed_of_share(&all, 0.05F, 1), 0.95, 0.97);
    expect_between(particles_speed_of_share(&all, 0.5F, 1), 0.5, 0.52);
    particles_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sort_is_stable_by_tile_and_cube_and_drops_what_is_outside),
        cmocka_unit_test(a_particle_that_is_not_a_number_is_dropped_and_reported),
        cmocka_unit_test(the_speed_of_a_share_is_that_of_the_distribution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
