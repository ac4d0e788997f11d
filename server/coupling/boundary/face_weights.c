#include "coupling/boundary/face_weights.h"

#include <string.h>

/* Cells: how far the tent reaches along the face's axis. Tuned by eye: more spreads the load of a steep surface more
 * evenly, and lets nodes further off move the face. */
static const float REACH_ALONG_AXIS = 2;

/* ---- The nodes' neighbours ---- */

static bool has_neighbour(const int32_t *listed, int count, int node) {
    for (int i = 0; i < count; i++)
        if (listed[i] == node) return true;
    return false;
}

bool face_weights_init(face_weights *weights, const deformable_surfaces *deformable) {
    const int count = deformable->nodes.count;
    if (!list_renew(&weights->first_neighbour, count + 1) || !list_renew(&weights->last_visit, count) ||
        !list_renew(&weights->neighbours, 6 * deformable->triangles.count))
        return false;
    int32_t *first = weights->first_neighbour.at, *listed = weights->last_visit.at, *all = weights->neighbours.at;
    const deformable_triangle *const begin = deformable->triangles.at, *const end = begin + deformable->triangles.count;

    /* Each corner of a triangle gets room for the two others. The repeats are left out, and the room is closed up. */
    for (int node = 0; node <= count; node++) first[node] = 0;
    for (const deformable_triangle *each = begin; each < end; each++)
        for (int corner = 0; corner < 3; corner++) first[each->node[corner] + 1] += 2;
    for (int node = 0; node < count; node++) first[node + 1] += first[node], listed[node] = 0;
    for (const deformable_triangle *each = begin; each < end; each++)
        for (int pair = 0; pair < 6; pair++) {
            const int node = each->node[pair % 3], other = each->node[(pair + 1 + pair / 3) % 3];
            if (other != node && !has_neighbour(all + first[node], listed[node], other))
                all[first[node] + listed[node]++] = other;
        }
    int used = 0;
    for (int node = 0; node < count; node++) {
        memmove(all + used, all + first[node], (size_t)listed[node] * sizeof *all);
        first[node] = used;
        used += listed[node];
    }
    first[count] = used;
    return true;
}

void face_weights_free(face_weights *weights) {
    list_free(&weights->entries);
    list_free(&weights->first_neighbour);
    list_free(&weights->neighbours);
    list_free(&weights->last_visit);
}

/* ---- One crossing ---- */

typedef struct {
    const step_node *nodes;
    const solid *body;
    int axis;
    vec3 point;         /* cells: the crossing */
    vec3 inverse_reach; /* 1/cells, by axis */
    float facing;       /* its sign is that of the nodes' normals along the axis, at the crossing */
} footprint;

/* a |n_axis| × tent, in m². It is 0 for a node that faces the other way, since that is in the next layer's footprint.
 */
static float weight_in(const footprint *print, int node) {
    const int own = node - print->body->first_node;
    const vec3 offset = (print->nodes[node].start - print->point) * print->inverse_reach;
    const vec3 tent = quad_max(vec3_all(1) - quad_max(offset, -offset), vec3_all(0));
    const float across = print->body->nodes->normal[print->axis][own] * print->facing;
    return tent[0] * tent[1] * tent[2] * float_max(across, 0) * print->body->surface.deformable.area[own];
}

/* From 0 to 1: how much of a crossing's weight is spread. It rises from a right triangle whose short sides are √2
 * cells, to one whose are √(2/3). */
static float share_to_spread(const step_node *nodes, const int32_t corners[3]) {
    float longest = 0; /* cells² */
    for (int corner = 0; corner < 3; corner++) {
        const vec3 edge = nodes[corners[(corner + 1) % 3]].start - nodes[corners[corner]].start;
        longest = float_max(longest, vec3_dot(edge, edge));
    }
    return float_clamp(2 / float_max(longest, TINY_LENGTH) - 0.5F, 0, 1);
}

/* Lists the nodes that have weight in a footprint, breadth first from the entries from `first` on. */
static bool spread(face_weights *weights, const footprint *print, int first, int visit) {
    for (int item = first; item < weights->entries.count; item++) {
        const face_weight from = weights->entries.at[item];
        for (int i = weights->first_neighbour.at[from.node]; i < weights->first_neighbour.at[from.node + 1]; i++) {
            const int node = weights->neighbours.at[i];
            if (weights->last_visit.at[node] == visit) continue;
            weights->last_visit.at[node] = visit;
            const face_weight found = {from.face, node, weight_in(print, node)};
            if (found.weight > 0 && !list_push(&weights->entries, found)) return false;
        }
    }
    return true;
}

static bool add_crossing(face_weights *weights, const deformable_surfaces *deformable, const blocked_faces *blocked,
                         int index) {
    const face_crossing *crossing = &blocked->crossings.at[index];
    const blocked_face *face = &blocked->faces.at[crossing->face];
    const int32_t *corners = deformable->triangles.at[crossing->triangle].node;
    const int first = weights->entries.count;
    footprint print = {deformable->nodes.at, deformable_solid_of(deformable, crossing->triangle), face->axis,
                       .inverse_reach = vec3_all(1)};
    print.inverse_reach[face->axis] = 1 / REACH_ALONG_AXIS;
    for (int corner = 0; corner < 3; corner++) {
        const int own = corners[corner] - print.body->first_node;
        print.point += print.nodes[corners[corner]].start * crossing->weights[corner];
        print.facing += print.body->nodes->normal[face->axis][own] * crossing->weights[corner];
    }
    print.facing = print.facing < 0 ? -1 : 1;

    /* A ribbon's triangle has one node twice, which counts once. */
    float share = share_to_spread(print.nodes, corners), sum = 0;
    if (!list_extend(&weights->entries, 3)) return false;
    for (int corner = 0; corner < 3; corner++) {
        const int node = corners[corner];
        const bool counts = share > 0 && weights->last_visit.at[node] != index + 1;
        weights->entries.at[first + corner] = (face_weight){crossing->face, node, counts ? weight_in(&print, node) : 0};
        weights->last_visit.at[node] = index + 1;
    }
    if (share > 0 && !spread(weights, &print, first, index + 1)) return false;

    face_weight *own = weights->entries.at + first;
    const int count = weights->entries.count - first;
    for (int i = 0; i < count; i++) sum += own[i].weight;
    if (!(sum > 0)) share = 0, sum = 1;
    for (int i = 0; i < count; i++)
        own[i].weight =
            (share * own[i].weight / sum + (i < 3 ? (1 - share) * crossing->weights[i] : 0)) / (float)face->layers;
    return true;
}

bool face_weights_find(face_weights *weights, const deformable_surfaces *deformable, blocked_faces *blocked) {
    weights->entries.count = 0;
    if (blocked->crossings.count == 0) return true;
    memset(weights->last_visit.at, 0, (size_t)weights->last_visit.count * sizeof *weights->last_visit.at);
    for (int index = 0; index < blocked->crossings.count; index++)
        if (!add_crossing(weights, deformable, blocked, index)) return false;
    for (const face_weight *entry = weights->entries.at; entry < weights->entries.at + weights->entries.count; entry++)
        blocked->faces.at[entry->face].velocity += deformable->nodes.at[entry->node].velocity * entry->weight;
    return true;
}
