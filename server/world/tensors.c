/* The tensors of a frame: the liquid's, each cloth's, and then each obstacle's. */
#include "base/float_mode.h"
#include "solid/cloth/view.h"
#include "world/world_internal.h"

#include <stdio.h>

enum { PARTICLE_GRAIN = 1 << 15 };

/* Particles are kept in order of place, and written in order of id. */
typedef struct {
    const int32_t *rank;
    float *const *from;
    double offset[3], scale[3];
    float (*out)[3];
} particle_copy;

static void copy_particles(void *context, int begin, int end) {
    const particle_copy copy = *(const particle_copy *)context;
    for (int i = begin; i < end; i++)
        for (int axis = 0; axis < 3; axis++)
            copy.out[copy.rank[i]][axis] = (float)(copy.offset[axis] + copy.scale[axis] * copy.from[axis][i]);
}

static void read_liquid_position(const world *sim, const cloth *none, void *out) {
    (void)none;
    const domain *box = &sim->def->domain;
    particle_copy copy = {.rank = sim->water.particles.rank, .from = sim->water.particles.position, .out = out};
    for (int axis = 0; axis < box->dimensions; axis++) {
        copy.offset[axis] = box->origin[axis];
        copy.scale[axis] = box->cell;
    }
    pool_for(sim->cpu.workers, sim->water.particles.count, PARTICLE_GRAIN, copy_particles, &copy);
}

static void read_liquid_velocity(const world *sim, const cloth *none, void *out) {
    (void)none;
    const particles *all = &sim->water.particles;
    particle_copy copy = {
        .rank = all->rank, .from = all->velocity, .scale = {1, 1, sim->def->domain.dimensions == 3}, .out = out};
    pool_for(sim->cpu.workers, all->count, PARTICLE_GRAIN, copy_particles, &copy);
}

static void read_liquid_id(const world *sim, const cloth *none, void *out) {
    (void)none;
    memcpy(out, sim->water.particles.ids.at, (size_t)sim->water.particles.count * sizeof(int64_t));
}

static void read_position(const world *sim, const cloth *fabric, void *out) {
    (void)sim;
    float(*position)[3] = out;
    for (int vertex = 0; vertex < cloth_view_vertex_count(fabric); vertex++) {
        double at[3];
        cloth_view_position(fabric, vertex, at);
        for (int axis = 0; axis < 3; axis++) position[vertex][axis] = (float)at[axis];
    }
}

static void read_velocity(const world *sim, const cloth *fabric, void *out) {
    (void)sim;
    float(*velocity)[3] = out;
    for (int vertex = 0; vertex < cloth_view_vertex_count(fabric); vertex++) {
        vec3 now = cloth_view_velocity(fabric, vertex);
        memcpy(velocity[vertex], &now, sizeof *velocity);
    }
}

static void read_wetness(const world *sim, const cloth *fabric, void *out) {
    float *wetness = out;
    for (int vertex = 0; vertex < cloth_view_vertex_count(fabric); vertex++) {
        int source = cloth_view_node_of_vertex(fabric, vertex);
        wetness[vertex] =
            source < 0 ? 0 : moisture_wetness(absorption_held_by(&sim->absorbed, (int)(fabric - sim->cloths)), source);
    }
}

static void read_triangles(const world *sim, const cloth *fabric, void *out) {
    (void)sim;
    int32_t(*corners)[3] = out;
    for (int index = 0; index < cloth_view_triangle_count(fabric); index++)
        cloth_view_triangle(fabric, index, corners[index]);
}

static void read_uv(const world *sim, const cloth *fabric, void *out) {
    (void)sim;
    float(*uv)[2] = out;
    for (int vertex = 0; vertex < cloth_view_vertex_count(fabric); vertex++) cloth_view_uv(fabric, vertex, uv[vertex]);
}

static void read_tension(const world *sim, const cloth *fabric, void *out) {
    (void)sim;
    float *tension = out;
    for (int index = 0; index < cloth_view_triangle_count(fabric); index++)
        tension[index] = cloth_view_tension(fabric, index);
}

static void read_pin(const world *sim, const cloth *fabric, void *out) {
    (void)sim;
    int32_t *pin = out;
    for (int vertex = 0; vertex < cloth_view_vertex_count(fabric); vertex++) pin[vertex] = -1;
    for (int i = 0; i < fabric->pins.rows.count; i++)
        pin[cloth_view_vertex_of_node(fabric, fabric->pins.rows.at[i].node)] = fabric->pins.rows.at[i].pin;
    for (int vertex = 0; vertex < cloth_view_vertex_count(fabric); vertex++)
        if (cloth_view_node_of_vertex(fabric, vertex) >= 0)
            pin[vertex] = pin[cloth_view_vertex_of_node(fabric, cloth_view_node_of_vertex(fabric, vertex))];
}

