#include "collision/narrow/pass.h"

#include <string.h>

/* A new contact is like an old one on the same nodes if no weight differs by more than this. Less would lose warm
 * starts while surfaces slide, and more would give a force to the wrong point. Tuned by eye. */
static const float WARM_START_WEIGHT_CHANGE = 0.25F;

/* The angle between their normals must also have a greater cosine than this. Tuned by eye. */
static const float WARM_START_COSINE = 0.8F;

/* True of NaN too, which a damaged saved state can lead to. */
static inline bool weights_add_up(const jacobian_row *row, int rigid) {
    const float rounding = 1e-3F;
    const float sum = row->weights[0] + row->weights[1] + row->weights[2] + row->weights[3];
    return !(fabsf(sum - (rigid == NO_RIGID ? 0.0F : 1.0F)) > rounding);
}

void pass_keep_contacts(const narrow_pass *pass, pair_state *state, narrow_chunk *chunk) {
    const int first = chunk->contacts.count;
    if (list_reserve(&chunk->contacts, first + state->contact_count)) {
        memcpy(chunk->contacts.at + first, pass->old_contacts + state->first_contact,
               (size_t)state->contact_count * sizeof(contact));
        chunk->contacts.count += state->contact_count;
    } else {
        chunk->out_of_memory = true;
    }
    state->first_contact = first;
}

static bool are_alike(const contact *a, const contact *b) {
    const quad change = a->row.weights - b->row.weights;
    return memcmp(a->row.node, b->row.node, sizeof a->row.node) == 0 && a->rigid == b->rigid &&
           !quad_bits(change * change > WARM_START_WEIGHT_CHANGE * WARM_START_WEIGHT_CHANGE) &&
           vec3_dot(a->normal, b->normal) > WARM_START_COSINE;
}

void pass_add_contact(const narrow_pass *pass, const pair_state *old, contact made, float distance,
                      narrow_chunk *chunk) {
    ASSERT(weights_add_up(&made.row, made.rigid));
    made.gap = distance;
    for (int i = 0; i < old->contact_count; i++) {
        contact *before = &pass->old_contacts[old->first_contact + i];
        if (!are_alike(before, &made)) continue;
        made.gap = float_max(made.gap, before->gap);
        made.force = before->force;
        before->force = vec3_all(0); /* so that no second contact takes it too */
        break;
    }
    made.gap = float_min(made.gap, made.full_gap);
    chunk->out_of_memory |= !list_push(&chunk->contacts, made);
}

void pass_add_impact(impact hit, narrow_chunk *chunk) {
    /* Against a rigid surface, a face that has met it has no nearest point, and so no weights to check. */
    ASSERT(hit.rigid != NO_RIGID || weights_add_up(&hit.row, NO_RIGID));
    chunk->out_of_memory |= !list_push(&chunk->impacts, hit);
}
