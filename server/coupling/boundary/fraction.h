/* Two corrections to the volume fraction φ of cells beside blocked faces, where counting particles gives too little.
 *
 * Reads: the blocked faces. Writes: the grid's `fraction`. */
#ifndef COUPLING_BOUNDARY_FRACTION_H
#define COUPLING_BOUNDARY_FRACTION_H

#include "coupling/boundary/blocked_faces.h"

/* For the cells of a line: the crossing that each centre meets first along any axis. */
typedef struct {
    wide along_axis; /* cells, to the crossing */
    wide distance;   /* cells, square to the surface there */
    wide upwards;    /* the cosine from up to the normal on this side, or 0 if that points down */
} nearest_crossing;

/* Start it zeroed. */
typedef struct {
    LIST(nearest_crossing) nearest; /* by line of the grid */
    LIST(uint8_t) in_crevice;       /* by line, with a bit for each cell */
    LIST(int32_t) dry_cells;
} fraction_scratch;

void fraction_scratch_free(fraction_scratch *scratch);

/* Particles beyond a surface are hidden from a cell, so a full cell beside one has only part of its usual weight. This
 * adds the rest to φ. False if memory ran out. */
bool fraction_correct_hidden(fraction_scratch *scratch, const blocked_faces *blocked, vec3 gravity, liquid_grid *grid);

/* The same, for eight cells that see so much of their weight. */
wide fraction_with_hidden_weight(wide seen, const nearest_crossing *nearest);

/* A cell whose centre lies in a crevice between layers, under water, holds too few particles to count as liquid. Taken
 * for air it would have no pressure, and the whole head of the pool would slam the layers together, again and again as
 * the fold drifted over the grid. So a crevice that no air can reach gets φ = 1. False if memory ran out. */
bool fraction_fill_crevices(fraction_scratch *scratch, const blocked_faces *blocked, liquid_grid *grid);

#endif
