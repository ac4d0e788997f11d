/* Loops are triangulated by ear clipping. An ear is three consecutive vertices, and clipping it adds their triangle and
 * removes the middle vertex from the loop. The smaller ears go first, so a winding slit is closed by triangles across
 * it, and not by ones that cut its bends.
 *
 * No ear is tested for holding other vertices, so caps may overlap. They still have the loop as their boundary, which
 * is all that winding numbers need. */
#include "geometry/repair/caps.h"

#include "math/point.h"

#include <string.h>

/* The first limit on an ear's area, as a fraction of the perimeter squared: about the rounding of that area. */
static const double FIRST_EAR_AREA = 1e-15;

static void set_vertices(cap_builder *builder) {
    builder->faces.vertices = builder->coordinates.at;
    builder->faces.vertex_count = builder->coordinates.count / 3;
}

bool caps_init(cap_builder *builder, const face_set *from) {
    *builder = (cap_builder){.faces.rounding = from->rounding};
    if (!list_renew(&builder->coordinates, 3 * from->vertex_count)) return false;
    for (int i = 0; i < builder->coordinates.count; i++) builder->coordinates.at[i] = from->vertices[i];
    set_vertices(builder);
    return true;
}

void caps_free(const cap_builder *builder) {
    list_free(&builder->faces.list);
    list_free(&builder->coordinates);
    list_free(&builder->links);
}

void caps_roll_back(cap_builder *builder, int face_count, int vertex_count) {
    ASSERT(face_count <= builder->faces.list.count && vertex_count <= builder->faces.vertex_count);
    builder->faces.list.count = face_count;
    builder->coordinates.count = 3 * vertex_count;
    set_vertices(builder);
}

static bool add_face(cap_builder *builder, int32_t a, int32_t b, int32_t c) {
    const indexed_face face = {{a, b, c}, SHELL_COMPONENT};
    return face_is_collapsed(&face) || list_push(&builder->faces.list, face);
}

void caps_loop_normal(const face_set *faces, const boundary_edge *loop, int count, double normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (int i = 2; i < count; i++) {
        double term[3];
        face_normal(faces, &(indexed_face){.corner = {loop[0].from, loop[i - 1].from, loop[i].from}}, term);
        for (int axis = 0; axis < 3; axis++) normal[axis] += term[axis];
    }
}

/* What is left of a loop, as a circular linked list of places in it. */
typedef struct {
    const boundary_edge *loop;
    int32_t *before, *after;
    int count, start;
    double normal[3];    /* an ear that faces against this is concave, and is not clipped; zero to clip any */
    double clipped_area; /* m² */
} polygon;

/* Goes once around, and clips each convex ear whose area is up to `limit`. *least is the smallest area among the convex
 * ears that it passed over, or infinity if there were none. */
static bool clip_ears(cap_builder *builder, polygon *left, double limit, double *least) {
    *least = INFINITY;
    for (int to_see = left->count; to_see > 0 && left->count > 2;) {
        const int tip = left->start, before = left->before[tip], after = left->after[tip];
        ASSERT(left->after[before] == tip && left->before[after] == tip);
        const indexed_face ear = {.corner = {left->loop[before].from, left->loop[tip].from, left->loop[after].from}};
        double normal[3];
        face_normal(&builder->faces, &ear, normal);
        const double area = point_dot(normal, left->normal) < 0 ? INFINITY : point_length(normal) / 2;
        if (area > limit) {
            *least = fmin(*least, area);
            left->start = after;
            to_see--;
            continue;
        }
        if (!add_face(builder, ear.corner[2], ear.corner[1], ear.corner[0])) return false;
        left->clipped_area += area;
        left->after[before] = after;
        left->before[after] = before;
        left->start = before;
        left->count--;
    }
    return true;
}

/* The limit on an ear's area at least doubles in each round, so there are some 50 rounds at most, whatever the count.
 */
bool caps_triangulate(cap_builder *builder, const boundary_edge *loop, int count, double crack_width, double *area) {
    if (!list_renew(&builder->links, 2 * count)) return false;
    const face_set *faces = &builder->faces;
    polygon left = {.loop = loop, .before = builder->links.at, .after = builder->links.at + count, .count = count};
    double perimeter = 0;
    for (int i = 0; i < count; i++) {
        left.after[i] = (i + 1) % count;
        left.before[(i + 1) % count] = i;
        perimeter += point_distance(faces_vertex(faces, loop[i].from), faces_vertex(faces, loop[(i + 1) % count].from));
    }
    caps_loop_normal(faces, loop, count, left.normal);
    /* Concave ears are clipped too if the loop is a slit, whose normal means nothing, or once no convex ear is left. */
    bool any_ear = point_length(left.normal) < crack_width * perimeter;
    for (double limit = FIRST_EAR_AREA * perimeter * perimeter, least; left.count > 2;) {
        if (any_ear) memset(left.normal, 0, sizeof left.normal);
        if (!clip_ears(builder, &left, limit, &least)) return false;
        any_ear |= isinf(least);
        if (!isinf(least)) limit = fmax(2 * limit, least);
    }
    *area = left.clipped_area;
    return true;
}

/* Returns a new vertex at the projection of `vertex` on the plane of a side of the domain; or `vertex` itself, if that
 * is on the plane or beyond it. -1 if memory ran out. */
static int32_t project_on_side(cap_builder *builder, int32_t vertex, const domain *box, int side) {
    const int axis = side / 2;
    const double plane = domain_to_metres(box, axis, side % 2 ? box->cells[axis] : 0);
    double position[3];
    memcpy(position, faces_vertex(&builder->faces, vertex), sizeof position);
    if (side % 2 ? position[axis] >= plane : position[axis] <= plane) return vertex;
    position[axis] = plane;
    if (!list_extend(&builder->coordinates, 3)) return -1;
    memcpy(builder->coordinates.at + builder->coordinates.count - 3, position, sizeof position);
    set_vertices(builder);
    return builder->faces.vertex_count - 1;
}

bool caps_extrude(cap_builder *builder, boundary_edge *loop, int count, double crack_width, const domain *box,
                  int side) {
    ASSERT_INDEX(side, SIDES);
    /* From here on, an edge's `to` is the projection of its `from`. */
    for (int i = 0; i < count; i++)
        if ((loop[i].to = project_on_side(builder, loop[i].from, box, side)) < 0) return false;
    for (int i = 0; i < count; i++) {
        const boundary_edge *here = &loop[i], *next = &loop[(i + 1) % count];
        if (!add_face(builder, next->from, here->from, here->to) || !add_face(builder, next->from, here->to, next->to))
            return false;
    }
    for (int i = 0; i < count; i++) loop[i].from = loop[i].to;
    double area;
    return caps_triangulate(builder, loop, count, crack_width, &area);
}
