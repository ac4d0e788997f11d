/* Gaps are closed by welding and by splitting edges, in two passes over the boundary edges:
 *
 * 1. Boundary vertices that are closer than a tolerance are welded.
 * 2. A vertex that is still open, and lies beside another boundary edge, is a T-junction. The edge is split there, and
 *    a sliver triangle fills the gap between the old edge and its two pieces.
 *
 * After each pass, two edges that now have the same ends are matched, and their oriented components are joined.
 *
 * Whatever is welded or split, the boundary edges remain the exact boundary of the faces. So a poor match only leaves a
 * small loop, which is later closed as a hole. */
#include "geometry/repair/cracks.h"

#include "geometry/mesh/bvh.h"
#include "math/point.h"
#include "math/vec3.h"

/* The widest crack, as a fraction of the diagonal of the whole mesh, and of the component beside the crack. Both are
 * tuned by eye: larger values close worse seams, but also gaps that were meant. */
static const double CRACK_OF_MESH = 0.005, CRACK_OF_COMPONENT = 0.05;

/* Vertices are welded only within this fraction of their shortest boundary edge, so that no edge collapses. It is
 * tuned by eye: a larger value closes wider cracks in a fine mesh, and at 1/2 both ends could reach one vertex. */
static const double WELD_OF_EDGE = 0.25;

/* Matched edges join their components only if the cosine of the angle between them is over this: about 45°. It is
 * tuned by eye; across a larger angle, their directions do not show which half-faces continue each other. */
static const double PARALLEL_COSINE = 0.7;

/* Limits on the edges that all queries may visit, which bound the time. So a crack may be missed among very many long
 * or overlapping boundary edges. */
enum { BASE_VISITS = 5000000, VISITS_PER_EDGE = 64 };

typedef struct {
    double tolerance;     /* m: the widest crack here; 0 if it is on no boundary edge, or pass 2 is done with it */
    double shortest_edge; /* m: of its boundary edges */
    int32_t component;    /* see unoriented_component */
    bool is_welded;       /* pass 1 is done with it */
} boundary_vertex;

/* A boundary edge, or a piece of one, between welded vertices. */
typedef struct {
    int32_t low, high; /* vertices, low < high */
    int32_t edge;
} edge_piece;

typedef struct {
    int32_t edge, vertex;
    double fraction; /* of the way along the edge, at its nearest point to the vertex */
    double gap;      /* m, from that point to the vertex */
} t_junction;

/* The scratch of cracks_close. */
typedef struct {
    open_mesh *open;
    /* So that a BVH can hold them, the boundary edges are also listed as collapsed faces (from, to, to). The BVH
     * reorders those, so each keeps its edge's index in place of a component number (see edge_of_segment). */
    face_set segments;
    bvh_node *tree;
    boundary_vertex *vertices; /* by vertex of the mesh */
    int32_t *loops;            /* a union-find forest of the vertices, joined by boundary edges */
    int32_t *edge_components;  /* by edge; see unoriented_component */
    bool *matched;             /* by edge: exactly one other has the same ends */
    LIST(edge_piece) pieces;
    LIST(t_junction) junctions;
    int64_t visits_left;
    /* The query in progress: its vertex, and in pass 2 the nearest edge so far. */
    int32_t vertex;
    t_junction nearest;
} crack_work;

static const double *position_of(const crack_work *work, int32_t vertex) {
    return faces_vertex(&work->segments, vertex);
}

static double length_of(const crack_work *work, const boundary_edge *edge) {
    return point_distance(position_of(work, edge->from), position_of(work, edge->to));
}

static int32_t edge_of_segment(const crack_work *work, int segment) {
    const int32_t edge = work->segments.list.at[segment].component;
    ASSERT_INDEX(edge, work->open->boundary.count);
    return edge;
}

/* A number that is the same for both orientations of a component: the index of its first face. */
static int32_t unoriented_component(int32_t *forest, int32_t half) {
    const int32_t front = union_find_root(forest, half), back = union_find_root(forest, half ^ 1);
    return (front < back ? front : back) / 2;
}

