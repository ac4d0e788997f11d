/* Grid to particles, by APIC, and each particle's move. The lanes are eight particles of one run. */
#include "liquid/kernels.h"
#include "liquid/stencil.h"
#include "math/random.h"

/* A smooth field cannot part a clump, so particles where the fill is over this take a random walk. */
static const float CLUMPED = 1.2F;
static const float SCATTER_RATE = 4.5F; /* cells² for each unit of fill, in a fall time */

static const float FILM = 0.25F; /* cells: a particle this near a wall is lying on it */

typedef struct {
    const particles *all;
    bounds inside;
    unsigned axes;       /* a bit for each that the scene has */
    vec3 fall;           /* m/s gained in the step */
    float cells_a_speed; /* moved in the step, for each m/s */
    float film_slip;
    float scatter_squared; /* cells² */
    uint64_t random_key;
} mover;

/* What the grid gives the particles of a batch. A run may write beyond its end, where the next then writes. */
typedef struct {
    float velocity[3][BATCH_ROOM], shift[3][BATCH_ROOM];
    float gradient[9][BATCH_ROOM]; /* in the order of a velocity_gradient */
    uint8_t flags[BATCH_ROOM];
} gathered;

/* Gives each hidden corner the mean of the known ones beside it; along that edge, the face inside the cube. */
static void fill_hidden(wide corners[CORNERS], unsigned seen) {
    for (unsigned known = seen; known != ALL_CORNERS;) {
        unsigned before = known;
        for (int corner = 0; corner < CORNERS; corner++) {
            if (before >> corner & 1) continue;
            wide sum = wide_zero();
            int count = 0;
            for (int axis = 0; axis < 3; axis++) {
                if (!(before >> (corner ^ 1 << axis) & 1)) continue;
                sum += corners[corner ^ 1 << axis];
                count++;
            }
            if (count == 0) continue;
            corners[corner] = sum / (float)count;
            known |= 1U << corner;
            for (int axis = 0; axis < 3; axis++) {
                int other = corner ^ 1 << axis;
                if (!(before >> other & 1)) continue;
                corners[corner][axis] = corners[corner][4 + axis] = corners[other][stencil_inner_lane(other, axis)];
            }
        }
    }
}

/* The samples of the corners' cells: each a vector as in grid.h, with that of the shift a line further on. */
typedef const float *corner_samples[CORNERS];

enum { OF_VELOCITY = 0, OF_SHIFT = LANES * LANES };

INLINE wide between(wide low, wide high, wide share) { return low + (high - low) * share; }

/* Trilinear. Bit i of a value's number goes with shares[i], and so with slopes[i]. */
INLINE wide interpolate(const wide values[CORNERS], const wide shares[3], wide slopes[3]) {
    wide rises[4], edges[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        rises[i] = values[2 * i + 1] - values[2 * i];
        edges[i] = values[2 * i] + rises[i] * shares[0];
    }
    const wide low = between(edges[0], edges[1], shares[1]), high = between(edges[2], edges[3], shares[1]);
    slopes[0] = between(between(rises[0], rises[1], shares[1]), between(rises[2], rises[3], shares[1]), shares[2]);
    slopes[1] = between(edges[1] - edges[0], edges[3] - edges[2], shares[2]);
    slopes[2] = high - low;
    return low + slopes[2] * shares[2];
}

/* One component of a field on the faces, for the particles from `i` on. The slopes are along each axis. */
INLINE wide face_value(const corner_samples cells, int field, const stencil_batch *batch, int i, int axis,
                       wide slopes[3]) {
    const wide_int in_higher = wide_load_int(&batch->in_higher[axis][i]);
    wide values[CORNERS], shares[3];
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        const int lane = field + grid_face_lane(2 * axis + (corner >> axis & 1));
        values[corner] = wide_select(in_higher, wide_splat(cells[corner | 1 << axis][lane]),
                                     wide_splat(cells[corner & ~(1 << axis)][lane]));
    }
    UNROLLED for (int along = 0; along < 3; along++) shares[along] =
        wide_load(along == axis ? &batch->in_cell[along][i] : &batch->in_cube[along][i]);
    return interpolate(values, shares, slopes);
}

