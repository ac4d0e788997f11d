#include "geometry/repair/holes.h"

#include "math/point.h"

/* The largest holes that are defects, as fractions of the component's area. All are tuned by eye: larger values repair
 * worse files, but also seal containers that were meant to be open. For scale, a cube that lacks one of its twelve
 * triangles has a hole of 9 %, and in a ball, holes of 2 % and 0.25 % are 28 % and 10 % as wide as the ball. */
static const double TRIANGLE_HOLE_AREA = 0.1;  /* with three edges; tuned by eye */
static const double FEW_EDGE_HOLE_AREA = 0.05; /* with up to FEW_EDGES; tuned by eye */
static const double RAGGED_HOLE_AREA = 0.02;   /* with more edges, and three corners or more; tuned by eye */
static const double ROUND_HOLE_AREA = 0.0025;  /* with more edges, and fewer corners; tuned by eye */
static const double TOTAL_HOLE_AREA = 0.15;    /* all of them together; tuned by eye */

/* The edges around one vertex of a regular triangulation, which are what the loss of that vertex leaves open. */
enum { FEW_EDGES = 6 };

/* A loop has a corner where it turns by over 50°, which is just more than a regular octagon does. This is the cosine.
 * It is tuned by eye: a larger angle counts coarser polygons as round. */
static const double CORNER_COSINE = 0.643;

/* A hole is a mouth if the mean cosine between its cap's normal and those of the faces around it is under this: 60°.
 * It is tuned by eye: a larger cosine leaves wider funnels open, but also more defects on curved surfaces. */
static const double MOUTH_COSINE = 0.5;

/* In place of a half-face, for a chord: an edge that cuts across a hole, and belongs to no face. */
enum { CHORD = -1 };

/* The arguments of one call of holes_close. */
typedef struct {
    const open_component *component;
    hole_scratch *scratch;
    cap_builder *caps;
    hole_report *report;
} hole_job;

static const double *position_of(const open_component *component, int32_t vertex) {
    return faces_vertex(component->faces, vertex);
}

static double length_of(const open_component *component, const boundary_edge *edge) {
    return point_distance(position_of(component, edge->from), position_of(component, edge->to));
}

/* ---- Defects and openings ---- */

/* Around a defect, the faces continue smoothly into the cap. At the mouth of a bottle or a pipe, however narrow, they
 * stand square to it. The mean is weighted by the edges' lengths. */
static bool is_mouth(const open_component *component, const boundary_edge *loop, int count) {
    double loop_normal[3], sum = 0, weight = 0;
    caps_loop_normal(component->faces, loop, count, loop_normal); /* the cap's normal is opposite to this */
    for (const boundary_edge *edge = loop; edge < loop + count; edge++) {
        if (edge->half_face == CHORD) continue;
        const indexed_face face = half_face_oriented(component->faces, edge->half_face);
        double normal[3];
        face_normal(component->faces, &face, normal);
        if (point_length(normal) == 0) continue;
        const double length = length_of(component, edge);
        sum -= length * point_dot(normal, loop_normal) / point_length(normal);
        weight += length;
    }
    return sum < MOUTH_COSINE * weight * point_length(loop_normal);
}

/* Lost triangles leave a loop with at least three corners. A smoother loop was probably modelled, as a jug's rim is,
 * which may have a corner or two for spouts. */
static bool is_round(const open_component *component, const boundary_edge *loop, int count) {
    int corners = 0;
    for (int i = 0; i < count; i++) {
        const double *at = position_of(component, loop[i].to);
        double in[3], out[3];
        point_subtract(at, position_of(component, loop[i].from), in);
        point_subtract(position_of(component, loop[(i + 1) % count].to), at, out);
        corners += point_dot(in, out) < CORNER_COSINE * point_length(in) * point_length(out);
    }
    return corners < 3;
}

static bool is_defect(const open_component *component, const boundary_edge *loop, int count, double area) {
    if (count == 3) return area <= TRIANGLE_HOLE_AREA * component->area;
    const double most = count <= FEW_EDGES                 ? FEW_EDGE_HOLE_AREA
                        : is_round(component, loop, count) ? ROUND_HOLE_AREA
                                                           : RAGGED_HOLE_AREA;
    return area <= most * component->area && !is_mouth(component, loop, count);
}