/* Fills `vertices`, `loops`, `edge_components` and `segments`. `low` and `high` bound the whole mesh. */
static bool measure_boundary(crack_work *work, const double low[3], const double high[3]) {
    const open_mesh *open = work->open;
    const face_set *faces = &open->faces;
    bounds *boxes = calloc(faces->list.count, sizeof *boxes); /* of each component, from `low` */
    if (!boxes) return false;
    for (int i = 0; i < faces->list.count; i++) boxes[i] = bounds_none();
    for (int i = 0; i < 3 * faces->list.count; i++) {
        double offset[3];
        point_subtract(face_corner(faces, &faces->list.at[i / 3], i % 3), low, offset);
        bounds *box = &boxes[unoriented_component(open->forest.at, 2 * (i / 3))];
        *box = bounds_with(*box, vec3_of(offset));
    }
    for (int32_t vertex = 0; vertex < faces->vertex_count; vertex++) work->loops[vertex] = vertex;
    for (int i = 0; i < open->boundary.count; i++) {
        const boundary_edge *edge = &open->boundary.at[i];
        const int32_t component = work->edge_components[i] = unoriented_component(open->forest.at, edge->half_face);
        const double length = length_of(work, edge);
        const double tolerance = fmin(CRACK_OF_MESH * point_distance(low, high),
                                      CRACK_OF_COMPONENT * vec3_length(boxes[component].high - boxes[component].low));
        for (int end = 0; end < 2; end++) {
            boundary_vertex *vertex = &work->vertices[end ? edge->to : edge->from];
            const double shortest = vertex->shortest_edge > 0 ? fmin(vertex->shortest_edge, length) : length;
            *vertex = (boundary_vertex){fmax(vertex->tolerance, tolerance), shortest, component, false};
        }
        union_find_join(work->loops, edge->from, edge->to);
        work->segments.list.at[i] = (indexed_face){{edge->from, edge->to, edge->to}, i};
    }
    free(boxes);
    return true;
}

static void visit_edges_near(crack_work *work, int32_t vertex, double distance, bvh_visitor *visit) {
    const double *position = position_of(work, vertex);
    work->vertex = vertex;
    if (work->visits_left > 0) bvh_visit_near(work->tree, &work->segments, &position, 1, distance, visit, work);
}

/* ---- Matching edges ---- */

/* Joins the components of two edges that run along each other, unless that would make them non-orientable, as a Möbius
 * strip is. */
static void join_edges(const crack_work *work, const boundary_edge *a, const boundary_edge *b) {
    int32_t *forest = work->open->forest.at;
    double first[3], second[3];
    point_subtract(position_of(work, a->to), position_of(work, a->from), first);
    point_subtract(position_of(work, b->to), position_of(work, b->from), second);
    const double along = point_dot(first, second);
    const int32_t same_way = along > 0 ? b->half_face : b->half_face ^ 1;
    if (fabs(along) > PARALLEL_COSINE * point_length(first) * point_length(second) &&
        union_find_root(forest, a->half_face) != union_find_root(forest, same_way))
        half_faces_join_across(forest, a->half_face, same_way);
}

static bool add_piece(crack_work *work, int32_t from, int32_t to, int32_t edge) {
    return from == to || list_push(&work->pieces, ((edge_piece){from < to ? from : to, from < to ? to : from, edge}));
}

static int compare_pieces(const void *first, const void *second) {
    const edge_piece *a = first, *b = second;
    if (a->low != b->low) return a->low - b->low;
    return a->high != b->high ? a->high - b->high : a->edge - b->edge;
}

/* Wherever exactly two pieces have the same ends, matches their edges. Then empties the list of pieces. */
static void match_pieces(crack_work *work) {
    edge_piece *all = work->pieces.at;
    const int count = work->pieces.count;
    if (count > 0) qsort(all, count, sizeof *all, compare_pieces);
    for (int i = 0, end = 0; i < count; i = end) {
        while (end < count && all[end].low == all[i].low && all[end].high == all[i].high) end++;
        if (end - i != 2) continue;
        work->matched[all[i].edge] = work->matched[all[i + 1].edge] = true;
        join_edges(work, &work->open->boundary.at[all[i].edge], &work->open->boundary.at[all[i + 1].edge]);
    }
    work->pieces.count = 0;
}

/* ---- Pass 1: welding ---- */

static double weld_tolerance(const boundary_vertex *vertex) {
    return fmin(vertex->tolerance, WELD_OF_EDGE * vertex->shortest_edge);
}

static void weld_to_near_ends(void *context, const double *const corners[3], int segment) {
    crack_work *work = context;
    work->visits_left--;
    for (int end = 0; end < 2; end++) {
        const int32_t other = work->segments.list.at[segment].corner[end];
        const double tolerance =
            fmin(weld_tolerance(&work->vertices[work->vertex]), weld_tolerance(&work->vertices[other]));
        if (point_distance(corners[end], position_of(work, work->vertex)) < tolerance)
            union_find_join(work->open->welds, work->vertex, other);
    }
}

