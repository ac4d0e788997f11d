/* The liquid's staggered (MAC) grid, kept only for the lines of cells that particles touch (see line_map.h).
 *
 * Each cell has its own copy of its six faces. The two copies of an open face are equal; those of a face that cloth
 * blocks are not, which is how liquid on one side of a cloth is kept from feeling the other. */
#ifndef LIQUID_GRID_H
#define LIQUID_GRID_H

#include "geometry/line_map.h"
#include "liquid/particles.h"

/* In the transfers, one cell is one vector: lanes 0-2 are its low faces and lanes 4-6 its high faces, by axis, and
 * lane 3 is its centre. A transposition turns the eight cells of a line into eight quantities, and back. */
enum { LANE_CENTRE = 3 };

INLINE int grid_face_lane(int side) { return (side & 1) * 4 + side / 2; }

typedef union {
    /* From the particles. By cell while they are scattered, and by lane afterwards. */
    struct {
        wide momentum[LANES], weight[LANES];
    };
    /* For the particles. By lane until grid_publish, and by cell afterwards. The centre of `velocity` is the fill,
     * and that of `shift` is 1 in a liquid cell. */
    struct {
        wide velocity[LANES], shift[LANES];
    };
} transfer_line;

typedef struct {
    wide velocity[SIDES]; /* m/s, along the face's axis */
    wide shift[SIDES];    /* cells: a displacement that evens out the particles */
    wide fill;            /* the density of particles at the centre, over that of the liquid */
    wide pressure;        /* Pa */
    int32_t next[SIDES];  /* the neighbouring lines */
    int32_t row;          /* its line in the pressure solve; 0 if it has no liquid cell */
    /* A bit for each cell. */
    uint8_t edge[SIDES];    /* the face is on a side of the domain */
    uint8_t blocked[SIDES]; /* cloth lies between the cell's centre and the next one's */
    uint8_t touched;        /* some particle uses the cell */
    uint8_t liquid;         /* it is over half full */
    uint8_t known, reached; /* extrapolation has given it values; is about to */
} grid_line;

typedef struct {
    line_place place;
    wide pressure;
} kept_pressure;

typedef struct {
    domain box;
    line_map map;
    LIST(grid_line) lines;
    LIST(transfer_line) transfers;
    LIST(kept_pressure) kept; /* while the lines are renumbered */
} liquid_grid;

enum { GRID_GRAIN = 128 }; /* lines in a chunk of work */

bool grid_init(liquid_grid *grid, const domain *box);
void grid_free(liquid_grid *grid);

/* Lays out empty lines under the sorted particles, keeping only the last step's pressure. False if memory ran out. */
bool grid_cover(liquid_grid *grid, const particles *all, const compute *cpu);

INLINE int grid_line_count(const liquid_grid *grid) { return grid->lines.count; }
INLINE grid_line *grid_line_of(const liquid_grid *grid, int cell) { return &grid->lines.at[cell >> 3]; }
INLINE int grid_lane_of(int cell) { return cell & (LANES - 1); }

INLINE bool grid_is_liquid(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->liquid >> grid_lane_of(cell) & 1;
}

/* The cells of a line whose face on `side` opens on to another cell. */
INLINE unsigned grid_joined(const grid_line *line, int side) {
    return ~(line->edge[side] | line->blocked[side]) & ALL_LANES;
}

/* The cells of a line whose face on `side` is bare wall. */
INLINE unsigned grid_walled(const liquid_grid *grid, const grid_line *line, int side) {
    return domain_is_open(&grid->box, side) ? 0 : line->edge[side] & ~line->blocked[side];
}

/* The numbers of the cells at a cube's corners. */
INLINE void grid_corner_cells(const liquid_grid *grid, quad_int cube, int cells[CORNERS]) {
    quad_int ends[2] = {cube_corner_cell(cube, 0, grid->box.cells),
                        cube_corner_cell(cube, CORNERS - 1, grid->box.cells)};
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) cells[corner] =
        line_map_cell(&grid->map, ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]);
}

#endif
