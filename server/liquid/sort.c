/* Two stable counting sorts: all particles by tile, then each tile by cube. */
#include "liquid/sort.h"

#include "base/wide.h"

enum { LEAST_GRAIN = 4096, MOVE_GRAIN = 8192 };

/* A chunk's count for each tile, and later its next place in each. */
static int32_t *tallies_of(const particle_sort *sort, int chunk) {
    return sort->all->tallies.at + (size_t)chunk * (sort->gone + 1);
}

static void count_tiles(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const int32_t *key = sort->all->key;
    int32_t *tallies = tallies_of(sort, begin / sort->grain);
    memset(tallies, 0, ((size_t)sort->gone + 1) * sizeof *tallies);
    for (int i = begin; i < end; i++) tallies[(uint32_t)key[i] / TILE_CUBES]++;
}

static quad_int tile_origin(const particle_sort *sort, int tile) {
    const int *along = sort->tiles_along;
    return TILE_EDGE * (quad_int){tile % along[0], tile / along[0] % along[1], tile / along[0] / along[1], 0};
}

/* Turns the counts into places, and lists the tiles that are in use. */
static bool lay_out_tiles(const particle_sort *sort, int chunks) {
    particles *all = sort->all;
    int next = 0;
    all->tiles.count = 0;
    for (int tile = 0; tile <= sort->gone; tile++) {
        int begin = next;
        for (int chunk = 0; chunk < chunks; chunk++) {
            int32_t *tally = &tallies_of(sort, chunk)[tile], count = *tally;
            *tally = next;
            next += count;
        }
        if (tile == sort->gone)
            all->sorted = begin;
        else if (next > begin &&
                 !list_push(&all->tiles,
                            ((particle_tile){.origin = tile_origin(sort, tile), .begin = begin, .end = next})))
            return false;
    }
    return true;
}

static void place_in_tiles(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const int32_t *key = sort->all->key;
    int32_t *next = tallies_of(sort, begin / sort->grain), *by_tile = sort->all->by_tile;
    for (int i = begin; i < end; i++) by_tile[next[(uint32_t)key[i] / TILE_CUBES]++] = i;
}

static void sort_tile(const particles *all, particle_tile *tile) {
    const int32_t *key = all->key, *by_tile = all->by_tile;
    int32_t next[TILE_CUBES] = {0}, *origin = all->origin;
    uint16_t *cubes = all->cube;
    const int begin = tile->begin, end = tile->end;
    for (int i = begin; i < end; i++) next[(uint32_t)key[by_tile[i]] % TILE_CUBES]++;
    for (int row = 0, place = begin; row < TILE_EDGE * TILE_EDGE; row++) {
        unsigned occupied = 0;
        for (int x = 0; x < TILE_EDGE; x++) {
            int32_t *tally = &next[row * TILE_EDGE + x], count = *tally;
            occupied |= (unsigned)(count > 0) << x;
            *tally = place;
            place += count;
        }
        tile->occupied[row] = (uint8_t)occupied;
    }
    for (int i = begin; i < end; i++) {
        int from = by_tile[i];
        uint32_t cube = (uint32_t)key[from] % TILE_CUBES;
        int to = next[cube]++;
        origin[to] = from;
        cubes[to] = (uint16_t)cube;
    }
    memset(all->seen + begin, ALL_CORNERS, (size_t)(end - begin));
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

static void sort_tiles(void *context, int begin, int end) {
    const particles *all = context;
    for (particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++) {
        sort_tile(all, tile);
        gather(all->position, all->target, all->origin, tile->begin, tile->end);
    }
}

/* The targets and keys have been used, so their arrays take the sorted velocities and rows. */
static void move_the_rest(void *context, int begin, int end) {
    const particles *all = context;
    gather(all->target, all->velocity, all->origin, begin, end);
    for (int i = begin; i < end; i++) all->key[i] = all->row[all->origin[i]];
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

bool particles_sort(particles *all, const int cells[3], const compute *cpu, float *fastest) {
    particle_sort sort = {.all = all, .cells = cells, .gone = 1};
    for (int axis = 0; axis < 3; axis++) {
        sort.tiles_along[axis] = cells[axis] / TILE_EDGE + 1;
        sort.gone *= sort.tiles_along[axis];
    }
    int most_chunks = int_min(pool_threads(cpu->workers), SORT_MOST_CHUNKS);
    sort.grain = int_max(LEAST_GRAIN, (all->count / most_chunks / LANES + 1) * LANES);
    int chunks = pool_chunks(all->count, sort.grain);
    if (!list_renew(&all->tallies, chunks * (sort.gone + 1))) return false;

    kernel_for(cpu, all->count, sort.grain, sort_make_keys, &sort);
    pool_for(cpu->workers, all->count, sort.grain, count_tiles, &sort);
    if (!lay_out_tiles(&sort, chunks)) return false;
    pool_for(cpu->workers, all->count, sort.grain, place_in_tiles, &sort);
    for (int i = all->sorted; i < all->count; i++) all->ids.at[all->row[all->by_tile[i]]] = -1;
    all->count = all->sorted;
    pool_for(cpu->workers, all->tiles.count, 1, sort_tiles, all);
    pool_for(cpu->workers, all->count, MOVE_GRAIN, move_the_rest, all);
    adopt_moved_arrays(all);

    float squared = 0;
    for (int chunk = 0; chunk < chunks; chunk++) squared = float_max(squared, sort.fastest_squared[chunk]);
    *fastest = sqrtf(squared);
    return true;
}
