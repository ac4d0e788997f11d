/* The holes of an open skin: which are flaws, which the domain's walls close, and which are meant to be there. */
#include "base/check.h"
#include "geometry/mend/mesh_patches.h"
#include "math/point.h"

/* The largest flaws, as shares of the skin's area. A cube that lacks one of its twelve triangles has a hole of 9 %. In
 * a ball, holes of 2 % and 0.25 % are 28 % and 10 % as wide as the ball. */
static const double LOST_TRIANGLE = 0.1, LOST_FEW = 0.05, RAGGED_HOLE = 0.02, ROUND_HOLE = 0.0025, ALL_HOLES = 0.15;

/* Edges: those round the triangles of one vertex. */
enum { FEW = 6 };

/* The cosine of 50 degrees. A rim that turns by more has a corner, which an octagon has not. */
static const double CORNER = 0.643;

/* Round a flaw, the surface runs on into the cap. At the mouth of a bottle or a pipe it stands square to it, however
 * narrow that is. This is the mean cosine between their normals that parts the two. */
static const double RUNS_ON = 0.5;

static bool is_mouth(const open_skin *skin, const mesh_rim *loop, int count, const double normal[3]) {
    const mesh *loose = &skin->loose->surface;
    double sum = 0, weight = 0;
    for (const mesh_rim *rim = loop; rim < loop + count; rim++) {
        if (rim->side < 0) continue;
        const mesh_face face = skins_face(loose->faces.at, rim->side);
        double own[3];
        mesh_face_normal(loose, &face, own);
        if (point_length(own) == 0) continue;
        const double length = point_distance(mesh_vertex(loose, rim->from), mesh_vertex(loose, rim->to));
        sum -= length * point_dot(own, normal) / point_length(own);
        weight += length;
    }
    return sum < RUNS_ON * weight * point_length(normal);
}

/* Lost triangles leave a rim with at least three corners. A smooth one was drawn, though it may have a spout or two. */
static bool is_round(const open_skin *skin, const mesh_rim *loop, int count) {
    int corners = 0;
    for (int i = 0; i < count; i++) {
        const double *at = mesh_vertex(&skin->surface, loop[i].to);
        double in[3], out[3];
        point_subtract(at, mesh_vertex(&skin->surface, loop[i].from), in);
        point_subtract(mesh_vertex(&skin->surface, loop[(i + 1) % count].to), at, out);
        corners += point_dot(in, out) < CORNER * point_length(in) * point_length(out);
    }
    return corners < 3;
}

static bool is_flaw(const open_skin *skin, const mesh_rim *loop, int count, double area) {
    if (count == 3) return area <= LOST_TRIANGLE * skin->area;
    double normal[3];
    caps_normal(skin, loop, count, normal);
    const double most = count <= FEW ? LOST_FEW : is_round(skin, loop, count) ? ROUND_HOLE : RAGGED_HOLE;
    return area <= most * skin->area && !is_mouth(skin, loop, count, normal);
}

static void note_cap(open_skin *skin, const mesh_rim *loop, int count, double width) {
    if (width <= skin->widest_cap.width) return;
    skin->widest_cap = (mesh_cap){.width = width};
    for (const mesh_rim *rim = loop; rim < loop + count; rim++)
        for (int axis = 0; axis < 3; axis++)
            skin->widest_cap.middle[axis] += mesh_vertex(&skin->surface, rim->from)[axis] / count;
}

static bool close_hole(open_skin *skin, const mesh_rim *loop, int count) {
    double area, perimeter = 0;
    if (!caps_span(skin, loop, count, &area)) return false;
    for (const mesh_rim *rim = loop; rim < loop + count; rim++)
        perimeter += point_distance(mesh_vertex(&skin->surface, rim->from), mesh_vertex(&skin->surface, rim->to));
    if (area <= skin->crack_width * perimeter / 2) return true;
    note_cap(skin, loop, count, 4 * area / perimeter);
    skin->hole_area += area;
    skin->is_vessel |= skin->hole_area > ALL_HOLES * skin->area || !is_flaw(skin, loop, count, area);
    return true;
}

/* A bit for each wall that a vertex is on or beyond, to within a crack. */
static unsigned walls_at(const open_skin *skin, int32_t vertex) {
    const domain *box = skin->how->box;
    const double *place = mesh_vertex(&skin->surface, vertex);
    unsigned walls = 0;
    for (int axis = 0; axis < 3; axis++) {
        walls |= (unsigned)(place[axis] <= box->origin[axis] + skin->crack_width) << 2 * axis;
        walls |= (unsigned)(place[axis] >= domain_to_metres(box, axis, box->cells[axis]) - skin->crack_width)
                 << (2 * axis + 1);
    }
    return walls & ~box->open_sides;
}

