#include "dynamics/rows/volume_constraint.h"

/* β. Tuned by eye, as in Baumgarte's method: more makes up an error sooner, and jolts the nodes more. */
static const double MADE_UP_SHARE = 0.2;

/* m³, but for a constant: Σ b · x. */
static double volume_of(const solid_set *solids, const volume_row *row) {
    const volume_entry *entries = solids->volumes.entries.at;
    double sum = 0;
    for (const volume_entry *entry = entries + row->first; entry < entries + row->end; entry++) {
        const node_set *nodes = solids->deformable[entry->owner].nodes;
        for (int axis = 0; axis < 3; axis++) sum += (double)entry->area[axis] * nodes->position[axis][entry->node];
    }
    return sum * solids->deformable->nodes->unit;
}

void volumes_begin_step(solid_set *solids) {
    for (volume_row *row = solids->volumes.rows.at; row < solids->volumes.rows.at + solids->volumes.rows.count; row++)
        row->now = row->checkpoint = (volume_progress){.wanted = volume_of(solids, row)};
}

void volumes_begin_attempt(volume_rows *volumes) {
    for (volume_row *row = volumes->rows.at; row < volumes->rows.at + volumes->rows.count; row++) {
        row->now = row->checkpoint;
        row->last_substep = 0;
    }
}

void volumes_end_interval(volume_rows *volumes) {
    for (int i = 0; i < volumes->rows.count; i++) volumes->rows.at[i].checkpoint = volumes->rows.at[i].now;
}

/* m/s for each Pa s: (M + s D)⁻¹ b. */
static vec3 response_of(const node_set *nodes, const volume_entry *entry, float length) {
    const vec3 mass = vec3_all(nodes->mass[entry->node]) + vec3_load(nodes->loads.drag, entry->node) * length;
    vec3 response = entry->area * (nodes->frozen ? 0 : nodes->is_free[entry->node]) / mass;
    response[3] = 0;
    return response;
}

void volume_constrain(const solid_set *solids, volume_row *row, float length) {
    const volume_entry *const first = solids->volumes.entries.at + row->first, *const last =
                                                                                   first + (row->end - row->first);
    double rate = 0, inverse_mass = 0;
    for (const volume_entry *entry = first; entry < last; entry++) {
        const node_set *nodes = solids->deformable[entry->owner].nodes;
        rate += vec3_dot(entry->area, vec3_load(nodes->velocity, entry->node));
        inverse_mass += vec3_dot(entry->area, response_of(nodes, entry, length));
    }
    if (!(inverse_mass > 0)) return;

    const double held = volume_of(solids, row);
    if (row->last_substep > 0) row->now.hindered += (row->aim - held) / row->last_substep;
    const double wanted_rate = row->rate + MADE_UP_SHARE * (row->now.wanted - held) / length;
    const float impulse = (float)((wanted_rate + row->now.hindered - rate) / inverse_mass);
    row->aim = held + wanted_rate * length;
    row->last_substep = length;
    row->now.wanted += row->rate * length;
    row->now.impulse += impulse;

    for (const volume_entry *entry = first; entry < last; entry++) {
        const node_set *nodes = solids->deformable[entry->owner].nodes;
        const int node = entry->node;
        vec3_store(nodes->velocity, node,
                   vec3_load(nodes->velocity, node) + response_of(nodes, entry, length) * impulse);
        if (!nodes->is_free[node])
            vec3_store(nodes->reaction, node, vec3_load(nodes->reaction, node) + entry->area * impulse);
    }
}
