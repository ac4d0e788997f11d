/* Cracks between the sheets of a mesh: vertices that miss each other, and T-junctions.
 *
 * Whatever is welded or split here, the rims stay the exact boundary of the faces. So a poor match only leaves a small
 * loop, which is then closed as a hole. */
#include "geometry/mend/mesh_patches.h"
#include "math/point.h"

/* The widest crack, as shares of the diagonals of the whole mesh and of the sheet beside it. */
static const double OF_MESH = 0.005, OF_SHEET = 0.05;

/* Vertices are welded only within this share of their edges, so that no edge collapses. */
static const double OF_EDGE = 0.25;

/* The cosine of the angle within which two rims run along each other. */
static const double ALONG = 0.7;

/* The search is bounded, in rims looked at, so it may miss a crack among very many long or heaped ones. */
enum { EFFORT_AT_LEAST = 5000000, EFFORT_A_RIM = 64 };

typedef struct {
    double reach;    /* m: the widest crack at it; 0 once it has been looked at, or if it is on no open rim */
    double shortest; /* m: of its rims */
    int32_t sheet;
    bool is_welded; /* to all that it should be */
} bank_vertex;

/* A rim, or a length of one, between welded vertices. */
typedef struct {
    int32_t low, high, rim;
} piece;

/* A vertex that lies beside a rim, `along` the way from its start to its end. */
typedef struct {
    int32_t rim, vertex;
    double along, gap;
} junction;

typedef struct {
    loose_faces *loose;
    mesh tree;             /* of the rims, each as a collapsed face whose `part` is its index */
    bank_vertex *vertices; /* all the mesh's */
    int32_t *loops;        /* a forest of the vertices, joined by rims */
    int32_t *sheets;       /* of each rim */
    bool *matched;         /* of each rim: just one other has its ends */
    LIST(piece) pieces;
    LIST(junction) junctions;
    int64_t effort; /* left */
    /* Of the vertex that is being looked at. */
    int32_t vertex;
    junction nearest;
} stitching;

static const double *place_of(const stitching *work, int32_t vertex) { return mesh_vertex(&work->tree, vertex); }

static double length_of(const stitching *work, const mesh_rim *rim) {
    return point_distance(place_of(work, rim->from), place_of(work, rim->to));
}

static int32_t sheet_of(int32_t *skins, int32_t side) {
    const int32_t front = union_find_root(skins, side), back = union_find_root(skins, side ^ 1);
    return (front < back ? front : back) / 2;
}

/* Gives each end of a rim its reach and its shortest rim. `boxes` has room for a box for each face. */
static void measure_banks(stitching *work, bounds *boxes) {
    const loose_faces *loose = work->loose;
    const mesh *surface = &loose->surface;
    for (int i = 0; i < surface->faces.count; i++) boxes[i] = bounds_none();
    for (int i = 0; i < 3 * surface->faces.count; i++) {
        double offset[3];
        point_subtract(mesh_corner(surface, &surface->faces.at[i / 3], i % 3), surface->low, offset);
        bounds *box = &boxes[sheet_of(loose->skins.at, 2 * (i / 3))];
        *box = bounds_with(*box, vec3_of(offset));
    }
    for (int i = 0; i < loose->rims.count; i++) {
        const mesh_rim *rim = &loose->rims.at[i];
        const int32_t sheet = work->sheets[i] = sheet_of(loose->skins.at, rim->side);
        const double length = length_of(work, rim);
        const double reach = fmin(OF_MESH * point_distance(surface->low, surface->high),
                                  OF_SHEET * vec3_length(boxes[sheet].high - boxes[sheet].low));
        for (int end = 0; end < 2; end++) {
            bank_vertex *vertex = &work->vertices[end ? rim->to : rim->from];
            const double shortest = vertex->shortest > 0 ? fmin(vertex->shortest, length) : length;
            *vertex = (bank_vertex){fmax(vertex->reach, reach), shortest, sheet, false};
        }
        union_find_join(work->loops, rim->from, rim->to);
        work->tree.faces.at[i] = (mesh_face){{rim->from, rim->to, rim->to}, i};
    }
}

static void search_round(stitching *work, int32_t vertex, double reach, mesh_visitor *visit) {
    const double *place = place_of(work, vertex);
    work->vertex = vertex;
    if (work->effort > 0) mesh_visit_near(&work->tree, &place, 1, reach, visit, work);
}

/* ---- Vertices that miss each other ---- */

static double weld_reach(const bank_vertex *vertex) { return fmin(vertex->reach, OF_EDGE * vertex->shortest); }