static bool weld_boundary(crack_work *work) {
    const open_mesh *open = work->open;
    for (int i = 0; i < 2 * open->boundary.count; i++) { /* in the tree's order, which keeps its nodes in the cache */
        const int32_t vertex = work->segments.list.at[i / 2].corner[i % 2];
        if (!work->vertices[vertex].is_welded)
            visit_edges_near(work, vertex, weld_tolerance(&work->vertices[vertex]), weld_to_near_ends);
        work->vertices[vertex].is_welded = true;
    }
    for (int i = 0; i < open->boundary.count; i++)
        if (!add_piece(work, union_find_root(open->welds, open->boundary.at[i].from),
                       union_find_root(open->welds, open->boundary.at[i].to), i))
            return false;
    match_pieces(work);
    return true;
}

/* ---- Pass 2: T-junctions ---- */

/* Keeps an unmatched edge if it is the nearest so far to the query's vertex. The edges of the vertex's own loop are
 * skipped: a loop that folds back on itself is a slit, and is later closed as a hole. */
static void try_edge(void *context, const double *const corners[3], int segment) {
    crack_work *work = context;
    const int32_t index = edge_of_segment(work, segment), vertex = work->vertex;
    const boundary_edge *edge = &work->open->boundary.at[index];
    int32_t *welds = work->open->welds;
    work->visits_left--;
    if (work->matched[index] || union_find_root(welds, vertex) == union_find_root(welds, edge->from) ||
        union_find_root(welds, vertex) == union_find_root(welds, edge->to) ||
        (work->edge_components[index] == work->vertices[vertex].component &&
         union_find_root(work->loops, vertex) == union_find_root(work->loops, edge->from)))
        return;
    double along[3], offset[3];
    point_subtract(corners[1], corners[0], along);
    point_subtract(position_of(work, vertex), corners[0], offset);
    const double fraction = fmin(fmax(point_dot(offset, along) / point_dot(along, along), 0), 1);
    for (int axis = 0; axis < 3; axis++) offset[axis] -= fraction * along[axis];
    if (point_length(offset) < work->nearest.gap)
        work->nearest = (t_junction){index, vertex, fraction, point_length(offset)};
}

static bool find_junction(crack_work *work, int32_t vertex) {
    work->nearest = (t_junction){.edge = -1, .gap = work->vertices[vertex].tolerance};
    if (work->nearest.gap > 0) visit_edges_near(work, vertex, work->nearest.gap, try_edge);
    work->vertices[vertex].tolerance = 0;
    return work->nearest.edge < 0 || list_push(&work->junctions, work->nearest);
}

/* A junction that is nearer to an end of its edge than the gap is wide becomes a weld to that end. This is done only
 * after all have been found. Otherwise each weld would hide an edge from the next query, which would weld to the edge
 * beyond, until the whole crack had collapsed. */
static void weld_junctions_at_ends(crack_work *work) {
    int kept = 0;
    for (int i = 0; i < work->junctions.count; i++) {
        const t_junction one = work->junctions.at[i];
        const boundary_edge *edge = &work->open->boundary.at[one.edge];
        if (fmin(one.fraction, 1 - one.fraction) > fmin(WELD_OF_EDGE, one.gap / length_of(work, edge)))
            work->junctions.at[kept++] = one;
        else
            union_find_join(work->open->welds, one.vertex, one.fraction < 0.5 ? edge->from : edge->to);
    }
    work->junctions.count = kept;
}

static int compare_junctions(const void *first, const void *second) {
    const t_junction *a = first, *b = second;
    if (a->edge != b->edge) return a->edge - b->edge;
    if (a->fraction != b->fraction) return a->fraction < b->fraction ? -1 : 1;
    return a->vertex - b->vertex;
}

/* Adds the face (from, middle, to), whose half-faces join those of the edge's face. The boundary then runs through
 * `middle`. */
static bool add_sliver(open_mesh *open, const boundary_edge *edge, int32_t middle) {
    return list_push(&open->faces.list, ((indexed_face){{edge->from, middle, edge->to}, SHELL_COMPONENT})) &&
           list_push(&open->forest, edge->half_face) && list_push(&open->forest, edge->half_face ^ 1);
}

static bool add_split_edge(crack_work *work, boundary_edges *split, boundary_edge piece, int32_t edge) {
    return piece.from == piece.to || (list_push(split, piece) && add_piece(work, piece.from, piece.to, edge));
}

