#include "solid/cloth/fem/plate.h"

#include "solid/cloth/elastic/stability.h"
#include "solid/cloth/fem/hinges.h"

static const float TINY = 1e-24F; /* guards against dividing by zero */

/* Radians: the dashpot sees no greater change of θ between passes, since that is a wing turning inside out.
 * Tuned by eye: more damps violent folds harder, and can fling crushed wings. */
static const float MAX_ANGLE_CHANGE = 0.5F;

/* ---- The angle ---- */

/* atan2(sine, cosine), good to 1 %, and to 1e-4 within a right angle. Adding the radius to the cosine halves the angle;
 * Padé's approximation to the arc tangent then gives a quarter of it. */
INLINE wide angle_of(wide cosine, wide sine) {
    UNROLLED for (int halving = 0; halving < 2; halving++) cosine += wide_sqrt(cosine * cosine + sine * sine + TINY);
    const wide tangent = sine / wide_max(cosine, wide_abs(sine) + TINY), square = tangent * tangent;
    return tangent * (60 + 16 * square) / (15 + 9 * square);
}

/* Returns θ, from the edges that leave corner 0, and finds its gradients. A tip's is its wing's normal over its height.
 * The edge's ends take the opposite of that, by the lever rule. */
INLINE wide measure_angle(const hinge_block *block, const wide3 edges[3], wide3 gradients[4]) {
    const wide per_length = 1 / wide_sqrt(wide3_dot(edges[0], edges[0]) + TINY);
    const wide3 axis = wide3_scale(edges[0], per_length);
    const wide3 normals[2] = {wide3_cross(axis, edges[1]), wide3_cross(edges[2], axis)}; /* as long as the heights */
    wide3 *tips = gradients + 2;
    wide heights_squared = wide_zero(), feet[2]; /* where each tip is along the edge, from 0 to 1 */
    UNROLLED for (int wing = 0; wing < 2; wing++) {
        const wide square = wide3_dot(normals[wing], normals[wing]) + TINY;
        tips[wing] = wide3_scale(normals[wing], 1 / square);
        feet[wing] = wide3_dot(edges[wing + 1], axis) * per_length;
        heights_squared += square;
    }
    gradients[0] = wide3_combine(feet[0] - 1, tips[0], feet[1] - 1, tips[1]);
    gradients[1] = wide3_combine(-feet[0], tips[0], -feet[1], tips[1]);

    /* The two share a factor, which is kept near 1 whatever the mesh's scale. */
    const wide scale = 1 / heights_squared, cosine = wide3_dot(normals[0], normals[1]) * scale;
    const wide sine = wide3_dot(normals[0], edges[2]) * scale;
    return angle_of(cosine * block->rest_cosine + sine * block->rest_sine,
                    sine * block->rest_cosine - cosine * block->rest_sine);
}

/* The bends a of both wings. */
INLINE void divide_angle(const hinge_block *block, wide angle, wide bends[2]) {
    bends[0] = block->angle_scale * angle * block->first_share + block->rotation;
    bends[1] = block->angle_scale * angle - bends[0];
}

/* ---- Forces ---- */

void KERNEL(plate_measure_bends)(void *context, int begin, int end) {
    const plate_pass pass = *(const plate_pass *)context;
    const plate bending = *pass.bending;
    const float unit = (float)pass.nodes->unit;
    for (int index = begin; index < end; index++) {
        hinge_block *block = &bending.blocks[index];
        wide3 edges[3];
        assembly_edges(pass.packed, unit, block->corners, 3, edges);
        const wide angle = measure_angle(block, edges, block->gradients);
        wide bends[2];
        divide_angle(block, angle, bends);
        block->angle_change = wide_clamp(angle - block->last_angle, -MAX_ANGLE_CHANGE, MAX_ANGLE_CHANGE);
        block->last_angle = angle;
        UNROLLED for (int wing = 0; wing < 2; wing++)
            wide_store(bending.bends + (2 * (size_t)index + wing) * LANES, bends[wing]);
    }
}

INLINE wide bends_at(const float *bends, const wide_int *wings) {
    const wide_int at = *wings;
    return (wide){bends[at[0]], bends[at[1]], bends[at[2]], bends[at[3]],
                  bends[at[4]], bends[at[5]], bends[at[6]], bends[at[7]]};
}

/* −moment × ∇θ. A crushed hinge's four forces fade alike, so they still conserve momentum, and its dashpot still takes
 * energy out. */