static void weld_to_ends(void *context, const double *const corners[3], int face) {
    stitching *work = context;
    work->effort--;
    for (int end = 0; end < 2; end++) {
        const int32_t other = work->tree.faces.at[face].corner[end];
        const double reach = fmin(weld_reach(&work->vertices[work->vertex]), weld_reach(&work->vertices[other]));
        if (point_distance(corners[end], place_of(work, work->vertex)) < reach)
            union_find_join(work->loose->welds, work->vertex, other);
    }
}

static int compare_pieces(const void *first, const void *second) {
    const piece *a = first, *b = second;
    if (a->low != b->low) return a->low - b->low;
    return a->high != b->high ? a->high - b->high : a->rim - b->rim;
}

/* Joins two rims' skins if they run along each other, unless that would leave a surface with only one side. */
static void join_rims(const stitching *work, const mesh_rim *a, const mesh_rim *b) {
    int32_t *skins = work->loose->skins.at;
    double first[3], second[3];
    point_subtract(place_of(work, a->to), place_of(work, a->from), first);
    point_subtract(place_of(work, b->to), place_of(work, b->from), second);
    const double along = point_dot(first, second);
    const int32_t other = along > 0 ? b->side : b->side ^ 1;
    if (fabs(along) > ALONG * point_length(first) * point_length(second) &&
        union_find_root(skins, a->side) != union_find_root(skins, other))
        skins_join_across(skins, a->side, other);
}

static bool add_piece(stitching *work, int32_t from, int32_t to, int32_t rim) {
    return from == to || list_push(&work->pieces, ((piece){from < to ? from : to, from < to ? to : from, rim}));
}

/* Joins the rims of each two pieces that have the same ends, and forgets the pieces. */
static void match_pieces(stitching *work) {
    piece *all = work->pieces.at;
    const int count = work->pieces.count;
    if (count > 0) qsort(all, count, sizeof *all, compare_pieces);
    for (int i = 0, end = 0; i < count; i = end) {
        while (end < count && all[end].low == all[i].low && all[end].high == all[i].high) end++;
        if (end - i != 2) continue;
        work->matched[all[i].rim] = work->matched[all[i + 1].rim] = true;
        join_rims(work, &work->loose->rims.at[all[i].rim], &work->loose->rims.at[all[i + 1].rim]);
    }
    work->pieces.count = 0;
}

static bool weld_banks(stitching *work) {
    const loose_faces *loose = work->loose;
    for (int i = 0; i < 2 * loose->rims.count; i++) { /* in the tree's order, which keeps it in the cache */
        const int32_t vertex = work->tree.faces.at[i / 2].corner[i % 2];
        if (!work->vertices[vertex].is_welded)
            search_round(work, vertex, weld_reach(&work->vertices[vertex]), weld_to_ends);
        work->vertices[vertex].is_welded = true;
    }
    for (int i = 0; i < loose->rims.count; i++)
        if (!add_piece(work, union_find_root(loose->welds, loose->rims.at[i].from),
                       union_find_root(loose->welds, loose->rims.at[i].to), i))
            return false;
    match_pieces(work);
    return true;
}

/* ---- Vertices beside an edge ---- */

/* A loop's own rims are passed over: if it folds on itself it is a slit, and is closed as a hole. */
static void offer_rim(void *context, const double *const corners[3], int face) {
    stitching *work = context;
    const int32_t index = work->tree.faces.at[face].part, vertex = work->vertex;
    const mesh_rim *rim = &work->loose->rims.at[index];
    int32_t *welds = work->loose->welds;
    work->effort--;
    if (work->matched[index] || union_find_root(welds, vertex) == union_find_root(welds, rim->from) ||
        union_find_root(welds, vertex) == union_find_root(welds, rim->to) ||
        (work->sheets[index] == work->vertices[vertex].sheet &&
         union_find_root(work->loops, vertex) == union_find_root(work->loops, rim->from)))
        return;
    double edge[3], offset[3];
    point_subtract(corners[1], corners[0], edge);
    point_subtract(place_of(work, vertex), corners[0], offset);
    const double along = fmin(fmax(point_dot(offset, edge) / point_dot(edge, edge), 0), 1);
    for (int axis = 0; axis < 3; axis++) offset[axis] -= along * edge[axis];
    if (point_length(offset) < work->nearest.gap)
        work->nearest = (junction){index, vertex, along, point_length(offset)};
}

static bool find_junction(stitching *work, int32_t vertex) {
    work->nearest = (junction){.rim = -1, .gap = work->vertices[vertex].reach};
    if (work->nearest.gap > 0) search_round(work, vertex, work->nearest.gap, offer_rim);
    work->vertices[vertex].reach = 0;
    return work->nearest.rim < 0 || list_push(&work->junctions, work->nearest);
}

