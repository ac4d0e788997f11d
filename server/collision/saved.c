/* The contacts in a saved state. All of it is a warm start: without it they are found again, as in a new scene. */
#include "collision/parts.h"

/* `watches` has the place of each whole watch. */
static void walk_watches(const collision *set, snapshot_rows watches, snapshot *state) {
    const snapshot_kind in_contacts = SNAPSHOT_INTS(0, INT32_MAX / 2);
    snapshot_rows lengths = watches, contacts = watches;
    lengths.width = contacts.width = offsetof(watch, first_contact);
    contacts.offset += offsetof(watch, first_contact);
    snapshot_array(state, "watch.lengths", SNAPSHOT_FLOATS, lengths);
    snapshot_array(state, "watch.contacts", in_contacts, contacts);
    for (size_t i = 0; i < watches.count; i++) {
        const watch *each = (const watch *)((char *)watches.base + watches.offset + i * watches.stride);
        snapshot_expect(state,
                        each->contact_count == 0 || each->first_contact + each->contact_count <= set->contacts.count,
                        "watch.contacts");
    }
}

static void walk_contacts(collision *set, snapshot *state) {
    snapshot_enter(state, "contacts.");
    if (!SNAPSHOT_LIST(state, "vertex", &set->contacts)) return;
    contact *all = set->contacts.at;
    const int count = set->contacts.count;
    snapshot_array(state, "vertex", SNAPSHOT_INTS(0, set->vertices.count - 1), SNAPSHOT_COLUMN(all, count, vertex));
    snapshot_array(state, "obstacle", SNAPSHOT_INTS(NO_OBSTACLE, set->solids.count - 1),
                   SNAPSHOT_COLUMN(all, count, obstacle));
    snapshot_array(state, "weights", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, weights));
    snapshot_array(state, "normal", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, normal));
    snapshot_array(state, "edge", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, edge));
    snapshot_array(state, "force", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, force));
    snapshot_array(state, "point", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(all, count, point));
    snapshot_array(state, "gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, gap));
    snapshot_array(state, "full_gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, full_gap));
    snapshot_array(state, "friction", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, friction));
    snapshot_array(state, "timid", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(all, count, timid));
    snapshot_array(state, "round", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(all, count, round));
}

static void walk_pairs(collision *set, snapshot *state) {
    snapshot_enter(state, "pairs.");
    if (!SNAPSHOT_LIST(state, "patch", &set->pairs)) return;
    patch_pair *all = set->pairs.at;
    const int count = set->pairs.count;
    snapshot_array(state, "patch", SNAPSHOT_INTS(0, set->patches.count - 1), SNAPSHOT_COLUMN(all, count, patch));
    snapshot_array(state, "gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(all, count, gap));
    snapshot_array(state, "joined", SNAPSHOT_INTS(0, count), SNAPSHOT_ONE(set->joined_pairs));
    walk_watches(set, SNAPSHOT_COLUMN(all, count, state), state);
}

static void walk_search(collision *set, snapshot *state) {
    moving_vertex *vertices = set->vertices.at;
    snapshot_enter(state, "search.");
    snapshot_array(state, "count", SNAPSHOT_COUNTS, SNAPSHOT_ONE(set->counts.searches));
    snapshot_array(state, "regapping", SNAPSHOT_FLAGS, SNAPSHOT_ONE(set->regapping));
    snapshot_array(state, "gap", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(set->patches.at, set->patches.count, gap));
    snapshot_array(state, "haste", SNAPSHOT_FLOATS, SNAPSHOT_ONE(set->haste));
    snapshot_array(state, "drifting", SNAPSHOT_FLAGS, SNAPSHOT_ONE(set->drifting));
    snapshot_array(state, "start", SNAPSHOT_ANY_INTS, SNAPSHOT_COLUMN(vertices, set->vertices.count, start));
    snapshot_array(state, "anchor", SNAPSHOT_ANY_INTS, SNAPSHOT_COLUMN(vertices, set->vertices.count, anchor));
    snapshot_array(state, "reach", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(vertices, set->vertices.count, reach));
    if (SNAPSHOT_LIST(state, "tangles", &set->tangles))
        snapshot_array(state, "tangles", SNAPSHOT_COUNTS, SNAPSHOT_ITEMS(set->tangles.at, set->tangles.count));
}

static void walk_solids(collision *set, snapshot *state) {
    const int patches = set->patches.count;
    snapshot_enter(state, "solids.");
    rigid_sweeps_serialize(&set->solids, state);
    snapshot_array(state, "buried", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(set->patches.at, patches, buried));
    walk_watches(set, SNAPSHOT_ITEMS(set->near_solid.at, patches), state);
}

void dynamics_serialize(collision *set, snapshot *state) {
    if (!snapshot_is_warm(state)) return;
    walk_contacts(set, state);
    walk_pairs(set, state);
    walk_search(set, state);
    walk_solids(set, state);
}
