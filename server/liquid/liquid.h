/* Particle-in-cell liquid on a staggered grid, as the stages of a step. It knows nothing of cloth: it is handed blocked
 * faces, the corners that each particle sees, and one more term for its pressure. */
#ifndef LIQUID_LIQUID_H
#define LIQUID_LIQUID_H

#include "liquid/grid.h"
#include "liquid/liquid_def.h"
#include "liquid/solver.h"
#include "liquid/viscosity.h"

/* Obstacles and cloth as they are when the step starts, in cells. */
typedef struct {
    /* Whether the point is in an obstacle or near one, and the nearest point of that one's surface. */
    bool (*nearest)(const void *context, vec3 point, float within, vec3 *foot);
    bool (*blocks)(const void *context, vec3 from, vec3 to);      /* whether any lies between */
    int (*count_shells)(const void *context, vec3 from, vec3 to); /* obstacles with a thin shell between */
    const void *context;
} liquid_surfaces;

typedef struct {
    const compute *cpu;
    uint64_t number;
    double time;                     /* s, at its start */
    float dt;                        /* s */
    const liquid_surfaces *surfaces; /* NULL if there are none */
} liquid_step;

typedef struct {
    int64_t emitted;   /* particles */
    uint64_t tries;    /* points taken from its sequence */
    vec3 last_birth;   /* cells */
    bool running;      /* in this step */
    double edited;     /* s: when it got its present rate and times */
    double due_before; /* particles, until then */
    motion_course course;
} source_state;

/* See sink_opening.h. */
typedef struct {
    double flow;     /* m³/s, by Torricelli's law */
    bool is_metered; /* it is under liquid, and too narrow for the grid to find that flow */
    int own_shells;  /* so many lie flush on the whole of one side: it is a drain in those, and any more cover it */
} sink_opening;

/* A cell of the grid whose centre is in a running source. */
typedef struct {
    vec3 velocity; /* m/s, that the source gives there */
    int32_t cell;
    float inflow; /* m/s: the flow that it drives out of the cell, over the area of a face */
} source_cell;

/* Says whether an obstacle has this point, in cells, when the step starts. `test` is NULL if there are none. */
typedef struct {
    bool (*test)(const void *context, vec3 point);
    const void *context;
} liquid_exclusion;

typedef struct {
    const liquid_def *def;
    uint64_t seed;
    double frame_seconds;
    vec3 gravity;
    float fall_time;        /* s: see liquid_def_fall_time */
    double particle_volume; /* m³, with a 2D scene one cell deep */
    bounds inside;          /* where walls let particles be, in cells */
    liquid_exclusion excluded;
    bool swells; /* see liquid_setting */
    int most_particles;
    const char *limit_name; /* see liquid_setting */
    bool viscous;           /* enough for the grid to tell */
    bool parts_from_walls;  /* it is not so viscous that it clings */
    particles particles;
    liquid_grid grid;
    solver solver;
    viscosity viscosity;
    LIST(wide) smoothed[4];  /* scratch for the curvature, by line */
    LIST(uint8_t) unvisited; /* scratch for finding sealed liquid, by line */
    LIST(int32_t) to_visit;
    LIST(uint8_t) compressed; /* by line: sealed cells that are fed more than leaves them; only if `surplus` is not 0 */
    double surplus;           /* m³/s that would have to leave them in this step */
    LIST(line_place) liquid_lines;
    LIST(int32_t) tiles_by_colour;
    source_state *sources;
    LIST(source_cell) source_cells;
    LIST(sink_opening) openings; /* by sink, in this step */
    float fastest;               /* m/s */
    /* Particles. Those that sources emitted are the rest of the ids. */
    int64_t initial, given_back, drained;
} liquid;

#define LIQUID_SWELL_RATE 0.09F

/* What the world says about the liquid's surroundings. */
typedef struct {
    const domain *box;
    const double *gravity;
    uint64_t seed;
    double frame_seconds;
    liquid_exclusion excluded;
    bool swells;            /* overfull cells push outwards, as it takes to keep a cloth bag blown up */
    int most_particles;     /* a run that needs more fails */
    const char *limit_name; /* for that failure's message; or NULL */
} liquid_setting;

