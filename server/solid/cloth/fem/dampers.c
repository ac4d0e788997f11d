#include "solid/cloth/fem/dampers.h"

#include "math/point.h"
#include "solid/cloth/fem/rest_shape.h"

/* Σ w² of a second difference, and the most that Σ m |w|₁ |w| over a node's dampers is on a grid, in node masses. */
static const double SQUARED_WEIGHTS = 6, GRID_LOAD = 32;

/* ---- One triangle's dampers ---- */

/* Adds the derivative of x along the normal of a triangle's side, towards the opposite corner, to a sum of the side's
 * two ends and that corner: 1/m, by the lever rule. Returns the corner's height. */
static double add_slope(const rest_shape *rest, const int32_t ends[2], int32_t tip, double at_ends[2], double *at_tip) {
    const triangle_measures shape = rest_shape_measure(rest, (const int32_t[3]){tip, ends[0], ends[1]});
    const double height = 2 * shape.area / shape.lengths[0];
    const double foot = -point_dot(shape.sides[2], shape.sides[0]) / (shape.lengths[0] * shape.lengths[0]);
    at_ends[0] -= (1 - foot) / height;
    at_ends[1] -= foot / height;
    *at_tip = 1 / height;
    return height;
}

/* 1/m: the weights of s b at a side that has a neighbour. `bend` starts as zeros. */
static void find_bend(const rest_shape *rest, const int32_t stencil[STENCIL_NODES], int side,
                      double bend[STENCIL_NODES]) {
    const int start = (side + 1) % 3, end = (side + 2) % 3;
    const int32_t ends[2] = {stencil[start], stencil[end]};
    double at_ends[2] = {0};
    const double own = add_slope(rest, ends, stencil[side], at_ends, &bend[side]);
    const double beyond = add_slope(rest, ends, stencil[3 + side], at_ends, &bend[3 + side]);
    bend[start] = at_ends[0];
    bend[end] = at_ends[1];
    for (int i = 0; i < STENCIL_NODES; i++) bend[i] *= own / (own + beyond);
}

/* m: lᵢ (nᵢ·d)² by side, for d along the shortest side and across it. */
static void find_side_factors(const triangle_measures *shape, double factors[2][3]) {
    int shortest = 0;
    for (int side = 1; side < 3; side++)
        if (shape->lengths[side] < shape->lengths[shortest]) shortest = side;
    for (int side = 0; side < 3; side++) {
        const double along = point_dot(shape->sides[side], shape->sides[shortest]) / shape->lengths[shortest];
        factors[1][side] = along * along / shape->lengths[side];
        factors[0][side] = shape->lengths[side] - factors[1][side];
    }
}

static void set_damper(damper_block *block, int lane, int damper, const double factors[3],
                       const double bends[3][STENCIL_NODES], double mass) {
    double weights[STENCIL_NODES] = {0}, squares = 0;
    for (int i = 0; i < STENCIL_NODES; i++) {
        for (int side = 0; side < 3; side++) weights[i] += factors[side] * bends[side][i];
        squares += weights[i] * weights[i];
    }
    if (!(squares > 0)) return;
    for (int i = 0; i < STENCIL_NODES; i++)
        block->weights[damper][i][lane] = (float)(weights[i] * sqrt(SQUARED_WEIGHTS / squares));
    block->mass[damper][lane] = (float)mass;
}

static void set_triangle(damper_block *block, int lane, const cloth_def *def, int index) {
    const rest_shape rest = rest_shape_of(def);
    const cloth_mesh_triangle *triangle = &rest.mesh->triangles[index];
    const triangle_measures shape = rest_shape_measure(&rest, triangle->corners);
    int32_t stencil[STENCIL_NODES];
    for (int side = 0; side < 3; side++) {
        const int next = triangle->next_side[side];
        stencil[side] = triangle->corners[side];
        stencil[3 + side] = rest.mesh->triangles[next / 3].corners[next % 3];
    }
    for (int i = 0; i < STENCIL_NODES; i++) block->nodes[i][lane] = stencil[i];
    block->edge[lane] = (float)sqrt(2 * shape.area);

    double bends[3][STENCIL_NODES] = {{0}}, factors[2][3];
    int count = 2;
    find_side_factors(&shape, factors);
    for (int side = 0; side < 3; side++) {
        if (triangle->next_side[side] != 3 * index + side) {
            find_bend(&rest, stencil, side, bends[side]);
            continue;
        }
        /* Gaussian elimination of the bend at this side, which is free. */
        const double of_first = factors[0][side], of_second = factors[1][side];
        for (int i = 0; i < 3; i++) factors[0][i] = of_second * factors[0][i] - of_first * factors[1][i];
        count--;
    }
    for (int damper = 0; damper < count; damper++)
        set_damper(block, lane, damper, factors[damper], (const double(*)[STENCIL_NODES])bends,
                   def->material.density * shape.area);
}

