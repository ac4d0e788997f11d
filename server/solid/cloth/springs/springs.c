#include "solid/cloth/springs/springs.h"

#include "math/point.h"
#include "solid/cloth/elastic/stability.h"

/* SUBSTEP_MARGIN has room for threads that are this far from square, as a cosine, or this taut. Beyond that the substep
 * shortens. Tuned by eye: more saves substeps in sheared cloth, and uses up more of the margin. */
static const float SLANT_ALLOWANCE = 0.25F;

/* A force that is reused lags behind the motion, which adds energy. So bending is found for the shape that is expected
 * this share of the way through the period. At 1/2 it would neither add energy nor take any; beyond that it damps each
 * mode that turns by less than BENDING_PHASE radians in a period. A quicker mode can grow, at about a tenth of
 * ω_bending² × the period, which wrinkle damping outweighs while that product is under HARMLESS_RATE, in 1/s. All three
 * are tuned by eye: they trade the cost of bending against its damping and its stability. */
static const float BENDING_LEAD = 0.6F, BENDING_PHASE = 1.5F, HARMLESS_RATE = 200;

/* Flex springs also act in the plane, on modes that stretch and shear can give any frequency, and some of those
 * resonate with the reused force. By the eigenvalues of a period's map, RINGING_DAMPING outweighs that while bending
 * alone turns by under 0.84, 0.78, 0.68 and 0.60 radians, in 2, 4, 6 and 8 substeps. This line, in radians and in
 * radians for each substep, is at or under all of them. */
static const float RESONANCE_PHASE = 0.92F, RESONANCE_SLOPE = 0.04F;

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
    ASSERT(next == first_array + SPRINGS_NODE_ARRAYS);

    model->stretch.extremes = memory_allocate((size_t)nodes_chunks(nodes), sizeof *model->stretch.extremes);
    model->bending.extremes = memory_allocate((size_t)nodes_chunks(nodes), sizeof *model->bending.extremes);
    return model->stretch.extremes && model->bending.extremes;
}

