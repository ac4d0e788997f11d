/* Contacts in the form that the solver works on, eight at a time. */
#ifndef DYNAMICS_GRIPS_H
#define DYNAMICS_GRIPS_H

#include "collision/parts.h"

/* Eight vertices in a row of one cloth's arrays, of which some have contacts. */
typedef struct {
    wide_int start[3];
    wide3 arrived; /* m: how far they had moved in the interval, as the pass began */
    wide3 given;   /* m/s: the velocity that the pass began with */
    wide3 carried; /* m/s²: what their contacts gave them in the last substep */
    solid *fabric;
    int32_t own, slot; /* of the first */
} vertex_row;

/* Up to eight contacts that have no vertex in common, made ready for one interval. A spare lane has no weights. */
typedef struct {
    wide3 normal;
    wide3 apart;                    /* m: the weighted sum as the interval begins */
    wide3 surface;                  /* m/s: of an obstacle */
    wide3 force, impulse;           /* N in the last substep; N s in the interval */
    wide normal_mass, sliding_mass; /* kg */
    wide softness;                  /* m/N */
    wide gap, full_gap, opening, friction;
    int count;
    bool single; /* each has one vertex */
    contact *source[LANES];
    struct {
        int32_t slot[LANES];
        wide weight;
        wide3 give; /* 1/kg, by axis, times the weight: less where dashpots hold the vertex */
    } corner[4];
    wide3 edge;
    wide_int round;
} grips;

INLINE int grips_corners(const grips *hold) { return hold->single ? 1 : 4; }

/* A district is a chunk of one cloth, and has the contacts that lie wholly in it, so districts are solved side by side.
 * The contacts between them make one more, which comes last and has no rows. */
typedef struct {
    int first_batch, end_batch, first_row, end_row; /* there is unused room between one district's and the next's */
    solid *fabric;
    int chunk;
} district;

struct contact_solver {
    LIST(district) districts;
    index_list first_district; /* by solid */
    LIST(vertex_row) rows;
    LIST(grips) batches;
    /* By slot (see moving_vertex). */
    LIST(vec3) velocity, moved;                 /* m/s; m since the interval began */
    LIST(uint32_t) open_in;                     /* a bit for each batch that is being filled, and has it */
    LIST(bool) row_is_used;                     /* by every eighth slot */
    index_list first, next;                     /* the contacts of each group, as a chain from the last */
    index_list first_in_bucket, next_in_bucket; /* those of one, by bucket, from the first */
    int contacts, vertices;                     /* in the group */
    float elapsed;                              /* s of the interval */
};

/* Sets the districts, rows and batches of the group that this cloth leads. False if memory ran out. */
bool grips_lay_out(collision *set, int leader, float span, float left);

typedef struct {
    const contact_solver *solver;
    float length; /* s */
} solver_pass;

/* Kernels over districts, with a solver_pass. The first must have all of them at once. */
KERNEL_DECLARE(solver_weigh);
KERNEL_DECLARE(solver_solve);
KERNEL_DECLARE(solver_return);

#endif