/* `split` gets every boundary edge, between welded vertices, and split at its junctions, which are sorted. */
static bool split_edges(crack_work *work, boundary_edges *split) {
    open_mesh *open = work->open;
    const t_junction *junctions = work->junctions.at;
    int next = 0;
    for (int i = 0; i < open->boundary.count; i++) {
        const boundary_edge *whole = &open->boundary.at[i];
        boundary_edge rest = {union_find_root(open->welds, whole->from), union_find_root(open->welds, whole->to),
                              whole->half_face};
        for (; next < work->junctions.count && junctions[next].edge == i; next++) {
            const int32_t middle = union_find_root(open->welds, junctions[next].vertex);
            if (!add_sliver(open, &rest, middle) ||
                !add_split_edge(work, split, (boundary_edge){rest.from, middle, rest.half_face}, i))
                return false;
            rest.from = middle;
        }
        if (!add_split_edge(work, split, rest, i)) return false;
    }
    ASSERT(next == work->junctions.count);
    return true;
}

static bool close_junctions(crack_work *work) {
    open_mesh *open = work->open;
    for (int i = 0; i < 2 * open->boundary.count; i++)
        if (!work->matched[edge_of_segment(work, i / 2)] &&
            !find_junction(work, work->segments.list.at[i / 2].corner[i % 2]))
            return false;
    weld_junctions_at_ends(work);
    if (work->junctions.count > 0)
        qsort(work->junctions.at, work->junctions.count, sizeof(t_junction), compare_junctions);
    boundary_edges split = {0};
    const bool done = split_edges(work, &split);
    if (done) match_pieces(work);
    list_free(&open->boundary);
    open->boundary = split;
    return done;
}

/* ---- The whole ---- */

/* Copies the shell's faces, and finds their oriented components and the boundary edges of faces that do not dangle. */
static bool take_shell(const face_set *all, open_mesh *out) {
    *out = (open_mesh){.faces = {all->vertices, all->vertex_count, all->rounding, {0}},
                       .welds = malloc(sizeof *out->welds * all->vertex_count)};
    if (!out->welds) return false;
    for (int32_t vertex = 0; vertex < all->vertex_count; vertex++) out->welds[vertex] = vertex;
    for (const indexed_face *face = all->list.at; face < all->list.at + all->list.count; face++)
        if (face->component == SHELL_COMPONENT && !list_push(&out->faces.list, *face)) return false;
    out->given_count = out->faces.list.count;
    if (!list_renew(&out->forest, 2 * out->given_count) ||
        !half_faces_join(&out->faces, out->forest.at, &out->boundary))
        return false;
    int kept = 0;
    for (int i = 0; i < out->boundary.count; i++)
        if (!half_face_is_dangling(out->forest.at, out->boundary.at[i].half_face))
            out->boundary.at[kept++] = out->boundary.at[i];
    out->boundary.count = kept;
    return true;
}

bool cracks_close(const face_set *all, const double low[3], const double high[3], open_mesh *out) {
    if (!take_shell(all, out)) return false;
    const int count = out->boundary.count, vertex_count = all->vertex_count;
    if (count == 0) return true;
    crack_work work = {.open = out,
                       .segments = {all->vertices, vertex_count, all->rounding, {0}},
                       .vertices = calloc(vertex_count, sizeof *work.vertices),
                       .loops = calloc(vertex_count, sizeof *work.loops),
                       .edge_components = calloc(count, sizeof *work.edge_components),
                       .matched = calloc(count, sizeof *work.matched),
                       .visits_left = BASE_VISITS + (int64_t)VISITS_PER_EDGE * count};
    if (work.vertices && work.loops && work.edge_components && work.matched && list_renew(&work.segments.list, count) &&
        measure_boundary(&work, low, high))
        work.tree = bvh_build(&work.segments);
    const bool done = work.tree && weld_boundary(&work) && close_junctions(&work);
    ASSERT(!done || out->forest.count == 2 * out->faces.list.count);
    list_free(&work.segments.list);
    list_free(&work.pieces);
    list_free(&work.junctions);
    free(work.tree);
    free(work.vertices);
    free(work.loops);
    free(work.edge_components);
    free(work.matched);
    return done;
}

void open_mesh_free(const open_mesh *open) {
    list_free(&open->faces.list);
    list_free(&open->forest);
    list_free(&open->boundary);
    free(open->welds);
}
