#include "dynamics/substep.h"

#include "dynamics/integrator.h"
#include "dynamics/rows/volume_constraint.h"

/* ---- With contacts. A partition is a chunk of nodes, so one task does the integrator's and the contact solver's work
 * on it while its nodes are in the cache. ---- */

typedef struct {
    contact_pass pass;
    compute cpu;
    solid *solids;
    const float *kick_spans;
} partition_job;

static void kick_and_solve(void *context, int begin, int end) {
    partition_job job = *(const partition_job *)context;
    for (int index = begin; index < end; index++) {
        const partition *part = &job.pass.solver->layout.partitions.at[index];
        solid *body = &job.solids[part->owner];
        if (!body->nodes->frozen) integrator_kick_chunk(body, part->chunk, job.kick_spans[part->owner], &job.cpu);
        KERNEL_FOR(&job.cpu, contact_solver_solve)(&job.pass, index, index + 1);
    }
}

static void apply_and_drift(void *context, int begin, int end) {
    partition_job job = *(const partition_job *)context;
    for (int index = begin; index < end; index++) {
        const partition *part = &job.pass.solver->layout.partitions.at[index];
        solid *body = &job.solids[part->owner];
        KERNEL_FOR(&job.cpu, contact_solver_apply)(&job.pass, index, index + 1);
        if (!body->nodes->frozen) integrator_drift_chunk(body, part->chunk, &job.cpu);
    }
}

static void kick_solve_and_drift(const island_substeps *island, float length, float warm_share) {
    contact_solver *solver = island->solver;
    const compute *cpu = island->cpu;
    const int shared = solver->layout.partitions.count - 1; /* the last, and so also the number of the others */
    const int grain = solver->layout.node_count < NODES_FEWEST_SHARED ? shared : 1;
    partition_job job = {{solver, length, warm_share}, *cpu, island->solids->deformable, island->kick_spans};
    pool_for(cpu->workers, shared, grain, kick_and_solve, &job);
    KERNEL_FOR(cpu, contact_solver_solve)(&job.pass, shared, shared + 1);
    pool_for(cpu->workers, shared, grain, apply_and_drift, &job);
    solver->elapsed += length;
}

/* ---- Any island ---- */

/* Has each solid find its internal forces, and returns the longest substep that is stable for all. */
static float find_forces(const island_substeps *island) {
    float longest = 1.0F / SOLID_LEAST_SUBSTEP_RATE;
    for (int i = island->root; i >= 0; i = island->islands->next_solid.at[i]) {
        const solid *body = &island->solids->deformable[i];
        if (!body->nodes->frozen) longest = float_min(longest, body->model->find_forces(body->self, island->cpu));
    }
    return longest;
}

static bool has_row(const island_substeps *island, const volume_row *row) {
    return island->islands->root.at[island->solids->volumes.entries.at[row->first].owner] == island->root;
}

/* A volume row needs the velocities that the kick leaves. So an island that has one is given its kick here. */
static void constrain_volumes(const island_substeps *island, float length) {
    const volume_rows *volumes = &island->solids->volumes;
    for (volume_row *row = volumes->rows.at; row < volumes->rows.at + volumes->rows.count; row++) {
        if (!has_row(island, row)) continue;
        for (int i = island->root; i >= 0; i = island->islands->next_solid.at[i]) {
            solid *body = &island->solids->deformable[i];
            if (!body->nodes->frozen && island->kick_spans[i] > 0)
                integrator_kick(body, island->kick_spans[i], island->cpu);
            island->kick_spans[i] = 0;
        }
        volume_constrain(island->solids, row, length);
    }
}

float substep_take(const island_substeps *island, double left, float longest, float damping_seconds,
                   dynamics_counts *counts) {
    const int contacts = island->solver->layout.contact_count;
    const float length = equal_part(left, float_min(longest, find_forces(island)));
    float before = length; /* the shortest of the last substeps, or this one */
    for (int i = island->root; i >= 0; i = island->islands->next_solid.at[i]) {
        solid *body = &island->solids->deformable[i];
        if (body->nodes->frozen) continue;
        if (body->nodes->last_substep > 0) before = float_min(before, body->nodes->last_substep);
        island->kick_spans[i] = integrator_begin_substep(body, length, damping_seconds, island->cpu);
        counts->substeps++;
    }
    constrain_volumes(island, length);
    for (int i = island->root; i >= 0 && contacts == 0; i = island->islands->next_solid.at[i]) {
        solid *body = &island->solids->deformable[i];
        if (!body->nodes->frozen) integrator_kick_and_drift(body, island->kick_spans[i], island->cpu);
    }
    if (contacts > 0) kick_solve_and_drift(island, length, contact_solver_warm_share(island->solver, before, length));
    counts->contacts += contacts;
    return length;
}
