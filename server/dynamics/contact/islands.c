#include "dynamics/contact/islands.h"

#include "math/union_find.h"

bool islands_build(island_set *islands, const swept_mesh *swept, const contact_list *contacts) {
    const int count = swept->solids->deformable_count;
    if (!list_renew(&islands->root, count) || !list_renew(&islands->next_solid, count) ||
        !list_renew(&islands->last_contact, count) || !list_renew(&islands->previous_contact, contacts->count))
        return false;
    const swept_node *paths = swept->nodes.at;
    int32_t *root = islands->root.at, *next = islands->next_solid.at;
    for (int i = 0; i < count; i++) {
        root[i] = i;
        next[i] = islands->last_contact.at[i] = -1;
    }
    /* A row has at most two solids, and its first and last nodes are one of each. */
    for (const contact *each = contacts->at; each < contacts->at + contacts->count; each++)
        union_find_join(root, paths[each->row.node[0]].owner, paths[each->row.node[ROW_NODES - 1]].owner);
    const volume_rows *volumes = &swept->solids->volumes;
    for (const volume_row *row = volumes->rows.at; row < volumes->rows.at + volumes->rows.count && count > 1; row++)
        for (int i = row->first + 1; i < row->end; i++)
            union_find_join(root, volumes->entries.at[row->first].owner, volumes->entries.at[i].owner);
    for (int i = 0; i < count; i++) {
        root[i] = union_find_root(root, i);
        ASSERT(root[i] <= i);
        if (root[i] == i) continue;
        next[i] = next[root[i]];
        next[root[i]] = i;
    }
    for (int i = 0; i < contacts->count; i++) {
        int32_t *last = &islands->last_contact.at[root[paths[contacts->at[i].row.node[0]].owner]];
        islands->previous_contact.at[i] = *last;
        *last = i;
    }
    return true;
}

void islands_free(island_set *islands) {
    list_free(&islands->root);
    list_free(&islands->next_solid);
    list_free(&islands->last_contact);
    list_free(&islands->previous_contact);
}
