/* A stable counting sort by cube. Each chunk of particles has tallies only for the tiles that it reaches, which are
 * few, since the particles were in order a step ago. */
#include "liquid/sort.h"

#include "math/wide.h"

enum { LEAST_GRAIN = 2048, MOVE_GRAIN = 1024, TILE_GRAIN = 8, CHUNKS_A_THREAD = 3 };

/* A chunk's count for each cube of a tile, and later its next place there; NULL if it does not reach that tile. */
static int32_t *tallies_of(const particle_sort *sort, int chunk, int tile) {
    const int32_t mark = sort_marks_of(sort, chunk)[tile];
    return mark ? sort->all->tallies.at + (size_t)(mark - 1) * TILE_CUBES : NULL;
}

static quad_int tile_origin(const particle_sort *sort, int tile) {
    const int *along = sort->tiles_along;
    return TILE_EDGE * (quad_int){tile % along[0], tile / along[0] % along[1], tile / along[0] / along[1], 0};
}

static int tile_number(const particle_sort *sort, const particle_tile *tile) {
    const quad_int at = tile->origin / TILE_EDGE;
    return at[0] + sort->tiles_along[0] * (at[1] + sort->tiles_along[1] * at[2]);
}

/* Numbers each chunk's marks, from 1. The last tile of the list, for now, is that of the particles that go. */
static bool list_tiles(particle_sort *sort) {
    particles *all = sort->all;
    int marked = 0;
    for (int chunk = 0; chunk < sort->chunks; chunk++) {
        int32_t *marks = sort_marks_of(sort, chunk);
        for (int tile = 0; tile <= sort->gone; tile++)
            if (marks[tile]) marks[tile] = ++marked;
        sort->marked[chunk + 1] = marked;
    }
    all->tiles.count = 0;
    for (int tile = 0; tile <= sort->gone; tile++) {
        bool reached = tile == sort->gone;
        for (int chunk = 0; chunk < sort->chunks; chunk++) reached |= sort_marks_of(sort, chunk)[tile] != 0;
        if (reached && !list_push(&all->tiles, ((particle_tile){.origin = tile_origin(sort, tile)}))) return false;
    }
    return marked <= INT32_MAX / TILE_CUBES && list_renew(&all->tallies, marked * TILE_CUBES);
}

/* From here on, a key is the place of its tally. */
static void count_cubes(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const int chunk = begin / sort->grain, first = sort->marked[chunk] * TILE_CUBES;
    const int32_t *marks = sort_marks_of(sort, chunk);
    int32_t *key = sort->all->key, *tallies = sort->all->tallies.at;
    memset(tallies + first, 0, (size_t)(sort->marked[chunk + 1] * TILE_CUBES - first) * sizeof *tallies);
    for (int i = begin; i < end; i++) {
        const uint32_t place =
            (uint32_t)(marks[(uint32_t)key[i] / TILE_CUBES] - 1) * TILE_CUBES + (uint32_t)key[i] % TILE_CUBES;
        key[i] = (int32_t)place;
        tallies[place]++;
    }
}

/* Turns counts into places within the tile, and leaves its number of particles in its `end`. */
static void lay_out_tile(const particle_sort *sort, particle_tile *tile) {
    int32_t *tallies[SORT_MOST_CHUNKS], place = 0;
    int chunks = 0;
    for (int chunk = 0; chunk < sort->chunks; chunk++)
        if ((tallies[chunks] = tallies_of(sort, chunk, tile_number(sort, tile)))) chunks++;
    for (int row = 0, cube = 0; row < TILE_EDGE * TILE_EDGE; row++) {
        unsigned occupied = 0;
        for (int x = 0; x < TILE_EDGE; x++, cube++) {
            const int32_t first = place;
            for (int chunk = 0; chunk < chunks; chunk++) {
                const int32_t count = tallies[chunk][cube];
                tallies[chunk][cube] = place;
                place += count;
            }
            occupied |= (unsigned)(place > first) << x;
        }
        tile->occupied[row] = (uint8_t)occupied;
    }
    tile->end = place;
}

static void lay_out_cubes(void *context, int begin, int end) {
    const particle_sort *sort = context;
    for (int index = begin; index < end; index++) lay_out_tile(sort, &sort->all->tiles.at[index]);
}

static void lay_out_tiles(particles *all) {
    for (int index = 0, next = 0; index < all->tiles.count; index++) {
        all->tiles.at[index].begin = all->sorted = next;
        next = all->tiles.at[index].end += next;
    }
}

static void place_particles(void *context, int begin, int end) {
    const particle_sort *sort = context;
    const particles *all = sort->all;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        int32_t *tallies = tallies_of(sort, begin / sort->grain, tile_number(sort, tile));
        for (int cube = 0, first = tile->begin; tallies && cube < TILE_CUBES; cube++) tallies[cube] += first;
    }
    const int32_t *key = all->key;
    int32_t *next = all->tallies.at, *origin = all->origin;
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
    for (int i = begin; i < end; i++) all.cube[i] = (uint32_t)all.key[all.origin[i]] % TILE_CUBES;
    memset(all.visible_corners + begin, ALL_CORNERS, (size_t)(end - begin));
}

/* The targets and keys have been used, so their arrays take the sorted velocities and rows. */
static void move_the_rest(void *context, int begin, int end) {
    const particles all = *(const particles *)context;
    gather(all.target, all.velocity, all.origin, begin, end);
    for (int i = begin; i < end; i++) all.key[i] = all.row[all.origin[i]];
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

static bool find_origins(particle_sort *sort, const compute *cpu) {
    particles *all = sort->all;
    const int most_chunks = int_min(CHUNKS_A_THREAD * pool_threads(cpu->workers), SORT_MOST_CHUNKS);
    sort->grain = (int_max(int_max(LEAST_GRAIN, sort->gone), all->count / most_chunks) / LANES + 1) * LANES;
    sort->chunks = pool_chunks(all->count, sort->grain);
    if (!list_renew(&all->marks, sort->chunks * (sort->gone + 1))) return false;
    if (!kernel_try_for(cpu, all->count, sort->grain, sort_make_keys, sort)) return false;
    if (!list_tiles(sort)) return false;
    if (!pool_try_for(cpu->workers, all->count, sort->grain, count_cubes, sort)) return false;
    pool_for(cpu->workers, all->tiles.count, TILE_GRAIN, lay_out_cubes, sort);
    lay_out_tiles(all);
    if (!pool_try_for(cpu->workers, all->count, sort->grain, place_particles, sort)) return false;
    all->tiles.count--;
    return true;
}

bool particles_sort(particles *all, const int cells[3], const compute *cpu, float *fastest) {
    particle_sort sort = {.all = all, .cells = cells, .gone = 1};
    for (int axis = 0; axis < 3; axis++) {
        sort.tiles_along[axis] = cells[axis] / TILE_EDGE + 1;
        sort.gone *= sort.tiles_along[axis];
    }
    if (!find_origins(&sort, cpu)) return false;
    for (int i = all->sorted; i < all->count; i++) all->ids.at[all->row[all->origin[i]]] = -1;
    all->count = all->sorted;
    if (!pool_try_for(cpu->workers, all->count, MOVE_GRAIN, move_positions, all)) return false;
    if (!pool_try_for(cpu->workers, all->count, MOVE_GRAIN, move_the_rest, all)) return false;
    adopt_moved_arrays(all);
    all->has_targets = false;
    float squared = 0;
    for (int chunk = 0; chunk < sort.chunks; chunk++) squared = float_max(squared, sort.fastest_squared[chunk]);
    *fastest = sqrtf(squared);
    return true;
}