/* With no particles yet. `def` is borrowed. Free the liquid whether or not this succeeds. */
bool liquid_init(liquid *water, const liquid_def *def, const liquid_setting *setting);

/* Seeds the fills. */
drench_status liquid_fill(liquid *water, const compute *cpu, fault *why);

/* Takes other sources, sinks and gravity from `time` on. The old definition is still read. False if memory ran out. */
bool liquid_edit(liquid *water, const liquid_def *next, const liquid_setting *setting, double time);

/* Between frames. It loads in place of liquid_fill. */
void liquid_walk(liquid *water, const compute *cpu, snapshot *state);

void liquid_free(liquid *water);

/* A face that something other than the liquid moves, and that gives way to the pressure across it. */
typedef struct {
    int32_t cell[2]; /* the liquid cell below it and the one above; 0 for a side that is dry */
    int axis;
    float open;       /* the part of `compliance` that is liquid passing through it */
    float compliance; /* about how much `response` is for each unit of this face's own `jump` */
    /* In m/s: the difference of p dt / (density x cell) from below to above, and the velocity that the face gains. */
    float jump, response;
    float pushed; /* the sum of the step's final jumps */
} yielding_face;

/* `respond` writes every face's response from all of the jumps. It must be linear, symmetric and not negative. */
typedef struct {
    yielding_face *faces;
    int count;
    void (*respond)(void *context);
    void *context;
} yielding_faces;

/* ---- The stages, in order. Those that return a bool are false if memory ran out. ---- */

/* Lays an empty grid under the particles. Faces may then be blocked, and corners hidden. */
bool liquid_cover(liquid *water, const liquid_step *step);

/* Adds up the particles on the grid, and measures each cell's fill, which may then be corrected. */
bool liquid_scatter(liquid *water, const liquid_step *step);

/* Decides which cells are liquid, and gives faces their velocity, with gravity. Blocked ones may then be set. */
bool liquid_classify(liquid *water, const liquid_step *step);

/* Finds the displacement that evens out the particles. Returns the solver's iterations. */
int liquid_shift(liquid *water, const liquid_step *step);

/* Makes the flow incompressible, with surface tension, and adds the final jump to each yielding face. Adds the solver's
 * iterations to *iterations, as does the next. */
drench_status liquid_project(liquid *water, const liquid_step *step, const yielding_faces *yielding,
                             int64_t *iterations, fault *why);

/* For a viscous liquid: applies the viscosity, and makes the flow incompressible again. */
drench_status liquid_thicken(liquid *water, const liquid_step *step, const yielding_faces *yielding,
                             int64_t *iterations, fault *why);

/* Gives each particle its new velocity and its target. */
void liquid_gather(liquid *water, const liquid_step *step);

/* Adds the particles that are born during the step, with their targets. Targets may then be changed. */
drench_status liquid_emit(liquid *water, const liquid_step *step, fault *why);

/* Moves the particles to their targets, less those that reach a sink or leave by an open side. */
drench_status liquid_move(liquid *water, const liquid_step *step, fault *why);

/* m/s: the speed that sets the step between two times. That is the speed of all but a few fast drops, or of what a
 * source gives, or a share of the fastest drop's. */
double liquid_pace(const liquid *water, double from, double to);

/* ---- For those who work on the liquid between its stages ---- */

/* Removes a particle at the next sort, without counting it as drained. Its target must not be changed again. */
void liquid_take(liquid *water, int particle);

/* Adds a particle that no source gave, at a place that is clear when the step starts, and lets it fall. */
drench_status liquid_give_back(liquid *water, const liquid_step *step, vec3 position, vec3 velocity, fault *why);

/* Adds each face's response to its velocity, on its wet sides. */
void liquid_push_faces(liquid *water, const yielding_face *faces, int count);

/* The pressure for each m/s of a jump. */
INLINE float liquid_pascals(const liquid *water, const liquid_step *step) {
    return (float)(water->def->density * water->grid.box.cell) / step->dt;
}

