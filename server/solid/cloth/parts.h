/* What the files of this folder share. */
#ifndef SOLID_CLOTH_PARTS_H
#define SOLID_CLOTH_PARTS_H

#include "math/wide.h"
#include "solid/cloth/cloth.h"

/* Springs ring at the scale of the mesh. This much of their change over a substep is added to their extension. */
static const float CLOTH_RING_DAMPING = 0.2F;

/* The substep is 2 / (this x the highest frequency). The damping of ringing needs 1.18. */
static const float CLOTH_SAFETY = 1.35F;

/* s: for the square of the highest frequency. */
static inline float cloth_stable_substep(float square) { return 2 / (CLOTH_SAFETY * sqrtf(square)); }

/* How fast the substep may lengthen again once the limit lets go. */
static const float CLOTH_STIFFENING_KEPT = 0.995F;

enum { CLOTH_LONGEST_HOLD = 8 }; /* substeps for which the forces of bending are kept */

/* ---- weave.c ---- */

/* Springs that have nothing but the material's strain limit. */
weave weave_limit(const cloth_material *material);

/* The larger principal value of a symmetric tensor. */
static inline float weave_principal(float along_u, float along_v, float shear) {
    float half_difference = (along_u - along_v) / 2;
    return (along_u + along_v) / 2 + sqrtf(half_difference * half_difference + shear * shear);
}

/* Sets the springs, the masses and the shares. */
void weave_lay_out(cloth *fabric);

/* 1/s²: the parts of stretch, shear and bend in the square of the highest frequency, at rest. */
void weave_rest_squares(const cloth_def *def, double squares[3]);

/* Finds a sheet's or a strip's elastic forces, and returns the longest substep that is stable, in seconds. */
float weave_find_forces(cloth *fabric, const compute *cpu);

/* ---- grasp.c ---- */

/* Pins that `former`, unless it is NULL, has with the same selector keep their vertices. The others take what they
 * select among `places`, which are in scene coordinates. False if memory ran out. */
bool pins_take_hold(cloth *fabric, const cloth_def *former, const double (*places)[3], double time);

/* ---- air.c ---- */

/* Sets each vertex's normal, and the air's dashpot along it. */
void air_meet(cloth *fabric, double time, const compute *cpu);

/* m/s, at a vertex. There must be a wind. */
vec3 air_gusty_wind(const cloth *fabric, int vertex, double time);

typedef struct {
    const cloth *fabric;
    double time;
    bool gusty;
} air_pass;

KERNEL_DECLARE(cloth_meet_air); /* over vertices */

/* ---- buckling.c ---- */

/* Adds loads, once the normals are set. */
void buckling_seed(cloth *fabric);

static inline strain_range strain_range_of(float a, float b) {
    return (strain_range){float_min(a, b), float_max(a, b)};
}

/* ---- damping.c ---- */

void damping_apply(cloth *fabric, float span, const compute *cpu);

/* ---- Kernels, over vertices ---- */

/* velocity = mean + spin x (position - center), with positions in metres from the piece's first vertex. */
typedef struct {
    vec3 center, mean, spin;
} rigid_motion;

/* Places in a cloth_partial's sums. Each is weighted by mass, and all but the first are three long. */
enum { SUM_MASS = 0, SUM_POSITION = 1, SUM_VELOCITY = 4, SUM_SPIN = 7, SUM_SQUARES = 10, SUM_PRODUCTS = 13, SUMS = 16 };

typedef struct {
    cloth *fabric;
    float span;         /* s: of a kick, a drift, or damping */
    rigid_motion rigid; /* cloth_relax */
    int first;          /* the vertex from which cloth_sum_motion and cloth_relax count */
} cloth_pass;

KERNEL_DECLARE(cloth_find_pulls);
KERNEL_DECLARE(cloth_find_moments); /* for the shape in `span` seconds */
KERNEL_DECLARE(cloth_sum_moments);
KERNEL_DECLARE(cloth_kick);
KERNEL_DECLARE(cloth_sum_motion); /* of the vertices that no pin holds */
KERNEL_DECLARE(cloth_relax);      /* leaves the momentum that it takes in SUM_VELOCITY */
KERNEL_DECLARE(cloth_find_wrinkles);
KERNEL_DECLARE(cloth_smooth_wrinkles);

/* m: from eight vertices to those `offset` further on. */
INLINE wide3 cloth_edges(const cloth *fabric, int first, int offset) {
    wide3 edges;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const int32_t *at = fabric->nodes.position[axis] + first;
        edges.along[axis] = wide_from_int(wide_load_int(at + offset) - wide_load_int(at)) * (float)fabric->nodes.unit;
    }
    return edges;
}

/* What eight vertices feel of the flex terms along u and v: their own, and their neighbours'. */
INLINE wide cloth_flex_sum(const float *u, const float *v, int columns) {
    return (2 * wide_load(u) - wide_load(u - 1) - wide_load(u + 1)) +
           (2 * wide_load(v) - wide_load(v - columns) - wide_load(v + columns));
}

/* Provot's limit as a barrier: the strain that a linear spring would need, to pull as hard as ours does at `strain`.
 * It is linear to the knee, then goes as 1 / (limit - strain), and carries on along its tangent once it has reached
 * the most stiffening. *stiffening is the square root of its slope. */
INLINE wide weave_effective_strain(const weave *springs, wide strain, wide *stiffening) {
    wide over = wide_max(strain - springs->knee, wide_zero()) / springs->room;
    wide curved = wide_min(over, wide_splat(1 - 1 / springs->most_stiffening));
    *stiffening = 1 / (1 - curved);
    return wide_min(strain, wide_splat(springs->knee)) +
           springs->room * *stiffening * (curved + (over - curved) * *stiffening);
}

#endif
