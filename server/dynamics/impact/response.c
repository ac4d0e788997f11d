#include "dynamics/impact/response.h"

#include <string.h>

/* Before this round, pins yield only in an impact whose row is pinned. From it on, they do in any. Tuned by eye. */
enum { ROUND_OF_YIELDING_PINS = 6 };

/* Passes over the impacts in a round. More saves rounds where impacts share nodes. Tuned by eye. */
enum { IMPULSE_PASSES = 4 };

void impact_response_free(impact_response *response) {
    list_free(&response->is_corrected);
    impact_zones_free(&response->zones);
}

static void apply_impulse(const impact *met, const impact_interval *interval, bool *is_corrected) {
    const jacobian_row *row = &met->row;
    const swept_mesh *swept = interval->swept;
    float shortfall = met->least_move, of_nodes[ROW_NODES];
    for (int i = 0; i < ROW_NODES; i++)
        shortfall -= row->weights[i] * vec3_dot(swept->nodes.at[row->node[i]].move, met->normal);
    const float inverse_mass = rows_inverse_mass(interval->bodies, row, of_nodes);
    if (shortfall <= 0 || inverse_mass == 0) return;

    const vec3 push = met->normal * (shortfall / inverse_mass); /* kg m */
    /* 1/s: from a change of position to one of velocity. */
    const float rate = float_max(shortfall - met->separation, 0) / (shortfall * interval->span);
    for (int i = 0; i < ROW_NODES; i++) {
        const solid_node at = rows_node(interval->bodies, row->node[i]);
        const node_set *nodes = at.body->nodes;
        const quad_int end = swept->nodes.at[row->node[i]].end;
        const quad_int shift =
            path_within_walls(&nodes->limits, end, path_to_fixed(swept, push * (row->weights[i] * of_nodes[i])));
        vec3_store(nodes->velocity, at.index,
                   vec3_load(nodes->velocity, at.index) + swept_mesh_metres(swept, shift) * rate);
        path_set_end(interval, row->node[i], end + shift, is_corrected);
    }
    rows_load_rigid(interval->bodies, met->rigid, push * rate);
}

drench_status impact_response_round(impact_response *response, int round, const impact_list *impacts,
                                    const impact_interval *interval, fault *why) {
    ASSERT(impacts->count > 0);
    const impact *const first = impacts->at, *const last = first + impacts->count;
    const int node_count = interval->swept->nodes.count;
    if (round == 0 &&
        (!list_renew(&response->is_corrected, node_count) || !impact_zones_reset(&response->zones, node_count)))
        return fault_no_memory(why, "contacts");

    /* An impact is tested again even if this round cannot move its nodes. */
    bool *is_corrected = response->is_corrected.at;
    memset(is_corrected, 0, (size_t)node_count * sizeof *is_corrected);
    for (const impact *met = first; met < last; met++)
        for (int i = 0; i < ROW_NODES; i++) is_corrected[met->row.node[i]] = true;

    if (round >= IMPACT_IMPULSE_ROUNDS)
        return impact_zones_resolve(&response->zones, impacts, interval, is_corrected, why);
    for (const impact *met = first; met < last; met++)
        if (round >= ROUND_OF_YIELDING_PINS || rows_is_pinned(interval->bodies, &met->row))
            rows_yield_pins(interval->bodies, &met->row, interval->left);
    for (int sweep = 0; sweep < IMPULSE_PASSES; sweep++)
        for (const impact *met = first; met < last; met++) apply_impulse(met, interval, is_corrected);
    return DRENCH_OK;
}
