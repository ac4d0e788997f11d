#include "geometry/mesh/faces.h"

#include "math/point.h"

#include <stdlib.h>

void face_normal(const face_set *faces, const indexed_face *face, double normal[3]) {
    double first[3], second[3];
    point_subtract(face_corner(faces, face, 1), face_corner(faces, face, 0), first);
    point_subtract(face_corner(faces, face, 2), face_corner(faces, face, 0), second);
    point_cross(first, second, normal);
}

double face_area(const face_set *faces, const indexed_face *face) {
    double normal[3];
    face_normal(faces, face, normal);
    return point_length(normal) / 2;
}

double face_cone_volume(const face_set *faces, const indexed_face *face, const double apex[3]) {
    double normal[3], offset[3];
    face_normal(faces, face, normal);
    point_subtract(face_corner(faces, face, 0), apex, offset);
    return point_dot(offset, normal) / 6;
}

/* The edge that starts at this corner of the face. */
static edge_use edge_use_at(const face_set *faces, int face, int corner) {
    const int32_t *corners = faces->list.at[face].corner;
    int32_t from = corners[corner], to = corners[(corner + 1) % 3];
    ASSERT(from != to);
    return (edge_use){from < to ? from : to, from < to ? to : from, corners[(corner + 2) % 3], face, from < to};
}

static int compare_with_same_low(const void *first, const void *second) {
    const edge_use *a = first, *b = second;
    if (a->high != b->high) return a->high - b->high;
    return a->opposite != b->opposite ? a->opposite - b->opposite : a->face - b->face;
}

/* A counting sort by the low vertex, and then a comparison sort of each vertex's few edges. */
edge_use *faces_edge_uses(const face_set *faces) {
    int vertex_count = faces->vertex_count, count = 3 * faces->list.count;
    int *next = calloc(vertex_count + 1, sizeof *next); /* where each vertex's next edge goes */
    edge_use *uses = next ? calloc(count, sizeof *uses) : NULL;
    if (uses) {
        for (int i = 0; i < count; i++) next[edge_use_at(faces, i / 3, i % 3).low + 1]++;
        for (int vertex = 0; vertex < vertex_count; vertex++) next[vertex + 1] += next[vertex];
        ASSERT(next[vertex_count] == count);
        for (int i = 0; i < count; i++) {
            edge_use use = edge_use_at(faces, i / 3, i % 3);
            uses[next[use.low]++] = use;
        }
        for (int vertex = 0, begin = 0; vertex < vertex_count; begin = next[vertex++])
            qsort(uses + begin, next[vertex] - begin, sizeof *uses, compare_with_same_low);
    }
    free(next);
    return uses;
}

bool faces_remove_duplicates(face_set *faces) {
    enum { DUPLICATE = -1 }; /* marks a face, in place of its first corner */
    face_list *list = &faces->list;
    edge_use *uses = faces_edge_uses(faces);
    if (!uses) return false;
    for (int i = 1; i < 3 * list->count; i++) {
        const edge_use *a = &uses[i - 1], *b = &uses[i];
        if (a->low == b->low && a->high == b->high && a->opposite == b->opposite)
            list->at[b->face].corner[0] = DUPLICATE;
    }
    free(uses);
    int kept = 0;
    for (int i = 0; i < list->count; i++)
        if (list->at[i].corner[0] != DUPLICATE) list->at[kept++] = list->at[i];
    list->count = kept;
    return true;
}
