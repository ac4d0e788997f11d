#include "solid/cloth/fem/membrane.h"

#include "solid/cloth/elastic/stability.h"

/* Below this share of its rest length, a thread's force falls in proportion to its length. So the force is 0 when the
 * thread has no length, and no direction. Tuned by eye: less keeps Hooke's law for longer, and turns faster there. */
static const float CRUSHED_SHARE = 0.6F;

static const float LEAST_CRUSHED_LENGTH = 1e-6F; /* guards against dividing by zero, in a triangle with no height */

/* Of eight triangles, in the symbols of membrane.h. */
typedef struct {
    wide3 threads[2];
    wide squares[2], product; /* |t₀|², |t₁|² and t₀·t₁: the right Cauchy-Green tensor */
    wide half_difference;     /* of `squares` */
    wide radius;              /* of Mohr's circle for that tensor; 1 if the whole block is woven */
    wide lengths[2];          /* of the threads, or the principal stretches */
    wide strains[2], skew;
    wide wrinkling[2]; /* r (elastic/wrinkling.h) */
} deformation;

INLINE deformation deformation_of(const membrane_block *block, const wide3 edges[2]) {
    deformation now;
    UNROLLED for (int i = 0; i < 2; i++) {
        now.threads[i] = wide3_combine(block->from_edges[i][0], edges[0], block->from_edges[i][1], edges[1]);
        now.squares[i] = wide3_dot(now.threads[i], now.threads[i]);
    }
    const wide mean = (now.squares[0] + now.squares[1]) * 0.5F;
    now.product = wide3_dot(now.threads[0], now.threads[1]);
    now.half_difference = now.squares[0] - mean;
    now.skew = now.product - block->rest_cosine * mean;
    now.radius = wide_splat(1);
    wide squares[2] = {now.squares[0], now.squares[1]};
    if (wide_bits(block->is_woven) != ALL_LANES) {
        now.radius = wide_sqrt(now.half_difference * now.half_difference + now.product * now.product + TINY_SQUARE);
        squares[0] = wide_select(block->is_woven, squares[0], mean + now.radius);
        squares[1] = wide_select(block->is_woven, squares[1], wide_max(mean - now.radius, wide_zero()));
    }
    UNROLLED for (int i = 0; i < 2; i++) {
        now.lengths[i] = wide_sqrt(squares[i]);
        now.strains[i] = now.lengths[i] - block->rest_length[i];
        now.wrinkling[i] = membrane_wrinkling(block, i, now.strains[i]);
    }
    now.strains[0] *= block->strain_scale;
    now.wrinkling[0] *= block->strain_scale;
    return now;
}

INLINE wide crushed_length(const membrane_block *block, int thread) {
    return CRUSHED_SHARE * block->rest_length[thread] + LEAST_CRUSHED_LENGTH;
}

/* ---- Forces ---- */

/* Makes `strains` the effective ones. Returns the limit's slope de/dε, for the greater strain as it is now, or as it
 * will be two substeps on at its present rate. */
INLINE wide limit_strains(const strain_limit *limit, membrane_block *block, bool is_first_substep, wide strains[2]) {
    const wide most = wide_max(strains[0], strains[1]);
    const wide ahead = is_first_substep ? most : wide_max(most, 3 * most - 2 * block->last_strain);
    block->last_strain = most;
    if (!wide_bits(wide_less(wide_splat(limit->knee), ahead))) return wide_splat(1);
    wide stiffening;
    UNROLLED for (int i = 0; i < 2; i++) strains[i] = strain_limit_apply(limit, strains[i], &stiffening);
    strain_limit_apply(limit, ahead, &stiffening);
    return stiffening * stiffening;
}

/* 1/s²: a triangle's bound on ω². Each thread's stiffness over k is at most its weight times the limit's slope, plus
 * G (|∇γ|² + 2 |γ|) / k for shear, with the gradient taken over both threads. */
