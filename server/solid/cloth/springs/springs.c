#include "solid/cloth/springs/springs.h"

/* ---- Forces, and the substep ---- */

/* As the kernels last found it. */
static sheet_deformation worst_deformation(const spring_model *model) {
    sheet_deformation worst = SHEET_AT_REST;
    for (int chunk = 0; chunk < nodes_chunks(model->nodes); chunk++) {
        worst.strain = float_max(worst.strain, model->stretch.extremes[chunk].strain);
        worst.tautness = float_max(worst.tautness, model->stretch.extremes[chunk].tautness);
        worst.openness = float_min(worst.openness, model->bending.extremes[chunk].openness);
        worst.cosine = float_max(worst.cosine, model->bending.extremes[chunk].cosine);
    }
    return worst;
}

static void find_bending_if_due(spring_model *model, const compute *cpu) {
    const node_set *nodes = model->nodes;
    bending_springs *bending = &model->bending;
    const bool has_history = nodes->last_substep > 0;
    if (has_history && --bending->substeps_left > 0) return;
    bending->substeps_left = has_history ? int_max(bending->period, 1) : 1;
    bending_pass pass = {nodes, &model->grid, bending,
                         .span = BENDING_LEAD * (float)(bending->substeps_left - 1) * nodes->last_substep};
    kernel_for(cpu, nodes->count, nodes->grain, bending_find_gradients, &pass);
    spring_grid_wrap(&model->grid, bending->gradient[ALONG_U], 3);
    kernel_for(cpu, nodes->count, nodes->grain, bending_sum_forces, &pass);
}

/* S rises at once to that of the most strained spring, and falls slowly. */
static void update_stiffening(stretch_springs *stretch, float strain) {
    const strain_limit *limit = &stretch->limit;
    const float now = 1 / float_max(1 - (strain - limit->knee) / limit->width, 1 / limit->max_stiffening);
    stretch->stiffening = float_max(float_max(1, FREQUENCY_RETENTION * stretch->stiffening), now);
}

static thread_survey survey_threads(const spring_model *model, const compute *cpu) {
    if (!threads_are_solved(&model->threads)) threads_start(&model->threads, &model->grid, model->nodes, cpu);
    return threads_survey(&model->threads, &model->grid, model->nodes, cpu);
}

/* Sets the slip time for the next substep. Explicit threads are surveyed only if solving them might pay. */
static void choose_slip_time(spring_model *model, const sheet_frequencies *terms, const compute *cpu) {
    thread_solver *threads = &model->threads;
    if (model->is_survey_due && (threads_are_solved(threads) || slip_control_entry(&model->control, terms) > 0)) {
        const thread_survey found = survey_threads(model, cpu);
        slip_control_take_survey(&model->control, &found);
        if (!threads_are_solved(threads)) {
            threads->slip_time = slip_control_entry(&model->control, terms);
            /* The substep may be about to lengthen, and with it the period. */
            model->bending.substeps_left = model->bending.period = 1;
        }
    }
    model->is_survey_due = false;
    threads->slip_time = slip_control_advance(&model->control, terms, threads->slip_time, model->nodes->last_substep);
}

static sheet_deformation find_pulls(spring_model *model, const compute *cpu) {
    const node_set *nodes = model->nodes;
    if (threads_are_solved(&model->threads)) threads_solve(&model->threads, &model->grid, nodes, cpu);
    stretch_pass pass = {.nodes = nodes, .grid = &model->grid, .springs = &model->stretch, .threads = &model->threads};
    kernel_for(cpu, nodes->count, nodes->grain, stretch_find_pulls, &pass);
    spring_grid_wrap(&model->grid, model->stretch.pull[ALONG_U], 3);
    sheet_deformation worst = worst_deformation(model);
    update_stiffening(&model->stretch, worst.strain);
    worst.stiffening = model->stretch.stiffening;
    /* The tautness falls as slowly. A substep that followed each swing of the tension would pump that swing. */
    const float retained = FREQUENCY_RETENTION * FREQUENCY_RETENTION * model->stretch.tautness;
    worst.tautness = model->stretch.tautness = float_max(worst.tautness, retained);
    return worst;
}

