/* The liquid's staggered (MAC) grid, stored only for the lines of cells that particles touch (see line_map.h). It is
 * laid out anew in every step. Line 0 stands for every line that is absent, and holds zeros.
 *
 * Each cell has its own copy of its six faces. The two copies of an open face are equal. Those of a face that a
 * boundary blocks need not be, so liquid on one side of a thin boundary does not feel the other side. A face is one
 * of:
 *
 *   joined       open, with another cell beyond it
 *   open side    on a side of the domain that has no wall; beyond it is air
 *   prescribed   a wall, or blocked by a boundary that the liquid cannot move
 *   coupled      blocked by a boundary that the pressure moves (coupled_faces.h) */
#ifndef LIQUID_GRID_GRID_H
#define LIQUID_GRID_GRID_H

#include "geometry/spatial/line_map.h"
#include "liquid/def/params.h"
#include "liquid/particles/particles.h"

/* In the transfers, one cell is one vector: lanes 0-2 are its low faces and lanes 4-6 its high faces, by axis, and
 * lane 3 is its centre. That layout is called "by cell". A transposition gives the layout "by quantity", in which
 * one vector is one of those quantities for the eight cells of a line. */
enum { LANE_CENTRE = 3 };

INLINE int grid_face_lane(int side) { return (side & 1) * 4 + side / 2; }

/* Lays out the values of a line's faces and centres by cell. */
INLINE void grid_lay_out_by_cell(const wide faces[SIDES], wide centre, wide out[LANES]) {
    wide block[LANES] = {[LANE_CENTRE] = centre};
    UNROLLED for (int side = 0; side < SIDES; side++) block[grid_face_lane(side)] = faces[side];
    wide_transpose(block);
    UNROLLED for (int cell = 0; cell < LANES; cell++) out[cell] = block[cell];
}

/* What passes between the particles and a line. The two directions never overlap in time, so they share the memory. */
typedef union {
    /* From the particles: Σ w v, in m/s, and Σ w, over the cell's own share of each face (to_grid.h). They are by
     * cell during the transfer, and by quantity from then until the extrapolation. */
    struct {
        wide momentum[LANES], weight[LANES];
    };
    /* For the particles. They are by quantity during the extrapolation, which leaves them by cell. The centre of
     * `velocity` is the volume fraction, and that of `displacement` is 1 in a liquid cell and 0 in any other. */
    struct {
        wide velocity[LANES], displacement[LANES];
    };
} transfer_line;

/* The fields that the stages hand on to each other. Each has these writers, in the order of a step:
 *
 *     grid/                  next, edge, and the last step's pressure
 *     the boundary's owner   cut, blocked, prescribed, backed and buried; fraction, velocity and separating beside a
 * boundary; recovery air/                   air_pressure and was_pocket; fraction where air is too small for the grid
 *     transfer/              fraction, has_particles, liquid, at_surface, vented, support, may_separate, velocity,
 *                            chord_divergence, agitation, spin, known and reached
 *     tension/               curvature
 *     pressure/              vented, displacement, pcg_line, separating, pressure and velocity
 *     supply/                velocity and separating, at inlets; chord_divergence, at sinks
 *     viscosity/             viscous_pressure and velocity */
