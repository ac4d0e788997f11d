/* Faces that close a loop of rims. Each runs against the rims that it meets, so the part stays oriented and closed. */
#include "geometry/mend/mesh_patches.h"
#include "math/point.h"

#include <string.h>

static const double *place_of(const open_skin *skin, int32_t vertex) { return mesh_vertex(&skin->surface, vertex); }

static bool add_face(open_skin *skin, int32_t a, int32_t b, int32_t c) {
    return a == b || b == c || c == a || list_push(&skin->surface.faces, ((mesh_face){{a, b, c}, 0}));
}

void caps_normal(const open_skin *skin, const mesh_rim *loop, int count, double normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (int i = 2; i < count; i++) {
        double part[3];
        mesh_face_normal(&skin->surface, &(mesh_face){{loop[0].from, loop[i - 1].from, loop[i].from}, 0}, part);
        for (int axis = 0; axis < 3; axis++) normal[axis] += part[axis];
    }
}

/* What is left of a loop, as a ring. */
typedef struct {
    const mesh_rim *loop;
    int32_t *before, *after;
    int count, start;
    double normal[3]; /* ears that face against it are concave; zero to take any */
    double area;      /* of the ears so far */
} ring;

/* Goes once round, and cuts off each convex ear of up to `*limit` in area. That then becomes the area of the least one
 * that is left. */
static bool clip_ears(open_skin *skin, ring *left, double *limit) {
    const double most = *limit;
    *limit = INFINITY;
    for (int to_see = left->count; to_see > 0 && left->count > 2;) {
        const int tip = left->start, before = left->before[tip], after = left->after[tip];
        const mesh_face ear = {{left->loop[before].from, left->loop[tip].from, left->loop[after].from}, 0};
        double normal[3];
        mesh_face_normal(&skin->surface, &ear, normal);
        const double area = point_dot(normal, left->normal) < 0 ? INFINITY : point_length(normal) / 2;
        if (area > most) {
            *limit = fmin(*limit, area);
            left->start = after;
            to_see--;
            continue;
        }
        if (!add_face(skin, ear.corner[2], ear.corner[1], ear.corner[0])) return false;
        left->area += area;
        left->after[before] = after;
        left->before[after] = before;
        left->start = before;
        left->count--;
    }
    return true;
}

/* Ear clipping, the smaller ears first, which zips a slit shut however it winds. The limit on their area at least
 * doubles in each round, so the time is linear. A slit has no normal to speak of, and so no concave ears. */
bool caps_span(open_skin *skin, const mesh_rim *loop, int count, double *area) {
    if (!list_renew(&skin->links, 2 * count)) return false;
    ring left = {.loop = loop, .before = skin->links.at, .after = skin->links.at + count, .count = count};
    double perimeter = 0;
    for (int i = 0; i < count; i++) {
        left.after[i] = (i + 1) % count;
        left.before[(i + 1) % count] = i;
        perimeter += point_distance(place_of(skin, loop[i].from), place_of(skin, loop[(i + 1) % count].from));
    }
    caps_normal(skin, loop, count, left.normal);
    bool any_ear = point_length(left.normal) < skin->crack_width * perimeter;
    for (double limit = 1e-15 * perimeter * perimeter, least; left.count > 2;) {
        if (any_ear) memset(left.normal, 0, sizeof left.normal);
        least = limit;
        if (!clip_ears(skin, &left, &least)) return false;
        any_ear |= isinf(least);
        if (!isinf(least)) limit = fmax(2 * limit, least);
    }
    *area = left.area;
    return true;
}

/* The vertex that is where `vertex` lands on the side's plane: itself, if it is there or beyond. -1 if memory ran out.
 */
static int32_t drop_on_side(open_skin *skin, int32_t vertex, int side) {
    const domain *box = skin->how->box;
    const int axis = side / 2;
    const double plane = domain_to_metres(box, axis, side % 2 ? box->cells[axis] : 0);
    double place[3];
    memcpy(place, place_of(skin, vertex), sizeof place);
    if (side % 2 ? place[axis] >= plane : place[axis] <= plane) return vertex;
    place[axis] = plane;
    if (!list_extend(&skin->vertices, 3)) return -1;
    memcpy(skin->vertices.at + skin->vertices.count - 3, place, sizeof place);
    skin->surface.given.vertices = skin->vertices.at;
    return skin->vertices.count / 3 - 1;
}

bool caps_sweep(open_skin *skin, mesh_rim *loop, int count, int side) {
    for (int i = 0; i < count; i++)
        if ((loop[i].to = drop_on_side(skin, loop[i].from, side)) < 0) return false;
    for (int i = 0; i < count; i++) {
        const mesh_rim *here = &loop[i], *next = &loop[(i + 1) % count];
        if (!add_face(skin, next->from, here->from, here->to) || !add_face(skin, next->from, here->to, next->to))
            return false;
    }
    for (int i = 0; i < count; i++) loop[i].from = loop[i].to;
    double area;
    return caps_span(skin, loop, count, &area);
}
