/* A stable counting sort by cube, with a tally only for the cubes of tiles that are in use. */
#include "liquid/sort.h"

#include "base/wide.h"

enum { LEAST_GRAIN = 4096, MOVE_GRAIN = 8192, TILE_GRAIN = 8 };

/* A chunk's count for each cube of a listed tile; later, its next place in that tile. */
static int32_t *tallies_of(const particle_sort *sort, int chunk, int tile) {
    return sort->all->tallies.at + ((size_t)chunk * (size_t)sort->all->tiles.count + (size_t)tile) * TILE_CUBES;
}

static quad_int tile_origin(const particle_sort *sort, int tile) {
    const int *along = sort->tiles_along;
    return TILE_EDGE * (quad_int){tile % along[0], tile / along[0] % along[1], tile / along[0] / along[1], 0};
}

/* Turns the marks into places in the list. Its last tile, for now, is that of the particles that go. */
static bool list_tiles(const particle_sort *sort) {
    particles *all = sort->all;
    int32_t *numbers = all->tile_numbers.at;
    all->tiles.count = 0;
    for (int tile = 0; tile <= sort->gone; tile++) {
        if (numbers[tile] == 0 && tile < sort->gone) continue;
        numbers[tile] = all->tiles.count;
        if (!list_push(&all->tiles, ((particle_tile){.origin = tile_origin(sort, tile)}))) return false;
    }
    return true;
}

/* From here on, keys have the tile's place in the list. */
static void count_cubes(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const int32_t *numbers = sort->all->tile_numbers.at;
    int32_t *key = sort->all->key, *tallies = tallies_of(sort, begin / sort->grain, 0);
    memset(tallies, 0, (size_t)sort->all->tiles.count * TILE_CUBES * sizeof *tallies);
    for (int i = begin; i < end; i++) {
        const uint32_t listed =
            (uint32_t)numbers[(uint32_t)key[i] / TILE_CUBES] * TILE_CUBES + (uint32_t)key[i] % TILE_CUBES;
        key[i] = (int32_t)listed;
        tallies[listed]++;
    }
}

/* Leaves each tile's number of particles in its `end`. */
static void lay_out_cubes(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const int chunks = sort->chunks;
    const size_t stride = (size_t)sort->all->tiles.count * TILE_CUBES;
    for (int index = begin; index < end; index++) {
        particle_tile *tile = &sort->all->tiles.at[index];
        int32_t *tallies = tallies_of(sort, 0, index), place = 0;
        for (int row = 0; row < TILE_EDGE * TILE_EDGE; row++) {
            unsigned occupied = 0;
            for (int x = 0; x < TILE_EDGE; x++, tallies++) {
                const int32_t first = place;
                for (int chunk = 0; chunk < chunks; chunk++) {
                    const int32_t count = tallies[chunk * stride];
                    tallies[chunk * stride] = place;
                    place += count;
                }
                occupied |= (unsigned)(place > first) << x;
            }
            tile->occupied[row] = (uint8_t)occupied;
        }
        tile->end = place;
    }
}

static void lay_out_tiles(particles *all) {
    for (int index = 0, next = 0; index < all->tiles.count; index++) {
        all->tiles.at[index].begin = all->sorted = next;
        next = all->tiles.at[index].end += next;
    }
}

static void place_particles(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const particles all = *sort->all; /* a copy, whose pointers no store can change */
    int32_t *next = tallies_of(sort, begin / sort->grain, 0);
    for (int i = begin; i < end; i++) {
        const uint32_t key = (uint32_t)all.key[i];
        const int to = all.tiles.at[key / TILE_CUBES].begin + next[key]++;
        all.origin[to] = i;
        all.cube[to] = key % TILE_CUBES;
    }
}

static void gather(float *const to[3], float *const from[3], const int32_t *origin, int begin, int end) {
    float *restrict to_x = to[0], *restrict to_y = to[1], *restrict to_z = to[2];
    const float *from_x = from[0], *from_y = from[1], *from_z = from[2];
    for (int i = begin; i < end; i++) {
        to_x[i] = from_x[origin[i]];
        to_y[i] = from_y[origin[i]];
        to_z[i] = from_z[origin[i]];
    }
}

/* The keys have been used, so their array takes the sorted rows. */
static void move_positions(void *context, int begin, int end) {
    const particles all = *(const particles *)context;
    gather(all.position, all.target, all.origin, begin, end);
    for (int i = begin; i < end; i++) all.key[i] = all.row[all.origin[i]];
    memset(all.seen + begin, ALL_CORNERS, (size_t)(end - begin));
}

/* And now so have the targets. */
static void move_velocities(void *context, int begin, int end) {
    const particles *all = context;
    gather(all->target, all->velocity, all->origin, begin, end);
}

static void adopt_moved_arrays(particles *all) {
    for (int axis = 0; axis < 3; axis++) {
        float *sorted = all->target[axis];
        all->target[axis] = all->velocity[axis];
        all->velocity[axis] = sorted;
    }
    int32_t *rows = all->key;
    all->key = all->row;
    all->row = rows;
}

static void share_out(particle_sort *sort, int most_chunks) {
    sort->grain = int_max(LEAST_GRAIN, (sort->all->count / most_chunks / LANES + 1) * LANES);
    sort->chunks = pool_chunks(sort->all->count, sort->grain);
}

static bool find_origins(particle_sort *sort, const compute *cpu) {
    particles *all = sort->all;
    if (!list_renew(&all->tile_numbers, sort->gone + 1)) return false;
    memset(all->tile_numbers.at, 0, (size_t)all->tile_numbers.count * sizeof *all->tile_numbers.at);
    kernel_for(cpu, all->count, sort->grain, sort_make_keys, sort);
    if (!list_tiles(sort)) return false;
    for (int chunk = 0; chunk < sort->chunks; chunk++)
        sort->fastest = float_max(sort->fastest, sqrtf(sort->fastest_squared[chunk]));
    /* Thin spray has more cubes than particles, and each chunk has a tally for them all. */
    const int cubes = all->tiles.count * TILE_CUBES;
    share_out(sort, int_clamp(all->count / cubes + 1, 1, int_max(sort->chunks, 1)));
    if (!list_renew(&all->tallies, int_max(sort->chunks, 1) * cubes)) return false;
    pool_for(cpu->workers, all->count, sort->grain, count_cubes, sort);
    pool_for(cpu->workers, all->tiles.count, TILE_GRAIN, lay_out_cubes, sort);
    lay_out_tiles(all);
    pool_for(cpu->workers, all->count, sort->grain, place_particles, sort);
    all->tiles.count--;
    return true;
}

bool particles_sort(particles *all, const int cells[3], const compute *cpu, float *fastest) {
    particle_sort sort = {.all = all, .cells = cells, .gone = 1};
    for (int axis = 0; axis < 3; axis++) {
        sort.tiles_along[axis] = cells[axis] / TILE_EDGE + 1;
        sort.gone *= sort.tiles_along[axis];
    }
    share_out(&sort, int_min(pool_threads(cpu->workers), SORT_MOST_CHUNKS));
    if (!find_origins(&sort, cpu)) return false;
    for (int i = all->sorted; i < all->count; i++) all->ids.at[all->row[all->origin[i]]] = -1;
    all->count = all->sorted;
    pool_for(cpu->workers, all->count, MOVE_GRAIN, move_positions, all);
    pool_for(cpu->workers, all->count, MOVE_GRAIN, move_velocities, all);
    adopt_moved_arrays(all);
    *fastest = sort.fastest;
    return true;
}