typedef struct {
    wide velocity[SIDES];     /* m/s: u, along the face's axis */
    wide displacement[SIDES]; /* cells: the density projection's, along the face's axis */
    wide fraction;            /* φ: the density of particles at the centre, over that of the liquid */
    wide recovery;            /* m/s: the net outflow that gives confined liquid back its volume */
    wide chord_divergence;    /* m/s: the net outflow at which straight paths keep the volume (deformation.h) */
    wide agitation;           /* from 0: how much there is to disorder the particles (deformation.h) */
    wide spin[3];             /* m/s for each cell: the rigid part of its turning (deformation.h) */
    wide support;      /* at the free surface: 1 where the liquid below bears its weight, and 0 where it falls freely */
    wide pressure;     /* Pa; the last step's until the projection */
    wide air_pressure; /* Pa: of the air that can reach the cell; the last step's until its pocket is known */
    wide viscous_pressure; /* m/s: the pressure that the viscosity solve adds, × h / the μ that it solves for */
    wide curvature;        /* 1/cell, of the free surface nearby; 0 without surface tension */
    int32_t next[SIDES];   /* the neighbouring lines */
    int32_t pcg_line;      /* its line in the Poisson system (poisson.h); 0 if it has no liquid cell */
    int32_t cut;           /* its cut_line; 0, which is wholly open, if no prescribed boundary is near */
    /* The rest have a bit for each cell. */
    uint8_t edge[SIDES];         /* the face is on a side of the domain */
    uint8_t blocked[SIDES];      /* a boundary inside the domain closes the face */
    uint8_t prescribed[SIDES];   /* and that boundary's velocity is prescribed: see cut_line */
    uint8_t backed[SIDES];       /* or it is not, but a prescribed one lies behind it */
    uint8_t separating[SIDES];   /* the liquid is coming away from the wall or the boundary there */
    uint8_t may_separate[SIDES]; /* it is prescribed, and the liquid does not cling to it */
    uint8_t at_surface;          /* it is liquid, and joined to an air cell */
    uint8_t vented;              /* air is beside the cell, or can get there along a boundary (venting.h) */
    uint8_t was_pocket;          /* trapped air had the cell in the last step */
    uint8_t buried;              /* the centre is in the interior of a boundary */
    uint8_t has_particles;       /* some particle has weight on the centre */
    uint8_t liquid;              /* φ is over GRID_LIQUID_FRACTION; any other cell is air */
    uint8_t known, reached;      /* the extrapolation's: the cell has values; it gets them in the present layer */
} grid_line;

/* How prescribed boundaries cut the cells of a line (Ng, Min and Gibou 2009). Velocities are in m/s. */
typedef struct {
    wide aperture[SIDES];      /* A: the share of the face that is open; 0 if blocked, and up to 1½ by a thin wall */
    wide boundary_flux[SIDES]; /* the flow through the rest of the face, over the area of a whole face */
    wide slip_velocity[SIDES]; /* the velocity of liquid that lies against a blocked face */
    wide inverse_distance[SIDES]; /* 1/cells, from the centre to the boundary on that side; 0 if there is none */
    wide slip_outflow;            /* the part of the cell's net `boundary_flux` outwards that is the liquid's slip */
    wide boundary_velocity[3];    /* the velocity of the nearest surface */
    wide traction[3];             /* the momentum that viscosity gave the boundary in this step, over ρ h³ */
} cut_line;

typedef struct {
    domain box;
    unsigned walls;      /* a bit for each side of the domain that is closed */
    float particle_mass; /* kg */
    float adhesion;      /* m/s: the scaled suction that parts liquid from a boundary (face_conditions.h) */
    float atmosphere;    /* Pa, absolute */
    float per_pascal;    /* m/s: the scaled pressure of 1 Pa */
    vec3 fall;           /* m/s: g Δt */
    line_map map;
    LIST(grid_line) lines;
    LIST(transfer_line) transfers; /* by line */
    LIST(cut_line) cuts;
} liquid_grid;

/* Some of the cells of one line. */
typedef struct {
    int32_t line;
    uint8_t cells;
} line_cells;

enum { GRID_GRAIN = 128 }; /* lines in a chunk of work */

/* Added to a weight that may be 0 before dividing by it. */
#define GRID_TINY_WEIGHT 1e-20F

bool grid_init(liquid_grid *grid, const domain *box);
void grid_free(liquid_grid *grid);

/* Lays out empty lines at the corners of every occupied cube, and `halo` cells beyond. False if memory ran out.
 *
 * Reads: the particles' tiles. Writes: the whole grid. */
bool grid_activate(liquid_grid *grid, const particles *all, int halo, const compute *cpu);