INLINE wide frequency_squared_of(const membrane_block *block, const deformation *now, wide slope) {
    const wide cosine = block->rest_cosine;
    const wide gradient_squared =
        (now->squares[0] + now->squares[1]) * (1 + cosine * cosine) - 4 * cosine * now->product;
    const wide of_shear = block->shear * (gradient_squared + 2 * wide_abs(now->skew));
    return wide_max(block->frequency_factor[0] * (block->weight[0] * slope + of_shear),
                    block->frequency_factor[1] * (block->weight[1] * slope + of_shear));
}

/* The second Piola-Kirchhoff stress over k, in the threads' frame: S₀₀, S₁₁ and S₀₁, with ∂E/∂tᵢ = k A Σⱼ Sᵢⱼ tⱼ. It is
 * linear in these effective strains and this skew. */
INLINE void find_stress(const membrane_block *block, const deformation *now, const wide strains[2], wide skew,
                        wide stress[3]) {
    const wide first =
        strains[0] * (block->weight[0] * block->strain_scale / wide_max(now->lengths[0], crushed_length(block, 0)));
    const wide second = strains[1] * (block->weight[1] / wide_max(now->lengths[1], crushed_length(block, 1)));
    stress[2] = block->shear * skew;
    stress[0] = first - block->rest_cosine * stress[2];
    stress[1] = second - block->rest_cosine * stress[2];
    if (wide_bits(block->is_woven) == ALL_LANES) return;

    /* Where it is not woven, those two are the principal stresses. Mohr's circle turns them into the threads' frame. */
    const wide mean = (first + second) * 0.5F, spread = (first - mean) / now->radius;
    stress[0] = wide_select(block->is_woven, stress[0], mean + spread * now->half_difference);
    stress[1] = wide_select(block->is_woven, stress[1], mean - spread * now->half_difference);
    stress[2] = wide_select(block->is_woven, stress[2], spread * now->product);
}

INLINE wide_int slivers_of(const membrane_block *block) { return wide_less(block->rest_length[1], wide_splat(1)); }

/* A sliver can be pulled to many times its height. Its second thread is then as stiff sideways as lengthways, and would
 * ring sideways, where the stress does not change and so is not damped. This returns a force on that thread, in J for
 * each unit of its length, against its change since the last substep. */
INLINE wide3 damp_slivers(membrane_block *block, const deformation *now, wide stress, float damping) {
    const wide strength = wide_keep(slivers_of(block), -damping * block->stiffness * wide_max(stress, wide_zero()));
    const wide3 force = wide3_combine(strength, now->threads[1], -strength, block->last_second_thread);
    block->last_second_thread = now->threads[1];
    return force;
}

/* The chain rule, from threads to corners. `stress` has been multiplied by −k A. `on_second_thread` may be NULL. */
INLINE void store_corner_forces(const membrane_block *block, const deformation *now, const wide stress[3],
                                const wide3 *on_second_thread, quad *slots) {
    wide3 forces[2];
    UNROLLED for (int edge = 0; edge < 2; edge++) {
        const wide u = block->from_edges[0][edge], v = block->from_edges[1][edge];
        forces[edge] = wide3_combine(stress[0] * u + stress[2] * v, now->threads[0], stress[2] * u + stress[1] * v,
                                     now->threads[1]);
        if (on_second_thread) forces[edge] = wide3_combine(wide_splat(1), forces[edge], v, *on_second_thread);
        assembly_store_forces(slots + (edge + 1) * LANES, forces[edge]);
    }
    wide3 on_first;
    UNROLLED for (int axis = 0; axis < 3; axis++) on_first.along[axis] = -forces[0].along[axis] - forces[1].along[axis];
    assembly_store_forces(slots, on_first);
}

