/* Welding a mesh. `build`, near the end, lists the steps. */
#include "solid/cloth/def/cloth_mesh.h"

#include "geometry/mesh/weld.h"
#include "math/median.h"
#include "math/point.h"
#include "math/union_find.h"

#include <stdlib.h>
#include <string.h>

static const double WELD_REACH = 1e-7; /* of the diagonal: about the rounding of a file's 32-bit floats */

/* As shares of the typical height: the ends of a shorter edge are one vertex, and a lower triangle is *flat*, and
 * counts as having no area. Both are tuned by eye: greater values save substeps, and change the mesh more. */
static const double TINY_EDGE = 0.02, FLAT_HEIGHT = 1e-4;

/* UVs are unusable if they put the threads closer to parallel than a sheet's may be: 10 degrees. */
static const double MAX_THREAD_COSINE = 0.985;

/* Arrays by given vertex, unless they say otherwise. */
typedef struct {
    const cloth_mesh_source *source;
    const double (*points)[3];
    cloth_mesh *made;
    double reach;      /* m */
    int32_t *welded;   /* the first vertex at the same place */
    int32_t *merged;   /* a union-find forest, which joins the ends of tiny edges too */
    int32_t *piece;    /* a forest of the simulated roots of `merged`, by piece; else CLOTH_MESH_NONE */
    int32_t *number;   /* of a root, among the simulated vertices */
    weighted *samples; /* by given triangle */
} welding;

triangle_measures cloth_mesh_measure(const double (*points)[3], const int32_t corners[3], double scale) {
    triangle_measures shape = {0};
    for (int side = 0; side < 3; side++) {
        point_subtract(points[corners[(side + 2) % 3]], points[corners[(side + 1) % 3]], shape.sides[side]);
        for (int axis = 0; axis < 3; axis++) shape.sides[side][axis] *= scale;
        shape.lengths[side] = point_length(shape.sides[side]);
        if (shape.lengths[side] > shape.lengths[shape.longest]) shape.longest = side;
    }
    point_cross(shape.sides[1], shape.sides[2], shape.normal);
    shape.area = point_length(shape.normal) / 2;
    if (shape.area == 0) return shape;
    point_normalise(shape.normal);
    shape.height = 2 * shape.area / shape.lengths[shape.longest];
    return shape;
}

static bool weld_equal_vertices(welding *work) {
    const cloth_mesh *made = work->made;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int corner = 0; corner < 3 * made->given_triangles; corner++)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], work->points[made->given_corners[corner / 3][corner % 3]][axis]);
            high[axis] = fmax(high[axis], work->points[made->given_corners[corner / 3][corner % 3]][axis]);
        }
    work->reach = WELD_REACH * point_distance(low, high);
    if (!mesh_weld(work->points[0], made->given_vertices, work->reach, work->welded)) return false;
    memcpy(work->merged, work->welded, (size_t)made->given_vertices * sizeof *work->merged);
    return true;
}

/* Finds a given triangle's corners, as they have been welded so far, and measures it. */
static triangle_measures welded_corners(const welding *work, int index, int32_t corners[3]) {
    for (int corner = 0; corner < 3; corner++)
        corners[corner] = union_find_root(work->merged, work->made->given_corners[index][corner]);
    return cloth_mesh_measure(work->points, corners, 1);
}

/* Sets the typical height and edge, as medians. Each triangle is weighted by its height, so that neither many slivers
 * nor a few huge triangles decide. */
static bool find_typical(const welding *work) {
    cloth_mesh *made = work->made;
    int32_t corners[3];
    for (int index = 0; index < made->given_triangles; index++) {
        double height = welded_corners(work, index, corners).height;
        work->samples[index] = (weighted){height, height};
    }
    if (!weighted_median(work->samples, made->given_triangles, &made->height)) return false;
    for (int index = 0; index < made->given_triangles; index++) {
        triangle_measures shape = welded_corners(work, index, corners);
        work->samples[index] = (weighted){fmin(fmin(shape.lengths[0], shape.lengths[1]), shape.lengths[2]),
                                          fmin(shape.height, made->height)};
    }
    return weighted_median(work->samples, made->given_triangles, &made->edge);
}