/* Sets a bit for each face of the line at `at` that is on a side of a domain of so many cells. */
void grid_mark_edges(const int cells[3], const int at[3], uint8_t edge[SIDES]);

INLINE int grid_line_count(const liquid_grid *grid) { return grid->lines.count; }
INLINE grid_line *grid_line_of(const liquid_grid *grid, int cell) { return &grid->lines.at[cell >> 3]; }

/* Prefetches a later line, and the bits of its neighbours. A large grid is not in the cache. */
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

/* The volume fraction at a centre that lies exactly on a flat free surface. */
#define GRID_LIQUID_FRACTION 0.5F

/* Whether liquid_classify_cells will find it liquid. */
INLINE bool grid_is_over_half_full(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->fraction[grid_lane_of(cell)] > GRID_LIQUID_FRACTION;
}

/* The cells of a line whose face on `side` opens on to another cell. */
INLINE unsigned grid_joined(const grid_line *line, int side) {
    return ~(line->edge[side] | line->blocked[side]) & ALL_LANES;
}

/* The cells of a line whose face on `side` is a wall of the domain, with no other boundary in front of it. */
INLINE unsigned grid_walled(const liquid_grid *grid, const grid_line *line, int side) {
    return grid->walls >> side & 1U ? line->edge[side] & ~line->blocked[side] : 0;
}

/* The cells of a line whose face on `side` has a prescribed velocity, the walls included. */
INLINE unsigned grid_prescribed(const liquid_grid *grid, const grid_line *line, int side) {
    return grid_walled(grid, line, side) | line->prescribed[side];
}

/* The cells of a line whose face on `side` opens on to a liquid cell. */
INLINE unsigned grid_beside_liquid(const liquid_grid *grid, const grid_line *line, int side) {
    return grid_joined(line, side) & line_bits_beside(side, line->liquid, grid->lines.at[line->next[side]].liquid);
}

/* The cells of a line whose face on `side` is joined, with no buried cell on either side. A buried cell's fraction is
 * not measured, so to a blur such a cell is part of its boundary. */
INLINE unsigned grid_open(const liquid_grid *grid, const grid_line *line, int side) {
    const unsigned beyond = line_bits_beside(side, line->buried, grid->lines.at[line->next[side]].buried);
    return grid_joined(line, side) & ~(line->buried | beyond);
}

/* m/s: a component of the velocity at the centres of a line. */
INLINE wide grid_centre_velocity(const grid_line *line, int axis) {
    return (line->velocity[2 * axis] + line->velocity[2 * axis + 1]) / 2;
}

INLINE cut_line *grid_cut(const liquid_grid *grid, const grid_line *line) { return &grid->cuts.at[line->cut]; }

/* Closes a cell's face with a prescribed boundary. Its line must have a cut_line. */
INLINE void grid_close_face(const liquid_grid *grid, int cell, int side) {
    grid_line *line = grid_line_of(grid, cell);
    ASSERT(line->cut > 0);
    line->blocked[side] |= 1U << grid_lane_of(cell);
    line->prescribed[side] |= 1U << grid_lane_of(cell);
    grid_cut(grid, line)->aperture[side][grid_lane_of(cell)] = 0;
}

/* Blocks it with a boundary that can move, which lies in front of any prescribed one. */
INLINE void grid_screen_face(const liquid_grid *grid, int cell, int side) {
    grid_line *line = grid_line_of(grid, cell);
    line->blocked[side] |= 1U << grid_lane_of(cell);
    line->prescribed[side] &= ~(1U << grid_lane_of(cell));
    if (!line->cut) return;
    grid_cut(grid, line)->aperture[side][grid_lane_of(cell)] = 1;
    grid_cut(grid, line)->inverse_distance[side][grid_lane_of(cell)] = 0;
}

/* The cells of a line whose face on `side` no air can pass. */
INLINE unsigned grid_holds_air(const grid_line *line, int side) { return line->prescribed[side] | line->backed[side]; }

