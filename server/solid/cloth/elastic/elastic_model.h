/* What a cloth asks of its elastic model: the internal force f(x) = −∂E/∂x on its nodes, for an energy E(x).
 *
 * There are two models. springs/ is for sheets and strips, and fem/ for meshes. Each keeps a pointer to the cloth's
 * nodes, and they share the strain limit (strain_limit.h) and the rule for the substep (stability.h). */
#ifndef SOLID_CLOTH_ELASTIC_ELASTIC_MODEL_H
#define SOLID_CLOTH_ELASTIC_ELASTIC_MODEL_H

#include "solid/nodes.h"

/* The two strains of a triangle: along its threads, or the principal ones where it is not woven. */
typedef struct {
    float least, most;
} strain_range;

static inline strain_range strain_range_of(float a, float b) {
    return (strain_range){float_min(a, b), float_max(a, b)};
}

typedef struct {
    float along[2], shear; /* N/m: the tension along a triangle's two threads, and the shear between them */
} triangle_stress;

/* Each function is given the model's `self`. */
typedef struct {
    /* As a step begins: leaves in each node's `normal` its *area vector*, in m². That points along the normal, and its
     * length is the node's share of the deformed surface. forces/air.h then scales it to unit length. */
    void (*begin_step)(void *self, const compute *cpu);

    /* As in solid_model. `damp` and `checkpoint` are NULL if the model has nothing to do then. */
    float (*find_forces)(void *self, const compute *cpu);
    void (*apply_forces)(const void *self, int begin, int end, float span, const compute *cpu);
    void (*damp)(void *self, float span, const compute *cpu);
    void (*checkpoint)(void *self);
    void (*rewind)(void *self, const compute *cpu);

    /* These measure the present positions, and change no result. */
    strain_range (*triangle_strains)(const void *self, int triangle);
    triangle_stress (*triangle_stress)(const void *self, int triangle);
    double (*energy)(const void *self, const compute *cpu); /* J: E(x) */

    void (*serialize_warm_start)(void *self, snapshot *state);
} elastic_methods;

typedef struct {
    const elastic_methods *methods;
    void *self;
} elastic_model;

static inline strain_range elastic_triangle_strains(const elastic_model *model, int index) {
    return model->methods->triangle_strains(model->self, index);
}

/* N/m: the larger principal tension. */
static inline float elastic_triangle_tension(const elastic_model *model, int index) {
    const triangle_stress stress = model->methods->triangle_stress(model->self, index);
    const float half_difference = (stress.along[0] - stress.along[1]) / 2;
    return (stress.along[0] + stress.along[1]) / 2 +
           sqrtf(half_difference * half_difference + stress.shear * stress.shear);
}

/* ---- For the models ---- */

/* Gives eight nodes an impulse along one axis, in N s. Free nodes gain velocity, and pinned ones a reaction. */
INLINE void elastic_kick(const node_set *nodes, int first, int axis, wide impulse) {
    const wide_int is_free = wide_positive(wide_load(nodes->is_free + first));
    float *velocity = nodes->velocity[axis] + first, *reaction = nodes->reaction[axis] + first;
    wide_store(velocity, wide_load(velocity) + wide_keep(is_free, impulse / wide_load(nodes->mass + first)));
    if (wide_bits(is_free) != ALL_LANES) wide_store(reaction, wide_load(reaction) + wide_keep(~is_free, impulse));
}

/* Takes `count` of the nodes' extra arrays, from the index *next on. */
static inline void elastic_take_arrays(const node_set *nodes, int *next, float **arrays, int count) {
    for (int i = 0; i < count; i++) arrays[i] = nodes_extra_array(nodes, (*next)++);
}

/* Three arrays of floats by node. */
static inline void elastic_serialize_arrays(snapshot *state, const char *const names[3], float *const arrays[3],
                                            int count) {
    for (int i = 0; i < 3; i++) snapshot_array(state, names[i], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(arrays[i], count));
}

#endif
