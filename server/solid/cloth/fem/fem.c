#include "solid/cloth/fem/fem.h"

#include "math/point.h"
#include "solid/cloth/elastic/stability.h"
#include "solid/cloth/elastic/wrinkle_damping.h"

/* ---- Making it ---- */

bool fem_init(fem_model *model, node_set *nodes, int first_array) {
    *model = (fem_model){.nodes = nodes};
    int next = first_array;
    elastic_take_arrays(nodes, &next, model->stretch_force, 3);
    elastic_take_arrays(nodes, &next, model->bending_force, 3);
    elastic_take_arrays(nodes, &next, model->wrinkle_impulse, 3);
    elastic_take_arrays(nodes, &next, &model->mass_scaling, 1);
    ASSERT(next == first_array + FEM_NODE_ARRAYS);
    model->packed = memory_allocate((size_t)nodes->count + LANES, sizeof *model->packed);
    return model->packed;
}

void fem_free(fem_model *model) {
    membrane_free(&model->stretch);
    plate_free(&model->bending);
    dampers_free(&model->dampers);
    memory_free(model->packed);
}

bool fem_set_material(fem_model *model, const cloth_def *def, float *area) {
    const node_set *nodes = model->nodes;
    ASSERT(nodes->count == def->shape.mesh->vertex_count);
    const plate former = model->bending;
    membrane_free(&model->stretch);
    dampers_free(&model->dampers);
    model->bending = (plate){0};
    model->dampers = (damper_set){0};
    model->triangle_count = def->shape.mesh->triangle_count;
    const bool made = membrane_init(&model->stretch, def, nodes->mass, area) &&
                      plate_init(&model->bending, def, nodes->mass, model->stretch.rest_frequency_squared) &&
                      membrane_prepare(&model->stretch, nodes->count) && plate_prepare(&model->bending, nodes->count) &&
                      dampers_init(&model->dampers, def, nodes);
    for (int node = 0; made && node < nodes->count; node++)
        model->mass_scaling[node] =
            area[node] > 0 ? (float)(nodes->mass[node] / (def->material.density * area[node])) : 1;
    /* The hinges depend on the shape alone, which no edit changes. */
    ASSERT(!made || !former.blocks || former.block_count == model->bending.block_count);
    for (int i = 0; made && i < former.block_count; i++) model->bending.blocks[i].rotation = former.blocks[i].rotation;
    plate_free(&former);
    return made;
}

float fem_typical_edge(const cloth_def *def) { return (float)(def->shape.mesh->edge / (1 + def->prestrain)); }

void fem_rest_shape(const cloth_def *def, vec3 *rest) {
    const cloth_mesh *welded = def->shape.mesh;
    for (int node = 0; node < welded->vertex_count; node++) {
        double offset[3];
        point_subtract(welded->points[node], welded->points[0], offset);
        rest[node] = vec3_of(offset) / (float)(1 + def->prestrain);
    }
}

bool fem_estimate_of(const cloth_def *def, fem_estimate *out) {
    const int count = def->shape.mesh->vertex_count;
    float *mass = memory_allocate((size_t)count, sizeof *mass), *area = memory_allocate((size_t)count, sizeof *area);
    membrane stretch = {0};
    plate bending = {0};
    const bool made = mass && area && membrane_init(&stretch, def, mass, area) &&
                      plate_init(&bending, def, mass, stretch.rest_frequency_squared);
    *out = (fem_estimate){stretch.rest_frequency_squared, bending.frequency_squared, .mass = 0};
    for (int node = 0; made && node < count; node++) out->mass += mass[node];
    membrane_free(&stretch);
    plate_free(&bending);
    memory_free(mass);
    memory_free(area);
    return made;
}

/* ---- Its methods ---- */

/* Each node gets a third of the area vector of each of its triangles. One that is over 135 degrees from the sum so far
 * is reversed, since it is probably wound the other way, as somewhere it must be in a Möbius band.
 *
 * The sum is scaled as the node's mass was, or cloth that falls flat through air would tip towards the heavier nodes.
 */