void springs_free(spring_model *model) {
    memory_free(model->stretch.extremes);
    memory_free(model->bending.extremes);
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
    model->stretch.stiffening = 1;
    for (int j = 0, node = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++, node++) {
            set_weights(grid, i, j);
            model->nodes->mass[node] = grid->node_mass * width_share(i, grid->columns) * width_share(j, grid->rows);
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

/* The worst deformation anywhere on the cloth: ε, o and C in springs.h. */
typedef struct {
    float strain, openness, cosine;
} deformation;

static const deformation AT_REST = {.openness = 1};

static deformation worst_deformation(const spring_model *model) {
    deformation worst = AT_REST;
    for (int chunk = 0; chunk < nodes_chunks(model->nodes); chunk++) {
        worst.strain = float_max(worst.strain, model->stretch.extremes[chunk].strain);
        worst.openness = float_min(worst.openness, model->bending.extremes[chunk].openness);
        worst.cosine = float_max(worst.cosine, model->bending.extremes[chunk].cosine);
    }
    return worst;
}

/* N/m: the three terms of m ω² in springs.h. */
typedef struct {
    float stretch, shear, bending;
} mode_stiffness;

static mode_stiffness chessboard_stiffness(const spring_model *model, deformation worst, float stiffening) {
    const float *edge = model->stretch.stiffness, *flex = model->bending.flex, *length = model->grid.length;
    const float tangent = stiffening * stiffening;
    const float open = worst.openness, folding = (4 - 3 * open) / (open * open * open);
    if (spring_grid_is_strip(&model->grid))
        return (mode_stiffness){4 * edge[ALONG_U] * tangent, 0, 16 * flex[ALONG_U] * folding};

    /* T. The other family of threads resists the mode too: by its slant, and since a taut thread is stiff sideways. */
    const float sideways = worst.strain / (1 + worst.strain);
    const float crossing = float_max(1, (1 + worst.cosine + sideways) / (1 + SLANT_ALLOWANCE));
    const float longest = float_max(length[ALONG_U], length[ALONG_V]) * (1 + worst.strain);
    return (mode_stiffness){4 * float_max(edge[ALONG_U], edge[ALONG_V]) * tangent * crossing,
                            32 * model->stretch.shear * longest * longest * (1 + 2 * worst.cosine),
                            16 * (flex[ALONG_U] + flex[ALONG_V] + model->bending.twist) * folding};
}

void springs_rest_frequencies_squared(const cloth_def *def, double terms[3]) {
    spring_model model = {.grid = {.columns = def->shape.resolution[0], .rows = def->shape.resolution[1]}};
    set_constants(&model, def, 1); /* a strip's width cancels */
    const mode_stiffness stiffness = chessboard_stiffness(&model, AT_REST, 1);
    terms[0] = (double)stiffness.stretch / model.grid.node_mass;
    terms[1] = (double)stiffness.shear / model.grid.node_mass;
    terms[2] = (double)stiffness.bending / model.grid.node_mass;
}

/* For how many substeps the forces of bending may be reused. Tension raises the frequency of the modes that bend. */
static int bending_period(float mass, mode_stiffness stiffness, float strain, float substep) {
    const float bending = stiffness.bending / mass, taut = 2 * strain * stiffness.stretch / mass;
    const float out_of_plane = float_max(BENDING_PHASE / sqrtf(bending + taut), HARMLESS_RATE / bending) / substep;
    const float in_plane = RESONANCE_PHASE / (sqrtf(bending) * substep + RESONANCE_SLOPE);
    return (int)float_min(float_min(out_of_plane, in_plane), MAX_BENDING_PERIOD);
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

static float find_forces(void *self, const compute *cpu) {
    spring_model *model = self;
    const node_set *nodes = model->nodes;
    find_bending_if_due(model, cpu);
    stretch_pass pass = {.nodes = nodes, .grid = &model->grid, .springs = &model->stretch};
    kernel_for(cpu, nodes->count, nodes->grain, stretch_find_pulls, &pass);

    const deformation worst = worst_deformation(model);
    update_stiffening(&model->stretch, worst.strain);
    const mode_stiffness stiffness = chessboard_stiffness(model, worst, model->stretch.stiffening);
    const float mass = model->grid.node_mass;
    const float substep = stable_substep((stiffness.stretch + stiffness.shear + stiffness.bending) / mass);
    model->bending.period = bending_period(mass, stiffness, worst.strain, substep);
    return substep;
}

static void apply_forces(const void *self, int begin, int end, float span, const compute *cpu) {
    KERNEL_FOR(cpu, springs_kick)(&(springs_pass){self, span}, begin, end);
}

static void begin_step(void *self, const compute *cpu) {
    spring_model *model = self;
    model->bending.substeps_left = 0;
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
}

/* Finding the forces while `last_substep` is 0 resets `last_extension` to the restored positions. */
static void rewind_to_checkpoint(void *self, const compute *cpu) {
    spring_model *model = self;
    ASSERT(model->nodes->last_substep == 0);
    model->stretch.stiffening = model->stiffening_at_checkpoint;
    find_forces(model, cpu);
    model->stretch.stiffening = model->stiffening_at_checkpoint;
}

/* ---- Measurements ---- */

/* m: a triangle's edges along u and v. In every other triangle both run backwards, which changes no measurement. A
 * strip has no edge along v, so its edge along u stands for both. */
static void triangle_edges(const spring_model *model, int triangle, vec3 edges[2]) {
    if (spring_grid_is_strip(&model->grid)) {
        edges[ALONG_U] = edges[ALONG_V] = nodes_edge(model->nodes, triangle / 2, triangle / 2 + 1);
        return;
    }
    int corners[3];
    cloth_def_grid_triangle(model->grid.columns, triangle, corners);
    edges[ALONG_V] = nodes_edge(model->nodes, corners[0], corners[1]);
    edges[ALONG_U] = nodes_edge(model->nodes, corners[1], corners[2]);
}

static float edge_strain(const spring_model *model, const vec3 edges[2], int along) {
    return vec3_length(edges[along]) / model->stretch.slack_length[along] - 1;
}

static strain_range triangle_strains(const void *self, int triangle) {
    const spring_model *model = self;
    vec3 edges[2];
    triangle_edges(model, triangle, edges);
    const float along_u = edge_strain(model, edges, ALONG_U);
    return strain_range_of(spring_grid_is_strip(&model->grid) ? along_u : edge_strain(model, edges, ALONG_V), along_u);
}

static triangle_stress stress_of(const void *self, int triangle) {
    const spring_model *model = self;
    const stretch_springs *stretch = &model->stretch;
    vec3 edges[2];
    triangle_edges(model, triangle, edges);
    const wide strains = {edge_strain(model, edges, ALONG_U), edge_strain(model, edges, ALONG_V)};
    wide stiffening;
    const wide buckling = {stretch->buckling_strain[ALONG_U], stretch->buckling_strain[ALONG_V]};
    const wide wrinkling = wrinkling_of(strains, buckling, wide_splat(MAX_WRINKLING));
    const wide tensions = (wide){stretch->modulus[ALONG_U], stretch->modulus[ALONG_V]} *
                          (strain_limit_apply(&stretch->limit, strains, &stiffening) + wrinkling);
    if (spring_grid_is_strip(&model->grid)) return (triangle_stress){{tensions[ALONG_U], tensions[ALONG_U]}, 0};
    const float shear = 2 * stretch->shear * (4 * vec3_dot(edges[ALONG_U], edges[ALONG_V]) - stretch->rest_skew);
    return (triangle_stress){{tensions[ALONG_U], tensions[ALONG_V]}, shear};
}

static double energy(const void *self, const compute *cpu) {
    const spring_model *model = self;
    stretch_pass stretch = {.nodes = model->nodes, .grid = &model->grid, .springs = &model->stretch};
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