INLINE bool liquid_excludes(const liquid *water, vec3 point) {
    return water->excluded.test && water->excluded.test(water->excluded.context, point);
}

INLINE float liquid_diffusion(const liquid *water, float seconds) {
    return liquid_def_diffusion(water->def, water->grid.box.cell, seconds);
}

/* The share of its sliding speed that a film, half a cell thick, keeps through a step on a wall or an obstacle. */
INLINE float liquid_film_slip(const liquid *water, const liquid_step *step) {
    const float three_over_thickness_squared = 12;
    return water->viscous ? 1 / (1 + three_over_thickness_squared * liquid_diffusion(water, step->dt)) : 1;
}

/* The particles that a cell's faces have, by axis, between liquid_scatter and liquid_gather. Along an axis only those
 * inside the cell count, so one that is full of its neighbours' may have next to none. */
INLINE vec3 liquid_cell_weights(const liquid *water, int cell) {
    const wide *weight = water->grid.transfers.at[cell / LANES].weight;
    vec3 weights = {0};
    for (int axis = 0, lane = grid_lane_of(cell); axis < 3; axis++)
        weights[axis] = weight[grid_face_lane(2 * axis)][lane] + weight[grid_face_lane(2 * axis + 1)][lane];
    return weights;
}

/* m/s: their mean velocity less that of a surface; 0 where there are none. */
INLINE vec3 liquid_cell_slip(const liquid *water, int cell, vec3 surface) {
    const wide *momentum = water->grid.transfers.at[cell / LANES].momentum;
    vec3 sum = {0}, weights = liquid_cell_weights(water, cell);
    for (int axis = 0, lane = grid_lane_of(cell); axis < 3; axis++)
        sum[axis] = momentum[grid_face_lane(2 * axis)][lane] + momentum[grid_face_lane(2 * axis + 1)][lane];
    return (sum - weights * surface) / (weights + 1e-20F);
}

/* kg. */
INLINE float liquid_particle_mass(const liquid *water) { return (float)(water->def->density * water->particle_volume); }

/* Gives the particles round a cell an impulse, in N s, between liquid_scatter and liquid_classify. */
INLINE void liquid_push_cell(liquid *water, int cell, vec3 impulse) {
    transfer_line *sums = &water->grid.transfers.at[cell / LANES];
    const vec3 gained = impulse / (liquid_particle_mass(water) * (liquid_cell_weights(water, cell) + 1e-20F));
    for (int axis = 0, lane = grid_lane_of(cell); axis < 3; axis++) {
        int low = grid_face_lane(2 * axis), high = grid_face_lane(2 * axis + 1);
        sums->momentum[low][lane] += sums->weight[low][lane] * gained[axis];
        sums->momentum[high][lane] += sums->weight[high][lane] * gained[axis];
    }
}

/* kg. */
INLINE float liquid_cell_mass(const liquid *water) {
    return (float)(water->def->density * water->particle_volume * water->def->particles_per_cell);
}

/* kg: of a cell's particles, on one of its faces. */
INLINE float liquid_face_mass(const liquid *water, int cell, int side) {
    return liquid_particle_mass(water) *
           water->grid.transfers.at[cell / LANES].weight[grid_face_lane(side)][grid_lane_of(cell)];
}

/* N s: the momentum that a cell's particles lose when one of its blocked faces is set to `velocity`. */
INLINE float liquid_momentum_lost(const liquid *water, int cell, int side, float velocity) {
    const transfer_line *sums = &water->grid.transfers.at[cell / LANES];
    int face = grid_face_lane(side), lane = grid_lane_of(cell);
    return liquid_particle_mass(water) * (sums->momentum[face][lane] - sums->weight[face][lane] * velocity);
}

/* Stops a particle that wants to be in a wall. */
INLINE vec3 liquid_keep_inside(bounds inside, vec3 wanted, vec3 *velocity) {
    vec3 allowed = quad_clamp(wanted, inside.low, inside.high);
    quad_int into_wall = (wanted - allowed) * *velocity > 0;
    *velocity = (vec3)((quad_int)*velocity & ~into_wall);
    return allowed;
}

#endif
