#include "dynamics/impact/zones.h"

#include "dynamics/rows/compliant_pin.h"
#include "math/union_find.h"

#include <string.h>

enum { NO_ZONE = -1 };

/* Carriers. An impact between deformable surfaces offers its zone the first. */
enum { OWN_MOMENTUM = NO_RIGID, NOTHING = NO_RIGID - 1 };

/* A node that cannot move counts for this many times its mass, so that a zone follows its pins. Tuned by eye. */
static const float PINNED_MASS_FACTOR = 1000;

bool impact_zones_reset(impact_zones *zones, int node_count) {
    if (!list_renew(&zones->parent, node_count)) return false;
    for (int node = 0; node < node_count; node++) zones->parent.at[node] = NO_ZONE;
    return true;
}

void impact_zones_free(impact_zones *zones) {
    list_free(&zones->parent);
    list_free(&zones->carrier);
    list_free(&zones->sums);
    list_free(&zones->shifts);
}

/* ---- Merging ---- */

/* NOTHING overrides any carrier, and a rigid solid overrides only OWN_MOMENTUM. Returns whether the carrier changed. */
static bool offer_carrier(int32_t *carrier, int offered) {
    if (offered == OWN_MOMENTUM || offered == *carrier) return false;
    if (*carrier != OWN_MOMENTUM && offered != NOTHING) return false;
    *carrier = offered;
    return true;
}

/* Merges an impact's nodes into the zone of the first. Returns whether anything changed. */
static bool merge(const impact_zones *zones, const row_solids *bodies, const impact *hit) {
    int32_t *parent = zones->parent.at, *carrier = zones->carrier.at;
    bool changed = false;
    for (int i = 0; i < ROW_NODES; i++) {
        const int node = hit->row.node[i];
        if (parent[node] == NO_ZONE) {
            parent[node] = node;
            carrier[node] = rows_node(bodies, node).body->nodes->frozen ? NOTHING : OWN_MOMENTUM;
            changed = true;
        }
        const int into = union_find_root(parent, hit->row.node[0]), from = union_find_root(parent, node);
        offer_carrier(&carrier[into], carrier[from]);
        carrier[from] = carrier[into]; /* since either may be the root of the two */
        union_find_join(parent, into, from);
        changed |= from != into;
    }
    return offer_carrier(&carrier[union_find_root(parent, hit->row.node[0])], hit->rigid) || changed;
}

/* ---- Moving ---- */

/* Sets each zone's shift, and makes each node's parent its root. */
static void find_shifts(const impact_zones *zones, const impact_interval *interval) {
    const swept_node *paths = interval->swept->nodes.at;
    const int count = zones->parent.count;
    int32_t *parent = zones->parent.at;
    quad *sums = zones->sums.at;
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int node = 0; node < count; node++) {
        if (parent[node] == NO_ZONE) continue;
        const solid_node at = rows_node(interval->bodies, node);
        const float mass = at.body->nodes->mass[at.index];
        parent[node] = union_find_root(parent, node);
        sums[parent[node]] +=
            (paths[node].move + (quad){0, 0, 0, 1}) * (solid_node_can_move(at) ? mass : PINNED_MASS_FACTOR * mass);
    }
    for (int node = 0; node < count; node++) {
        if (parent[node] != node) continue;
        const vec3 moment = sums[node] * vec3_all(1); /* without its last lane */
        zones->shifts.at[node] = path_to_fixed(interval->swept, moment / sums[node][3]);
    }
    for (int node = 0; node < count; node++) {
        if (parent[node] == NO_ZONE) continue;
        quad_int *shift = &zones->shifts.at[parent[node]];
        *shift = path_within_walls(&rows_node(interval->bodies, node).body->nodes->limits, paths[node].start, *shift);
    }
}

static drench_status fail_crushed(const impact_interval *interval, int node, int rigid, const char *against,
                                  fault *why) {
    ASSERT_INDEX(rigid, interval->bodies->solids->rigid_count);
    const solid *crusher = &interval->bodies->solids->rigid[rigid], *crushed = rows_node(interval->bodies, node).body;
    return fault_set(why, DRENCH_FAILED,
                     "the %s \"%s\" crushes the %s \"%s\" against %s, at %.3g s: leave room for its thickness",
                     crusher->kind, crusher->name, crushed->kind, crushed->name, against, interval->time);
}

/* A rigid solid may press a node up to a cell into a wall, where there is no other room for it. */
static bool is_deep_in_a_wall(const swept_mesh *swept, const node_limits *limits, quad_int at) {
    const double allowed = swept->solids->surroundings.box->cell / swept->unit;
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < limits->pin_low[axis] - allowed || at[axis] > limits->pin_high[axis] + allowed) return true;
    return false;
}

static drench_status move_with_zone(const impact_zones *zones, int node, const impact_interval *interval,
                                    bool *is_corrected, fault *why) {
    const swept_node *path = &interval->swept->nodes.at[node];
    const solid_node at = rows_node(interval->bodies, node);
    const node_set *nodes = at.body->nodes;
    const int root = zones->parent.at[node], carrier = zones->carrier.at[root];
    ASSERT(zones->parent.at[root] == root);
    quad_int end = path->start;
    if (carrier == OWN_MOMENTUM) {
        end += zones->shifts.at[root];
    } else if (carrier != NOTHING) {
        end = swept_rigids_carry(interval->rigids, carrier, path->start);
        if (is_deep_in_a_wall(interval->swept, &nodes->limits, end))
            return fail_crushed(interval, node, carrier, "a wall", why);
        const vec3 change = swept_mesh_metres(interval->swept, end - path->end);
        rows_load_rigid(interval->bodies, carrier, change * (nodes->mass[at.index] / interval->span));
    }
    if (quad_bits(end != path->end)) compliant_pin_yield(at.body, at.index, interval->left);
    path_set_end(interval, node, end, is_corrected);
    vec3_store(nodes->velocity, at.index, path->move / interval->span);
    return DRENCH_OK;
}

drench_status impact_zones_resolve(impact_zones *zones, const impact_list *impacts, const impact_interval *interval,
                                   bool *is_corrected, fault *why) {
    const int count = zones->parent.count;
    ASSERT(count == interval->swept->nodes.count);
    /* These keep their contents from round to round, since their length never changes. */
    if (!list_renew(&zones->carrier, count) || !list_renew(&zones->sums, count) || !list_renew(&zones->shifts, count))
        return fault_no_memory(why, "contacts");
    bool changed = false;
    for (int i = 0; i < impacts->count; i++) changed |= merge(zones, interval->bodies, &impacts->at[i]);
    /* If nothing is left to merge, each impact is of a zone with one rigid solid while another carries it. */
    if (!changed) return fail_crushed(interval, impacts->at->row.node[0], impacts->at->rigid, "another", why);

    find_shifts(zones, interval);
    drench_status status = DRENCH_OK;
    for (int node = 0; node < count && status == DRENCH_OK; node++)
        if (zones->parent.at[node] != NO_ZONE) status = move_with_zone(zones, node, interval, is_corrected, why);
    return status;
}
