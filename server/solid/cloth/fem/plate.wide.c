#include "solid/cloth/fem/plate.h"

#include "solid/cloth/elastic/folding.h"
#include "solid/cloth/fem/hinges.h"

static const float TINY = 1e-24F, TINY_ROOT = 1e-12F; /* guard against dividing by zero */

/* How many times its ω² at rest a hinge may reach as its wings are crushed, before it fades. Tuned by eye: more keeps
 * crumpled cloth stiff, and takes more substeps. */
static const float CRUSH_ALLOWANCE = 2;

/* ---- The angle ---- */

/* Of eight hinges, in the symbols of elastic/folding.h. */
typedef struct {
    wide fold, slope; /* φ, with the sign of θ, and dφ/dθ */
    wide stiffening;  /* d²(φ² / 2) / dθ², or its greatest value once the openness is at its floor */
} hinge_fold;

/* The cosine and sine of θ may share a factor. If both are 0, θ is taken to be 0. */
INLINE hinge_fold fold_of(wide cosine, wide sine) {
    cosine += TINY_ROOT;
    const wide per_radius = 1 / wide_sqrt(cosine * cosine + sine * sine + TINY * TINY_ROOT);
    const wide rise = wide_abs(sine) * per_radius, fall = 1 - cosine * per_radius;
    const wide chord_squared = rise * rise + fall * fall; /* |c|² / l² */
    const wide openness = folding_openness(chord_squared, 1), per_openness_squared = 1 / (openness * openness);
    const wide size = wide_sqrt(folding_square(chord_squared, 1));
    return (hinge_fold){.fold = wide_select(wide_positive(sine), size, -size),
                        .slope = per_openness_squared * (rise + TINY_ROOT) / (size + TINY_ROOT),
                        .stiffening = per_openness_squared * (3 - 2 * openness)};
}

/* Measures θ from the edges that leave corner 0, and finds its gradients. A tip's is its wing's normal over its height.
 * The edge's ends take the opposite of that, by the lever rule. */
INLINE hinge_fold measure_angle(const hinge_block *block, const wide3 edges[3], wide3 gradients[4]) {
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
    return fold_of(cosine * block->rest_cosine + sine * block->rest_sine,
                   sine * block->rest_cosine - cosine * block->rest_sine);
}

/* The bends a of both wings. */
INLINE void divide_fold(const hinge_block *block, wide fold, wide bends[2]) {
    bends[0] = block->angle_scale * fold * block->first_share + block->rotation;
    bends[1] = block->angle_scale * fold - bends[0];
}

/* ---- Forces ---- */

void KERNEL(plate_measure_bends)(void *context, int begin, int end) {
    const plate_pass pass = *(const plate_pass *)context;
    const plate bending = *pass.bending;
    const float unit = (float)pass.nodes->unit;
    wide frequency_squared = wide_zero();
    for (int index = begin; index < end; index++) {
        hinge_block *block = &bending.blocks[index];
        wide3 edges[3];
        assembly_edges(pass.packed, unit, block->corners, 3, edges);
        const hinge_fold now = measure_angle(block, edges, block->gradients);
        wide crushing = wide_zero();
        UNROLLED for (int i = 0; i < 4; i++) crushing +=
            block->crush_weights[i] * wide3_dot(block->gradients[i], block->gradients[i]);
        block->slope = now.slope;
        block->fade = CRUSH_ALLOWANCE / wide_max(crushing, wide_splat(CRUSH_ALLOWANCE));
        frequency_squared = wide_max(frequency_squared, block->frequency_squared * now.stiffening *
                                                            wide_clamp(crushing, 1, CRUSH_ALLOWANCE));
        wide bends[2];
        divide_fold(block, now.fold, bends);
        UNROLLED for (int wing = 0; wing < 2; wing++)
            wide_store(bending.bends + (2 * (size_t)index + wing) * LANES, bends[wing]);
    }
    bending.chunk_frequency_squared[begin / BLOCKS_A_CHUNK] = wide_largest(frequency_squared);
}

INLINE wide bends_at(const float *bends, const wide_int *wings) {
    const wide_int at = *wings;
    return (wide){bends[at[0]], bends[at[1]], bends[at[2]], bends[at[3]],
                  bends[at[4]], bends[at[5]], bends[at[6]], bends[at[7]]};
}

void KERNEL(plate_fill_slots)(void *context, int begin, int end) {
    const plate_pass *pass = context;
    const plate bending = *pass->bending;
    const float lead = pass->lead;
    for (int index = begin; index < end; index++) {
        hinge_block *block = &bending.blocks[index];
        wide moments[2]; /* N m: ∂E/∂a */
        UNROLLED for (int wing = 0; wing < 2; wing++) moments[wing] =
            block->stiffness[wing][0] * wide_load(bending.bends + (2 * (size_t)index + wing) * LANES) +
            block->stiffness[wing][1] * bends_at(bending.bends, &block->other_wings[wing][0]) +
            block->stiffness[wing][2] * bends_at(bending.bends, &block->other_wings[wing][1]);
        block->rotation = block->retention * block->rotation - block->compliance * (moments[0] - moments[1]);
        const wide moment =
            block->slope * block->angle_scale * (moments[1] + block->first_share * (moments[0] - moments[1]));
        /* A crushed hinge's four forces fade alike, so they still conserve momentum. */
        const wide push = -block->fade * (moment + lead * (moment - block->last_moment));
        block->last_moment = moment;
        UNROLLED for (int i = 0; i < 4; i++) assembly_store_forces(
            bending.forces.slots + (4 * (size_t)index + i) * LANES, wide3_scale(block->gradients[i], push));
    }
}

/* ---- Energy ---- */

INLINE void find_present_bends(const hinge_block *block, const node_set *nodes, wide bends[2]) {
    wide3 edges[3], unused_gradients[4];
    assembly_present_edges(nodes, block->corners, 3, edges);
    divide_fold(block, measure_angle(block, edges, unused_gradients).fold, bends);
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
