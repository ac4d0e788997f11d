#include "solid/cloth/forces/damping.h"

#include "math/point.h"

/* What a free node counts for in the fit, beside a pinned one of the same mass. Tuned by eye: less follows the pins
 * more closely, and conditions the fit worse. */
static const double FREE_NODE_WEIGHT = 1e-3;

/* Guards against a singular inertia. With R² the mean square distance from x̄: this share of R² is added to the
 * diagonal, so that a line has an inverse; nodes are one point if R² is under this share of an edge squared; and they
 * lie on a line if the determinant is under this share of R⁶. */
static const double REGULARIZATION = 1e-6, POINT_LIKE = 1e-3, LINE_LIKE = 2e-5;

/* One piece of the surface, and the rows of its pinned nodes. */
typedef struct {
    int first_node, node_count;
    pin_row *rows;
    int row_count;
} piece;

bool damping_init(damping_scratch *scratch, const node_set *nodes) {
    scratch->chunks = memory_allocate((size_t)nodes_chunks(nodes), sizeof *scratch->chunks);
    return scratch->chunks;
}

void damping_free(damping_scratch *scratch) { memory_free(scratch->chunks); }

static void add_pinned_moments(const node_set *nodes, const piece *part, double moments[MOMENTS]) {
    for (const pin_row *row = part->rows; row < part->rows + part->row_count; row++) {
        ASSERT_INDEX(row->node, nodes->count);
        const vec3 offset = nodes_edge(nodes, part->first_node, row->node);
        const vec3 velocity = vec3_load(nodes->velocity, row->node), angular = vec3_cross(offset, velocity);
        const double mass = nodes->mass[row->node];
        moments[MOMENT_MASS] += mass;
        for (int axis = 0; axis < 3; axis++) {
            moments[MOMENT_POSITION + axis] += mass * offset[axis];
            moments[MOMENT_VELOCITY + axis] += mass * velocity[axis];
            moments[MOMENT_ANGULAR + axis] += mass * angular[axis];
            moments[MOMENT_SQUARES + axis] += mass * offset[axis] * offset[axis];
            moments[MOMENT_PRODUCTS + axis] += mass * offset[(axis + 1) % 3] * offset[(axis + 2) % 3];
        }
    }
}

static void add_free_moments(damping_pass *pass, const piece *part, double moments[MOMENTS], const compute *cpu) {
    kernel_for(cpu, part->node_count, pass->nodes->grain, damping_sum_moments, pass);
    for (int i = 0; i < MOMENTS; i++) {
        double sum = 0;
        for (int chunk = 0; chunk < pool_chunks(part->node_count, pass->nodes->grain); chunk++)
            sum += pass->chunks[chunk].moments[i];
        moments[i] += FREE_NODE_WEIGHT * sum;
    }
}

/* m²: I for each kg, from the moments for each kg. Returns R². */
static double find_inertia(const double means[MOMENTS], double inertia[3][3]) {
    const double *center = means + MOMENT_POSITION;
    double spread = 0;
    for (int axis = 0; axis < 3; axis++) spread += means[MOMENT_SQUARES + axis] - center[axis] * center[axis];
    for (int axis = 0; axis < 3; axis++) {
        const int first = (axis + 1) % 3, second = (axis + 2) % 3;
        inertia[axis][axis] =
            (1 + REGULARIZATION) * spread - (means[MOMENT_SQUARES + axis] - center[axis] * center[axis]);
        inertia[first][second] = inertia[second][first] =
            center[first] * center[second] - means[MOMENT_PRODUCTS + axis];
    }
    return spread;
}

/* Fits as much as the moments allow. Returns whether they determine all of the motion: for that, the nodes must span a
 * plane in 3D, and a line in 2D. */
static bool fit_rigid_motion(const deformable_surface *sheet, const double moments[MOMENTS], rigid_fit *fit) {
    if (moments[MOMENT_MASS] == 0) return false;
    double means[MOMENTS], inertia[3][3];
    for (int i = 0; i < MOMENTS; i++) means[i] = moments[i] / moments[MOMENT_MASS];
    *fit = (rigid_fit){.center = vec3_of(means + MOMENT_POSITION), .velocity = vec3_of(means + MOMENT_VELOCITY)};
    const double spread = find_inertia(means, inertia), edge = sheet->edge;
    if (spread < POINT_LIKE * edge * edge) return false;

    /* L is the angular momentum about the first node, less that of the centre of mass. Cramer's rule gives ω. */
    double of_center[3], momentum[3], cofactors[3][3];
    point_cross(means + MOMENT_POSITION, means + MOMENT_VELOCITY, of_center);
    point_subtract(means + MOMENT_ANGULAR, of_center, momentum);
    for (int axis = 0; axis < 3; axis++) point_cross(inertia[(axis + 1) % 3], inertia[(axis + 2) % 3], cofactors[axis]);
    const double determinant = point_dot(inertia[0], cofactors[0]);
    if (determinant <= 0) return false;
    for (int axis = 0; axis < 3; axis++)
        fit->angular_velocity[axis] = (float)(point_dot(momentum, cofactors[axis]) / determinant);
    return sheet->is_ribbon || determinant > LINE_LIKE * spread * spread * spread;
}

/* Shares the momentum that the piece has lost equally among its pinned nodes. */
static void load_pins(const damping_pass *pass, const piece *part) {
    for (int axis = 0; axis < 3; axis++) {
        double lost = 0;
        for (int chunk = 0; chunk < pool_chunks(part->node_count, pass->nodes->grain); chunk++)
            lost += pass->chunks[chunk].lost[axis];
        const double each = lost / part->row_count;
        for (int i = 0; i < part->row_count; i++) part->rows[i].impulse[axis] += each;
    }
}

void damping_apply(damping_scratch *scratch, node_set *nodes, pin_rows *pinned, const deformable_surface *sheet,
                   float decay, const compute *cpu) {
    ASSERT(sheet->piece_ends[sheet->piece_count - 1] == nodes->count);
    const float share = float_min(decay / (1 + decay / 2), 1);
    const pin_row *rows_end = pinned->at + pinned->count;
    piece part = {.rows = pinned->at};
    for (int index = 0; index < sheet->piece_count; index++) {
        const int end = sheet->piece_ends[index];
        part.node_count = end - part.first_node;
        while (part.rows + part.row_count < rows_end && part.rows[part.row_count].node < end) part.row_count++;

        damping_pass pass = {.nodes = nodes, .first_node = part.first_node, .share = share, .chunks = scratch->chunks};
        double moments[MOMENTS] = {0};
        add_pinned_moments(nodes, &part, moments);
        if (!fit_rigid_motion(sheet, moments, &pass.fit)) {
            add_free_moments(&pass, &part, moments, cpu);
            fit_rigid_motion(sheet, moments, &pass.fit);
        }
        kernel_for(cpu, part.node_count, nodes->grain, damping_relax, &pass);
        if (part.row_count > 0) load_pins(&pass, &part);

        part = (piece){.first_node = end, .rows = part.rows + part.row_count};
    }
}