INLINE wide centre_value(const corner_samples cells, int field, const stencil_batch *batch, int i) {
    wide values[CORNERS], shares[3], unused[3];
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) values[corner] =
        wide_splat(cells[corner][field + LANE_CENTRE]);
    UNROLLED for (int axis = 0; axis < 3; axis++) shares[axis] = wide_load(&batch->in_cube[axis][i]);
    return interpolate(values, shares, unused);
}

INLINE void follow_grid(const corner_samples cells, const stencil_batch *batch, int i, gathered *out) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide slopes[3];
        wide_store(&out->shift[axis][i], face_value(cells, OF_SHIFT, batch, i, axis, slopes));
        wide_store(&out->velocity[axis][i], face_value(cells, OF_VELOCITY, batch, i, axis, slopes));
        UNROLLED for (int along = 0; along < 3; along++) wide_store(&out->gradient[3 * along + axis][i], slopes[along]);
    }
    memset(&out->flags[i], 0, LANES);
}

INLINE void mark_stranded(const corner_samples cells, const stencil_batch *batch, int i, gathered *out) {
    const unsigned stranded = wide_bits(wide_less(centre_value(cells, OF_SHIFT, batch, i), wide_splat(0.5F)));
    UNROLLED for (int lane = 0; lane < LANES; lane++) out->flags[i + lane] =
        stranded >> lane & 1 ? PARTICLE_SUBGRID | PARTICLE_EXTRAPOLATED : 0;
}

INLINE void part_clumps(const mover *how, const corner_samples cells, const stencil_batch *batch, int i, int end,
                        gathered *out) {
    const wide over = wide_min(centre_value(cells, OF_VELOCITY, batch, i) - CLUMPED, wide_splat(1));
    for (unsigned rest = wide_bits(wide_positive(over)) & ((1U << int_min(end - i, LANES)) - 1); rest;
         rest &= rest - 1) {
        const int lane = __builtin_ctz(rest);
        const vec3 walk = random_offset(random_at(how->random_key, (uint64_t)batch->first + (uint64_t)(i + lane))) *
                          sqrtf(how->scatter_squared * over[lane]);
        for (int axis = 0; axis < 3; axis++) out->shift[axis][i + lane] += walk[axis];
    }
}

INLINE void fly(const mover *how, int first, int begin, int end, gathered *out) {
    const particles *all = how->all;
    for (int i = begin; i < end; i++) {
        vec3 position = vec3_load(all->position, first + i), velocity = vec3_load(all->velocity, first + i) + how->fall;
        quad_int on_wall = (position - how->inside.low < FILM) | (how->inside.high - position < FILM);
        if (quad_bits(on_wall) & how->axes) velocity *= how->film_slip;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            out->velocity[axis][i] = velocity[axis];
            out->shift[axis][i] = 0;
        }
        for (int slope = 0; slope < 9; slope++) out->gradient[slope][i] = 0;
        out->flags[i] = PARTICLE_SUBGRID;
    }
}

/* Points `cells` to a copy in which the hidden corners have been filled in. */
static void see_past_hidden(corner_samples cells, unsigned seen, transfer_line *copy) {
    for (int corner = 0; corner < CORNERS; corner++) {
        copy->velocity[corner] = wide_load(cells[corner] + OF_VELOCITY);
        copy->shift[corner] = wide_load(cells[corner] + OF_SHIFT);
        cells[corner] = (const float *)&copy->velocity[corner];
    }
    fill_hidden(copy->velocity, seen);
    fill_hidden(copy->shift, seen);
}

INLINE void gather_run(const mover *how, corner_samples cells, const stencil_batch *batch, int begin, int end,
                       gathered *out) {
    const unsigned seen = how->all->visible_corners[batch->first + begin];
    float fullest = 0, liquid_corners = 0;
    transfer_line filled_in;
    if (seen != 0 && seen != ALL_CORNERS) see_past_hidden(cells, seen, &filled_in);
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        fullest = float_max(fullest, cells[corner][OF_VELOCITY + LANE_CENTRE]);
        liquid_corners += cells[corner][OF_SHIFT + LANE_CENTRE];
    }
    if (seen == 0 || liquid_corners == 0) {
        fly(how, batch->first, begin, end, out);
        return;
    }
    for (int i = begin; i < end; i += LANES) {
        follow_grid(cells, batch, i, out);
        if (liquid_corners < CORNERS) mark_stranded(cells, batch, i, out);
        if (fullest > CLUMPED) part_clumps(how, cells, batch, i, end, out);
    }
}

