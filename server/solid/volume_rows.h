/* Volumes that deformable surfaces close in, and that must change at a given rate through a step:
 *
 *     Σ bᵢ · vᵢ  =  Q          with the force  bᵢ p  on each node
 *
 *     bᵢ   a node's share of the volume's boundary, m², pointing out of it
 *     Q    the rate, m³/s          p   the even pressure that this takes, Pa
 *
 * Each is a row of a Jacobian (jacobian.h) with any number of nodes, of any solids. Whoever knows the volume lists the
 * row before the solids move, and reads its impulse afterwards. dynamics/rows/volume_constraint.h solves it. */
#ifndef SOLID_VOLUME_ROWS_H
#define SOLID_VOLUME_ROWS_H

#include "base/list.h"
#include "math/vec3.h"

typedef struct {
    vec3 area;           /* m²: b */
    int32_t owner, node; /* its solid among the deformable ones, and its number in that */
} volume_entry;

/* How far a row has got in its step. */
typedef struct {
    double wanted;   /* m³: what Σ b · x should be by now */
    double impulse;  /* Pa s: p, summed so far */
    double hindered; /* m³/s that contacts took off the rate in the last substep */
} volume_progress;

typedef struct {
    int first, end; /* its entries */
    double rate;    /* m³/s: Q */
    volume_progress now;
    volume_progress checkpoint; /* as the interval began */
    double aim;                 /* m³: where the last substep was to bring Σ b · x */
    float last_substep;         /* s; 0 in the first of an interval */
} volume_row;

/* They last for one step. */
typedef struct {
    LIST(volume_row) rows;
    LIST(volume_entry) entries;
} volume_rows;

#endif
