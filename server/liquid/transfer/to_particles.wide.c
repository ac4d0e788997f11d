/* The kernel of to_particles.h. The lanes are eight particles of one run. */
#include "liquid/transfer/to_particles.h"

#include "liquid/transfer/stencil.h"
#include "liquid/viscosity/explicit.h"
#include "math/random.h"

/* A smooth displacement cannot separate particles that nearly coincide, so those at a volume fraction over this take
 * a random walk. Tuned by eye: less evens out the particles sooner, and stirs liquid that is at rest. */
static const float CLUMPED_FRACTION = 1.2F;

/* Cells² in a fall time, for each unit of volume fraction over that, up to 1: the square of the width of the box
 * from which a random step is drawn. Tuned by eye: more parts clumps sooner, and adds noise to the positions. */
static const float CLUMP_DIFFUSION = 4.5F;

/* What is the same for every particle in a step. */
typedef struct {
    const particles *all;
    bounds inside;        /* cells: within the walls */
    vec3 fall;            /* m/s: g Δt */
    float dt_over_cell;   /* s/m: Δt / h */
    float viscous_rate;   /* see viscosity_explicit_rate */
    float walk_squared;   /* cells²: CLUMP_DIFFUSION for this step */
    float residual_share; /* β (residual.h) */
    uint64_t random_key;
} advection;

/* What the grid gives the particles of a batch. A run may write up to a vector beyond its end, and the next run
 * overwrites that. */
typedef struct {
    float velocity[3][BATCH_ROOM], displacement[3][BATCH_ROOM];
    float gradient[9][BATCH_ROOM]; /* in the order of a velocity_gradient */
    uint8_t flags[BATCH_ROOM];
} gathered;

/* Gives each hidden corner the mean of the known corners that share an edge of the cube with it, in layers. On that
 * edge's axis, both of its faces take the value of the known corner's face inside the cube. */
static void extrapolate_hidden(wide corners[CORNERS], unsigned seen) {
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

/* The samples of the corners' cells: each points to its velocities, by cell (grid.h). The offsets below, in floats,
 * lead from there to either field. */
typedef const float *corner_samples[CORNERS];

enum { OF_VELOCITY = 0, OF_DISPLACEMENT = LANES * LANES };

INLINE wide lerp(wide low, wide high, wide t) { return low + (high - low) * t; }

/* Trilinear interpolation, with its derivatives. Bit i of a value's number goes with place[i], from 0 to 1, and with
 * slopes[i]. */
INLINE wide interpolate(const wide values[CORNERS], const wide place[3], wide slopes[3]) {
    wide differences[4], edges[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        differences[i] = values[2 * i + 1] - values[2 * i];
        edges[i] = values[2 * i] + differences[i] * place[0];
    }
    const wide low = lerp(edges[0], edges[1], place[1]), high = lerp(edges[2], edges[3], place[1]);
    slopes[0] =
        lerp(lerp(differences[0], differences[1], place[1]), lerp(differences[2], differences[3], place[1]), place[2]);
    slopes[1] = lerp(edges[1] - edges[0], edges[3] - edges[2], place[2]);
    slopes[2] = high - low;
    return low + slopes[2] * place[2];
}

/* One component of a field on the faces, for the eight particles from `i` on, and its derivatives along each axis. */
INLINE wide face_value(const corner_samples cells, int field, const stencil_batch *batch, int i, int axis,
                       wide slopes[3]) {
    const wide_int in_higher = wide_load_int(&batch->in_higher[axis][i]);
    wide values[CORNERS], place[3];
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        const int lane = field + grid_face_lane(2 * axis + (corner >> axis & 1));
        values[corner] = wide_select(in_higher, wide_splat(cells[corner | 1 << axis][lane]),
                                     wide_splat(cells[corner & ~(1 << axis)][lane]));
    }
    UNROLLED for (int along = 0; along < 3; along++) place[along] =
        wide_load(along == axis ? &batch->in_cell[along][i] : &batch->in_cube[along][i]);
    return interpolate(values, place, slopes);
}

INLINE wide centre_value(const corner_samples cells, int field, const stencil_batch *batch, int i) {
    wide values[CORNERS], place[3], unused[3];
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) values[corner] =
        wide_splat(cells[corner][field + LANE_CENTRE]);
    UNROLLED for (int axis = 0; axis < 3; axis++) place[axis] = wide_load(&batch->in_cube[axis][i]);
    return interpolate(values, place, unused);
}