static float find_forces(void *self, const compute *cpu) {
    spring_model *model = self;
    spring_grid_wrap_nodes(&model->grid, model->nodes);
    if (!slip_control_has_begun(&model->control)) {
        const sheet_frequencies at_rest = springs_frequencies(model, SHEET_AT_REST);
        const thread_survey found = survey_threads(model, cpu);
        model->threads.slip_time = slip_control_begin(&model->control, &at_rest, &found);
    }
    find_bending_if_due(model, cpu);
    sheet_deformation worst = find_pulls(model, cpu);
    const sheet_frequencies terms = springs_frequencies(model, worst);
    const float substep = frequencies_substep(&terms, model->threads.slip_time);
    model->bending.period = frequencies_bending_period(&terms, substep);
    worst.stiffening = 1;
    const sheet_frequencies unstiffened = springs_frequencies(model, worst);
    choose_slip_time(model, &unstiffened, cpu);
    return substep;
}

float springs_viscous_time(const spring_model *model) {
    return threads_are_solved(&model->threads) ? model->threads.viscous_time
                                               : RINGING_DAMPING * model->nodes->last_substep;
}

static void apply_forces(const void *self, int begin, int end, float span, const compute *cpu) {
    KERNEL_FOR(cpu, springs_kick)(&(springs_pass){self, span}, begin, end);
}

static void begin_step(void *self, const compute *cpu) {
    spring_model *model = self;
    model->bending.substeps_left = 0;
    model->is_survey_due = true;
    spring_grid_wrap_nodes(&model->grid, model->nodes);
    kernel_for(cpu, model->nodes->count, model->nodes->grain, springs_find_area_vectors,
               &(springs_pass){.model = model});
}

static void damp_wrinkles(void *self, float span, const compute *cpu) {
    const spring_model *model = self;
    bending_pass pass = {model->nodes, &model->grid, &model->bending, .span = span};
    spring_grid_wrap_nodes(&model->grid, model->nodes);
    kernel_for(cpu, model->nodes->count, model->nodes->grain, bending_find_wrinkle_impulses, &pass);
    spring_grid_wrap(&model->grid, model->bending.wrinkle_impulse[ALONG_U], 3);
    kernel_for(cpu, model->nodes->count, model->nodes->grain, bending_apply_wrinkle_impulses, &pass);
}

static void checkpoint(void *self) {
    spring_model *model = self;
    model->stiffening_at_checkpoint = model->stretch.stiffening;
    model->period_at_checkpoint = model->bending.period;
    model->tautness_at_checkpoint = model->stretch.tautness;
    model->ceiling_at_checkpoint = model->control.ceiling;
    threads_checkpoint(&model->threads, model->nodes->count);
    model->is_survey_due |= threads_are_solved(&model->threads);
}

/* Finding the pulls while `last_substep` is 0 resets `last_extension` to the restored positions. */
static void rewind_to_checkpoint(void *self, const compute *cpu) {
    spring_model *model = self;
    ASSERT(model->nodes->last_substep == 0);
    model->threads.slip_time = 0;
    spring_grid_wrap_nodes(&model->grid, model->nodes);
    find_pulls(model, cpu);
    threads_rewind(&model->threads, model->nodes->count);
    model->stretch.stiffening = model->stiffening_at_checkpoint;
    model->stretch.tautness = model->tautness_at_checkpoint;
    model->control.ceiling = model->ceiling_at_checkpoint;
    model->bending.period = model->period_at_checkpoint;
    model->bending.substeps_left = 0;
}

/* ---- Measurements ---- */

/* The nodes that a triangle's edges along u and v belong to. A strip has no edge along v, so its edge along u stands
 * for both. */
static void triangle_edges(const spring_model *model, int triangle, int edges[2]) {
    edges[ALONG_U] = edges[ALONG_V] = triangle / 2;
    if (spring_grid_is_strip(&model->grid)) return;
    int corners[3];
    cloth_def_grid_triangle(model->grid.columns, triangle, corners);
    edges[ALONG_V] = int_min(corners[0], corners[1]);
    edges[ALONG_U] = int_min(corners[1], corners[2]);
}

/* m */
static vec3 edge_vector(const spring_model *model, const int edges[2], int along) {
    const int end = edges[along] + spring_grid_stride(&model->grid, along);
    return nodes_edge(model->nodes, edges[along], end < model->nodes->count ? end : 0);
}