static void begin_step(void *self, const compute *cpu) {
    (void)cpu;
    const fem_model *model = self;
    const node_set *nodes = model->nodes;
    for (int axis = 0; axis < 3; axis++) memset(nodes->normal[axis], 0, (size_t)nodes->count * sizeof(float));
    for (unsigned triangle = 0; triangle < (unsigned)model->triangle_count; triangle++) {
        const wide_int *lanes = model->stretch.blocks[triangle / LANES].corners;
        const unsigned lane = triangle % LANES;
        const int corners[3] = {lanes[0][lane], lanes[1][lane], lanes[2][lane]};
        const vec3 third =
            vec3_cross(nodes_edge(nodes, corners[0], corners[1]), nodes_edge(nodes, corners[0], corners[2])) / 6;
        for (int corner = 0; corner < 3; corner++) {
            const vec3 sum = vec3_load(nodes->normal, corners[corner]);
            const float product = vec3_dot(sum, third);
            const bool is_opposed = product < 0 && 2 * product * product > vec3_dot(sum, sum) * vec3_dot(third, third);
            vec3_store(nodes->normal, corners[corner], is_opposed ? sum - third : sum + third);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        for (int node = 0; node < nodes->count; node++) nodes->normal[axis][node] *= model->mass_scaling[node];
}

static float find_forces(void *self, const compute *cpu) {
    fem_model *model = self;
    assembly_pack_positions(model->nodes, model->packed, cpu);
    const membrane_frequencies squares =
        membrane_find_forces(&model->stretch, model->nodes, model->packed, model->stretch_force, cpu);
    const plate_surroundings around = {squares.any, squares.across, model->damping_rate};
    plate_find_forces(&model->bending, model->nodes, model->packed, &around, model->bending_force, cpu);
    return stable_substep(squares.any + model->bending.frequency_squared);
}

static void apply_forces(const void *self, int begin, int end, float span, const compute *cpu) {
    KERNEL_FOR(cpu, fem_kick)(&(fem_pass){self, span}, begin, end);
}

/* It follows find_forces, so the packed positions are up to date. */
static void damp_wrinkles(void *self, float span, const compute *cpu) {
    fem_model *model = self;
    model->damping_rate = wrinkle_damping_loss(span) / span;
    dampers_apply(&model->dampers, model->nodes, model->packed, model->wrinkle_impulse, span, cpu);
}

static void checkpoint(void *self) {
    fem_model *model = self;
    model->frequency_squared_at_checkpoint = model->stretch.frequency_squared;
    plate_checkpoint(&model->bending);
}

/* Finding the forces while `last_substep` is 0 resets the last stresses and moments to the restored positions. */
static void rewind_to_checkpoint(void *self, const compute *cpu) {
    fem_model *model = self;
    ASSERT(model->nodes->last_substep == 0);
    model->stretch.frequency_squared = model->frequency_squared_at_checkpoint;
    plate_rewind(&model->bending);
    find_forces(model, cpu);
}

static strain_range triangle_strains(const void *self, int triangle) {
    const fem_model *model = self;
    return membrane_strains(&model->stretch, model->nodes, triangle);
}

static triangle_stress stress_of(const void *self, int triangle) {
    const fem_model *model = self;
    return membrane_stress(&model->stretch, model->nodes, triangle);
}

static double energy(const void *self, const compute *cpu) {
    const fem_model *model = self;
    return membrane_energy(&model->stretch, model->nodes, cpu) + plate_energy(&model->bending, model->nodes, cpu);
}

static void serialize_warm_start(void *self, snapshot *state) {
    fem_model *model = self;
    membrane_block *triangles = model->stretch.blocks;
    const int block_count = model->stretch.block_count;
    snapshot_array(state, "last_stress", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(triangles, block_count, last_stress));
    snapshot_array(state, "last_strain", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(triangles, block_count, last_strain));
    snapshot_array(state, "last_second_thread", SNAPSHOT_FLOATS,
                   SNAPSHOT_COLUMN(triangles, block_count, last_second_thread));
    plate *bending = &model->bending;
    hinge_block *hinges = bending->blocks;
    snapshot_array(state, "rotation", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(hinges, bending->block_count, rotation));
    snapshot_array(state, "last_moment", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(hinges, bending->block_count, last_moment));
    snapshot_array(state, "frequency_squared", SNAPSHOT_FLOATS, SNAPSHOT_ONE(model->stretch.frequency_squared));
    snapshot_array(state, "bending_frequency_squared", SNAPSHOT_FLOATS, SNAPSHOT_ONE(bending->frequency_squared));
    snapshot_array(state, "damping_rate", SNAPSHOT_FLOATS, SNAPSHOT_ONE(model->damping_rate));
    snapshot_array(state, "bending_period", SNAPSHOT_INTS(0, MAX_BENDING_PERIOD), SNAPSHOT_ONE(bending->period));
    snapshot_array(state, "substeps_used", SNAPSHOT_INTS(0, MAX_BENDING_PERIOD), SNAPSHOT_ONE(bending->substeps_used));
    elastic_serialize_arrays(state, (const char *[]){"bending.x", "bending.y", "bending.z"}, model->bending_force,
                             model->nodes->count);
}

const elastic_methods FEM_METHODS = {.begin_step = begin_step,
                                     .find_forces = find_forces,
                                     .apply_forces = apply_forces,
                                     .damp = damp_wrinkles,
                                     .checkpoint = checkpoint,
                                     .rewind = rewind_to_checkpoint,
                                     .triangle_strains = triangle_strains,
                                     .triangle_stress = stress_of,
                                     .energy = energy,
                                     .serialize_warm_start = serialize_warm_start};
