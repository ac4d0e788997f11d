/* An incompressible liquid with a free surface, by the affine particle-in-cell method (APIC) on a staggered grid.
 * This is the facade: the liquid's state, and the stages of a step. Each stage is in a subfolder, whose header has
 * its equation.
 *
 * The liquid knows solids only as boundaries. Between the stages their owner blocks and cuts faces (grid.h), hides
 * corners from particles (particles.h) and supplies one more term for the pressure (coupled_faces.h). */
#ifndef LIQUID_LIQUID_H
#define LIQUID_LIQUID_H

#include "liquid/air/pockets.h"
#include "liquid/def/liquid_def.h"
#include "liquid/friction/film.h"
#include "liquid/grid/grid.h"
#include "liquid/grid/warm_start.h"
#include "liquid/pressure/coupled_faces.h"
#include "liquid/pressure/pocket_term.h"
#include "liquid/pressure/poisson.h"
#include "liquid/pressure/ripples.h"
#include "liquid/pressure/sealed.h"
#include "liquid/pressure/venting.h"
#include "liquid/supply/emitter.h"
#include "liquid/supply/sinks.h"
#include "liquid/tension/filaments.h"
#include "liquid/tension/tension.h"
#include "liquid/transfer/residual.h"
#include "liquid/transfer/to_grid.h"
#include "liquid/viscosity/system.h"

/* Counts of particles. With the number of ids given out, they say where every particle came from and went. */
typedef struct {
    int64_t initial;  /* from fills */
    int64_t returned; /* by liquid_return_particle. The other ids were emitted by sources. */
    int64_t drained;  /* by sinks and open sides */
} liquid_accounts;

/* Memory that is kept only to be used again. None of it means anything from one step to the next. */
typedef struct {
    to_grid_scratch to_grid;
    residual_scratch residuals;
    friction_scratch friction; /* the boundary's owner and the viscosity read it too */
    liquid_inflow inflow;      /* from the sources, for the pressure and the viscosity */
    tension_scratch tension;
    filament_scratch filaments;
    air_regions air_regions; /* the boundary's owner reads their walls */
    pockets_scratch pockets;
    pocket_term pocket_term;
    venting_scratch venting;
    ripple_scratch ripples;
    poisson_system poisson;
    sealed_regions sealed; /* the sinks read its surplus */
    viscous_system viscosity;
    sinks_scratch sinks;
} liquid_scratch;

typedef struct {
    liquid_params params;

    /* ---- Lasting state, which is saved ---- */
    particles particles;
    float fastest; /* m/s: the greatest speed at the last sort */
    liquid_accounts accounts;
    source_state *sources; /* one for each of the definition's */
    trapped_air air;
    warm_start warm_start; /* taken from the grid when a step starts, or a state is saved */

    /* ---- Made anew in every step ---- */
    liquid_grid grid; /* it stays readable until the next */
    liquid_scratch scratch;
} liquid;

/* What the world says about the liquid's surroundings. */
typedef struct {
    const domain *box;
    const double *gravity;
    uint64_t seed;
    double frame_seconds;
    double atmosphere; /* Pa, absolute */
    liquid_boundary boundary;
    int most_particles;     /* a run that needs more fails */
    const char *limit_name; /* for that failure's message; or NULL */
} liquid_setting;

/* Makes a liquid with no particles yet. `def` is borrowed. Free the liquid whether or not this succeeds. */
bool liquid_init(liquid *water, const liquid_def *def, const liquid_setting *setting);

/* Seeds the fills. */
drench_status liquid_fill(liquid *water, const compute *cpu, fault *why);

/* Takes other sources, sinks and gravity from `time` on. It reads the old definition, which must still exist. False
 * if memory ran out. */
bool liquid_edit(liquid *water, const liquid_def *next, const liquid_setting *setting, double time);

/* Saves or loads the lasting state, between frames. Loading takes the place of liquid_fill. */
void liquid_serialize(liquid *water, const compute *cpu, snapshot *state);

void liquid_free(liquid *water);

/* ---- The stages, in order. Those that return a bool are false if memory ran out. ---- */

/* Lays an empty grid under the particles (grid.h). The boundary's owner may then block faces and hide corners. */
bool liquid_activate_cells(liquid *water, const liquid_step *step);

/* Sums the particles on the grid, and measures each cell's volume fraction (to_grid.h). Applies the walls' friction
 * (boundary_layer.h). The boundary's owner may then correct the fractions, and add impulses. */
bool liquid_particles_to_grid(liquid *water, const liquid_step *step);

/* Decides which cells are liquid, and gives the faces their velocity, with gravity (classify.h). It also prepares
 * the solves: the trapped air (pockets.h), their lines, the sources' cells and the curvature. The boundary's owner may
 * then set the velocity of blocked faces. */
bool liquid_classify_cells(liquid *water, const liquid_step *step, const air_boundary *boundary);

/* Finds the displacement that evens out the particles (density.h). Returns the iterations. */
int liquid_project_density(liquid *water, const liquid_step *step);

/* Makes the flow incompressible, with surface tension (pressure.h), and adds its final jump to each coupled face's
 * total. It adds its iterations to *iterations, as does the next stage. */
drench_status liquid_project_pressure(liquid *water, const liquid_step *step, const coupled_faces *coupled,
                                      int64_t *iterations, fault *why);

/* Only if liquid_solves_viscosity: applies the viscosity (viscosity.h), and makes the flow incompressible again. */
drench_status liquid_solve_viscosity(liquid *water, const liquid_step *step, const coupled_faces *coupled,
                                     int64_t *iterations, fault *why);

/* Gives each particle its new velocity and its target (extrapolate.h and to_particles.h), and sees to sub-grid
 * particles (cohesion.h, filaments.h and film.h). */
bool liquid_grid_to_particles(liquid *water, const liquid_step *step);

/* Adds the particles that are born during the step, with their targets (sources.h). The boundary's owner may then
 * change any target. */
drench_status liquid_emit(liquid *water, const liquid_step *step, fault *why);

/* Moves the particles to their targets (sort.h), less those that reach a sink (sinks.h) or leave by an open side. */
drench_status liquid_move_particles(liquid *water, const liquid_step *step, fault *why);

/* m/s: the speed that limits the step between two times. It is the greatest of the speed of all but a few fast
 * particles, a share of the fastest particle's, and that of any source that runs. */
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

/* For slowing films on other boundaries, once the particles have their targets. */
film_setting liquid_film_setting(const liquid *water, const liquid_step *step);

/* Removes a particle at the next sort, without counting it as drained. Its target must not be changed again. */
void liquid_remove_particle(liquid *water, int particle);

/* Adds a particle that no source gave, at a place that is clear when the step starts, and lets it fall. */
drench_status liquid_return_particle(liquid *water, const liquid_step *step, vec3 position, vec3 velocity, fault *why);

/* Makes room for more particles, unless there would then be more than the scene's limit. */
drench_status liquid_reserve_particles(liquid *water, double more, fault *why);

/* Counts all that the sources owe by this time as emitted. */
void liquid_skip_sources_to(liquid *water, double time);

#endif