/* Sets the targets, and stops particles at the walls as liquid_clamp_to_walls does. */
INLINE void move(const mover *how, int first, int count, int axis, gathered *found) {
    const particles *all = how->all;
    float *targets = found->shift[axis], *velocities = found->velocity[axis];
    for (int i = 0; i < count; i += LANES) {
        const wide velocity = wide_load(velocities + i);
        const wide wanted =
            wide_load(all->position[axis] + first + i) + velocity * how->cells_a_speed + wide_load(targets + i);
        const wide allowed = wide_clamp(wanted, how->inside.low[axis], how->inside.high[axis]);
        wide_store(targets + i, allowed);
        wide_store(velocities + i, wide_keep(~wide_positive((wanted - allowed) * velocity), velocity));
    }
    memcpy(all->target[axis] + first, targets, (size_t)count * sizeof(float));
    memcpy(all->velocity[axis] + first, velocities, (size_t)count * sizeof(float));
}

INLINE void store_gradients(const gathered *found, int count, velocity_gradient *out) {
    for (int i = 0; i < count; i += LANES) {
        wide rows[LANES];
        UNROLLED for (int slope = 0; slope < LANES; slope++) rows[slope] = wide_load(&found->gradient[slope][i]);
        wide_transpose(rows);
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            if (i + lane == count) break;
            memcpy(&out[i + lane], &rows[lane], sizeof *rows);
            out[i + lane].along[2][2] = found->gradient[LANES][i + lane];
        }
    }
}

static void gather_tile(const mover *how, const liquid_grid *grid, const particle_tile *tile) {
    const particles *all = how->all;
    stencil_batch batch;
    stencil_row near = {.row = -1};
    gathered found;
    for (int first = tile->begin; first < tile->end; first += BATCH) {
        stencil_fill_batch(&batch, all, first, tile->end);
        for (int begin = 0, run = 0; begin < batch.count; begin = batch.run_ends[run++]) {
            const int cube = all->cube[first + begin];
            corner_samples cells;
            stencil_enter_row(&near, grid, tile, cube);
            UNROLLED for (int corner = 0; corner < CORNERS; corner++) cells[corner] =
                (const float *)grid_samples(grid, stencil_corner_cell(&near, cube, corner));
            stencil_fetch_ahead(all, first + begin, (const wide *)cells[CORNERS - 1]);
            UNROLLED for (int axis = 0; axis < 3; axis++) stencil_fetch(all->target[axis] + first + begin, 0);
            UNROLLED for (int line = 0; line < 5; line++) stencil_fetch(all->gradient + first + begin, 64 * line);
            gather_run(how, cells, &batch, begin, batch.run_ends[run], &found);
        }
        for (int axis = 0; axis < 3; axis++) move(how, first, batch.count, axis, &found);
        store_gradients(&found, batch.count, all->gradient + first);
        memcpy(all->flags + first, found.flags, (size_t)batch.count);
    }
}

void KERNEL(gather_tiles)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid *water = pass->water;
    const particles all = water->particles; /* a copy, whose pointers no store can change */
    const float dt = pass->step->dt;
    const mover how = {
        .all = &all,
        .inside = water->params.within_walls,
        .axes = (1U << water->grid.box.dimensions) - 1,
        .fall = water->params.gravity * dt,
        .cells_a_speed = dt / (float)water->grid.box.cell,
        .film_slip = liquid_film_slip(&water->params, pass->step),
        .scatter_squared = SCATTER_RATE * dt / water->params.fall_time,
        .random_key = random_at(random_at(water->params.seed, RANDOM_SCATTER), pass->step->number),
    };
    for (int tile = begin; tile < end; tile++) gather_tile(&how, &water->grid, &all.tiles.at[tile]);
}
