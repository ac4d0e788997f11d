/* One pass over all that may touch, in chunks whose findings are then joined. */
#include "collision/parts.h"

#include <string.h>

/* A new contact carries on from an old one whose weights are this near, and whose normal has this cosine. */
static const float ALIKE_WEIGHTS = 0.25F, ALIKE_NORMALS = 0.8F;

bool findings_renew(collision *set, int count) {
    const int had = set->chunks.capacity;
    set->chunks.count = had;
    if (!list_reserve(&set->chunks, count)) return false;
    memset(set->chunks.at + had, 0, (size_t)(set->chunks.capacity - had) * sizeof(findings));
    set->chunks.count = count;
    for (findings *found = set->chunks.at; found < set->chunks.at + count; found++)
        found->contacts.count = found->crossings.count = found->pairs.count = 0;
    return true;
}

void watch_keep_contacts(const collision *set, watch *state, findings *found) {
    const int first = found->contacts.count;
    if (list_reserve(&found->contacts, first + state->contact_count)) {
        memcpy(found->contacts.at + first, set->old_contacts.at + state->first_contact,
               (size_t)state->contact_count * sizeof(contact));
        found->contacts.count += state->contact_count;
    } else {
        found->out_of_memory = true;
    }
    state->first_contact = first;
}

static bool are_alike(const contact *a, const contact *b) {
    quad change = a->weights - b->weights;
    return memcmp(a->vertex, b->vertex, sizeof a->vertex) == 0 && a->obstacle == b->obstacle &&
           !quad_bits(change * change > ALIKE_WEIGHTS * ALIKE_WEIGHTS) &&
           vec3_dot(a->normal, b->normal) > ALIKE_NORMALS;
}

void findings_add_contact(const collision *set, const watch *old, contact made, float distance, findings *found) {
    made.gap = distance;
    for (int i = 0; i < old->contact_count; i++) {
        contact *before = &set->old_contacts.at[old->first_contact + i];
        if (!are_alike(before, &made)) continue;
        made.gap = float_max(made.gap, before->gap);
        made.force = before->force;
        before->force = vec3_all(0); /* or two could both take it */
        break;
    }
    made.gap = float_min(made.gap, made.full_gap);
    found->out_of_memory |= !list_push(&found->contacts, made);
}

static int pair_chunks(const collision *set) { return pool_chunks(set->pairs.count, PAIR_GRAIN); }

/* The chunks of pairs come first, and then those of patches against obstacles. They are dealt out from the last, since
 * obstacles need every vertex, and those are in the caller's cache. */
static void examine_chunks(void *context, int begin, int end) {
    const examination *look = context;
    const collision *set = look->set;
    for (int turn = begin; turn < end; turn++) {
        const int chunk = set->chunks.count - 1 - turn;
        findings *found = &set->chunks.at[chunk];
        bool of_pairs = chunk < pair_chunks(set);
        int first = of_pairs ? chunk * PAIR_GRAIN : (chunk - pair_chunks(set)) * PATCH_GRAIN;
        if (of_pairs)
            pairs_examine(look, first, int_min(first + PAIR_GRAIN, set->pairs.count), found);
        else
            solids_examine(look, first, int_min(first + PATCH_GRAIN, set->patches.count), found);
    }
}

/* Counts a chunk's watches' contacts from the start of the joined list. */
static void renumber(collision *set, int chunk, int offset) {
    if (chunk < pair_chunks(set)) {
        const index_list *looked_at = &set->chunks.at[chunk].near;
        for (int i = 0; i < looked_at->count; i++) {
            watch *state = &set->pairs.at[looked_at->at[i]].state;
            state->first_contact += state->contact_count > 0 ? offset : 0;
        }
        return;
    }
    chunk -= pair_chunks(set);
    for (int i = chunk * PATCH_GRAIN; i < int_min((chunk + 1) * PATCH_GRAIN, set->patches.count); i++)
        set->near_solid.at[i].first_contact += set->near_solid.at[i].contact_count > 0 ? offset : 0;
}

static bool join(collision *set, int chunk) {
    const findings *found = &set->chunks.at[chunk];
    if (found->out_of_memory) return false;
    for (int i = 0; i < found->crossings.count; i++)
        if (!list_push(&set->crossings, found->crossings.at[i])) return false;
    if (found->contacts.count == 0) return true;
    if (!list_reserve(&set->contacts, set->contacts.count + found->contacts.count)) return false;
    memcpy(set->contacts.at + set->contacts.count, found->contacts.at, (size_t)found->contacts.count * sizeof(contact));
    renumber(set, chunk, set->contacts.count);
    set->contacts.count += found->contacts.count;
    return true;
}

static void bound_moves(collision *set, occasion why) {
    bool any_repaired = why == FOR_REPAIRS;
    for (int index = 0; index < set->patches.count; index++) {
        const int32_t *corner = set->patches.at[index].corner;
        const moving_vertex *a = &set->vertices.at[corner[0]], *b = &set->vertices.at[corner[1]];
        const moving_vertex *c = &set->vertices.at[corner[2]], *d = &set->vertices.at[corner[3]];
        any_repaired |= set->repaired.at[index] = a->repaired | b->repaired | c->repaired | d->repaired;
        if (why != FOR_REPAIRS || set->repaired.at[index])
            set->moves.at[index] = bounds_with(bounds_with(bounds_of_path(a->move, b->move), c->move), d->move);
    }
    set->any_repaired = any_repaired;
}

bool examine_paths(collision *set, occasion why, const compute *cpu) {
    contact_list spare = set->old_contacts;
    set->old_contacts = set->contacts;
    set->contacts = spare;
    set->contacts.count = set->crossings.count = 0;
    int chunks = pair_chunks(set) + (set->solids.count > 0 ? pool_chunks(set->patches.count, PATCH_GRAIN) : 0);
    if (!findings_renew(set, chunks)) return false;
    bound_moves(set, why);
    rigid_sweeps_index(&set->solids);
    if (!pool_try_for(cpu->workers, chunks, 1, examine_chunks, &(examination){set, cpu, why})) return false;
    for (int chunk = 0; chunk < chunks; chunk++)
        if (!join(set, chunk)) return false;
    return true;
}
