#include "solid/cloth/springs/frequency.h"

#include "solid/solid.h"

/* SUBSTEP_MARGIN has room for threads that are this far from square, as a cosine, or this taut. Beyond that the substep
 * shortens. Tuned by eye: more saves substeps in sheared cloth, and uses up more of the margin. */
static const float SLANT_ALLOWANCE = 0.25F;

/* A force that is reused lags behind the motion, which adds energy. So bending is found for the shape that is expected
 * BENDING_LEAD of the way through the period. At 1/2 it would neither add energy nor take any; beyond that it damps
 * each mode that turns by less than BENDING_PHASE radians in a period. A quicker mode can grow, and wrinkle damping is
 * no cure: it acts once in an interval, and misses a mode that is at rest just then. Both are tuned by eye: they trade
 * the cost of bending against its damping and its stability. */
static const float BENDING_PHASE = 1.5F;

/* Flex springs also act in the plane, on modes that stretch and shear can give any frequency, and some of those
 * resonate with the reused force. By the eigenvalues of a period's map, RINGING_DAMPING outweighs that while bending
 * alone turns by under 0.84, 0.78, 0.68 and 0.60 radians, in 2, 4, 6 and 8 substeps. This line, in radians and in
 * radians for each substep, is at or under all of them. */
static const float RESONANCE_PHASE = 0.92F, RESONANCE_SLOPE = 0.04F;

/* Solved threads are made so soft that they have this share of what all other terms add to ω². Tuned by eye: less
 * lengthens the substep a little, and slips more. */
static const float SOLVED_SHARE = 0.5F;

/* The greatest τ² K S² / m, at the strain limit's stiffest. A thread's compliance 1 / (K S²) is added to 2 τ² / m in
 * floats, and is then good to 0.3 %. Under the limit it is at least four times better. */
static const float GREATEST_SLIP_RATIO = 1e4F;

sheet_frequencies frequencies_of(const spring_grid *grid, const stretch_springs *stretch,
                                 const bending_springs *bending, sheet_deformation worst) {
    const float *flex = bending->flex, *length = grid->length, mobility = 1 / grid->node_mass;
    const float open = worst.openness, folding = 16 * mobility * (4 - 3 * open) / (open * open * open);
    const float tangent = 4 * mobility * worst.stiffening * worst.stiffening;
    const float stiffest =
        float_max(stretch->stiffness[ALONG_U], stretch->stiffness[ALONG_V] * !spring_grid_is_strip(grid)) *
        stretch->limit.max_stiffening * stretch->limit.max_stiffening;
    sheet_frequencies terms = {.longest_slip_time = sqrtf(GREATEST_SLIP_RATIO / (stiffest * mobility)),
                               .edge = {tangent * stretch->stiffness[ALONG_U]},
                               .taut = 4 * worst.tautness * mobility,
                               .bending = flex[ALONG_U] * folding};
    float edge = terms.edge[ALONG_U];
    if (!spring_grid_is_strip(grid)) {
        terms.edge[ALONG_V] = tangent * stretch->stiffness[ALONG_V];
        terms.taut *= 2;
        /* X. The other family of threads resists the mode too: by its slant, and since a taut one is stiff sideways. */
        const float sideways = worst.strain / (1 + worst.strain);
        edge =
            float_max(edge, terms.edge[ALONG_V]) * float_max(1, (1 + worst.cosine + sideways) / (1 + SLANT_ALLOWANCE));
        const float longest = float_max(length[ALONG_U], length[ALONG_V]) * (1 + worst.strain);
        terms.shear = 32 * stretch->shear * longest * longest * (1 + 2 * worst.cosine) * mobility;
        terms.bending = (flex[ALONG_U] + flex[ALONG_V] + bending->twist) * folding;
    }
    terms.stretch = edge;
    return terms;
}

float frequencies_stretch(const sheet_frequencies *terms, float slip_time) {
    if (!(slip_time > 0)) return terms->stretch;
    float solved = terms->taut;
    for (int along = 0; along < 2; along++)
        solved += terms->edge[along] / (1 + terms->edge[along] * slip_time * slip_time);
    return float_min(terms->stretch, solved);
}

float frequencies_substep(const sheet_frequencies *terms, float slip_time) {
    return stable_substep(frequencies_stretch(terms, slip_time) + terms->shear + terms->bending);
}

/* 1/s²: what solving the threads leaves of ω². */
static float unsolved_part(const sheet_frequencies *terms) { return terms->taut + terms->shear + terms->bending; }

/* s: the τ that brings the threads' part of ω² down to `square`, however stiff they are. */
static float slip_time_for(const sheet_frequencies *terms, float square) {
    return sqrtf((terms->edge[ALONG_V] > 0 ? 2.0F : 1.0F) / square);
}

float frequencies_useful_slip_time(const sheet_frequencies *terms) {
    const float slowest = 2 * SOLID_LEAST_SUBSTEP_RATE / SUBSTEP_MARGIN;
    const float wanted = slip_time_for(terms, SOLVED_SHARE * float_max(unsolved_part(terms), slowest * slowest));
    return float_min(wanted, terms->longest_slip_time);
}

float frequencies_least_slip_time(const sheet_frequencies *terms) {
    const float paying = SOLVED_COST * frequencies_substep(terms, 0), frequency = 2 / (SUBSTEP_MARGIN * paying);
    const float room = frequency * frequency - unsolved_part(terms);
    return room > 0 && paying * SOLID_LEAST_SUBSTEP_RATE < 1 ? slip_time_for(terms, room) : INFINITY;
}

/* Tension raises the frequency of the modes that bend. */
int frequencies_bending_period(const sheet_frequencies *terms, float substep) {
    const float bending = terms->bending;
    const float out_of_plane = BENDING_PHASE / (sqrtf(bending + terms->taut) * substep);
    const float in_plane = RESONANCE_PHASE / (sqrtf(bending) * substep + RESONANCE_SLOPE);
    return (int)float_min(float_min(out_of_plane, in_plane), MAX_BENDING_PERIOD);
}
