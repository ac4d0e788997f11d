/* What the running sources impose on the grid in one step. supply/source_cells.h writes it, and the pressure and
 * viscosity solves read it. */
#ifndef LIQUID_GRID_INFLOW_H
#define LIQUID_GRID_INFLOW_H

#include "base/list.h"
#include "geometry/domain.h"
#include "math/vec3.h"

/* A cell that stands for part of a source. */
typedef struct {
    vec3 velocity; /* m/s, that the source gives there */
    int32_t cell;
    float outflow;      /* m/s: the volume that the source drives out of the cell in a second, over h² */
    float inlet[SIDES]; /* the share of that which enters by each face */
} source_cell;

/* Enough about a source to name it, if the space that it feeds is sealed and full. */
typedef struct {
    const char *name;
    vec3 last_birth; /* cells */
} running_source;

typedef struct {
    LIST(source_cell) cells;
    LIST(running_source) sources;
} liquid_inflow;

static inline void inflow_free(liquid_inflow *inflow) {
    list_free(&inflow->cells);
    list_free(&inflow->sources);
}

#endif