static void read_pin_force(const world *sim, const cloth *fabric, void *out) {
    float(*force)[3] = out;
    memset(force, 0, (size_t)cloth_view_vertex_count(fabric) * sizeof *force);
    for (const pin_row *row = fabric->pins.rows.at; row < fabric->pins.rows.at + fabric->pins.rows.count; row++)
        for (int axis = 0; axis < 3; axis++)
            force[cloth_view_vertex_of_node(fabric, row->node)][axis] =
                (float)world_mean_force(sim, row->impulse[axis]);
}

typedef enum { BY_PARTICLE, BY_VERTEX, BY_TRIANGLE } tensor_rows;

typedef struct {
    const char *name;
    tensor_type type;
    tensor_rows rows;
    int columns; /* 0 for a tensor of rank 1 */
    void (*read)(const world *sim, const cloth *fabric, void *out);
} tensor_kind;

static const tensor_kind LIQUID_TENSORS[] = {
    {"position", TENSOR_F32, BY_PARTICLE, 3, read_liquid_position},
    {"velocity", TENSOR_F32, BY_PARTICLE, 3, read_liquid_velocity},
    {"id", TENSOR_I64, BY_PARTICLE, 0, read_liquid_id},
};

static const tensor_kind CLOTH_TENSORS[] = {
    {"position", TENSOR_F32, BY_VERTEX, 3, read_position},
    {"velocity", TENSOR_F32, BY_VERTEX, 3, read_velocity},
    {"wetness", TENSOR_F32, BY_VERTEX, 0, read_wetness},
    {"triangles", TENSOR_I32, BY_TRIANGLE, 3, read_triangles},
    {"uv", TENSOR_F32, BY_VERTEX, 2, read_uv},
    {"tension", TENSOR_F32, BY_TRIANGLE, 0, read_tension},
    {"pin", TENSOR_I32, BY_VERTEX, 0, read_pin},
    {"pin_force", TENSOR_F32, BY_VERTEX, 3, read_pin_force},
};

enum {
    FOR_LIQUID = sizeof LIQUID_TENSORS / sizeof *LIQUID_TENSORS,
    FOR_A_CLOTH = sizeof CLOTH_TENSORS / sizeof *CLOTH_TENSORS
};

static const tensor_kind *kind_of(int index) {
    return index < FOR_LIQUID ? &LIQUID_TENSORS[index] : &CLOTH_TENSORS[(index - FOR_LIQUID) % FOR_A_CLOTH];
}

static const cloth *cloth_of(const world *sim, int index) {
    return index < FOR_LIQUID ? NULL : &sim->cloths[(index - FOR_LIQUID) / FOR_A_CLOTH];
}

/* Negative for a tensor that comes before the obstacles'. */
static int obstacle_number_of(const world *sim, int index) {
    return index - FOR_LIQUID - FOR_A_CLOTH * sim->def->cloth_count;
}

static void read_transform(const world *sim, const obstacle *body, float out[4][4]) {
    pose at = trajectory_pose(&body->path, world_time(sim));
    memset(out, 0, 4 * sizeof *out);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) out[row][column] = (float)at.matrix[row][column];
        out[row][3] = (float)at.translation[row];
    }
    out[3][3] = 1;
}

int world_tensor_count(const world *sim) {
    return FOR_LIQUID + FOR_A_CLOTH * sim->def->cloth_count + sim->def->obstacle_count;
}

tensor_info world_tensor_info(const world *sim, int index) {
    ASSERT_INDEX(index, world_tensor_count(sim));
    if (obstacle_number_of(sim, index) >= 0) {
        tensor_info info = {.type = TENSOR_F32, .rank = 2, .shape = {4, 4}, .bytes = sizeof(float[4][4])};
        (void)snprintf(info.name, sizeof info.name, "obstacles.%s.transform",
                       sim->def->obstacles[obstacle_number_of(sim, index)].name);
        return info;
    }
    const tensor_kind *kind = kind_of(index);
    const cloth *fabric = cloth_of(sim, index);
    tensor_info info = {
        .type = kind->type, .rank = kind->columns ? 2 : 1, .shape = {sim->water.particles.count, kind->columns}};
    if (fabric) {
        (void)snprintf(info.name, sizeof info.name, "cloths.%s.%s", fabric->def->name, kind->name);
        info.shape[0] = kind->rows == BY_VERTEX ? cloth_view_vertex_count(fabric) : cloth_view_triangle_count(fabric);
    } else {
        (void)snprintf(info.name, sizeof info.name, "liquid.%s", kind->name);
    }
    info.bytes = (size_t)info.shape[0] * int_max(kind->columns, 1) *
                 (kind->type == TENSOR_I64 ? sizeof(int64_t) : sizeof(float));
    return info;
}

void world_tensor_read(world *sim, int index, void *out) {
    if (world_tensor_info(sim, index).bytes == 0) return;
    float_mode before = float_mode_enter();
    if (obstacle_number_of(sim, index) >= 0)
        read_transform(sim, &sim->obstacles[obstacle_number_of(sim, index)], out);
    else
        kind_of(index)->read(sim, cloth_of(sim, index), out);
    float_mode_restore(before);
}
