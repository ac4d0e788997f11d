/* The elastic model of a cloth that is made from a mesh: finite elements on its triangles.
 *
 *     E  =  E_membrane (membrane.h)  +  E_plate (plate.h),         ω²  ≤  ω²_membrane + ω²_plate
 *
 * The substep follows from ω (elastic/stability.h). Wrinkles are damped as dampers.h says.
 *
 * Reads: the nodes' positions, velocities and loads. Writes: their velocities, reactions, normals and dry masses. */
#ifndef SOLID_CLOTH_FEM_FEM_H
#define SOLID_CLOTH_FEM_FEM_H

#include "solid/cloth/fem/dampers.h"
#include "solid/cloth/fem/membrane.h"
#include "solid/cloth/fem/plate.h"

/* How many of the nodes' extra arrays the model takes. */
enum { FEM_NODE_ARRAYS = 10 };

typedef struct {
    node_set *nodes; /* borrowed */
    int triangle_count;
    membrane stretch;
    plate bending;
    damper_set dampers;
    float *mass_scaling;     /* by node: its dry mass, over that of its own area (membrane_setup.c) */
    float *bending_force[3]; /* N, by axis and node. It is reused through a period, so it is a warm start. */
    float damping_rate;      /* 1/s: that wrinkles had in the last interval; a warm start */
    float frequency_squared_at_checkpoint; /* the membrane's */

    /* ---- Scratch, for one substep ---- */
    float *stretch_force[3];   /* N, by axis and node */
    float *wrinkle_impulse[3]; /* N s, by axis and node */
    quad_int *packed;          /* the positions (assembly.h) */
} fem_model;

extern const elastic_methods FEM_METHODS;

/* Takes the nodes' extra arrays from `first_array` on. False if memory ran out. Free the model either way. */
bool fem_init(fem_model *model, node_set *nodes, int first_array);
void fem_free(fem_model *model);

/* After fem_init, and after a change of material: makes the elements, and sets the nodes' dry masses, and their areas
 * at rest, in m². Of the warm start, only the hinges' rotations are kept. False if memory ran out or the host has
 * stopped. */
bool fem_set_material(fem_model *model, const cloth_def *def, float *area);

/* m: the length at rest of a typical edge. */
float fem_typical_edge(const cloth_def *def);

/* m, by node: the rest shape, with node 0 at the origin. */
void fem_rest_shape(const cloth_def *def, vec3 *rest);

typedef struct {
    double membrane_frequency_squared, plate_frequency_squared; /* 1/s²: the bounds on ω² at rest */
    double mass;                                                /* kg */
} fem_estimate;

/* Makes the elements, without any nodes, and frees them again. False if memory ran out or the host has stopped. */
bool fem_estimate_of(const cloth_def *def, fem_estimate *out);

/* ---- Its kernel, over nodes ---- */

typedef struct {
    const fem_model *model;
    float span; /* s */
} fem_pass;

KERNEL_DECLARE(fem_kick); /* elastic_methods' apply_forces */

#endif
