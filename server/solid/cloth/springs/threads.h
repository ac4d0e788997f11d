/* A sheet's structural springs, solved along each thread, so that their stiffness does not set the substep.
 *
 * A *thread* is a row or a column of edges. Here it has no mass of its own, and is tied to each of its nodes by a
 * spring of stiffness m / τ², so it may *slip* past them a little. Its tensions are those at which it is in balance:
 *
 *     y(T)  +  τ² J W Jᵀ T  =  c  +  b Δc,         c  =  l − l₀ + w              a node's slip  =  τ² W Jᵀ T
 *
 *     T   the edges' tensions, N                   l, l₀   their lengths, now and when slack, m
 *     J   ∂l/∂x                                    w       the length of each that has gone into wrinkles, m
 *     τ   the *slip time*, s                       W       the nodes' inverse dry masses, and 0 where a pin holds one
 *     Δc  the change of c in a substep δt, m       b       β max(1, τ / (2 δt)), with β as in elastic/stability.h
 *     y   the thread's own extension, m: T / K up to the strain limit. Beyond, it is the tangent at the last T.
 *
 * The matrix is tridiagonal, so Thomas's algorithm solves it exactly. No mode of a family of threads is then quicker
 * than 1 / τ, however stiff they are. With τ = 0 it is the law of stretch.h. The threads need to know nothing of the
 * other forces on the nodes, so contacts, pins and liquid are solved as they are with explicit ones.
 *
 * This is an implicit step for the thread alone, or the Moreau envelope of its energy, with J taken at the nodes and
 * not at the thread. So the elastic force has a potential but for a part as small as the slip is against an edge.
 *
 * A straight thread under an even tension has no net force on a node, so it slips nowhere, and is exactly as stiff as
 * its material. Any other load is borne in full too, with each node out of place by its slip: τ² times the acceleration
 * that the thread gives it. slip_control.h chooses τ to keep that small.
 *
 * Wrinkling (elastic/wrinkling.h) would make the equation nonlinear, so w is carried as a state. It flows against the
 * same dashpot η that damps a wrinkled edge in stretch.h, taken implicitly, and is then clamped to its range:
 *
 *     w⁺  =  w  −  C_w (T + T_b),         C_w  =  δt / η, or less where the last T would take w out of its range
 *
 * where T_b is the thrust at which the edge buckles. */
#ifndef SOLID_CLOTH_SPRINGS_THREADS_H
#define SOLID_CLOTH_SPRINGS_THREADS_H

#include "solid/cloth/elastic/stability.h"
#include "solid/cloth/elastic/strain_limit.h"
#include "solid/cloth/springs/grid.h"

/* What the nodes showed. Each fills a cache line, since there is one for each chunk. */
typedef struct {
    /* m²/s⁴: the square of the acceleration that a family of threads gives a node. The mean is by mass, over both. */
    float mean_square, greatest_square;
    float greatest_speed_square; /* m²/s² */
    float elastic, kinetic;      /* J/kg; the first is the threads' own, by Hooke's law */
    float mass;                  /* kg. In a chunk's survey, the mean and the energies have not been divided by it. */
    char padding[CACHE_LINE - 6 * sizeof(float)];
} thread_survey;

/* How many of the nodes' extra arrays the solver takes. */
enum { THREADS_NODE_ARRAYS = 19 };

/* Arrays of two are by direction. Those of floats are then by node, and an edge belongs to its lower node. */
typedef struct {
    /* ---- Constants. A whole width is meant: an edge on the border has half of K and of T_b. ---- */
    float stiffness[2];     /* N/m: K */
    float slack_length[2];  /* m: l₀ */
    float thrust[2];        /* N: T_b */
    float most_wrinkled[2]; /* m: the greatest w */
    float viscous_time;     /* s: η / K */
    strain_limit limit;
    float *inverse_mass; /* 1/kg, dry */

    /* ---- Warm start. The arrays mean nothing while τ is 0. ---- */
    float slip_time;   /* s: τ */
    float *wrinkle[2]; /* m: w */
    float *tension[2]; /* N: T */

    float *last_extension[2]; /* m: l − l₀, borrowed from stretch.h's warm start */

    /* ---- τ, w and T, as the interval began ---- */
    float saved_slip_time, *saved_wrinkle[2], *saved_tension[2];

    /* ---- Scratch, for one substep. Row and column i of the system are multiplied by lᵢ, so it solves for T / l. ----
     */
    float *diagonal[2], *lower[2], *right_side[2], *solution[2];
    float *yielding[2];     /* m/N: C_w */
    wide (*elimination)[2]; /* for each bundle (below), and each node along it */
    thread_survey *surveys; /* by chunk */
} thread_solver;