static unsigned walls_along(const open_skin *skin, int32_t from, int32_t to) {
    return walls_at(skin, from) & walls_at(skin, to);
}

/* Sets `outline` to the loop with each stretch that leaves the walls cut short, by a rim that has no side. It is empty
 * unless all of that lies on walls. */
static bool find_outline(open_skin *skin, const mesh_rim *loop, int count, int first) {
    skin->outline.count = 0;
    for (int i = 0; i < count;) {
        mesh_rim rim = loop[(first + i++) % count];
        if (!walls_along(skin, rim.from, rim.to)) {
            for (; i < count && !walls_along(skin, rim.to, loop[(first + i) % count].to); i++)
                rim.to = loop[(first + i) % count].to;
            rim.side = -1;
        }
        if (!walls_along(skin, rim.from, rim.to)) {
            skin->outline.count = 0;
            return true;
        }
        if (!list_push(&skin->outline, rim)) return false;
    }
    return true;
}

/* Each stretch that was cut short, such as a doorway, is a hole of its own. */
static bool close_stretches(open_skin *skin, const mesh_rim *loop, int count, int first) {
    int at = first;
    for (const mesh_rim *rim = skin->outline.at; rim < skin->outline.at + skin->outline.count; rim++) {
        skin->run.count = 0;
        do {
            if (!list_push(&skin->run, loop[at % count])) return false;
        } while (loop[at++ % count].to != rim->to);
        if (rim->side < 0 && !(list_push(&skin->run, ((mesh_rim){rim->to, rim->from, -1})) &&
                               close_hole(skin, skin->run.at, skin->run.count)))
            return false;
    }
    return true;
}

/* The side to sweep an outline to, so that the inside is what does not touch the opposite wall: one that it meets if
 * there is one, and otherwise a low one. -1 if it meets all six. */
static int side_to_sweep_to(unsigned met) {
    for (int side = 0; side < SIDES; side++)
        if (met >> side & 1 && !(met >> (side ^ 1) & 1)) return side;
    for (int side = 0; side < SIDES; side += 2)
        if (!(met >> side & 3)) return side;
    return -1;
}

/* An outline that meets two pairs of opposite walls divides the domain, and has no inside. Nor has a flat sheet. */
static bool close_by_walls(open_skin *skin) {
    mesh_rim *outline = skin->outline.at;
    const int count = skin->outline.count;
    unsigned met = 0, common = ~0U;
    for (int i = 0; i < count; i++) {
        met |= walls_along(skin, outline[i].from, outline[i].to);
        common &= walls_along(skin, outline[i].from, outline[i].to);
    }
    const int pairs = ((met & 3) == 3) + ((met >> 2 & 3) == 3) + ((met >> 4 & 3) == 3);
    skin->is_vessel |= pairs >= 2 || skin->is_flat;
    const int side = common ? -1 : side_to_sweep_to(met);
    double area;
    return side < 0 ? caps_span(skin, outline, count, &area) : caps_sweep(skin, outline, count, side);
}

static bool close_loop(open_skin *skin, const mesh_rim *loop, int count) {
    int first = 0;
    while (first < count && !walls_along(skin, loop[first].from, loop[first].to)) first++;
    if (first < count && !find_outline(skin, loop, count, first)) return false;
    if (first == count || skin->outline.count == 0) return close_hole(skin, loop, count);
    return close_stretches(skin, loop, count, first) && close_by_walls(skin);
}

/* Follows the rims from a vertex until it has none left, and closes a loop whenever the path meets itself. As many rims
 * leave each vertex as reach it, so the path can end only where it began. */
static bool follow(open_skin *skin, const mesh_rim *rims, int count, int32_t vertex) {
    mesh_rims *path = &skin->path;
    while (skin->first_rim[vertex] >= 0) {
        const int index = skin->first_rim[vertex];
        skin->first_rim[vertex] = index + 1 < count && rims[index + 1].from == vertex ? index + 1 : -1;
        skin->place_in_path[vertex] = path->count;
        if (!list_push(path, rims[index])) return false;
        vertex = rims[index].to;
        const int start = skin->place_in_path[vertex];
        if (start < 0) continue;
        if (!holes_leave_open(skin) && !close_loop(skin, path->at + start, path->count - start)) return false;
        while (path->count > start) skin->place_in_path[path->at[--path->count].from] = -1;
    }
    ASSERT(path->count == 0);
    return true;
}

bool holes_close(open_skin *skin, const mesh_rim *rims, int count) {
    for (int i = count - 1; i >= 0; i--) skin->first_rim[rims[i].from] = i;
    for (int i = 0; i < count; i++)
        if (!follow(skin, rims, count, rims[i].from)) return false;
    return true;
}