/* Caps a loop that is not on the walls, and adds it to the report unless it is a crack. */
static bool close_hole(const hole_job *job, const boundary_edge *loop, int count) {
    const open_component *component = job->component;
    hole_report *report = job->report;
    double area, perimeter = 0;
    if (!caps_triangulate(job->caps, loop, count, component->crack_width, &area)) return false;
    for (const boundary_edge *edge = loop; edge < loop + count; edge++) perimeter += length_of(component, edge);
    if (area <= component->crack_width * perimeter / 2) return true; /* a crack is half as long as its perimeter */
    const double width = 4 * area / perimeter;
    if (width > report->widest_cap.width) {
        report->widest_cap = (mesh_cap){.width = width};
        for (const boundary_edge *edge = loop; edge < loop + count; edge++)
            for (int axis = 0; axis < 3; axis++)
                report->widest_cap.middle[axis] += position_of(component, edge->from)[axis] / count;
    }
    report->area += area;
    report->has_opening |= report->area > TOTAL_HOLE_AREA * component->area || !is_defect(component, loop, count, area);
    return true;
}

/* ---- Holes that the domain's walls close, such as the missing floor of a house ---- */

/* A bit for each wall, by side, that a vertex is on or beyond, to within a crack. */
static unsigned walls_at(const open_component *component, int32_t vertex) {
    const domain *box = component->box;
    const double *position = position_of(component, vertex), margin = component->crack_width;
    unsigned walls = 0;
    for (int axis = 0; axis < 3; axis++) {
        walls |= (unsigned)(position[axis] <= box->origin[axis] + margin) << 2 * axis;
        walls |= (unsigned)(position[axis] >= domain_to_metres(box, axis, box->cells[axis]) - margin) << (2 * axis + 1);
    }
    return walls & ~box->open_sides;
}

/* The walls that both vertices are on. */
static unsigned walls_along(const open_component *component, int32_t from, int32_t to) {
    return walls_at(component, from) & walls_at(component, to);
}

/* Sets `outline` to the loop, from its edge `first`, with a chord in place of each stretch that leaves the walls. It is
 * left empty if a chord does not lie along a wall. */
static bool find_wall_outline(const open_component *component, const boundary_edge *loop, int count, int first,
                              boundary_edges *outline) {
    outline->count = 0;
    for (int i = 0; i < count;) {
        boundary_edge edge = loop[(first + i++) % count];
        if (!walls_along(component, edge.from, edge.to)) {
            for (; i < count && !walls_along(component, edge.to, loop[(first + i) % count].to); i++)
                edge.to = loop[(first + i) % count].to;
            edge.half_face = CHORD;
        }
        if (!walls_along(component, edge.from, edge.to)) {
            outline->count = 0;
            return true;
        }
        if (!list_push(outline, edge)) return false;
    }
    return true;
}

/* Each stretch that leaves the walls, such as a doorway, makes a hole of its own with its chord. */
static bool close_off_wall_holes(const hole_job *job, const boundary_edge *loop, int count, int first) {
    const boundary_edges *outline = &job->scratch->outline;
    boundary_edges *hole = &job->scratch->off_wall;
    int at = first;
    for (const boundary_edge *edge = outline->at; edge < outline->at + outline->count; edge++) {
        hole->count = 0;
        do {
            if (!list_push(hole, loop[at % count])) return false;
        } while (loop[at++ % count].to != edge->to);
        if (edge->half_face != CHORD) continue;
        if (!list_push(hole, ((boundary_edge){edge->to, edge->from, CHORD})) || !close_hole(job, hole->at, hole->count))
            return false;
    }
    ASSERT(at == first + count);
    return true;
}

/* The side to extrude an outline to, given the walls that it touches. The interior will lie towards that side, so the
 * outline must not touch the opposite one. A wall that it touches is preferred, and then a low one. -1 if it touches
 * all six. */
static int side_to_extrude_to(unsigned touched) {
    for (int side = 0; side < SIDES; side++)
        if (touched >> side & 1 && !(touched >> (side ^ 1) & 1)) return side;
    for (int side = 0; side < SIDES; side += 2)
        if (!(touched >> side & 3)) return side;
    return -1;
}

