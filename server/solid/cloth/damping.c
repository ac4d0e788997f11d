/* Damping of deformation alone: velocities relax towards the rigid motion that fits them best (Müller et al. 2007). */
#include "math/point.h"
#include "solid/cloth/parts.h"

/* The first mode of a clamped cloth is nearly a rotation, so a free fit would hardly damp it. The fit is to the pins
 * where they settle it, and otherwise the other vertices count this little beside them. */
static const double LOOSE_WEIGHT = 1e-3;

/* Vertices that are joined to each other, and those of them that are held. */
typedef struct {
    int first, count;
    pin_row *held;
    int held_count;
} piece;

static void sum_held_motion(const cloth *fabric, const piece *part, double sums[SUMS]) {
    for (const pin_row *held = part->held; held < part->held + part->held_count; held++) {
        vec3 offset = nodes_edge(&fabric->nodes, part->first, held->node),
             velocity = vec3_load(fabric->nodes.velocity, held->node);
        vec3 spin = vec3_cross(offset, velocity);
        double mass = fabric->nodes.mass[held->node];
        sums[SUM_MASS] += mass;
        for (int axis = 0; axis < 3; axis++) {
            sums[SUM_POSITION + axis] += mass * offset[axis];
            sums[SUM_VELOCITY + axis] += mass * velocity[axis];
            sums[SUM_SPIN + axis] += mass * spin[axis];
            sums[SUM_SQUARES + axis] += mass * offset[axis] * offset[axis];
            sums[SUM_PRODUCTS + axis] += mass * offset[(axis + 1) % 3] * offset[(axis + 2) % 3];
        }
    }
}

/* For each kg, about the centre. A little is added to the diagonal, so that a straight line has an inverse. */
static double inertia_of(const double means[SUMS], double inertia[3][3]) {
    const double *center = means + SUM_POSITION;
    double spread = 0;
    for (int axis = 0; axis < 3; axis++) spread += means[SUM_SQUARES + axis] - center[axis] * center[axis];
    for (int axis = 0; axis < 3; axis++) {
        int first = (axis + 1) % 3, second = (axis + 2) % 3;
        inertia[axis][axis] = (1 + 1e-6) * spread - (means[SUM_SQUARES + axis] - center[axis] * center[axis]);
        inertia[first][second] = inertia[second][first] = center[first] * center[second] - means[SUM_PRODUCTS + axis];
    }
    return spread;
}

/* Returns whether the vertices settle the fit: in 3D they must span a plane, and in 2D a line. */
static bool fit(const cloth *fabric, const double sums[SUMS], rigid_motion *rigid) {
    if (sums[SUM_MASS] == 0) return false;
    double means[SUMS], inertia[3][3], carried[3], momentum[3], cofactors[3][3];
    for (int i = 0; i < SUMS; i++) means[i] = sums[i] / sums[SUM_MASS];
    *rigid = (rigid_motion){.center = vec3_of(means + SUM_POSITION), .mean = vec3_of(means + SUM_VELOCITY)};
    double spread = inertia_of(means, inertia), edge = fabric->edge;
    if (spread < 1e-3 * edge * edge) return false;
    point_cross(means + SUM_POSITION, means + SUM_VELOCITY, carried);
    point_subtract(means + SUM_SPIN, carried, momentum);
    for (int axis = 0; axis < 3; axis++) point_cross(inertia[(axis + 1) % 3], inertia[(axis + 2) % 3], cofactors[axis]);
    double determinant = point_dot(inertia[0], cofactors[0]);
    if (determinant <= 0) return false;
    for (int axis = 0; axis < 3; axis++)
        rigid->spin[axis] = (float)(point_dot(momentum, cofactors[axis]) / determinant);
    return cloth_is_strip(fabric) || determinant > 2e-5 * spread * spread * spread;
}

static double total(const cloth *fabric, const piece *part, int place) {
    double sum = 0;
    for (int chunk = 0; chunk < pool_chunks(part->count, fabric->nodes.grain); chunk++)
        sum += fabric->partials[chunk].sums[place];
    return sum;
}

static void damp_piece(cloth *fabric, const piece *part, float span, const compute *cpu) {
    cloth_pass pass = {.fabric = fabric, .span = span, .first = part->first};
    double sums[SUMS] = {0};
    sum_held_motion(fabric, part, sums);
    if (!fit(fabric, sums, &pass.rigid)) {
        kernel_for(cpu, part->count, fabric->nodes.grain, cloth_sum_motion, &pass);
        for (int i = 0; i < SUMS; i++) sums[i] += LOOSE_WEIGHT * total(fabric, part, i);
        fit(fabric, sums, &pass.rigid);
    }
    kernel_for(cpu, part->count, fabric->nodes.grain, cloth_relax, &pass);
    /* The momentum that the cloth lost went into its pins. */
    for (int axis = 0; axis < 3 && part->held_count > 0; axis++) {
        double each = total(fabric, part, SUM_VELOCITY + axis) / part->held_count;
        for (int i = 0; i < part->held_count; i++) part->held[i].impulse[axis] += each;
    }
}

static void damp_deformation(cloth *fabric, float span, const compute *cpu) {
    const cloth_mesh *pattern = fabric->def->shape.mesh;
    const pin_row *held_end = fabric->pins.rows.at + fabric->pins.rows.count;
    piece part = {.held = fabric->pins.rows.at};
    for (int index = 0; part.first < fabric->nodes.count; index++) {
        int end = pattern ? pattern->piece_ends[index] : fabric->nodes.count;
        part.count = end - part.first;
        while (part.held + part.held_count < held_end && part.held[part.held_count].node < end) part.held_count++;
        damp_piece(fabric, &part, span, cpu);
        part = (piece){.first = end, .held = part.held + part.held_count};
    }
}

void damping_apply(cloth *fabric, float span, const compute *cpu) {
    if (fabric->def->material.damping > 0) damp_deformation(fabric, span, cpu);
    if (fabric->shell) return; /* its hinges damp its wrinkles */
    cloth_pass pass = {.fabric = fabric, .span = span};
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, cloth_find_wrinkles, &pass);
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, cloth_smooth_wrinkles, &pass);
}
