/* Deformable surfaces on the liquid's grid. They are far thinner than a cell, so they have no apertures: a face is
 * *blocked* if a triangle lies between the centres of its two cells as the step starts. The half segment from a centre
 * to a wall counts too, or a bag on the floor would have no bottom. Where a rigid surface lies between the centres
 * as well, each cell has the one that it sees.
 *
 * Reads: the surfaces. Writes: the grid's `blocked` bits, and the lists below, which last for one step. */
#ifndef COUPLING_BOUNDARY_BLOCKED_FACES_H
#define COUPLING_BOUNDARY_BLOCKED_FACES_H

#include "coupling/surfaces/surfaces.h"
#include "liquid/grid/grid.h"

/* Several layers in one face act as one, at the mean of their crossings. */
typedef struct {
    int32_t cell[2]; /* below and above; 0 for one that the grid lacks, or that a wall or a rigid surface hides */
    int axis;
    int layers;             /* the number of its crossings */
    int32_t next_in_line;   /* another face of the same line, or -1 */
    float distance[2];      /* cells, from each centre to the nearest crossing */
    float resistance;       /* r: Pa for each m/s through it, of its layers in series; infinite if one is waterproof */
    float loss_coefficient; /* K_f: the flow q through it costs a further ρ K_f q² / 2, in Pa */
    vec3 velocity;          /* m/s: J v̄ (face_weights.h) */
    vec3 normal;            /* their mean unit normal, turned to point up the axis */
    vec3 pull;              /* N: of the contact line on it, once forces/contact_line.h has found that */
} blocked_face;

/* Where the segment between two centres meets a triangle. */
typedef struct {
    int32_t face, triangle;
    vec3 weights;
} face_crossing;

typedef struct crossing_chunk crossing_chunk;

typedef struct {
    LIST(blocked_face) faces;
    LIST(face_crossing) crossings; /* in order of triangle */
    /* Scratch for finding them. */
    LIST(int32_t) first_in_line; /* by line of the grid: a face, or -1 */
    crossing_chunk *chunks;
    int chunk_count;
} blocked_faces;

/* False if memory ran out. Free them either way. */
bool blocked_faces_init(blocked_faces *blocked, int triangle_count);
void blocked_faces_free(blocked_faces *blocked);

/* False if memory ran out, or the host has stopped. */
bool blocked_faces_find(blocked_faces *blocked, const step_surfaces *surfaces, liquid_grid *grid, const compute *cpu);

#endif