INLINE void store_corner_forces(const hinge_block *block, wide moment, quad *slots) {
    wide crushing = wide_zero();
    UNROLLED for (int i = 0; i < 4; i++) crushing +=
        block->fade_weights[i] * wide3_dot(block->gradients[i], block->gradients[i]);
    moment /= wide_max(crushing, wide_splat(1));
    UNROLLED for (int i = 0; i < 4; i++)
        assembly_store_forces(slots + i * LANES, wide3_scale(block->gradients[i], -moment));
}

void KERNEL(plate_fill_slots)(void *context, int begin, int end) {
    const plate bending = *((const plate_pass *)context)->bending;
    const float period = (float)bending.period, seconds = bending.seconds_used, rate = seconds > 0 ? 1 / seconds : 0;
    /* A force that is reused lags, which would add energy. So the moment is extrapolated to the middle of the period,
     * and beyond that by the damping of ringing. */
    const float lead = seconds > 0 ? (period - 1) / (2 * period) + RINGING_DAMPING : 0;
    for (int index = begin; index < end; index++) {
        hinge_block *block = &bending.blocks[index];
        wide moments[2]; /* N m: ∂E/∂a */
        UNROLLED for (int wing = 0; wing < 2; wing++) moments[wing] =
            block->stiffness[wing][0] * wide_load(bending.bends + (2 * (size_t)index + wing) * LANES) +
            block->stiffness[wing][1] * bends_at(bending.bends, &block->other_wings[wing][0]) +
            block->stiffness[wing][2] * bends_at(bending.bends, &block->other_wings[wing][1]);
        block->rotation = block->retention * block->rotation - block->compliance * (moments[0] - moments[1]);
        const wide moment = block->angle_scale * (moments[1] + block->first_share * (moments[0] - moments[1]));
        const wide damped = moment + lead * (moment - block->last_moment) + rate * block->damping * block->angle_change;
        block->last_moment = moment;
        store_corner_forces(block, damped, bending.forces.slots + 4 * LANES * (size_t)index);
    }
}

/* ---- Energy ---- */

INLINE void find_present_bends(const hinge_block *block, const node_set *nodes, wide bends[2]) {
    wide3 edges[3], unused_gradients[4];
    assembly_present_edges(nodes, block->corners, 3, edges);
    divide_angle(block, measure_angle(block, edges, unused_gradients), bends);
}

/* The energy may write no scratch, so it keeps the bends of the blocks that it has seen lately on the stack. A
 * triangle's hinges are listed close together in most meshes, so most blocks are measured only once. */
enum { CACHED_BLOCKS = 256 };

typedef struct {
    int tags[CACHED_BLOCKS]; /* the block in each place, plus 1 */
    wide bends[CACHED_BLOCKS][2];
} bend_cache;

INLINE const wide *cached_bends(bend_cache *cache, const plate_pass *pass, int index) {
    const unsigned place = (unsigned)index % CACHED_BLOCKS;
    if (cache->tags[place] != index + 1) {
        cache->tags[place] = index + 1;
        find_present_bends(&pass->bending->blocks[index], pass->nodes, cache->bends[place]);
    }
    return cache->bends[place];
}

/* A triangle's energy is Σᵢ aᵢ (Kᵢᵢ aᵢ / 2 + Kᵢⱼ aⱼ), where j is the side after i. Each wing adds one of those
 * terms. */
void KERNEL(plate_add_energy)(void *context, int begin, int end) {
    plate_pass *pass = context;
    bend_cache cache;
    memset(cache.tags, 0, sizeof cache.tags);
    for (int index = begin; index < end; index++) {
        const hinge_block *block = &pass->bending->blocks[index];
        const wide *found = cached_bends(&cache, pass, index), own[2] = {found[0], found[1]};
        const wide spring = wide_keep(wide_positive(block->compliance), (1 - block->retention) / block->compliance);
        wide energy = spring * block->rotation * block->rotation * 0.5F;
        for (int wing = 0; wing < 2; wing++) {
            float next[LANES] = {0};
            for (int lane = 0; lane < LANES; lane++) {
                if (block->stiffness[wing][1][lane] == 0) continue;
                const uint32_t other = (uint32_t)block->other_wings[wing][0][lane];
                const wide *bends = cached_bends(&cache, pass, hinge_of_wing(other) / LANES);
                next[lane] = bends[is_second_wing(other)][other % LANES];
            }
            energy += own[wing] *
                      (block->stiffness[wing][0] * own[wing] * 0.5F + block->stiffness[wing][1] * wide_load(next));
        }
        pass->energy += wide_sum(energy);
    }
}
