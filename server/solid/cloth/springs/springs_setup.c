/* From a shape and a material to the springs' constants. */
#include "math/point.h"
#include "math/trig.h"
#include "solid/cloth/springs/springs.h"

bool springs_init(spring_model *model, node_set *nodes, int first_array, const cloth_shape *shape) {
    ASSERT(nodes->count == shape->resolution[0] * shape->resolution[1]);
    *model = (spring_model){.nodes = nodes, .grid = spring_grid_of(shape)};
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
        /* A prestress is that of the edges as given, which along a curved strip are chords. */
        const double given =
            def->prestress[along] > 0 ? cloth_def_chord(def, along) : length[along] * (1 + def->prestrain);
        const double modulus = material->stretch[along];
        const double slack = def->prestress[along] > 0 ? given / (1 + def->prestress[along] / modulus) : length[along];
        model->grid.given_length[along] = (float)given;
        model->stretch.modulus[along] = (float)modulus;
        model->stretch.slack_length[along] = (float)slack;
        model->stretch.stiffness[along] = (float)(modulus * area / (length[along] * slack));
        model->stretch.buckling_strain[along] = wrinkling_buckling_strain(modulus, material->bend[along], slack);
        model->bending.flex[along] = (float)(material->bend[along] * area / (squared * squared));
    }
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
    const sheet_frequencies at_rest = springs_frequencies(model, SHEET_AT_REST);
    threads->viscous_time = RINGING_DAMPING * frequencies_substep(&at_rest, 0);
}

/* A row or a column on the border stands for half the width of the others. */
static float width_share(const spring_grid *grid, int along, int index) {
    const int count = along == ALONG_U ? grid->columns : grid->rows;
    return count > 1 && !grid->is_closed && (index == 0 || index == count - 1) ? 0.5F : 1;
}

static void set_weights(const spring_grid *grid, int i, int j) {
    const int node = j * grid->columns + i, index[2] = {i, j}, count[2] = {grid->columns, grid->rows};
    grid->cell_weight[node] = (float)(i + 1 < count[0] && j + 1 < count[1]);
    for (int along = 0; along < 2; along++) {
        const bool wraps = along == ALONG_U && grid->is_closed;
        if (index[along] + 1 == count[along] && !wraps) continue;
        const float width = width_share(grid, !along, index[!along]);
        grid->edge_weight[along][node] = width;
        grid->flex_weight[along][node] = index[along] > 0 || wraps ? width : 0;
    }
}

/* After an edit of the springs, the threads' last tensions are to mean the same strains. */
static void rescale_tensions(const spring_model *model) {
    const thread_solver *threads = &model->threads;
    for (int along = 0; along < 2; along++)
        for (int node = 0; node < model->grid.columns * model->grid.rows; node++)
            threads->tension[along][node] *= model->stretch.stiffness[along] / threads->stiffness[along];
}

void springs_set_material(spring_model *model, const cloth_def *def, double depth, float *area) {
    const spring_grid *grid = &model->grid;
    set_constants(model, def, depth);
    if (threads_are_solved(&model->threads)) rescale_tensions(model);
    set_thread_constants(model);
    model->stretch.stiffening = 1;
    for (int j = 0, node = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++, node++) {
            set_weights(grid, i, j);
            model->nodes->mass[node] = grid->node_mass * width_share(grid, ALONG_U, i) * width_share(grid, ALONG_V, j);
            model->threads.inverse_mass[node] = 1 / model->nodes->mass[node];
            area[node] = model->nodes->mass[node] / (float)def->material.density;
        }
    /* The edge before node 0 is the last. The ghost of node 0 has no springs of its own. */
    if (grid->is_closed) grid->edge_weight[ALONG_U][-1] = 1;
    spring_grid_wrap(grid, &model->threads.inverse_mass, 1);
}

void springs_bound_slip(spring_model *model, double frame_seconds, double blow) {
    slip_control_set_constants(&model->control, &model->grid, &model->threads, frame_seconds, blow);
}

void springs_rest_shape(const spring_model *model, const cloth_shape *shape, vec3 *rest) {
    const spring_grid *grid = &model->grid;
    if (grid->is_closed) {
        const double turn = 360.0 / grid->columns,
                     radius = grid->length[ALONG_U] / (2 * trig_of_degrees(turn / 2).sine);
        for (int i = 0; i < grid->columns; i++) {
            const trig angle = trig_of_degrees(turn * i);
            rest[i] = (vec3){(float)(radius * angle.sine), (float)(radius * (1 - angle.cosine)), 0, 0};
        }
        return;
    }
    const float cosine = (float)rest_cosine(shape), sine = sqrtf(1 - cosine * cosine);
    for (int j = 0; j < grid->rows; j++) {
        const float along_v = grid->length[ALONG_V] * (float)j;
        for (int i = 0; i < grid->columns; i++)
            *rest++ = (vec3){grid->length[ALONG_U] * (float)i + along_v * cosine, along_v * sine, 0, 0};
    }
}

springs_estimate springs_estimate_of(const cloth_def *def, double blow) {
    spring_model model = {.grid = spring_grid_of(&def->shape)};
    set_constants(&model, def, 1); /* a strip's width cancels */
    set_thread_constants(&model);
    springs_bound_slip(&model, INFINITY, blow / def->material.density);
    sheet_deformation as_given = SHEET_AT_REST;
    for (int along = 0; along < (spring_grid_is_strip(&model.grid) ? 1 : 2); along++) {
        const float slack_share = model.stretch.slack_length[along] / model.grid.given_length[along];
        as_given.tautness = float_max(as_given.tautness, model.stretch.stiffness[along] * (1 - slack_share));
    }
    const sheet_frequencies terms = springs_frequencies(&model, as_given);
    const float slip_time = slip_control_begin(&model.control, &terms, &(thread_survey){0});
    return (springs_estimate){terms, slip_time};
}
