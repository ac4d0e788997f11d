/* The elastic model of a sheet or a strip: Provot's (1995) structural, shear and flex springs on a grid. Their
 * constants follow from the material's measured values, so they mean the same at any resolution.
 *
 *     E  =  E_stretch (stretch.h)  +  E_bending (bending.h)
 *
 * frequency.h gives the substep. Where the structural springs would make it needlessly short, they are solved along
 * each thread (threads.h).
 *
 * Reads: the nodes' positions, velocities and loads. Writes: their velocities, reactions, normals and dry masses. */
#ifndef SOLID_CLOTH_SPRINGS_SPRINGS_H
#define SOLID_CLOTH_SPRINGS_SPRINGS_H

#include "solid/cloth/elastic/elastic_model.h"
#include "solid/cloth/springs/slip_control.h"

/* How many of the nodes' extra arrays the model takes. They must be readable a row beyond each end. */
enum { SPRINGS_NODE_ARRAYS = 35 + THREADS_NODE_ARRAYS };

typedef struct {
    node_set *nodes; /* borrowed */
    spring_grid grid;
    stretch_springs stretch;
    bending_springs bending;
    thread_solver threads;
    slip_control control;

    /* ---- For one interval ---- */
    bool is_survey_due;
    float stiffening_at_checkpoint, tautness_at_checkpoint, ceiling_at_checkpoint;
    int period_at_checkpoint;
} spring_model;

extern const elastic_methods SPRINGS_METHODS;

/* Takes the nodes' extra arrays from `first_array` on. False if memory ran out. Free the model either way. */
bool springs_init(spring_model *model, node_set *nodes, int first_array, const cloth_shape *shape);
void springs_free(spring_model *model);

/* After springs_init, and after a change of material: sets the constants, the nodes' dry masses, and their areas at
 * rest, in m². `depth` is a strip's width, in m. */
void springs_set_material(spring_model *model, const cloth_def *def, double depth, float *area);

/* After that: see slip_control_set_constants. */
void springs_bound_slip(spring_model *model, double frame_seconds, double blow);

/* m, by node: the rest shape, flat, with node 0 at the origin and u along x. A closed strip's is a circle. */
void springs_rest_shape(const spring_model *model, const cloth_shape *shape, vec3 *rest);

static inline sheet_frequencies springs_frequencies(const spring_model *model, sheet_deformation worst) {
    return frequencies_of(&model->grid, &model->stretch, &model->bending, worst);
}

/* For the shape as given, with no load, at rest, and in long frames. */
typedef struct {
    sheet_frequencies terms;
    float slip_time; /* s */
} springs_estimate;

/* `blow` is in Pa, as in cloth_setting. */
springs_estimate springs_estimate_of(const cloth_def *def, double blow);

/* s: the dashpot of a wrinkled thread, over its stiffness. */
float springs_viscous_time(const spring_model *model);

/* ---- Kernels over nodes, with a springs_pass ---- */

typedef struct {
    const spring_model *model;
    float span; /* s */
} springs_pass;

KERNEL_DECLARE(springs_kick);              /* elastic_methods' apply_forces */
KERNEL_DECLARE(springs_find_area_vectors); /* into the nodes' normals */

#endif