/* An outline on one wall is capped where it lies, and one on several is extruded to a wall first. It counts as an
 * opening if the component just divides the domain: if that is flat, or touches two pairs of opposite walls. */
static bool close_wall_outline(const hole_job *job) {
    const open_component *component = job->component;
    boundary_edge *outline = job->scratch->outline.at;
    const int count = job->scratch->outline.count;
    unsigned touched = 0, common = ~0U;
    for (int i = 0; i < count; i++) {
        touched |= walls_along(component, outline[i].from, outline[i].to);
        common &= walls_along(component, outline[i].from, outline[i].to);
    }
    const int opposite_pairs = ((touched & 3) == 3) + ((touched >> 2 & 3) == 3) + ((touched >> 4 & 3) == 3);
    job->report->has_opening |= opposite_pairs >= 2 || component->is_flat;
    const int side = common ? -1 : side_to_extrude_to(touched);
    double area;
    return side < 0 ? caps_triangulate(job->caps, outline, count, component->crack_width, &area)
                    : caps_extrude(job->caps, outline, count, component->crack_width, component->box, side);
}

/* ---- From edges to loops ---- */

static bool close_loop(const hole_job *job, const boundary_edge *loop, int count) {
    ASSERT(count >= 2 && loop[count - 1].to == loop[0].from);
    int first = 0; /* edge that lies along a wall */
    while (first < count && !walls_along(job->component, loop[first].from, loop[first].to)) first++;
    if (first < count && !find_wall_outline(job->component, loop, count, first, &job->scratch->outline)) return false;
    if (first == count || job->scratch->outline.count == 0) return close_hole(job, loop, count);
    return close_off_wall_holes(job, loop, count, first) && close_wall_outline(job);
}

/* Follows unused edges from a vertex, and closes a loop whenever the path meets itself, so no loop has a vertex twice.
 * As many edges leave each vertex as reach it, so the path can end only where it began. */
static bool follow_edges(const hole_job *job, int32_t vertex) {
    const boundary_edge *edges = job->component->edges;
    hole_scratch *scratch = job->scratch;
    boundary_edges *path = &scratch->path;
    while (scratch->next_edge[vertex] >= 0) {
        const int index = scratch->next_edge[vertex];
        const bool has_another = index + 1 < job->component->edge_count && edges[index + 1].from == vertex;
        scratch->next_edge[vertex] = has_another ? index + 1 : -1;
        scratch->place_in_path[vertex] = path->count;
        if (!list_push(path, edges[index])) return false;
        vertex = edges[index].to;
        const int start = scratch->place_in_path[vertex];
        if (start < 0) continue;
        /* After an opening, the edges are still followed, to leave the scratch clear. */
        const bool stays_open = job->report->has_opening && !job->component->close_openings;
        if (!stays_open && !close_loop(job, path->at + start, path->count - start)) return false;
        while (path->count > start) scratch->place_in_path[path->at[--path->count].from] = -1;
    }
    ASSERT(path->count == 0);
    return true;
}

bool holes_close(const open_component *component, hole_scratch *scratch, cap_builder *caps, hole_report *report) {
    const hole_job job = {component, scratch, caps, report};
    const boundary_edge *edges = component->edges;
    *report = (hole_report){0};
    for (int i = component->edge_count - 1; i >= 0; i--) {
        ASSERT(i == 0 || edges[i - 1].from <= edges[i].from);
        scratch->next_edge[edges[i].from] = i;
    }
    for (int i = 0; i < component->edge_count; i++)
        if (!follow_edges(&job, edges[i].from)) return false;
    return true;
}

bool holes_init(hole_scratch *scratch, int vertex_count) {
    *scratch = (hole_scratch){.next_edge = malloc(sizeof(int32_t) * vertex_count),
                              .place_in_path = malloc(sizeof(int32_t) * vertex_count)};
    if (!scratch->next_edge || !scratch->place_in_path) return false;
    for (int vertex = 0; vertex < vertex_count; vertex++)
        scratch->next_edge[vertex] = scratch->place_in_path[vertex] = -1;
    return true;
}

void holes_free(const hole_scratch *scratch) {
    free(scratch->next_edge);
    free(scratch->place_in_path);
    list_free(&scratch->path);
    list_free(&scratch->outline);
    list_free(&scratch->off_wall);
}