INLINE bool grid_is_screened(const liquid_grid *grid, int cell, int side) {
    const grid_line *line = grid_line_of(grid, cell);
    return (line->blocked[side] & ~line->prescribed[side]) >> grid_lane_of(cell) & 1;
}

/* The cells of a line that have a face which a wall or a prescribed boundary closes, wholly or in part. */
INLINE unsigned grid_touching(const liquid_grid *grid, const grid_line *line) {
    unsigned cells = 0;
    for (int side = 0; side < 2 * grid->box.dimensions; side++) cells |= grid_walled(grid, line, side);
    for (int side = 0; side < SIDES && line->cut; side++)
        cells |= wide_bits(wide_less(grid_cut(grid, line)->aperture[side], wide_splat(1)));
    return cells;
}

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

/* ---- The particles' sums, between liquid_particles_to_grid and liquid_grid_to_particles ---- */

/* The sum of the weights on a cell's two faces, by axis. Along a face's own axis only the particles inside the cell
 * count, so the sum can be near 0 even where the neighbours' particles make the volume fraction high. */
INLINE vec3 grid_cell_weights(const liquid_grid *grid, int cell) {
    const wide *weight = grid->transfers.at[cell / LANES].weight;
    vec3 weights = {0};
    for (int axis = 0, lane = grid_lane_of(cell); axis < 3; axis++)
        weights[axis] = weight[grid_face_lane(2 * axis)][lane] + weight[grid_face_lane(2 * axis + 1)][lane];
    return weights;
}

/* m/s: the weighted mean velocity of a cell's particles, less that of a boundary; 0 where there are none. */
INLINE vec3 grid_cell_relative_velocity(const liquid_grid *grid, int cell, vec3 boundary) {
    const wide *momentum = grid->transfers.at[cell / LANES].momentum;
    vec3 sum = {0}, weights = grid_cell_weights(grid, cell);
    for (int axis = 0, lane = grid_lane_of(cell); axis < 3; axis++)
        sum[axis] = momentum[grid_face_lane(2 * axis)][lane] + momentum[grid_face_lane(2 * axis + 1)][lane];
    return (sum - weights * boundary) / (weights + GRID_TINY_WEIGHT);
}

/* Adds to the velocity of the particles round a cell, in m/s, before liquid_classify_cells. */
INLINE void grid_add_cell_velocity(liquid_grid *grid, int cell, vec3 gained) {
    transfer_line *sums = &grid->transfers.at[cell / LANES];
    for (int axis = 0, lane = grid_lane_of(cell); axis < 3; axis++) {
        int low = grid_face_lane(2 * axis), high = grid_face_lane(2 * axis + 1);
        sums->momentum[low][lane] += sums->weight[low][lane] * gained[axis];
        sums->momentum[high][lane] += sums->weight[high][lane] * gained[axis];
    }
}

/* The same for an impulse, in N s. */
INLINE void grid_add_cell_impulse(liquid_grid *grid, int cell, vec3 impulse) {
    grid_add_cell_velocity(grid, cell,
                           impulse / (grid->particle_mass * (grid_cell_weights(grid, cell) + GRID_TINY_WEIGHT)));
}

/* kg: the mass that a cell's particles put on one of its faces. */
INLINE float grid_face_mass(const liquid_grid *grid, int cell, int side) {
    return grid->particle_mass * grid->transfers.at[cell / LANES].weight[grid_face_lane(side)][grid_lane_of(cell)];
}

/* N s: the momentum that a cell's particles lose when one of its blocked faces is set to `velocity`. */
INLINE float grid_momentum_lost(const liquid_grid *grid, int cell, int side, float velocity) {
    const transfer_line *sums = &grid->transfers.at[cell / LANES];
    int face = grid_face_lane(side), lane = grid_lane_of(cell);
    return grid->particle_mass * (sums->momentum[face][lane] - sums->weight[face][lane] * velocity);
}

#endif
