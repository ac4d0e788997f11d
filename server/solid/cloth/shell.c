/* Making a mesh's elastic model, and running its kernels. */
#include "solid/cloth/shell.h"

#include "base/list.h"

shell *shell_create(const cloth_def *def) {
    shell *model = memory_allocate(1, sizeof *model);
    if (!model) return NULL;
    model->pattern = def->shape.mesh;
    model->area = memory_allocate((size_t)model->pattern->vertex_count, sizeof *model->area);
    model->mass = memory_allocate((size_t)model->pattern->vertex_count, sizeof *model->mass);
    if (model->area && model->mass && membrane_lay_out(model, def) && hinges_lay_out(model, def)) return model;
    shell_destroy(model);
    return NULL;
}

static void free_table(const force_table *table) {
    memory_free(table->forces);
    memory_free(table->rounds_end);
    memory_free(table->rounds);
}

void shell_destroy(shell *model) {
    if (!model) return;
    memory_free(model->area);
    memory_free(model->mass);
    memory_free(model->membranes);
    memory_free(model->hinges);
    memory_free(model->places);
    memory_free(model->bends);
    memory_free(model->chunk_stretching);
    free_table(&model->membrane_forces);
    free_table(&model->hinge_forces);
    memory_free(model);
}

/* The vertex that a slot's force is for, or CLOTH_MESH_NONE. Slots are by block, corner and lane, as they are stored.
 */
typedef int32_t slot_owner(const shell *model, int block, int corner, int lane);

static int32_t membrane_owner(const shell *model, int block, int corner, int lane) {
    const membrane_block *found = &model->membranes[block];
    return found->stiffness[lane] > 0 ? found->corners[corner][lane] : CLOTH_MESH_NONE;
}

static int32_t hinge_owner(const shell *model, int block, int corner, int lane) {
    const hinge_block *found = &model->hinges[block];
    return found->gauge[lane] > 0 ? found->corners[corner][lane] : CLOTH_MESH_NONE;
}

/* Counts each vertex's slots, and enters them in the table once it has its rounds. */
static void deal_slots(const shell *model, slot_owner *owner, int corners, int slots, int32_t *counts,
                       const force_table *table) {
    memset(counts, 0, (size_t)model->pattern->vertex_count * sizeof *counts);
    for (int slot = 0; slot < slots; slot++) {
        int lane = slot % LANES;
        int32_t vertex = owner(model, slot / LANES / corners, slot / LANES % corners, lane);
        if (vertex == CLOTH_MESH_NONE) continue;
        int round = counts[vertex]++ + (vertex >= LANES ? table->rounds_end[vertex / LANES - 1] : 0);
        if (table->rounds) table->rounds[round][vertex % LANES] = slot - lane + shell_slot(lane);
    }
}

static bool make_table(const shell *model, slot_owner *owner, int corners, int blocks, force_table *table) {
    int groups = pool_chunks(model->pattern->vertex_count, LANES), slots = blocks * corners * LANES, rounds = 0;
    int32_t *counts = memory_allocate((size_t)groups * LANES, sizeof *counts);
    table->forces = memory_allocate((size_t)slots + 1, sizeof *table->forces);
    table->rounds_end = memory_allocate((size_t)groups, sizeof *table->rounds_end);
    bool made = counts && table->forces && table->rounds_end;
    if (made) {
        deal_slots(model, owner, corners, slots, counts, table);
        for (int group = 0; group < groups; group++) {
            int most = 0;
            for (int lane = 0; lane < LANES; lane++) most = int_max(most, counts[group * LANES + lane]);
            table->rounds_end[group] = rounds += most;
        }
        table->rounds = memory_allocate((size_t)rounds + 1, sizeof *table->rounds);
    }
    made = made && table->rounds;
    if (made) {
        for (int i = 0; i < rounds * LANES; i++) table->rounds[i / LANES][i % LANES] = slots;
        deal_slots(model, owner, corners, slots, counts, table);
    }
    memory_free(counts);
    return made;
}

bool shell_attach(cloth *fabric) {
    shell *model = fabric->shell;
    memcpy(fabric->area, model->area, (size_t)fabric->nodes.count * sizeof *fabric->area);
    memcpy(fabric->nodes.mass, model->mass, (size_t)fabric->nodes.count * sizeof *fabric->nodes.mass);
    fabric->springs = weave_limit(&fabric->def->material);
    fabric->edge = (float)(model->pattern->edge / (1 + fabric->def->prestrain));
    model->places = memory_allocate((size_t)fabric->nodes.count + LANES, sizeof *model->places);
    model->bends = memory_allocate((size_t)model->hinge_count, sizeof(float[2][LANES]));
    model->chunk_stretching = memory_allocate((size_t)pool_chunks(model->membrane_count, SHELL_GRAIN), sizeof(float));
    return model->places && model->bends && model->chunk_stretching &&
           make_table(model, membrane_owner, 3, model->membrane_count, &model->membrane_forces) &&
           make_table(model, hinge_owner, 4, model->hinge_count, &model->hinge_forces);
}

static void bend_if_due(cloth *fabric, const compute *cpu) {
    shell *model = fabric->shell;
    model->held_seconds += fabric->nodes.last_substep;
    if (fabric->nodes.last_substep == 0) { /* it starts afresh, or has been taken back */
        model->held_for = 0;
        model->held_seconds = 0;
    }
    if (model->held_for++ % model->hold != 0) return;
    cloth_pass pass = {.fabric = fabric, .span = model->held_seconds};
    kernel_for(cpu, model->hinge_count, SHELL_GRAIN, shell_measure_bends, &pass);
    kernel_for(cpu, model->hinge_count, SHELL_GRAIN, shell_bend, &pass);
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, shell_sum_bending, &pass);
    model->held_for = 1;
    model->held_seconds = 0;
}

float shell_find_forces(cloth *fabric, const compute *cpu) {
    shell *model = fabric->shell;
    cloth_pass pass = {.fabric = fabric};
    kernel_for(cpu, fabric->nodes.count, 8 * fabric->nodes.grain, shell_pack_places, &pass);
    bend_if_due(fabric, cpu);
    kernel_for(cpu, model->membrane_count, SHELL_GRAIN, shell_stretch, &pass);
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, shell_sum_forces, &pass);
    model->stretching =
        float_max(model->rest_stretching, CLOTH_STIFFENING_KEPT * CLOTH_STIFFENING_KEPT * model->stretching);
    for (int chunk = 0; chunk < pool_chunks(model->membrane_count, SHELL_GRAIN); chunk++)
        model->stretching = float_max(model->stretching, model->chunk_stretching[chunk]);
    return cloth_stable_substep(model->stretching + model->bending);
}