static void merge_tiny_edges(const welding *work) {
    for (int index = 0; index < work->made->given_triangles; index++)
        for (int corner = 0; corner < 3; corner++) {
            const int32_t *given = work->made->given_corners[index];
            int32_t a = union_find_root(work->merged, given[corner]),
                    b = union_find_root(work->merged, given[(corner + 1) % 3]);
            if (point_distance(work->points[a], work->points[b]) < TINY_EDGE * work->made->height)
                union_find_join(work->merged, a, b);
        }
}

/* ---- Triangles ---- */

/* NULL if the corner has no UV, or one that is not a number or is too large for a float to work with. */
static const double *uv_at(const cloth_mesh_source *source, int corner) {
    int32_t index = source->corner_uvs ? source->corner_uvs[corner] : source->arrays.triangles[corner];
    const double *uv = source->uvs && index >= 0 ? source->uvs + 2 * (size_t)index : NULL;
    return uv && fabs(uv[0]) < 1e30 && fabs(uv[1]) < 1e30 ? uv : NULL;
}

/* The thread along u is the direction in which v stays the same, and the other way round. Neither its sign nor its
 * length matters, so mirrored or stretched UVs give the same fabric. */
static void find_threads(const welding *work, cloth_mesh_triangle *triangle) {
    const double *uv[3];
    for (int corner = 0; corner < 3; corner++)
        if (!(uv[corner] = uv_at(work->source, 3 * triangle->given + corner))) return;
    double first[2] = {uv[1][0] - uv[0][0], uv[1][1] - uv[0][1]},
           second[2] = {uv[2][0] - uv[0][0], uv[2][1] - uv[0][1]};
    triangle_measures shape = cloth_mesh_measure(work->points, work->made->given_corners[triangle->given], 1);
    double threads[2][3];
    for (int along = 0; along < 2; along++) {
        for (int axis = 0; axis < 3; axis++)
            threads[along][axis] = second[!along] * shape.sides[2][axis] + first[!along] * shape.sides[1][axis];
        if (point_length(threads[along]) == 0) return;
        point_normalise(threads[along]);
        for (int axis = 0; axis < 3; axis++) triangle->threads[along][axis] = (float)threads[along][axis];
    }
    triangle->woven = fabs(point_dot(threads[0], threads[1])) <= MAX_THREAD_COSINE;
}

typedef struct {
    int32_t sorted[3], given;
} triangle_key;

static int compare_keys(const void *first, const void *second) {
    const triangle_key *a = first, *b = second;
    for (int i = 0; i < 3; i++)
        if (a->sorted[i] != b->sorted[i]) return a->sorted[i] - b->sorted[i];
    return a->given - b->given;
}

/* Leaves in triangle_of the first given triangle with the same corners, or CLOTH_MESH_NONE if they are not three. */
static bool find_repeats(const welding *work) {
    cloth_mesh *made = work->made;
    triangle_key *keys = malloc((size_t)made->given_triangles * sizeof *keys);
    if (!keys) return false;
    for (int index = 0; index < made->given_triangles; index++) {
        int32_t at[3];
        welded_corners(work, index, at);
        int32_t low = at[0] < at[1] ? at[0] : at[1], high = at[0] + at[1] - low;
        low = low < at[2] ? low : at[2];
        high = high > at[2] ? high : at[2];
        keys[index] = (triangle_key){{low, at[0] + at[1] + at[2] - low - high, high}, index};
    }
    const bool sorted = merge_sort(keys, (size_t)made->given_triangles, sizeof *keys, compare_keys);
    for (const triangle_key *key = keys, *first = keys; sorted && key < keys + made->given_triangles; key++) {
        if (memcmp(key->sorted, first->sorted, sizeof key->sorted) != 0) first = key;
        bool three = key->sorted[0] != key->sorted[1] && key->sorted[1] != key->sorted[2];
        made->triangle_of[key->given] = three ? first->given : CLOTH_MESH_NONE;
    }
    free(keys);
    return sorted;
}

/* Lists the simulated triangles, whose corners are still given vertices. The flat ones go to the far end of the array,
 * and this returns their number. */
static int choose_triangles(const welding *work) {
    cloth_mesh *made = work->made;
    int flat = 0;
    for (int index = 0; index < made->given_triangles; index++) {
        int32_t *chosen = &made->triangle_of[index];
        cloth_mesh_triangle triangle = {.given = index};
        if (*chosen != index) {
            if (*chosen != CLOTH_MESH_NONE) *chosen = made->triangle_of[*chosen];
        } else if (welded_corners(work, index, triangle.corners).height >
                   fmax(FLAT_HEIGHT * made->height, work->reach)) {
            find_threads(work, &triangle);
            made->triangles[ *chosen = made->triangle_count++] = triangle;
        } else {
            *chosen = CLOTH_MESH_NONE;
            made->triangles[made->given_triangles - ++flat] = triangle;
        }
    }
    return flat;
}

