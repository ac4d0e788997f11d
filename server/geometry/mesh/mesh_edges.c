/* Which faces share each edge. */
#include "geometry/mesh/mesh_parts.h"

#include <stdlib.h>

static mesh_edge edge_of(const mesh *surface, int face, int corner) {
    const int32_t *corners = surface->faces.at[face].corner;
    int32_t from = corners[corner], to = corners[(corner + 1) % 3];
    return (mesh_edge){from < to ? from : to, from < to ? to : from, corners[(corner + 2) % 3], face, from < to};
}

static int compare_from_one_vertex(const void *first, const void *second) {
    const mesh_edge *a = first, *b = second;
    if (a->high != b->high) return a->high - b->high;
    return a->opposite != b->opposite ? a->opposite - b->opposite : a->face - b->face;
}

mesh_edge *mesh_list_edges(const mesh *surface) {
    int vertex_count = surface->given.vertex_count, count = 3 * surface->faces.count;
    int *next = calloc(vertex_count + 1, sizeof *next); /* where each vertex's next edge goes */
    mesh_edge *edges = next ? calloc(count, sizeof *edges) : NULL;
    if (edges) {
        for (int i = 0; i < count; i++) next[edge_of(surface, i / 3, i % 3).low + 1]++;
        for (int vertex = 0; vertex < vertex_count; vertex++) next[vertex + 1] += next[vertex];
        for (int i = 0; i < count; i++) {
            mesh_edge edge = edge_of(surface, i / 3, i % 3);
            edges[next[edge.low]++] = edge;
        }
        for (int vertex = 0, begin = 0; vertex < vertex_count; begin = next[vertex++])
            qsort(edges + begin, next[vertex] - begin, sizeof *edges, compare_from_one_vertex);
    }
    free(next);
    return edges;
}

bool mesh_drop_repeats(mesh *surface) {
    enum { REPEAT = -1 };
    mesh_edge *edges = mesh_list_edges(surface);
    if (!edges) return false;
    for (int i = 1; i < 3 * surface->faces.count; i++) {
        const mesh_edge *a = &edges[i - 1], *b = &edges[i];
        if (a->low == b->low && a->high == b->high && a->opposite == b->opposite)
            surface->faces.at[b->face].corner[0] = REPEAT;
    }
    free(edges);
    int kept = 0;
    for (int i = 0; i < surface->faces.count; i++)
        if (surface->faces.at[i].corner[0] != REPEAT) surface->faces.at[kept++] = surface->faces.at[i];
    surface->faces.count = kept;
    return true;
}
