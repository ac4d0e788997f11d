#include "dynamics/contact/contact_solver.h"

bool contact_solver_init(contact_solver *solver, const solid_set *solids) {
    *solver = (contact_solver){0};
    if (!partitions_init(&solver->layout, solids)) return false;
    solver->velocity = memory_allocate((size_t)solver->layout.slot_count, sizeof *solver->velocity);
    solver->displacement = memory_allocate((size_t)solver->layout.slot_count, sizeof *solver->displacement);
    return solver->velocity && solver->displacement;
}

void contact_solver_free(contact_solver *solver) {
    partitions_free(&solver->layout);
    memory_free(solver->velocity);
    memory_free(solver->displacement);
}

bool contact_solver_begin_island(contact_solver *solver, const island_set *islands, int root,
                                 const contact_interval *interval, const compute *cpu) {
    solver->span = interval->span;
    solver->elapsed = 0;
    solver->has_pinches = interval->pinches->of_contact.count > 0;
    if (!partitions_build(&solver->layout, islands, root, interval)) return false;
    const int count = solver->layout.partitions.count;
    if (count > 0) KERNEL_FOR(cpu, contact_solver_prepare)(&(contact_pass){.solver = solver}, 0, count);
    return true;
}

float contact_solver_longest_substep(const contact_solver *solver, const contact_interval *interval) {
    const partition_set *layout = &solver->layout;
    float rate = 0;
    for (int index = 0; solver->has_pinches && index < layout->partitions.count; index++)
        for (int i = layout->partitions.at[index].first_batch; i < layout->partitions.at[index].end_batch; i++)
            rate = float_max(rate, contact_batch_substep_rate(&layout->batches.at[i], interval));
    return rate > 0 ? 1 / rate : INFINITY;
}

void contact_solver_end_substep(const contact_solver *solver, const contact_interval *interval) {
    const partition_set *layout = &solver->layout;
    for (int index = 0; solver->has_pinches && index < layout->partitions.count; index++)
        for (int i = layout->partitions.at[index].first_batch; i < layout->partitions.at[index].end_batch; i++)
            contact_batch_yield_walls(&layout->batches.at[i], interval, solver->elapsed);
}

void contact_solver_end_island(const contact_solver *solver, const row_solids *bodies, float dt) {
    const partition_set *layout = &solver->layout;
    for (int index = 0; index < layout->partitions.count; index++) {
        const partition *part = &layout->partitions.at[index];
        for (int i = part->first_batch; i < part->end_batch; i++)
            contact_batch_finish(&layout->batches.at[i], bodies, dt);
    }
}
