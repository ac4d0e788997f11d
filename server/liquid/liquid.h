/* Particle-in-cell liquid on a staggered grid, as the stages of a step. It knows nothing of cloth: it is handed blocked
 * faces, the corners that each particle sees, and one more term for its pressure. */
#ifndef LIQUID_LIQUID_H
#define LIQUID_LIQUID_H

#include "liquid/def/liquid_def.h"
#include "liquid/grid/grid.h"
#include "liquid/pressure/coupled_faces.h"
#include "liquid/solver.h"
#include "liquid/viscosity.h"

typedef struct {
    int64_t emitted;   /* particles */
    uint64_t tries;    /* points taken from its sequence */
    vec3 last_birth;   /* cells */
    bool running;      /* in this step */
    double edited;     /* s: when it got its present rate and times */
    double due_before; /* particles, until then */
    trajectory course;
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

typedef struct {
    liquid_params params;
    liquid_accounts accounts;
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
} liquid;

/* What the world says about the liquid's surroundings. */
typedef struct {
    const domain *box;
    const double *gravity;
    uint64_t seed;
    double frame_seconds;
    liquid_boundary boundary;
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
void liquid_serialize(liquid *water, const compute *cpu, snapshot *state);

void liquid_free(liquid *water);

/* ---- The stages, in order. Those that return a bool are false if memory ran out. ---- */

/* Lays an empty grid under the particles. Faces may then be blocked, and corners hidden. */
bool liquid_activate_cells(liquid *water, const liquid_step *step);

/* Adds up the particles on the grid, and measures each cell's fill, which may then be corrected. */
bool liquid_particles_to_grid(liquid *water, const liquid_step *step);

/* Decides which cells are liquid, and gives faces their velocity, with gravity. Blocked ones may then be set. */
bool liquid_classify_cells(liquid *water, const liquid_step *step);

/* Finds the displacement that evens out the particles. Returns the solver's iterations. */
int liquid_project_density(liquid *water, const liquid_step *step);

/* Makes the flow incompressible, with surface tension, and adds the final jump to each yielding face. Adds the solver's
 * iterations to *iterations, as does the next. */
drench_status liquid_project_pressure(liquid *water, const liquid_step *step, const coupled_faces *yielding,
                                      int64_t *iterations, fault *why);

/* For a viscous liquid: applies the viscosity, and makes the flow incompressible again. */
drench_status liquid_solve_viscosity(liquid *water, const liquid_step *step, const coupled_faces *yielding,
                                     int64_t *iterations, fault *why);

/* Gives each particle its new velocity and its target. */
void liquid_grid_to_particles(liquid *water, const liquid_step *step);

/* Adds the particles that are born during the step, with their targets. Targets may then be changed. */
drench_status liquid_emit(liquid *water, const liquid_step *step, fault *why);

/* Moves the particles to their targets, less those that reach a sink or leave by an open side. */
drench_status liquid_move_particles(liquid *water, const liquid_step *step, fault *why);

/* m/s: the speed that sets the step between two times. That is the speed of all but a few fast drops, or of what a
 * source gives, or a share of the fastest drop's. */
double liquid_cfl_speed(const liquid *water, double from, double to);

/* ---- Totals, for the ledgers of a checked build. They only read, and sum serially in doubles. ---- */

typedef struct {
    double mass;        /* kg */
    double momentum[3]; /* kg m/s */
    double kinetic;     /* J */
    double moment[3];   /* kg m: Σ m x, with x from the domain's origin */
} liquid_totals;

/* Sums the particles that are not marked as gone, at their positions or their targets. Particles have targets from
 * liquid_grid_to_particles until liquid_move_particles; at other times both choices give the positions. The kinetic
 * energy is Σ m v² / 2, without APIC's affine part. */
liquid_totals liquid_particle_totals(const liquid *water, bool at_targets);

/* Sums face mass × velocity, and sets only `momentum` and `kinetic`. It is valid from after liquid_classify_cells until
 * liquid_grid_to_particles. A face of a liquid cell has the velocity that the stages have given it so far. Any other
 * has the mean velocity of its particles, plus g Δt. The weight that a particle has on a corner that a boundary hides
 * from it is on no face, and so is left out. */
liquid_totals liquid_grid_totals(const liquid *water);

/* ---- For those who work on the liquid between its stages ---- */

/* Removes a particle at the next sort, without counting it as drained. Its target must not be changed again. */
void liquid_remove_particle(liquid *water, int particle);

/* Adds a particle that no source gave, at a place that is clear when the step starts, and lets it fall. */
drench_status liquid_return_particle(liquid *water, const liquid_step *step, vec3 position, vec3 velocity, fault *why);

/* Makes room for more particles, unless there would then be more than the scene's limit. */
drench_status liquid_reserve_particles(liquid *water, double more, fault *why);

/* Counts all that the sources owe by this time as given. */
void liquid_skip_sources_to(liquid *water, double time);

#endif