static float edge_strain(const spring_model *model, const int edges[2], int along) {
    if (spring_grid_is_strip(&model->grid)) along = ALONG_U;
    if (threads_are_solved(&model->threads)) return threads_strain(&model->threads, &model->grid, along, edges[along]);
    return vec3_length(edge_vector(model, edges, along)) / model->stretch.slack_length[along] - 1;
}

static strain_range triangle_strains(const void *self, int triangle) {
    const spring_model *model = self;
    int edges[2];
    triangle_edges(model, triangle, edges);
    return strain_range_of(edge_strain(model, edges, ALONG_V), edge_strain(model, edges, ALONG_U));
}

static triangle_stress stress_of(const void *self, int triangle) {
    const spring_model *model = self;
    const stretch_springs *stretch = &model->stretch;
    int edges[2];
    triangle_edges(model, triangle, edges);
    const wide strains = {edge_strain(model, edges, ALONG_U), edge_strain(model, edges, ALONG_V)};
    wide stiffening;
    const wide buckling = {stretch->buckling_strain[ALONG_U], stretch->buckling_strain[ALONG_V]};
    const wide wrinkling = wrinkling_of(strains, buckling, wide_splat(MAX_WRINKLING));
    const wide tensions = (wide){stretch->modulus[ALONG_U], stretch->modulus[ALONG_V]} *
                          (strain_limit_apply(&stretch->limit, strains, &stiffening) + wrinkling);
    if (spring_grid_is_strip(&model->grid)) return (triangle_stress){{tensions[ALONG_U], tensions[ALONG_U]}, 0};
    const float shear =
        2 * stretch->shear *
        (4 * vec3_dot(edge_vector(model, edges, ALONG_U), edge_vector(model, edges, ALONG_V)) - stretch->rest_skew);
    return (triangle_stress){{tensions[ALONG_U], tensions[ALONG_V]}, shear};
}

static double energy(const void *self, const compute *cpu) {
    const spring_model *model = self;
    stretch_pass stretch = {
        .nodes = model->nodes, .grid = &model->grid, .springs = &model->stretch, .threads = &model->threads};
    bending_pass bending = {.nodes = model->nodes, .grid = &model->grid, .springs = &model->bending};
    spring_grid_wrap_nodes(&model->grid, model->nodes);
    KERNEL_FOR(cpu, stretch_add_energy)(&stretch, 0, model->nodes->count);
    KERNEL_FOR(cpu, bending_add_energy)(&bending, 0, model->nodes->count);
    return stretch.energy + bending.energy;
}

/* The stiffening has an earlier place in a saved state, so cloth_serialize sees to it. */
static void serialize_warm_start(void *self, snapshot *state) {
    spring_model *model = self;
    snapshot_array(state, "bending_period", SNAPSHOT_INTS(0, MAX_BENDING_PERIOD), SNAPSHOT_ONE(model->bending.period));
    elastic_serialize_arrays(state, (const char *[]){"last_u", "last_v", "last_skew"}, model->stretch.last_extension,
                             model->nodes->count);

    thread_solver *threads = &model->threads;
    snapshot_array(state, "tautness", SNAPSHOT_FLOATS, SNAPSHOT_ONE(model->stretch.tautness));
    snapshot_array(state, "slip_ceiling", SNAPSHOT_FLOATS, SNAPSHOT_ONE(model->control.ceiling));
    snapshot_array(state, "slip_time", SNAPSHOT_FLOATS, SNAPSHOT_ONE(threads->slip_time));
    if (!threads_are_solved(threads)) return;
    static const char *const WRINKLES[2] = {"wrinkle_u", "wrinkle_v"}, *const TENSIONS[2] = {"tension_u", "tension_v"};
    const int count = model->nodes->count;
    for (int along = 0; along < 2; along++) {
        snapshot_array(state, WRINKLES[along], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(threads->wrinkle[along], count));
        snapshot_array(state, TENSIONS[along], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(threads->tension[along], count));
    }
}

const elastic_methods SPRINGS_METHODS = {.begin_step = begin_step,
                                         .find_forces = find_forces,
                                         .apply_forces = apply_forces,
                                         .damp = damp_wrinkles,
                                         .checkpoint = checkpoint,
                                         .rewind = rewind_to_checkpoint,
                                         .triangle_strains = triangle_strains,
                                         .triangle_stress = stress_of,
                                         .energy = energy,
                                         .serialize_warm_start = serialize_warm_start};