/* ---- Stability ----
 *
 * By Cauchy and Schwarz, (Σ w v)² ≤ |w|₁ Σ |w| v². So no motion fades faster than r / 16 times the greatest *load* of a
 * node, which is Σ m |w|₁ |w| over its dampers, divided by its mass. */

static void add_loads(const damper_block *block, int lane, int damper, const float *mass, double *loads) {
    double norm = 0;
    for (int i = 0; i < STENCIL_NODES; i++) norm += fabsf(block->weights[damper][i][lane]);
    for (int i = 0; i < STENCIL_NODES; i++) {
        const int32_t node = block->nodes[i][lane];
        loads[node] += block->mass[damper][lane] * norm * fabsf(block->weights[damper][i][lane]) / mass[node];
    }
}

static void weaken_to_grid_load(damper_block *block, int lane, int damper, const double *loads) {
    double most = GRID_LOAD;
    for (int i = 0; i < STENCIL_NODES; i++) most = fmax(most, loads[block->nodes[i][lane]]);
    block->mass[damper][lane] *= (float)(GRID_LOAD / most);
}

/* ---- Making and running them ---- */

/* `loads` is zeroed scratch, by node. */
static bool set_up(const damper_set *dampers, const cloth_def *def, const float *mass, double *loads) {
    const int count = def->shape.mesh->triangle_count;
    dampers->blocks[dampers->block_count - 1].edge = wide_splat(1);
    for (int index = 0; index < count; index++) {
        if (host_has_stopped_at(index)) return false;
        damper_block *block = &dampers->blocks[index / LANES];
        set_triangle(block, index % LANES, def, index);
        for (int damper = 0; damper < 2; damper++) add_loads(block, index % LANES, damper, mass, loads);
    }
    for (int index = 0; index < count; index++)
        for (int damper = 0; damper < 2; damper++)
            weaken_to_grid_load(&dampers->blocks[index / LANES], index % LANES, damper, loads);
    return true;
}

static int32_t node_of_slot(const void *blocks, int index, int corner, int lane) {
    const damper_block *block = (const damper_block *)blocks + index;
    const bool has_weight = block->weights[0][corner][lane] != 0 || block->weights[1][corner][lane] != 0;
    return has_weight ? block->nodes[corner][lane] : -1;
}

bool dampers_init(damper_set *dampers, const cloth_def *def, const node_set *nodes) {
    *dampers = (damper_set){.block_count = pool_chunks(def->shape.mesh->triangle_count, LANES)};
    dampers->blocks = memory_allocate((size_t)dampers->block_count, sizeof *dampers->blocks);
    dampers->velocities = memory_allocate((size_t)nodes->count + LANES, sizeof *dampers->velocities);
    double *loads = memory_allocate((size_t)nodes->count, sizeof *loads);
    const element_list stencils = {dampers->blocks, dampers->block_count, STENCIL_NODES, node_of_slot};
    const bool made = dampers->blocks && dampers->velocities && loads && set_up(dampers, def, nodes->mass, loads) &&
                      force_table_init(&dampers->impulses, &stencils, nodes->count);
    memory_free(loads);
    return made;
}

void dampers_free(const damper_set *dampers) {
    memory_free(dampers->blocks);
    memory_free(dampers->velocities);
    force_table_free(&dampers->impulses);
}

void dampers_apply(const damper_set *dampers, const node_set *nodes, const quad_int *packed, float *const impulse[3],
                   float span, const compute *cpu) {
    damper_pass pass = {dampers, nodes, packed, impulse, span};
    kernel_for(cpu, nodes->count, nodes->grain, dampers_pack_velocities, &pass);
    kernel_for(cpu, dampers->block_count, BLOCKS_A_CHUNK, dampers_fill_slots, &pass);
    force_table_sum(&dampers->impulses, nodes, impulse, cpu);
    kernel_for(cpu, nodes->count, nodes->grain, dampers_kick, &pass);
}
