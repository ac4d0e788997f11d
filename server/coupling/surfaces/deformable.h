/* The deformable surfaces during one step, as the liquid meets them: one list of triangles, each of whose corners goes
 * in a straight line. Points and lengths are in cells. Nodes and triangles are numbered as in the solid_set.
 *
 * The triangles are swept twice in a step. Before the solids move, each node is predicted to keep its velocity, and the
 * grid is set up from that. Afterwards they are swept to where they really went, for the particle barrier.
 *
 * Reads: the solids' surfaces. Writes: only its own arrays. */
#ifndef COUPLING_SURFACES_DEFORMABLE_H
#define COUPLING_SURFACES_DEFORMABLE_H

#include "geometry/spatial/bins.h"
#include "liquid/def/params.h"
#include "solid/jacobian.h"
#include "solid/solid.h"

/* Cells. Particles are kept this far from a deformable surface. Tuned by eye. */
#define DEFORMABLE_STANDOFF 0.2F

/* A particle that is nearer than this is pushed out again. The margin is for rounding. */
#define DEFORMABLE_TOO_NEAR (0.99F * DEFORMABLE_STANDOFF)

enum { DEFORMABLE_GRAIN = 128 }; /* triangles in a chunk of work */

typedef struct {
    vec3 start, end; /* where it is when the step starts, and where it is predicted or known to end */
    /* Warm starts. */
    vec3 velocity;  /* m/s: v̄, its mean over the last step that the solids have taken */
    vec3 binned[2]; /* `start` and `end`, when the bins were last made */
} step_node;

typedef struct {
    int32_t node[3];
    float z[3];        /* added to each corner: a ribbon is its one chain of nodes, moved to either side of the layer */
    int32_t solid;     /* among the deformable ones */
    float conductance; /* κ: m/s of liquid through it, for each Pa across it. 0 if it is waterproof. */
} deformable_triangle;

typedef struct {
    const solid_set *solids;
    bool may_be_porous; /* if not, every conductance is 0 */
    LIST(step_node) nodes;
    LIST(deformable_triangle) triangles;
    LIST(moving_triangle) sweeps; /* by triangle */
    triangle_bins bins;           /* of the sweeps, with the standoff as their margin */
    bool has_bins;                /* as the nodes' `binned` says */
} deformable_surfaces;

/* `solids` is borrowed. False if memory ran out. Free it either way. */
bool deformable_init(deformable_surfaces *set, const solid_set *solids);
void deformable_free(deformable_surfaces *set);

/* After an edit. */
void deformable_take_materials(deformable_surfaces *set);

/* ---- Each of these is false if memory ran out, or the host has stopped. ---- */

/* Starts each node where the last step ended, predicts its end from v̄, and sets the conductances. Then sweeps. */
bool deformable_predict(deformable_surfaces *set, const liquid_params *params, const liquid_step *step);

/* Sweeps the triangles from their nodes' `start` to their `end`, and bins them again if they have strayed. */
bool deformable_sweep(deformable_surfaces *set, const compute *cpu);

/* Makes the bins from the nodes' `binned`. */
bool deformable_make_bins(deformable_surfaces *set, const compute *cpu);

/* Once the solids have moved: sets a node's `end` and v̄. `own` is its number in its solid. Returns the change in v̄. */
vec3 deformable_follow_node(deformable_surfaces *set, const solid *body, int own, float dt);

/* m², by node: its share of the surface as a vector along the normal, half way through the sweeps. */
void deformable_find_areas(const deformable_surfaces *set, vec3 *areas);

/* ---- Points of triangles ---- */

/* The Jacobian's row for the point of a triangle that has these barycentric weights. */
INLINE jacobian_row deformable_point_row(const deformable_surfaces *set, int index, vec3 weights) {
    ASSERT_INDEX(index, set->triangles.count);
    const int32_t *node = set->triangles.at[index].node;
    return (jacobian_row){{node[0], node[1], node[2], node[2]}, weights};
}

/* m/s: J v̄, for that row. */
INLINE vec3 deformable_point_velocity(const deformable_surfaces *set, int index, vec3 weights) {
    const jacobian_row row = deformable_point_row(set, index, weights);
    const step_node *nodes = set->nodes.at;
    return nodes[row.node[0]].velocity * weights[0] + nodes[row.node[1]].velocity * weights[1] +
           nodes[row.node[2]].velocity * weights[2];
}

INLINE const solid *deformable_solid_of(const deformable_surfaces *set, int index) {
    ASSERT_INDEX(index, set->triangles.count);
    return &set->solids->deformable[set->triangles.at[index].solid];
}

/* K, of a porous triangle. */
INLINE float deformable_loss_coefficient(const deformable_surfaces *set, int index) {
    return (float)deformable_solid_of(set, index)->surface.material.loss_coefficient;
}

/* ---- Pores ---- */

/* Water's viscosity over the liquid's, which scales every flow through or along porous cloth. */
double relative_fluidity(const liquid_def *def);

enum { LAYER_POROUS = 1 << 0, LAYER_WATERPROOF = 1 << 1 };

/* The kinds of layer that lie between two points when the step starts, apart from those of the solid `ignored` (or -1).
 */
unsigned deformable_layers_between(const deformable_surfaces *set, vec3 from, vec3 to, int ignored);

#endif
