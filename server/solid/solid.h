/* A solid: anything that liquid and other solids cannot pass through. The domain's walls, an obstacle and a cloth are
 * each one.
 *
 * A kind of solid is a subfolder of solid/. It keeps its own state, and describes itself by filling in this struct:
 *
 *     surface   what collision detection, the liquid's grid and the particle barrier see      surface.h
 *     nodes     the degrees of freedom that move it, if it has any                             nodes.h
 *     model     the forces between those, for the integrator                                   below
 *
 * collision/, dynamics/ and coupling/ work on solids, and may not include any kind. They rely on two things: only a
 * deformable surface has nodes, pins and a model, and a rigid one's motion is known for all time. */
#ifndef SOLID_SOLID_H
#define SOLID_SOLID_H

#include "solid/pins.h"
#include "solid/surface.h"
#include "solid/volume_rows.h"

/* The fewest substeps in a second. A very soft solid would be stable with fewer, but the damping of its ringing grows
 * with their length. Tuned by eye. */
enum { SOLID_LEAST_SUBSTEP_RATE = 600 };

/* m/s²: for scales that go by a solid's weight, whatever the scene's gravity is. */
#define SOLID_STANDARD_GRAVITY 9.80665F

/* What a solid with nodes answers for. Each function is given the solid's `self`. None is called inside a kernel: the
 * least that one call does is a chunk of nodes, or a triangle of a solid that may be porous. */
typedef struct {
    /* As a step begins: sets the nodes' normals, and the air's terms among their loads, for the wind at `time`. */
    void (*begin_step)(void *self, double time, const compute *cpu);
    /* Finds the internal forces f(x), and returns the longest substep for which they are stable, in seconds. */
    float (*find_forces)(void *self, const compute *cpu);
    /* For a chunk of nodes: v += span (f + loads.force) / m on those that are free. The rest take the impulse as a
     * reaction. */
    void (*apply_forces)(void *self, int begin, int end, float span, const compute *cpu);
    /* Once in an interval: applies the internal damping, and any other weak force, that is due for `span` seconds. */
    void (*damp)(void *self, float span, const compute *cpu);
    /* An interval that ends in a collision is taken again. `checkpoint` is called as each begins. `rewind` is called
     * once the nodes are back where they were then, with their `last_substep` at 0. */
    void (*checkpoint)(void *self);
    void (*rewind)(void *self, const compute *cpu);
    /* 1/s: the speed of water through a triangle, for each metre of head across it. 0 if it is waterproof. */
    double (*permittivity)(const void *self, int triangle);
    /* J: the potential of its internal forces, for the ledgers. */
    double (*elastic_energy)(const void *self);
} solid_model;

typedef struct {
    const char *kind, *name; /* for messages: "cloth" and "tarp" */
    surface surface;

    /* All NULL or 0 for a solid whose motion is prescribed. */
    node_set *nodes;
    pin_set *pins;
    const solid_model *model;
    void *self;
    float stiffness; /* N/m: its tension at a strain of 1, which sets the scale of its constraints' forces */

    /* ---- The set's: a kind leaves these alone ---- */
    int first_node, first_triangle; /* in the numbering that runs through all solids */
    float size;                     /* m: the diagonal of the box round a deformable surface's rest shape */
    double impulse[3];              /* N s: for one with no nodes, its load so far in this frame. Lasting state. */
} solid;

/* What all solids share. The pointers are borrowed. */
typedef struct {
    const domain *box;
    const double *gravity; /* m/s² */
    /* m: a deformable surface keeps at least this far from the walls and from rigid ones, to leave room for liquid. */
    double clearance;
} solid_surroundings;

/* Every solid of a world, sorted by the form of its surface. A rigid one is named by its index in `rigid`. */
typedef struct {
    solid_surroundings surroundings;
    solid *deformable, *rigid, *walls; /* parts of one array, in this order. One solid has all of the walls. */
    int deformable_count, rigid_count;
    int node_count, triangle_count; /* of all of them */
    volume_rows volumes;
} solid_set;

/* With room for so many, which their kinds then describe. False if memory ran out. Free the set either way. */
bool solid_set_init(solid_set *set, int deformable_count, int rigid_count);
void solid_set_free(solid_set *set);

/* Once each solid has been described, and again after an edit: numbers the nodes and triangles, and gives the nodes
 * their limits from the walls' surface. */
void solid_set_update(solid_set *set, const solid_surroundings *surroundings);

/* Starts the sums of the loads on pins and on solids with no nodes. */
void solid_set_begin_frame(solid_set *set);

/* The loads on the rigid solids. */
void solid_set_serialize_loads(solid_set *set, snapshot *state);

/* N s, on a solid with no nodes. */
static inline void solid_add_impulse(solid *body, int axis, double impulse) {
    ASSERT(!body->nodes);
    body->impulse[axis] += impulse;
}

/* s: about the time that a deformable solid takes to fall its own size: 0.32 s for 1 m. Times and rates are given in
 * this unit, so that a scale model behaves as its original does. */
static inline float solid_time_to_fall(float size) { return sqrtf(size / SOLID_STANDARD_GRAVITY); }
static inline float solid_fall_time(const solid *body) { return solid_time_to_fall(body->size); }

/* In units of the tension under which a solid hangs by its own weight. A softer solid's contacts and pins are as stiff
 * as this, or they would give way under it. Tuned by eye. */
#define SOLID_LEAST_STIFFNESS 1000.0F

/* N: the scale of the forces that contacts and pins can bring to bear on a node. It is the pull that would double the
 * length of the node's width of the surface. */
static inline float solid_force_scale(const solid *body, int node) {
    const deformable_surface *sheet = &body->surface.deformable;
    const float hanging = body->nodes->mass[node] * SOLID_STANDARD_GRAVITY * body->size; /* N/m, times the area */
    return float_max(body->stiffness * sheet->area[node], SOLID_LEAST_STIFFNESS * hanging) / sheet->edge;
}

#endif
