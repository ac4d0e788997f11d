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
    wide crowding;        /* the part of the overfill that the shift found no room for */
    wide pressure;        /* Pa */
    wide squeeze;         /* m/s: the part of the pressure that viscosity finds, x cell / viscosity */
    wide curvature;       /* 1/cell, of the surface nearby; 0 without surface tension */
    int32_t next[SIDES];  /* the neighbouring lines */
    int32_t row;          /* its line in the pressure solve; 0 if it has no liquid cell */
    int32_t cut;          /* its cut_line; 0, which is wholly open, if no obstacle is near */
    /* A bit for each cell. */
    uint8_t edge[SIDES];    /* the face is on a side of the domain */
    uint8_t blocked[SIDES]; /* cloth or an obstacle closes it */
    uint8_t solid[SIDES];   /* an obstacle does */
    uint8_t parted[SIDES];  /* the liquid is coming away from the wall or obstacle there */
    uint8_t aired[SIDES];   /* air could get between them there, so it may */
    uint8_t buried;         /* the centre is inside an obstacle */
    uint8_t pocket;         /* it is in a gap between layers of cloth, and counts as full */
    uint8_t touched;        /* some particle uses the cell */
    uint8_t liquid;         /* it is over half full */
    uint8_t known, reached; /* extrapolation has given it values; is about to */
} grid_line;

/* How obstacles cut the cells of a line (Ng, Min and Gibou 2009). Velocities are in m/s. */
typedef struct {
    wide aperture[SIDES]; /* the share of the face that is open; 0 if it is blocked */
    wide carried[SIDES];  /* the flow that the rest of it has, over the whole face */
    wide held[SIDES];     /* the velocity of liquid that lies against a blocked face */
    wide grip[SIDES];     /* one over the cells from the centre to the obstacle that way; 0 if there is none */
    wide drift[3];        /* the velocity of the nearest surface */
    wide traction[3];     /* the momentum that viscosity gave the obstacle in this step, over a full cell's mass */
} cut_line;

typedef struct {
    line_place place;
    wide pressure, squeeze;
} kept_pressure;

typedef struct {
    domain box;
    line_map map;
    LIST(grid_line) lines;
    LIST(transfer_line) transfers;
    LIST(cut_line) cuts;
    LIST(kept_pressure) kept; /* while the lines are renumbered */
} liquid_grid;

enum { GRID_GRAIN = 128 }; /* lines in a chunk of work */

bool grid_init(liquid_grid *grid, const domain *box);
void grid_free(liquid_grid *grid);

/* Copies the pressure to `kept`. A grid that has no lines yet leaves that as it is. False if memory ran out. */
bool grid_keep_pressure(liquid_grid *grid, const compute *cpu);

/* Lays out empty lines under the sorted particles and `halo` cells beyond, keeping only the last step's pressure.
 * False if memory ran out. */
bool grid_cover(liquid_grid *grid, const particles *all, int halo, const compute *cpu);

INLINE int grid_line_count(const liquid_grid *grid) { return grid->lines.count; }
INLINE grid_line *grid_line_of(const liquid_grid *grid, int cell) { return &grid->lines.at[cell >> 3]; }

/* Asks for a later line, and for what it will read of its neighbours. A large grid is not in the cache. */
INLINE void grid_fetch_ahead(const liquid_grid *grid, const grid_line *line) {
    enum { AHEAD = 4 };
    if (line + 2 * AHEAD >= grid->lines.at + grid->lines.count) return;
    UNROLLED for (size_t at = 0; at < sizeof *line; at += CACHE_LINE)
        __builtin_prefetch((const char *)(line + 2 * AHEAD) + at);
    UNROLLED for (int side = 1; side < SIDES; side++)
        __builtin_prefetch(&grid->lines.at[line[AHEAD].next[side]].liquid);
}

INLINE int grid_lane_of(int cell) { return cell & (LANES - 1); }

/* A cell's vector in the first half of its transfer_line, while that is by cell. */
INLINE wide *grid_samples(const liquid_grid *grid, int cell) {
    return (wide *)grid->transfers.at + ((unsigned)cell + ((unsigned)cell & -(unsigned)LANES));
}

INLINE bool grid_is_liquid(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->liquid >> grid_lane_of(cell) & 1;
}

#define GRID_LIQUID_FILL 0.5F

/* Whether liquid_classify will find it liquid. */
INLINE bool grid_is_over_half_full(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->fill[grid_lane_of(cell)] > GRID_LIQUID_FILL;
}

/* The cells of a line whose face on `side` opens on to another cell. */
INLINE unsigned grid_joined(const grid_line *line, int side) {
    return ~(line->edge[side] | line->blocked[side]) & ALL_LANES;
}

/* The cells of a line whose face on `side` is bare wall. */
INLINE unsigned grid_walled(const liquid_grid *grid, const grid_line *line, int side) {
    return domain_is_open(&grid->box, side) ? 0 : line->edge[side] & ~line->blocked[side];
}

/* Those whose face is wall or obstacle. */
INLINE unsigned grid_rigid(const liquid_grid *grid, const grid_line *line, int side) {
    return grid_walled(grid, line, side) | line->solid[side];
}

/* Those whose face opens on to a liquid cell. */
INLINE unsigned grid_beside_liquid(const liquid_grid *grid, const grid_line *line, int side) {
    return grid_joined(line, side) & line_bits_beside(side, line->liquid, grid->lines.at[line->next[side]].liquid);
}

INLINE cut_line *grid_cut(const liquid_grid *grid, const grid_line *line) { return &grid->cuts.at[line->cut]; }

/* The number of the cell that holds a point of the domain: under LANES if the grid lacks it. */
INLINE int grid_cell_at(const liquid_grid *grid, vec3 point) {
    quad_int at = __builtin_convertvector(quad_min(point, domain_size(&grid->box) - vec3_all(0.5F)), quad_int);
    return line_map_cell(&grid->map, at[0], at[1], at[2]);
}

/* A cell's place in the domain. */
INLINE quad_int grid_cell_place(const liquid_grid *grid, int cell) {
    const int *at = grid->map.places.at[cell >> 3].at;
    return (quad_int){at[0] * LANES + grid_lane_of(cell), at[1], at[2], 0};
}

/* The number of the cell on one side of another: under LANES if the grid lacks it. */
INLINE int grid_cell_beside(const liquid_grid *grid, int cell, int side) {
    int lane = grid_lane_of(cell) + (side == SIDE_X_HIGH) - (side == SIDE_X_LOW);
    bool same_line = side < SIDE_Y_LOW && lane >= 0 && lane < LANES;
    return (same_line ? cell >> 3 : grid_line_of(grid, cell)->next[side]) * LANES + grid_lane_of(lane);
}

/* The numbers of the cells at a cube's corners. */
INLINE void grid_corner_cells(const liquid_grid *grid, quad_int cube, int cells[CORNERS]) {
    quad_int ends[2] = {cube_corner_cell(cube, 0, grid->box.cells),
                        cube_corner_cell(cube, CORNERS - 1, grid->box.cells)};
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) cells[corner] =
        line_map_cell(&grid->map, ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]);
}

#endif