void KERNEL(membrane_fill_slots)(void *context, int begin, int end) {
    /* Copies, so that the compiler knows that no store changes their members. */
    const membrane_pass pass = *(const membrane_pass *)context;
    const membrane sheet = *pass.sheet;
    const bool is_first_substep = pass.nodes->last_substep == 0;
    const float unit = (float)pass.nodes->unit, damping = is_first_substep ? 0 : RINGING_DAMPING;
    wide frequency_squared = wide_zero(), across = wide_zero();
    for (int index = begin; index < end; index++) {
        membrane_block *block = &sheet.blocks[index];
        wide3 edges[2];
        assembly_edges(pass.packed, unit, block->corners, 2, edges);
        const deformation now = deformation_of(block, edges);
        wide strains[2] = {now.strains[0], now.strains[1]}, stress[3];
        const wide slope = limit_strains(&sheet.limit, block, is_first_substep, strains);
        frequency_squared = wide_max(frequency_squared, frequency_squared_of(block, &now, slope));
        /* Damping follows the stress that there would be without wrinkles, so that it acts on wrinkled cloth too. */
        wide relief[3];
        find_stress(block, &now, strains, now.skew, stress);
        find_stress(block, &now, now.wrinkling, wide_zero(), relief);
        const wide shear = wide_abs(stress[2] + relief[2]);
        UNROLLED for (int i = 0; i < 2; i++) across =
            wide_max(across, block->frequency_factor[i] * (stress[i] + relief[i] + shear));

        const bool has_slivers = wide_bits(slivers_of(block));
        wide3 on_second_thread = {0};
        if (has_slivers) on_second_thread = damp_slivers(block, &now, stress[1], damping);
        UNROLLED for (int i = 0; i < 3; i++) {
            const wide change = stress[i] - block->last_stress[i];
            block->last_stress[i] = stress[i];
            stress[i] = -block->stiffness * (stress[i] + relief[i] + damping * change);
        }
        store_corner_forces(block, &now, stress, has_slivers ? &on_second_thread : NULL,
                            sheet.forces.slots + 3 * LANES * (size_t)index);
    }
    sheet.chunk_frequencies[begin / BLOCKS_A_CHUNK] =
        (membrane_frequencies){wide_largest(frequency_squared), wide_largest(across)};
}

/* ---- Energy ---- */

/* What wrinkling and crushing take off W. A crushed thread has all the wrinkles that it can, and is slack at the length
 * s. Below the length c it has the force (l − s) l / c in place of l − s. With d = c − l, the integral of the
 * difference is d² (3 (s − c) + 2 d) / (6 c). */
INLINE wide compression_relief(const membrane_block *block, const deformation *now, int thread) {
    const wide extension = now->lengths[thread] - block->rest_length[thread];
    const wide wrinkling = membrane_wrinkling(block, thread, extension), slack = block->rest_length[thread] - wrinkling;
    const wide crushed = crushed_length(block, thread), depth = wide_max(crushed - now->lengths[thread], wide_zero());
    return wrinkling_relief(extension, block->buckling[thread], wrinkling) +
           depth * depth * (3 * (slack - crushed) + 2 * depth) / (6 * crushed);
}

void KERNEL(membrane_add_energy)(void *context, int begin, int end) {
    membrane_pass *pass = context;
    const membrane *sheet = pass->sheet;
    for (const membrane_block *block = sheet->blocks + begin; block < sheet->blocks + end; block++) {
        wide3 edges[2];
        assembly_present_edges(pass->nodes, block->corners, 2, edges);
        const deformation now = deformation_of(block, edges);
        pass->energy += wide_sum(block->stiffness * block->shear * now.skew * now.skew) / 2;
        UNROLLED for (int i = 0; i < 2; i++) {
            const wide stiffness = block->stiffness * block->weight[i];
            const wide scale = i == 0 ? block->strain_scale * block->strain_scale : wide_splat(1);
            pass->energy += strain_limit_sum_potentials(&sheet->limit, now.strains[i], stiffness) -
                            wide_sum(stiffness * scale * compression_relief(block, &now, i));
        }
    }
}
