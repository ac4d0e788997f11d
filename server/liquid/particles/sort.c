#include "liquid/particles/sort.h"

#include "math/wide.h"

/* Sizes of batches. */
enum { LEAST_GRAIN = 2048, MOVE_GRAIN = 1024, TILE_GRAIN = 8, CHUNKS_A_THREAD = 3 };

/* A chunk's bin for each cube of a tile, or NULL if it does not reach that tile. A bin holds a count after pass 2,
 * and the index for the next particle after pass 3. */
static int32_t *histogram_of(const particle_sort *sort, int chunk, int tile) {
    const int32_t mark = sort_marks_of(sort, chunk)[tile];
    return mark ? sort->all->scratch.histograms.at + (size_t)(mark - 1) * TILE_CUBES : NULL;
}

static quad_int tile_origin(const particle_sort *sort, int tile) {
    const int *along = sort->tiles_along;
    return TILE_EDGE * (quad_int){tile % along[0], tile / along[0] % along[1], tile / along[0] / along[1], 0};
}

static int tile_number(const particle_sort *sort, const particle_tile *tile) {
    const quad_int at = tile->origin / TILE_EDGE;
    return at[0] + sort->tiles_along[0] * (at[1] + sort->tiles_along[1] * at[2]);
}

/* Numbers the histograms, and lists the tiles that any chunk reaches. The list ends with the tile `outside`. */
static bool list_tiles(particle_sort *sort) {
    particles *all = sort->all;
    int marked = 0;
    for (int chunk = 0; chunk < sort->chunks; chunk++) {
        int32_t *marks = sort_marks_of(sort, chunk);
        for (int tile = 0; tile <= sort->outside; tile++)
            if (marks[tile]) marks[tile] = ++marked;
        sort->first_histogram[chunk + 1] = marked;
    }
    all->tiles.count = 0;
    for (int tile = 0; tile <= sort->outside; tile++) {
        bool reached = tile == sort->outside;
        for (int chunk = 0; chunk < sort->chunks; chunk++) reached |= sort_marks_of(sort, chunk)[tile] != 0;
        if (reached && !list_push(&all->tiles, ((particle_tile){.origin = tile_origin(sort, tile)}))) return false;
    }
    return marked <= INT32_MAX / TILE_CUBES && list_renew(&all->scratch.histograms, marked * TILE_CUBES);
}

/* Pass 2. It replaces each key by the index of the particle's bin among all the histograms. */
static void count_cubes(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const int chunk = begin / sort->grain, first = sort->first_histogram[chunk] * TILE_CUBES;
    const int32_t *marks = sort_marks_of(sort, chunk);
    int32_t *key = sort->all->scratch.key, *bins = sort->all->scratch.histograms.at;
    memset(bins + first, 0, (size_t)(sort->first_histogram[chunk + 1] * TILE_CUBES - first) * sizeof *bins);
    for (int i = begin; i < end; i++) {
        const uint32_t place =
            (uint32_t)(marks[(uint32_t)key[i] / TILE_CUBES] - 1) * TILE_CUBES + (uint32_t)key[i] % TILE_CUBES;
        key[i] = (int32_t)place;
        bins[place]++;
    }
}

/* Pass 3, within a tile: turns counts into indices from its start, and leaves its number of particles in its `end`. */
static void lay_out_tile(const particle_sort *sort, particle_tile *tile) {
    int32_t *bins[SORT_MOST_CHUNKS], place = 0;
    int chunks = 0;
    for (int chunk = 0; chunk < sort->chunks; chunk++)
        if ((bins[chunks] = histogram_of(sort, chunk, tile_number(sort, tile)))) chunks++;
    for (int line = 0, cube = 0; line < TILE_EDGE * TILE_EDGE; line++) {
        unsigned occupied = 0;
        for (int x = 0; x < TILE_EDGE; x++, cube++) {
            const int32_t first = place;
            for (int chunk = 0; chunk < chunks; chunk++) {
                const int32_t count = bins[chunk][cube];
                bins[chunk][cube] = place;
                place += count;
            }
            occupied |= (unsigned)(place > first) << x;
        }
        tile->occupied[line] = (uint8_t)occupied;
    }
    tile->end = place;
}

static void lay_out_cubes(void *context, int begin, int end) {
    const particle_sort *sort = context;
    for (int index = begin; index < end; index++) lay_out_tile(sort, &sort->all->tiles.at[index]);
}

/* Pass 3, across tiles. The last is `outside`, so `sorted` ends as the number of particles that stay. */
static void lay_out_tiles(particles *all) {
    for (int index = 0, next = 0; index < all->tiles.count; index++) {
        all->tiles.at[index].begin = all->sorted = next;
        next = all->tiles.at[index].end += next;
    }
}

