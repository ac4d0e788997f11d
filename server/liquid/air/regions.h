/* Finds the closed regions of air: connected cells that are not liquid, and from which no path leads to a side of the
 * domain or to a sink. All other air is the atmosphere. Prescribed boundaries hold air, and coupled ones do not.
 *
 * A flood starts from each air cell beside the liquid, and stops as soon as it meets the atmosphere. It goes beyond the
 * grid's lines only where no straight way up is clear, so open air costs no more for being large.
 *
 * A closed region in which every centre is within half a cell of the liquid is too small for the grid to carry. It is
 * as likely to be a gap among the particles as a bubble. Its cells count as liquid, so that it neither collapses with a
 * blow nor rises, and the density projection closes it. So does a void of any size that opens in liquid far from
 * a vacuum. */
#ifndef LIQUID_AIR_REGIONS_H
#define LIQUID_AIR_REGIONS_H

#include "liquid/grid/grid.h"

/* A face of a region's cell that a prescribed boundary closes, wholly or in part. */
typedef struct {
    quad_int cell; /* its place in the domain */
    int32_t side, region;
    float closed; /* the share of the face: 1 − A */
    /* From the boundary's owner. */
    int32_t owner;  /* its own number for the boundary */
    float distance; /* cells, from the centre to the boundary */
    float speed;    /* m/s: of the boundary, out of the region */
} air_wall;

/* The prescribed boundaries, on the grid or off it, as the step starts. `context` is NULL if there are none. The last
 * two are false if memory ran out. */
typedef struct {
    void *context;
    bool (*blocks)(void *context, vec3 from, vec3 to); /* whether any lies between two points */
    /* For a line that has no particles, sets a bit for each face that is closed. */
    bool (*find_blocked)(void *context, const line_place *place, uint8_t blocked[SIDES]);
    bool (*describe)(void *context, air_wall *wall);
} air_boundary;

/* A face between a liquid cell and a region: an open one, or a prescribed one whose gap the region would fill. */
typedef struct {
    int32_t cell; /* the liquid one */
    int32_t side, region;
} air_face;

/* Some of a region's cells, in one line. */
typedef struct {
    line_place place;
    int32_t line; /* of the grid; those beyond it are numbered on from its last */
    int32_t region;
    uint8_t cells;
    uint8_t swept;          /* those beside a moving boundary, which may pass over their centres within a step */
    uint8_t blocked[SIDES]; /* the faces that hold air */
} air_part;

typedef struct {
    double volume; /* cells */
    int cell_count;
} air_region;

/* A bit for each cell of a line. */
typedef struct {
    uint8_t air, visited, atmosphere;
    uint8_t surface; /* it is liquid, and joined to air */
} air_marks;

typedef struct {
    int32_t region[LANES]; /* -1 for none */
} air_labels;

/* They last for one step. Regions are numbered from 0. */
typedef struct {
    LIST(air_region) regions;
    LIST(air_part) parts;
    LIST(air_face) faces;
    LIST(air_wall) walls;
    /* By line, and only if there is a region: the one that a cell is in or, for a liquid cell, that can reach it. */
    LIST(air_labels) labels;
    /* Scratch for the flood. */
    line_map beyond;                    /* the lines that it has reached, and that the grid lacks */
    LIST(air_marks) marks;              /* by line */
    LIST(line_cells) on_grid, off_grid; /* stacks of the cells that it has yet to go on from */
} air_regions;

/* False if memory ran out. Free them either way. */
bool air_regions_init(air_regions *found, const domain *box);
void air_regions_free(air_regions *found);

/* Before classify_cells. False if memory ran out,
 * or the host stopped it.
 *
 * Reads: each line's `fraction` and boundaries. Writes: `found`, and the `fraction` of regions that are too small. */
bool air_regions_find(const liquid_params *params, const compute *cpu, const air_boundary *boundary, liquid_grid *grid,
                      air_regions *found);

/* Whether any of these cells of a line is in a sink's catchment, where the sink may open a void. */
bool air_is_near_sink(const liquid_params *params, const line_place *place, unsigned cells);

/* The number of the line at a place, as in air_part; 0 if the flood has not reached it and the grid lacks it. */
int air_regions_line_at(const air_regions *found, const liquid_grid *grid, const line_place *place);

/* The region of a cell of that line, or -1. */
INLINE int air_regions_label(const air_regions *found, int line, int lane) {
    return found->regions.count > 0 ? found->labels.at[line].region[lane] : -1;
}

#endif