/* Counts the simulated vertices and joins them into pieces. A flat triangle whose corners are all simulated may close a
 * slit, so it is kept, and joins pieces too. */
static void join_pieces(const welding *work, int flat) {
    cloth_mesh *made = work->made;
    for (int vertex = 0; vertex < made->given_vertices; vertex++) work->piece[vertex] = CLOTH_MESH_NONE;
    for (int corner = 0; corner < 3 * made->triangle_count; corner++) {
        int32_t vertex = made->triangles[corner / 3].corners[corner % 3];
        made->vertex_count += work->piece[vertex] == CLOTH_MESH_NONE;
        work->piece[vertex] = vertex;
    }
    for (int index = made->given_triangles - flat; index < made->given_triangles; index++) {
        const int32_t *corners = made->triangles[index].corners;
        if (work->piece[corners[0]] >= 0 && work->piece[corners[1]] >= 0 && work->piece[corners[2]] >= 0)
            made->triangles[made->triangle_count + made->slit_count++] = made->triangles[index];
    }
    for (int index = 0; index < made->triangle_count + made->slit_count; index++)
        for (int corner = 1; corner < 3; corner++)
            union_find_join(work->piece, made->triangles[index].corners[0], made->triangles[index].corners[corner]);
}

/* ---- Vertices ---- */

/* Numbers the simulated vertices, by a counting sort on their pieces. A piece's root is its first vertex. Until the
 * second pass, `number` holds each vertex's piece. */
static bool number_vertices(const welding *work) {
    cloth_mesh *made = work->made;
    size_t count = (size_t)made->vertex_count + 1;
    made->points = calloc(count, sizeof *made->points);
    made->given_vertex = calloc(count, sizeof *made->given_vertex);
    made->on_border = calloc(count, sizeof *made->on_border);
    made->piece_ends = calloc(count, sizeof *made->piece_ends);
    if (!made->points || !made->given_vertex || !made->on_border || !made->piece_ends) return false;
    for (int vertex = 0; vertex < made->given_vertices; vertex++) {
        work->number[vertex] = CLOTH_MESH_NONE;
        if (work->piece[vertex] == CLOTH_MESH_NONE) continue;
        int32_t root = union_find_root(work->piece, vertex);
        work->number[vertex] = root == vertex ? made->piece_count++ : work->number[root];
        made->piece_ends[work->number[vertex] + 1]++;
    }
    for (int piece = 1; piece < made->piece_count; piece++) made->piece_ends[piece] += made->piece_ends[piece - 1];
    for (int vertex = 0; vertex < made->given_vertices; vertex++) {
        if (work->number[vertex] == CLOTH_MESH_NONE) continue;
        int32_t number = work->number[vertex] = made->piece_ends[work->number[vertex]]++;
        made->given_vertex[number] = vertex;
        memcpy(made->points[number], work->points[vertex], sizeof *made->points);
    }
    for (int corner = 0; corner < 3 * (made->triangle_count + made->slit_count); corner++) {
        int32_t *vertex = &made->triangles[corner / 3].corners[corner % 3];
        *vertex = work->number[*vertex];
    }
    return true;
}

/* Makes a given vertex follow the nearest point on the line through two simulated ones. */
static void follow(const welding *work, int vertex, int32_t from, int32_t to) {
    const cloth_mesh *made = work->made;
    cloth_mesh_follower *follower = &made->followers[vertex];
    double way[3];
    point_subtract(work->points[union_find_root(work->welded, vertex)], made->points[from], follower->offset);
    point_subtract(made->points[to], made->points[from], way);
    follower->from = from;
    follower->to = to;
    follower->share = from == to ? 0 : point_dot(follower->offset, way) / point_dot(way, way);
    for (int axis = 0; axis < 3; axis++) follower->offset[axis] -= follower->share * way[axis];
}

