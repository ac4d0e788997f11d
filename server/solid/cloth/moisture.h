/* The liquid that a cloth holds between its fibres: a volume at each vertex. docs/method.md has the model.
 *
 * Liquid comes and goes in drops of one size, which may be far more than a vertex holds, or far less. So vertices take
 * and shed any amount, and the cloth as a whole keeps the part of a drop by which they are ahead or behind. */
#ifndef SOLID_CLOTH_MOISTURE_H
#define SOLID_CLOTH_MOISTURE_H

#include "solid/cloth/cloth.h"

typedef struct {
    double drop;     /* m³ */
    double density;  /* kg/m³ */
    double thinness; /* water's viscosity over the liquid's */
} moisture_liquid;

typedef struct {
    int32_t vertex;
    float weight; /* the width of the two vertices' common border over their distance */
} moisture_link;

typedef struct {
    vec3 lagging;     /* m/s: its velocity, smoothed */
    vec3 gravity;     /* m/s², less its own acceleration */
    vec3 load;        /* see moisture_squeeze.c */
    float own_crease; /* the part of that which a mesh was made with */
    float dry_mass;   /* kg */
    float squeezed;   /* the share of its capacity that it has lost */
    int32_t triangle; /* one that it is a corner of */
    bool bathed;      /* free liquid is against it, so it does not drain */
    bool stopped;     /* its last drip found no place */
    bool visited;     /* scratch */
} moist_vertex;

enum { MOISTURE_SCRATCH = 5 };

typedef struct {
    cloth *fabric; /* NULL if it has never been absorbent */
    moisture_liquid liquid;
    double depth;     /* m: the absorbency */
    double initial;   /* m³ */
    int64_t drops;    /* taken in, less those given back */
    double borrowed;  /* m³, under a drop: what vertices have taken from drops that are still free */
    double gathered;  /* m³, under a drop: what they have shed towards the next drip */
    float since_look; /* s, since its loads were found */
    bool started;

    /* By vertex. */
    moist_vertex *vertices;
    double *held, *capacity; /* m³ */
    double *scratch[MOISTURE_SCRATCH];
    int32_t *first_link; /* the next vertex's is the end */
    int32_t *queue;
    moisture_link *links;
} moisture;

/* Starts it dry. The cloth is borrowed. Free it whether or not this succeeds. */
bool moisture_init(moisture *damp, cloth *fabric, const moisture_liquid *liquid);
void moisture_free(moisture *damp);

/* Gives it the cloth's `wetness`, as liquid that was there at the start. */
void moisture_start_wet(moisture *damp);

/* While the cloth's masses are dry: takes its absorbency, and then adds what it holds to them. */
void moisture_take_material(moisture *damp);

/* Between frames. It loads straight after moisture_init. */
void moisture_serialize(moisture *damp, snapshot *state);

/* m³. */
static inline double moisture_total(const moisture *damp) {
    return damp->initial + (double)damp->drops * damp->liquid.drop;
}

/* m³: what a vertex holds, with its share of the part drops. These add up to the total. */
double moisture_at(const moisture *damp, int vertex);

/* From 0 to 1. */
float moisture_wetness(const moisture *damp, int vertex);

/* Sets each vertex's mass to include what it holds. */
void moisture_weigh(moisture *damp);

/* Whether a vertex has room that is worth filling. */
static inline bool moisture_is_thirsty(const moisture *damp, int vertex) {
    return damp->held[vertex] < 0.99 * damp->capacity[vertex];
}

typedef struct {
    int corners[3];
    vec3 weights;
    vec3 velocity; /* m/s, of the drop */
    bool alone;    /* with no liquid round it to wet the cloth nearby, so it spreads into a spot */
} moisture_touch;

/* Takes up to a drop, and its momentum. Returns whether that uses the drop up. */
bool moisture_soak(moisture *damp, const moisture_touch *touch);

/* Squeezes, drains and wicks. Vertices may be left with more than their capacity. */
void moisture_flow(moisture *damp, float dt);

/* Moves a vertex's excess towards the next drip. Returns true if that makes one due, which moisture_drip then takes. */
bool moisture_gather(moisture *damp, int vertex);
void moisture_drip(moisture *damp, int vertex);

/* ---- For the moisture's own files ---- */

/* m³, unsqueezed. A vertex with no area still holds a trace, so that its wetness is a number. */
static inline double moisture_soaked(const moisture *damp, int vertex) {
    return damp->depth * float_max(damp->fabric->area[vertex], 1e-6F * damp->fabric->edge * damp->fabric->edge);
}

bool moisture_join_vertices(moisture *damp);

/* Moves each capacity this share of the way to what its loads allow. */
void moisture_squeeze(moisture *damp, float renewed);

void moisture_wick(moisture *damp, float dt);

#endif