INLINE void sample_grid(const corner_samples cells, const stencil_batch *batch, int i, gathered *out) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide slopes[3];
        wide_store(&out->displacement[axis][i], face_value(cells, OF_DISPLACEMENT, batch, i, axis, slopes));
        wide_store(&out->velocity[axis][i], face_value(cells, OF_VELOCITY, batch, i, axis, slopes));
        UNROLLED for (int along = 0; along < 3; along++) wide_store(&out->gradient[3 * along + axis][i], slopes[along]);
    }
    memset(&out->flags[i], 0, LANES);
}

/* For a cube with both liquid and air at its corners. Sub-grid particles have under half their weight on the liquid. */
INLINE void mark_subgrid(const corner_samples cells, const stencil_batch *batch, int i, gathered *out) {
    const unsigned subgrid = wide_bits(wide_less(centre_value(cells, OF_DISPLACEMENT, batch, i), wide_splat(0.5F)));
    UNROLLED for (int lane = 0; lane < LANES; lane++) out->flags[i + lane] =
        subgrid >> lane & 1 ? PARTICLE_SUBGRID | PARTICLE_EXTRAPOLATED : PARTICLE_EXTRAPOLATED;
}

/* Adds the random step r to the displacements. */
INLINE void part_clumps(const advection *how, const corner_samples cells, const stencil_batch *batch, int i, int end,
                        gathered *out) {
    const wide over = wide_min(centre_value(cells, OF_VELOCITY, batch, i) - CLUMPED_FRACTION, wide_splat(1));
    for (unsigned rest = wide_bits(wide_positive(over)) & ((1U << int_min(end - i, LANES)) - 1); rest;
         rest &= rest - 1) {
        const int lane = __builtin_ctz(rest);
        const vec3 step = random_offset(random_at(how->random_key, (uint64_t)batch->first + (uint64_t)(i + lane))) *
                          sqrtf(how->walk_squared * over[lane]);
        for (int axis = 0; axis < 3; axis++) out->displacement[axis][i + lane] += step[axis];
    }
}

/* For particles that see no liquid cell. */
INLINE void fall_freely(const advection *how, int first, int begin, int end, gathered *out) {
    const particles *all = how->all;
    for (int i = begin; i < end; i++) {
        const vec3 velocity = vec3_load(all->velocity, first + i) + how->fall;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            out->velocity[axis][i] = velocity[axis];
            out->displacement[axis][i] = 0;
        }
        for (int slope = 0; slope < 9; slope++) out->gradient[slope][i] = 0;
        out->flags[i] = PARTICLE_SUBGRID;
    }
}

/* Points `cells` to a copy in which the hidden corners have been filled in. */
static void replace_hidden(corner_samples cells, unsigned seen, transfer_line *copy) {
    for (int corner = 0; corner < CORNERS; corner++) {
        copy->velocity[corner] = wide_load(cells[corner] + OF_VELOCITY);
        copy->displacement[corner] = wide_load(cells[corner] + OF_DISPLACEMENT);
        cells[corner] = (const float *)&copy->velocity[corner];
    }
    extrapolate_hidden(copy->velocity, seen);
    extrapolate_hidden(copy->displacement, seen);
}

INLINE void gather_run(const advection *how, corner_samples cells, const stencil_batch *batch, int begin, int end,
                       gathered *out) {
    const unsigned seen = how->all->visible_corners[batch->first + begin];
    /* The greatest volume fraction at a corner, and the number of corners that are liquid. */
    float fullest = 0, liquid_corners = 0;
    transfer_line filled_in;
    if (seen != 0 && seen != ALL_CORNERS) replace_hidden(cells, seen, &filled_in);
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        fullest = float_max(fullest, cells[corner][OF_VELOCITY + LANE_CENTRE]);
        liquid_corners += cells[corner][OF_DISPLACEMENT + LANE_CENTRE];
    }
    if (seen == 0 || liquid_corners == 0) {
        fall_freely(how, batch->first, begin, end, out);
        return;
    }
    for (int i = begin; i < end; i += LANES) {
        sample_grid(cells, batch, i, out);
        if (liquid_corners < CORNERS) mark_subgrid(cells, batch, i, out);
        if (fullest > CLUMPED_FRACTION) part_clumps(how, cells, batch, i, end, out);
    }
}

/* Which of eight particles took their velocity from the grid. */
INLINE wide_int on_grid(const gathered *sampled, int i) {
    unsigned lanes = 0;
    UNROLLED for (int lane = 0; lane < LANES; lane++) lanes |= (unsigned)(sampled->flags[i + lane] != PARTICLE_SUBGRID)
                                                               << lane;
    return wide_mask(lanes);
}