/* Takes the nodes' extra arrays from *next_array on. False if memory ran out. Free the solver either way. */
bool threads_init(thread_solver *solver, const spring_grid *grid, const node_set *nodes, int *next_array);
void threads_free(const thread_solver *solver);

static inline bool threads_are_solved(const thread_solver *solver) { return solver->slip_time > 0; }

/* s: the time by which damping and changes of τ are paced. It is the substep, unless something else has cut that to
 * under half of τ, so that a short one changes nothing. */
static inline float threads_pace(float slip_time, float substep) { return float_max(substep, slip_time / 2); }

/* m: from a node to its place on the threads, as they were last solved. 0 if they are explicit. */
vec3 threads_slip(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, int node);

/* Sets w and T to what the law of stretch.h gives for the present positions. */
void threads_start(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, const compute *cpu);

/* Leaves T / l in `solution`, for threads_take_tension. */
void threads_solve(const thread_solver *solver, const spring_grid *grid, const node_set *nodes, const compute *cpu);

/* Of the whole sheet, for the tensions that were last found. */
thread_survey threads_survey(const thread_solver *solver, const spring_grid *grid, const node_set *nodes,
                             const compute *cpu);

void threads_checkpoint(thread_solver *solver, int node_count);
void threads_rewind(thread_solver *solver, int node_count);

/* m: y, of eight edges of a whole width. */
INLINE wide threads_extension(const thread_solver *solver, int along, wide tension) {
    const float slack = solver->slack_length[along];
    wide slope;
    return slack * strain_limit_invert(&solver->limit, tension / (solver->stiffness[along] * slack), &slope);
}

/* The strain of an edge's own thread, which is that between its nodes less the slip. */
static inline float threads_strain(const thread_solver *solver, const spring_grid *grid, int along, int edge) {
    const wide tension = wide_splat(solver->tension[along][edge] / grid->edge_weight[along][edge]);
    return (threads_extension(solver, along, tension)[0] - solver->wrinkle[along][edge]) / solver->slack_length[along];
}

/* For a kernel, after threads_solve: updates w and T of eight edges with these weights, and returns T / l. */
INLINE wide threads_take_tension(const thread_solver *solver, int along, int first, wide weight) {
    const wide over_length = wide_load(solver->solution[along] + first);
    const wide tension = over_length * (wide_load(solver->last_extension[along] + first) + solver->slack_length[along]);
    const wide flow = wide_load(solver->yielding[along] + first) * (tension + solver->thrust[along] * weight);
    float *wrinkle = solver->wrinkle[along] + first;
    wide_store(wrinkle, wide_clamp(wide_load(wrinkle) - flow, 0, solver->most_wrinkled[along]));
    wide_store(solver->tension[along] + first, tension);
    return over_length;
}

/* J, of eight edges whose l − l₀ is now `extension`: that of the threads, their wrinkles and their slip as they were
 * last solved, and the work that T has done since. */
INLINE double threads_energy(const thread_solver *solver, int along, int first, wide weight, wide extension) {
    const float slack = solver->slack_length[along];
    const wide tension = wide_load(solver->tension[along] + first), wrinkle = wide_load(solver->wrinkle[along] + first);
    const wide solved = wide_load(solver->last_extension[along] + first);
    const wide own = threads_extension(solver, along, tension * spring_grid_over_weight(weight));
    return solver->stiffness[along] * slack * slack * strain_limit_sum_potentials(&solver->limit, own / slack, weight) +
           wide_sum(solver->thrust[along] * weight * wrinkle + tension * (solved + wrinkle - own) * 0.5F +
                    tension * (extension - solved));
}

/* ---- Its kernels, with a thread_pass ---- */

typedef struct {
    const thread_solver *solver;
    const spring_grid *grid;
    const node_set *nodes;
} thread_pass;

/* A *bundle* is eight neighbouring threads, one in each lane. Those along u come first. */
static inline int threads_bundles(const spring_grid *grid, int along) {
    if (along == ALONG_U) return pool_chunks(grid->rows, LANES);
    return spring_grid_is_strip(grid) ? 0 : pool_chunks(grid->columns, LANES);
}

KERNEL_DECLARE(threads_start_nodes);
KERNEL_DECLARE(threads_assemble_nodes);
KERNEL_DECLARE(threads_solve_bundles);
KERNEL_DECLARE(threads_survey_nodes);

#endif