/* A vertex that is about opposite an end of its rim is welded to that end instead. This waits until all have been
 * found, or each weld would send the next search one rim further, and the whole crack would collapse. */
static void weld_at_ends(stitching *work) {
    int kept = 0;
    for (int i = 0; i < work->junctions.count; i++) {
        const junction one = work->junctions.at[i];
        const mesh_rim *rim = &work->loose->rims.at[one.rim];
        if (fmin(one.along, 1 - one.along) > fmin(OF_EDGE, one.gap / length_of(work, rim)))
            work->junctions.at[kept++] = one;
        else
            union_find_join(work->loose->welds, one.vertex, one.along < 0.5 ? rim->from : rim->to);
    }
    work->junctions.count = kept;
}

static int compare_junctions(const void *first, const void *second) {
    const junction *a = first, *b = second;
    if (a->rim != b->rim) return a->rim - b->rim;
    if (a->along != b->along) return a->along < b->along ? -1 : 1;
    return a->vertex - b->vertex;
}

/* The sliver's first side is in the skin of the rim's side, and the rim then goes by way of `middle`. */
static bool add_sliver(loose_faces *loose, const mesh_rim *rim, int32_t middle) {
    return list_push(&loose->surface.faces, ((mesh_face){{rim->from, middle, rim->to}, 0})) &&
           list_push(&loose->skins, rim->side) && list_push(&loose->skins, rim->side ^ 1);
}

static bool add_length(stitching *work, mesh_rims *split, mesh_rim length, int32_t rim) {
    return length.from == length.to || (list_push(split, length) && add_piece(work, length.from, length.to, rim));
}

/* `split` gets every rim, between welded vertices and by way of its junctions. */
static bool split_rims(stitching *work, mesh_rims *split) {
    loose_faces *loose = work->loose;
    const junction *junctions = work->junctions.at;
    for (int i = 0, next = 0; i < loose->rims.count; i++) {
        const mesh_rim *whole = &loose->rims.at[i];
        mesh_rim rest = {union_find_root(loose->welds, whole->from), union_find_root(loose->welds, whole->to),
                         whole->side};
        for (; next < work->junctions.count && junctions[next].rim == i; next++) {
            const int32_t middle = union_find_root(loose->welds, junctions[next].vertex);
            if (!add_sliver(loose, &rest, middle) ||
                !add_length(work, split, (mesh_rim){rest.from, middle, rest.side}, i))
                return false;
            rest.from = middle;
        }
        if (!add_length(work, split, rest, i)) return false;
    }
    return true;
}

static bool close_junctions(stitching *work) {
    loose_faces *loose = work->loose;
    for (int i = 0; i < 2 * loose->rims.count; i++) {
        const mesh_face *rim = &work->tree.faces.at[i / 2];
        if (!work->matched[rim->part] && !find_junction(work, rim->corner[i % 2])) return false;
    }
    weld_at_ends(work);
    if (work->junctions.count > 0)
        qsort(work->junctions.at, work->junctions.count, sizeof(junction), compare_junctions);
    mesh_rims split = {0};
    const bool done = split_rims(work, &split);
    if (done) match_pieces(work);
    list_free(&loose->rims);
    loose->rims = split;
    return done;
}

static bool stitch(stitching *work) {
    const mesh *surface = &work->loose->surface;
    bounds *boxes = calloc(surface->faces.count, sizeof *boxes);
    if (!boxes) return false;
    for (int32_t vertex = 0; vertex < surface->given.vertex_count; vertex++) work->loops[vertex] = vertex;
    measure_banks(work, boxes);
    free(boxes);
    return mesh_grow_tree(&work->tree) && weld_banks(work) && close_junctions(work);
}

bool cracks_close(loose_faces *loose) {
    const int count = loose->rims.count, vertex_count = loose->surface.given.vertex_count;
    if (count == 0) return true;
    stitching work = {.loose = loose,
                      .tree = {.given = loose->surface.given, .rounding = loose->surface.rounding},
                      .vertices = calloc(vertex_count, sizeof *work.vertices),
                      .loops = calloc(vertex_count, sizeof *work.loops),
                      .sheets = calloc(count, sizeof *work.sheets),
                      .matched = calloc(count, sizeof *work.matched),
                      .effort = EFFORT_AT_LEAST + (int64_t)EFFORT_A_RIM * count};
    const bool done = work.vertices && work.loops && work.sheets && work.matched &&
                      list_renew(&work.tree.faces, count) && stitch(&work);
    list_free(&work.tree.faces);
    list_free(&work.pieces);
    list_free(&work.junctions);
    free(work.tree.nodes);
    free(work.vertices);
    free(work.loops);
    free(work.sheets);
    free(work.matched);
    return done;
}
