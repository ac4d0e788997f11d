#include "solid/cloth/springs/springs.h"

#include "math/point.h"
#include "solid/cloth/elastic/stability.h"

/* ---- From the material to the springs ---- */

bool springs_init(spring_model *model, node_set *nodes, int first_array, const cloth_shape *shape) {
    ASSERT(nodes->count == shape->resolution[0] * shape->resolution[1]);
    *model = (spring_model){.nodes = nodes, .grid = {.columns = shape->resolution[0], .rows = shape->resolution[1]}};
    int next = first_array;
    elastic_take_arrays(nodes, &next, model->stretch.last_extension, 3);
    for (int kind = 0; kind < 3; kind++) elastic_take_arrays(nodes, &next, model->stretch.pull[kind], 3);
    for (int kind = 0; kind < 3; kind++) elastic_take_arrays(nodes, &next, model->bending.gradient[kind], 3);
    elastic_take_arrays(nodes, &next, model->bending.force, 3);
    for (int along = 0; along < 2; along++) elastic_take_arrays(nodes, &next, model->bending.wrinkle_impulse[along], 3);
    elastic_take_arrays(nodes, &next, model->grid.edge_weight, 2);
    elastic_take_arrays(nodes, &next, model->grid.flex_weight, 2);
    elastic_take_arrays(nodes, &next, &model->grid.cell_weight, 1);
    const bool has_solver = threads_init(&model->threads, &model->grid, nodes, &next);
    ASSERT(next == first_array + SPRINGS_NODE_ARRAYS);

    model->stretch.extremes = memory_allocate((size_t)nodes_chunks(nodes), sizeof *model->stretch.extremes);
    model->bending.extremes = memory_allocate((size_t)nodes_chunks(nodes), sizeof *model->bending.extremes);
    return has_solver && model->stretch.extremes && model->bending.extremes;
}

void springs_free(spring_model *model) {
    memory_free(model->stretch.extremes);
    memory_free(model->bending.extremes);
    threads_free(&model->threads);
}

/* Of the angle between u and v at rest. It is small, since a sheet that is more slanted is made as a mesh. */
static double rest_cosine(const cloth_shape *shape) {
    return shape->type == CLOTH_SHEET
               ? point_dot(shape->u, shape->v) / (point_length(shape->u) * point_length(shape->v))
               : 0;
}

/* stretch.h and bending.h have the formulas. */
static void set_constants(spring_model *model, const cloth_def *def, double depth) {
    const cloth_material *material = &def->material;
    const double length[2] = {cloth_def_spacing(def, 0) / (1 + def->prestrain),
                              def->shape.type == CLOTH_STRIP ? depth
                                                             : cloth_def_spacing(def, 1) / (1 + def->prestrain)};
    const double cosine = rest_cosine(&def->shape), product = length[0] * length[1];
    const double area = product * sqrt(1 - cosine * cosine);
    model->grid.node_mass = (float)(material->density * area);
    model->stretch.limit = strain_limit_of(material);
    model->stretch.shear = (float)(material->shear / (8 * area));
    model->stretch.rest_skew = (float)(4 * product * cosine);
    model->bending.twist = (float)(2 * sqrt(material->bend[0] * material->bend[1]) * area / (product * product));
    for (int along = 0; along < 2; along++) {
        const double squared = length[along] * length[along];
        model->grid.length[along] = (float)length[along];
        const double modulus = material->stretch[along], slack = length[along] / (1 + def->prestress[along] / modulus);
        model->stretch.modulus[along] = (float)modulus;
        model->stretch.slack_length[along] = (float)slack;
        model->stretch.stiffness[along] = (float)(modulus * area / (length[along] * slack));
        model->stretch.buckling_strain[along] = wrinkling_buckling_strain(modulus, material->bend[along], slack);
        model->bending.flex[along] = (float)(material->bend[along] * area / (squared * squared));
    }
}

static sheet_frequencies frequencies_in(const spring_model *model, sheet_deformation worst) {
    return frequencies_of(&model->grid, &model->stretch, &model->bending, worst);
}

static void set_thread_constants(spring_model *model) {
    const stretch_springs *stretch = &model->stretch;
    thread_solver *threads = &model->threads;
    for (int along = 0; along < 2; along++) {
        const float slack = stretch->slack_length[along], buckling = stretch->buckling_strain[along];
        threads->stiffness[along] = stretch->stiffness[along];
        threads->slack_length[along] = slack;
        threads->last_extension[along] = stretch->last_extension[along];
        threads->thrust[along] = stretch->stiffness[along] * buckling * slack;
        threads->most_wrinkled[along] = (MAX_WRINKLING - buckling) * slack;
    }
    threads->limit = stretch->limit;
    const sheet_frequencies at_rest = frequencies_in(model, SHEET_AT_REST);
    threads->viscous_time = RINGING_DAMPING * frequencies_substep(&at_rest, 0);
    slip_control_set_constants(&model->control, &model->grid, springs_typical_edge(model), &stretch->limit);
}