INLINE void store_residuals(const advection *how, int first, int count, const gathered *sampled) {
    const particles *all = how->all;
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < count; i++)
            all->target[axis][first + i] =
                how->residual_share * (all->velocity[axis][first + i] - sampled->velocity[axis][i]);
}

/* Sets the targets, and stops particles at the walls as liquid_clamp_to_walls does. */
INLINE void advect(const advection *how, int first, int count, int axis, gathered *sampled) {
    const particles *all = how->all;
    /* Each target takes the place of its displacement, since a vector cannot be stored beyond the batch's particles. */
    float *targets = sampled->displacement[axis], *velocities = sampled->velocity[axis];
    float residuals[BATCH_ROOM]; /* a copy, since the targets beyond the batch may be another thread's */
    if (how->residual_share > 0) {
        memcpy(residuals, all->target[axis] + first, (size_t)count * sizeof(float));
        wide_store(residuals + count, wide_zero());
    }
    for (int i = 0; i < count; i += LANES) {
        wide velocity = wide_load(velocities + i);
        const wide unhindered =
            wide_load(all->position[axis] + first + i) + velocity * how->dt_over_cell + wide_load(targets + i);
        const wide allowed = wide_clamp(unhindered, how->inside.low[axis], how->inside.high[axis]);
        if (how->residual_share > 0) velocity += wide_keep(on_grid(sampled, i), wide_load(residuals + i));
        wide_store(targets + i, allowed);
        wide_store(velocities + i, wide_keep(~wide_positive((unhindered - allowed) * velocity), velocity));
    }
    memcpy(all->target[axis] + first, targets, (size_t)count * sizeof(float));
    memcpy(all->velocity[axis] + first, velocities, (size_t)count * sizeof(float));
}

/* Applies explicit viscosity, and transposes the gradients from arrays by component to a struct for each particle. */
INLINE void store_gradients(const gathered *sampled, int count, float viscous_rate, velocity_gradient *out) {
    for (int i = 0; i < count; i += LANES) {
        wide rows[9];
        UNROLLED for (int slope = 0; slope < 9; slope++) rows[slope] = wide_load(&sampled->gradient[slope][i]);
        viscosity_relax_gradients(rows, viscous_rate);
        wide_transpose(rows);
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            if (i + lane == count) break;
            memcpy(&out[i + lane], &rows[lane], sizeof *rows);
            out[i + lane].along[2][2] = rows[LANES][lane];
        }
    }
}

INLINE void gather_tile(const advection *how, const liquid_grid *grid, const particle_tile *tile, bool for_residuals) {
    const particles *all = how->all;
    stencil_batch batch;
    stencil_row near = {.row = -1};
    gathered sampled;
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
            UNROLLED for (int line = 0; line < 5; line++)
                stencil_fetch(all->gradient + first + begin, CACHE_LINE * line);
            gather_run(how, cells, &batch, begin, batch.run_ends[run], &sampled);
        }
        if (for_residuals) {
            store_residuals(how, first, batch.count, &sampled);
            continue;
        }
        for (int axis = 0; axis < 3; axis++) advect(how, first, batch.count, axis, &sampled);
        store_gradients(&sampled, batch.count, how->viscous_rate, all->gradient + first);
        memcpy(all->flags + first, sampled.flags, (size_t)batch.count);
    }
}

INLINE void gather_tiles(const to_particles_pass *pass, int begin, int end, bool for_residuals) {
    const liquid_params *params = pass->params;
    const particles all = *pass->all; /* a copy, whose pointers no store can change */
    const float dt = pass->step->dt;
    const advection how = {
        .all = &all,
        .inside = params->within_walls,
        .fall = params->gravity * dt,
        .dt_over_cell = dt / (float)params->cell,
        .viscous_rate = viscosity_explicit_rate(params, dt),
        .walk_squared = CLUMP_DIFFUSION * dt / params->fall_time,
        .residual_share = pass->step->residual_share,
        .random_key = random_at(random_at(params->seed, RANDOM_SCATTER), pass->step->number),
    };
    for (int tile = begin; tile < end; tile++) gather_tile(&how, pass->grid, &all.tiles.at[tile], for_residuals);
}

void KERNEL(to_particles_gather)(void *context, int begin, int end) { gather_tiles(context, begin, end, false); }

void KERNEL(to_particles_find_residuals)(void *context, int begin, int end) { gather_tiles(context, begin, end, true); }