/* Pass 4: adds each tile's start to the chunk's bins, and writes `origin`. */
static void place_particles(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const particles *all = sort->all;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        int32_t *bins = histogram_of(sort, begin / sort->grain, tile_number(sort, tile));
        for (int cube = 0, first = tile->begin; bins && cube < TILE_CUBES; cube++) bins[cube] += first;
    }
    const int32_t *key = all->scratch.key;
    int32_t *next = all->scratch.histograms.at, *origin = all->origin;
    for (int i = begin; i < end; i++) origin[next[key[i]]++] = i;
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

static void move_positions(void *context, int begin, int end) {
    const particles all = *(const particles *)context;
    gather(all.position, all.target, all.origin, begin, end);
    for (int i = begin; i < end; i++) all.cube[i] = (uint32_t)all.scratch.key[all.origin[i]] % TILE_CUBES;
    memset(all.visible_corners + begin, ALL_CORNERS, (size_t)(end - begin));
}

/* The targets and keys are no longer needed, so their arrays receive the sorted velocities and ranks.
 * adopt_moved_arrays then swaps the pointers. */
static void move_velocities_and_ranks(void *context, int begin, int end) {
    const particles all = *(const particles *)context;
    gather(all.target, all.velocity, all.origin, begin, end);
    for (int i = begin; i < end; i++) all.scratch.key[i] = all.rank[all.origin[i]];
}

static void adopt_moved_arrays(particles *all) {
    for (int axis = 0; axis < 3; axis++) {
        float *sorted = all->target[axis];
        all->target[axis] = all->velocity[axis];
        all->velocity[axis] = sorted;
    }
    int32_t *ranks = all->scratch.key;
    all->scratch.key = all->rank;
    all->rank = ranks;
}

static bool find_origins(particle_sort *sort, const compute *cpu) {
    particles *all = sort->all;
    const int most_chunks = int_min(CHUNKS_A_THREAD * pool_threads(cpu->workers), SORT_MOST_CHUNKS);
    sort->grain = (int_max(int_max(LEAST_GRAIN, sort->outside), all->count / most_chunks) / LANES + 1) * LANES;
    sort->chunks = pool_chunks(all->count, sort->grain);
    ASSERT(sort->chunks <= SORT_MOST_CHUNKS);
    if (!list_renew(&all->scratch.marks, sort->chunks * (sort->outside + 1))) return false;
    if (!kernel_try_for(cpu, all->count, sort->grain, sort_make_keys, sort)) return false;
    if (!list_tiles(sort)) return false;
    if (!pool_try_for(cpu->workers, all->count, sort->grain, count_cubes, sort)) return false;
    pool_for(cpu->workers, all->tiles.count, TILE_GRAIN, lay_out_cubes, sort);
    lay_out_tiles(all);
    if (!pool_try_for(cpu->workers, all->count, sort->grain, place_particles, sort)) return false;
    all->tiles.count--; /* drops `outside` */
    return true;
}

/* The tiles cover the particles without gaps. Within one, the cubes rise and are marked as occupied, and the particles
 * of a cube keep their former order. */
static void check_order(const particles *all) {
    int next = 0;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        ASSERT(tile->begin == next && tile->end > next);
        ASSERT(!quad_bits(particles_cube_in_tile(tile, all->cube[next]) != cube_of(vec3_load(all->position, next))));
        int64_t previous = -1;
        for (; next < tile->end; next++) {
            const int64_t rank = (int64_t)all->cube[next] << 32 | all->origin[next];
            ASSERT(rank > previous);
            ASSERT(tile->occupied[all->cube[next] / TILE_EDGE] >> all->cube[next] % TILE_EDGE & 1);
            previous = rank;
        }
    }
    ASSERT(next == all->count);
}

bool particles_sort(particles *all, const int cells[3], const compute *cpu, float *fastest) {
    particle_sort sort = {.all = all, .cells = cells, .outside = 1};
    for (int axis = 0; axis < 3; axis++) {
        sort.tiles_along[axis] = cells[axis] / TILE_EDGE + 1;
        sort.outside *= sort.tiles_along[axis];
    }
    if (!find_origins(&sort, cpu)) return false;
    for (int i = all->sorted; i < all->count; i++) all->ids.at[all->rank[all->origin[i]]] = -1;
    all->count = all->sorted;
    if (!pool_try_for(cpu->workers, all->count, MOVE_GRAIN, move_positions, all)) return false;
    if (!pool_try_for(cpu->workers, all->count, MOVE_GRAIN, move_velocities_and_ranks, all)) return false;
    adopt_moved_arrays(all);
    all->has_targets = false;
    if (CHECKED_BUILD) check_order(all);
    float squared = 0;
    for (int chunk = 0; chunk < sort.chunks; chunk++) squared = float_max(squared, sort.fastest_squared[chunk]);
    *fastest = sqrtf(squared);
    return true;
}