/* A row or a column on the border stands for half the width of the others. */
static float width_share(int index, int count) { return count > 1 && (index == 0 || index == count - 1) ? 0.5F : 1; }

static void set_weights(const spring_grid *grid, int i, int j) {
    const int node = j * grid->columns + i, index[2] = {i, j}, count[2] = {grid->columns, grid->rows};
    grid->cell_weight[node] = (float)(i + 1 < count[0] && j + 1 < count[1]);
    for (int along = 0; along < 2; along++) {
        if (index[along] + 1 == count[along]) continue;
        const float width = width_share(index[!along], count[!along]);
        grid->edge_weight[along][node] = width;
        grid->flex_weight[along][node] = index[along] > 0 ? width : 0;
    }
}

void springs_set_material(spring_model *model, const cloth_def *def, double depth, float *area) {
    const spring_grid *grid = &model->grid;
    set_constants(model, def, depth);
    set_thread_constants(model);
    model->stretch.stiffening = 1;
    for (int j = 0, node = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++, node++) {
            set_weights(grid, i, j);
            model->nodes->mass[node] = grid->node_mass * width_share(i, grid->columns) * width_share(j, grid->rows);
            model->threads.inverse_mass[node] = 1 / model->nodes->mass[node];
            area[node] = model->nodes->mass[node] / (float)def->material.density;
        }
}

float springs_typical_edge(const spring_model *model) {
    const float *length = model->grid.length;
    return spring_grid_is_strip(&model->grid) ? length[ALONG_U] : float_min(length[ALONG_U], length[ALONG_V]);
}

void springs_rest_shape(const spring_model *model, const cloth_shape *shape, vec3 *rest) {
    const spring_grid *grid = &model->grid;
    const float cosine = (float)rest_cosine(shape), sine = sqrtf(1 - cosine * cosine);
    for (int j = 0; j < grid->rows; j++) {
        const float along_v = grid->length[ALONG_V] * (float)j;
        for (int i = 0; i < grid->columns; i++)
            *rest++ = (vec3){grid->length[ALONG_U] * (float)i + along_v * cosine, along_v * sine, 0, 0};
    }
}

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

springs_estimate springs_estimate_of(const cloth_def *def) {
    spring_model model = {.grid = {.columns = def->shape.resolution[0], .rows = def->shape.resolution[1]}};
    set_constants(&model, def, 1); /* a strip's width cancels */
    set_thread_constants(&model);
    sheet_deformation as_given = SHEET_AT_REST;
    for (int along = 0; along < (spring_grid_is_strip(&model.grid) ? 1 : 2); along++) {
        const float slack_share = model.stretch.slack_length[along] / (float)cloth_def_spacing(def, along);
        as_given.tautness = float_max(as_given.tautness, model.stretch.stiffness[along] * (1 - slack_share));
    }
    const sheet_frequencies terms = frequencies_in(&model, as_given);
    const float slip_time = slip_control_begin(&model.control, &terms, &(thread_survey){0});
    return (springs_estimate){terms, slip_time};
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
    sheet_deformation worst = worst_deformation(model);
    update_stiffening(&model->stretch, worst.strain);
    worst.stiffening = model->stretch.stiffening;
    /* Likewise. A substep that followed each swing of the tension would pump that swing. */
    const float retained = FREQUENCY_RETENTION * FREQUENCY_RETENTION * model->stretch.tautness;
    worst.tautness = model->stretch.tautness = float_max(worst.tautness, retained);
    return worst;
}

static float find_forces(void *self, const compute *cpu) {
    spring_model *model = self;
    if (!slip_control_has_begun(&model->control)) {
        const sheet_frequencies at_rest = frequencies_in(model, SHEET_AT_REST);
        const thread_survey found = survey_threads(model, cpu);
        model->threads.slip_time = slip_control_begin(&model->control, &at_rest, &found);
    }
    find_bending_if_due(model, cpu);
    const sheet_frequencies terms = frequencies_in(model, find_pulls(model, cpu));
    const float substep = frequencies_substep(&terms, model->threads.slip_time);
    model->bending.period = frequencies_bending_period(&terms, substep);
    choose_slip_time(model, &terms, cpu);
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
    kernel_for(cpu, model->nodes->count, model->nodes->grain, springs_find_area_vectors,
               &(springs_pass){.model = model});
}

static void damp_wrinkles(void *self, float span, const compute *cpu) {
    const spring_model *model = self;
    bending_pass pass = {model->nodes, &model->grid, &model->bending, .span = span};
    kernel_for(cpu, model->nodes->count, model->nodes->grain, bending_find_wrinkle_impulses, &pass);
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
    return nodes_edge(model->nodes, edges[along], edges[along] + spring_grid_stride(&model->grid, along));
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
