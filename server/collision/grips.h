/* Contacts in the form that solver.c works on. */
#ifndef COLLISION_GRIPS_H
#define COLLISION_GRIPS_H

#include "collision/parts.h"

/* A vertex that has contacts. */
typedef struct {
    vec3 velocity, moved; /* m/s; m since the interval began */
    vec3 lightness;       /* 1/kg, by axis: less where dashpots hold it */
    vec3 arrived;         /* m: `moved` as the pass began */
    vec3 given;           /* m/s: the velocity that the pass began with */
    vec3 carried;         /* m/s²: what its contacts gave it in the last substep */
    quad_int start;
    cloth *fabric;
    int32_t vertex, own;
    bool near_wall;
} slot;

/* A contact, made ready for one interval. */
typedef struct {
    quad weights;
    vec3 normal, edge;
    vec3 apart;          /* m: the weighted sum as the interval begins */
    vec3 surface;        /* m/s: of an obstacle */
    vec3 force, impulse; /* N in the last substep; N s in the interval */
    slot *slots[4];
    float normal_mass, sliding_mass; /* kg */
    float softness;                  /* m/N */
    float gap, full_gap, opening, friction;
    bool round, single;
    contact *source;
} grip;

/* Where the contacts and vertices of a district end. A district is a chunk of one cloth, and has the contacts that lie
 * wholly in it, so districts are solved side by side. The contacts between them make one more, which comes last. */
typedef struct {
    int grips, slots;
} district_end;

struct contact_solver {
    LIST(district_end) districts; /* after one that is empty */
    index_list first_district;    /* by cloth */
    LIST(slot) slots;
    LIST(grip) grips;
    index_list first, next; /* the contacts of each group, as a chain */
    float elapsed;          /* s of the interval */
};

#endif
