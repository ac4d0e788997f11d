/* The contact solver's course through an interval: groups of cloths, their substeps, and the loads afterwards. */
#include "dynamics/grips.h"
#include "dynamics/integrator.h"
#include "math/union_find.h"

bool solver_create(collision *set) {
    contact_solver *solver = set->solver = memory_allocate(1, sizeof *solver);
    const int slots = (set->vertices.at[set->vertices.count - 1].slot / LANES + 1) * LANES;
    if (!solver || !list_renew(&solver->velocity, slots) || !list_renew(&solver->moved, slots) ||
        !list_renew(&solver->open_in, slots) || !list_renew(&solver->row_is_used, slots / LANES))
        return false;
    for (int slot = 0; slot < slots; slot++) solver->open_in.at[slot] = 0;
    for (int row = 0; row < slots / LANES; row++) solver->row_is_used.at[row] = false;
    return true;
}

void solver_destroy(contact_solver *solver) {
    if (!solver) return;
    list_free(&solver->districts);
    list_free(&solver->first_district);
    list_free(&solver->rows);
    list_free(&solver->batches);
    list_free(&solver->velocity);
    list_free(&solver->moved);
    list_free(&solver->open_in);
    list_free(&solver->row_is_used);
    list_free(&solver->first);
    list_free(&solver->next);
    list_free(&solver->first_in_bucket);
    list_free(&solver->next_in_bucket);
    memory_free(solver);
}

bool solver_begin_interval(collision *set) {
    contact_solver *solver = set->solver;
    if (!list_renew(&solver->first, set->cloth_count) || !list_renew(&solver->next, set->contacts.count)) return false;
    for (int i = 0; i < set->cloth_count; i++) {
        set->group[i] = i;
        set->next_in_group[i] = solver->first.at[i] = -1;
    }
    for (const contact *touch = set->contacts.at; touch < set->contacts.at + set->contacts.count; touch++) {
        union_find_join(set->group, set->vertices.at[touch->vertex[0]].cloth, set->vertices.at[touch->vertex[3]].cloth);
    }
    for (int i = 0; i < set->cloth_count; i++) {
        int leader = set->group[i] = union_find_root(set->group, i);
        if (leader == i) continue;
        set->next_in_group[i] = set->next_in_group[leader];
        set->next_in_group[leader] = i;
    }
    for (int i = 0; i < set->contacts.count; i++) {
        int32_t *first = &solver->first.at[set->group[set->vertices.at[set->contacts.at[i].vertex[0]].cloth]];
        solver->next.at[i] = *first;
        *first = i;
    }
    return true;
}

int solver_begin_group(collision *set, int leader, float span, float left, const compute *cpu) {
    contact_solver *solver = set->solver;
    solver->elapsed = 0;
    solver->contacts = solver->districts.count = 0;
    if (solver->first.at[leader] < 0) return 0;
    if (!grips_lay_out(set, leader, span, left)) return -1;
    KERNEL_FOR(cpu, solver_weigh)(&(solver_pass){.solver = solver}, 0, solver->districts.count);
    return solver->contacts;
}

typedef struct {
    solver_pass pass;
    compute cpu;
    const collision *set;
} substepping;

static void accelerate_and_solve(void *context, int begin, int end) {
    substepping now = *(const substepping *)context;
    for (int index = begin; index < end; index++) {
        const district *area = &now.pass.solver->districts.at[index];
        if (!area->fabric->nodes->frozen)
            integrator_kick_chunk(area->fabric, area->chunk, now.set->kick_spans[area->fabric - now.set->cloths],
                                  &now.cpu);
        KERNEL_FOR(&now.cpu, solver_solve)(&now.pass, index, index + 1);
    }
}

static void return_and_move(void *context, int begin, int end) {
    substepping now = *(const substepping *)context;
    for (int index = begin; index < end; index++) {
        const district *area = &now.pass.solver->districts.at[index];
        KERNEL_FOR(&now.cpu, solver_return)(&now.pass, index, index + 1);
        if (!area->fabric->nodes->frozen) integrator_drift_chunk(area->fabric, area->chunk, &now.cpu);
    }
}

void solver_substep(collision *set, float length, const compute *cpu) {
    contact_solver *solver = set->solver;
    const int within = solver->districts.count - 1, grain = solver->vertices < NODES_FEWEST_SHARED ? within : 1;
    substepping now = {{solver, length}, *cpu, set};
    pool_for(cpu->workers, within, grain, accelerate_and_solve, &now);
    KERNEL_FOR(cpu, solver_solve)(&now.pass, within, within + 1);
    pool_for(cpu->workers, within, grain, return_and_move, &now);
    solver->elapsed += length;
    set->counts.contacts += solver->contacts;
}

static void hand_over(collision *set, const grips *hold, int lane, float dt) {
    contact *touch = hold->source[lane];
    const vec3 impulse = wide3_lane(&hold->impulse, lane);
    const float pressed = vec3_dot(impulse, touch->normal) / dt;
    touch->force = wide3_lane(&hold->force, lane);
    touch->gap = hold->gap[lane];
    for (int i = 0; i < grips_corners(hold) && pressed > 0; i++) {
        solid *fabric = collision_cloth_of(set, touch->vertex[i]);
        const int own = collision_own_index(set, touch->vertex[i]);
        fabric->nodes->contact_force[own] += pressed * fabsf(touch->weights[i]);
        if (fabric->nodes->is_free[own] == 0)
            vec3_store(fabric->nodes->reaction, own,
                       vec3_load(fabric->nodes->reaction, own) + impulse * touch->weights[i]);
    }
    for (int axis = 0; axis < 3 && touch->obstacle != NO_OBSTACLE; axis++)
        set->loads[touch->obstacle].pending[axis] -= impulse[axis];
}

void solver_end_group(collision *set, float dt) {
    const contact_solver *solver = set->solver;
    for (const district *area = solver->districts.at; area < solver->districts.at + solver->districts.count; area++)
        for (const grips *hold = solver->batches.at + area->first_batch; hold < solver->batches.at + area->end_batch;
             hold++)
            for (int lane = 0; lane < hold->count; lane++) hand_over(set, hold, lane, dt);
}