/* A vertex that only flat triangles use goes along with their other corners. */
static void follow_other_corners(const welding *work, int index, int corner) {
    const int32_t *corners = work->made->given_corners[index];
    const cloth_mesh_follower *followers = work->made->followers;
    int32_t from = followers[corners[(corner + 1) % 3]].from, to = followers[corners[(corner + 2) % 3]].from;
    if (followers[corners[corner]].from != CLOTH_MESH_NONE || (from == CLOTH_MESH_NONE && to == CLOTH_MESH_NONE))
        return;
    follow(work, corners[corner], from == CLOTH_MESH_NONE ? to : from, to == CLOTH_MESH_NONE ? from : to);
}

static void find_followers(const welding *work) {
    const cloth_mesh *made = work->made;
    for (int vertex = 0; vertex < made->given_vertices; vertex++) {
        int32_t number = work->number[union_find_root(work->merged, vertex)];
        made->followers[vertex] = (cloth_mesh_follower){.from = CLOTH_MESH_NONE, .to = CLOTH_MESH_NONE};
        memcpy(made->followers[vertex].offset, work->points[vertex], sizeof *work->points);
        if (number != CLOTH_MESH_NONE) follow(work, vertex, number, number);
    }
    for (int corner = 0; corner < 3 * made->given_triangles; corner++)
        follow_other_corners(work, corner / 3, corner % 3);
    for (int corner = 3 * made->given_triangles - 1; corner >= 0; corner--) { /* backwards, so that the first wins */
        const double *uv = uv_at(work->source, corner);
        cloth_mesh_follower *follower = &made->followers[made->given_corners[corner / 3][corner % 3]];
        for (int along = 0; along < 2 && uv; along++)
            follower->uv[along] = made->given_uvs[corner][along] = (float)uv[along];
    }
}

static bool build(welding *work) {
    if (!weld_equal_vertices(work) || !find_typical(work)) return false;
    merge_tiny_edges(work);
    if (!find_repeats(work)) return false;
    join_pieces(work, choose_triangles(work));
    if (work->made->triangle_count == 0) return true;
    if (!number_vertices(work)) return false;
    find_followers(work);
    return cloth_mesh_find_edges(work->made);
}

static cloth_mesh *allocate_mesh(const mesh_arrays *given, bool has_uvs) {
    size_t triangles = (size_t)given->triangle_count;
    cloth_mesh *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->given_vertices = given->vertex_count;
    made->given_triangles = given->triangle_count;
    made->followers = calloc((size_t)given->vertex_count, sizeof *made->followers);
    made->given_corners = calloc(triangles, sizeof *made->given_corners);
    made->given_uvs = has_uvs ? calloc(3 * triangles, sizeof *made->given_uvs) : NULL;
    made->triangle_of = calloc(triangles, sizeof *made->triangle_of);
    made->triangles = calloc(triangles, sizeof *made->triangles);
    if (made->followers && made->given_corners && (made->given_uvs || !has_uvs) && made->triangle_of &&
        made->triangles) {
        memcpy(made->given_corners, given->triangles, triangles * sizeof *made->given_corners);
        return made;
    }
    cloth_mesh_destroy(made);
    return NULL;
}

drench_status cloth_mesh_create(const cloth_mesh_source *source, cloth_mesh **out, fault *why) {
    size_t vertices = (size_t)source->arrays.vertex_count;
    welding work = {.source = source,
                    .points = (const double(*)[3])source->arrays.vertices,
                    .made = allocate_mesh(&source->arrays, source->uvs != NULL),
                    .welded = calloc(4 * vertices, sizeof(int32_t)),
                    .samples = calloc((size_t)source->arrays.triangle_count, sizeof(weighted))};
    bool done = work.made && work.welded && work.samples;
    if (done) {
        work.merged = work.welded + vertices;
        work.piece = work.merged + vertices;
        work.number = work.piece + vertices;
        done = build(&work);
    }
    free(work.welded);
    free(work.samples);
    *out = done && work.made->triangle_count > 0 ? work.made : NULL;
    if (*out) return DRENCH_OK;
    cloth_mesh_destroy(work.made);
    return done ? fault_set(why, DRENCH_INVALID, "none of its triangles has any area") : fault_no_memory(why, "a mesh");
}

void cloth_mesh_destroy(cloth_mesh *made) {
    if (!made) return;
    free(made->followers);
    free(made->given_corners);
    free(made->given_uvs);
    free(made->triangle_of);
    free(made->points);
    free(made->given_vertex);
    free(made->on_border);
    free(made->piece_ends);
    free(made->triangles);
    free(made);
}
