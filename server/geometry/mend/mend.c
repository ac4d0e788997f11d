/* Makes parts of the skins that can be closed, and gives back to the shell those that somebody is inside. */
#include "geometry/mend/mesh_patches.h"
#include "math/point.h"

#include <string.h>

/* A gap is a crack up to this share of the square root of its part's area: 4 mm in a ball of 0.24 m. */
static const double CRACK_WIDTH = 0.01;

/* A part that is thinner than this share of the same length is a flat sheet, with the rounding of 32-bit floats. */
static const double THINNEST = 1e-6;

/* Faces are in one plane if their vector area is this share of their area. */
static const double FLAT = 1 - 1e-6;

/* Each round of judging may uncover a vessel inside another. This bounds the time. */
enum { MOST_ROUNDS = 8 };

typedef struct {
    double low[3], high[3];
} extent;

typedef struct {
    int first_face, face_count; /* among the mending's */
    extent reach;               /* with a crack's width round it */
    double crack_width;
    bool is_hollow;
    mesh_cap widest_cap;
} mended_part;

typedef struct {
    mesh *surface;
    const mesh_mending *how;
    loose_faces loose;
    mesh_faces closed;    /* the faces of the parts that needed no mending */
    int loose_count;      /* before any patch */
    int32_t *replaced_by; /* for each of those: the index of its mended part plus 1, or 0 */
    int32_t *next;        /* see skins_link */
    open_skin skin;       /* its faces are those of all the mended parts */
    LIST(mended_part) parts;
    int first_part; /* the number that the mesh gives the first of them */
} mending;

static extent extent_none(void) { return (extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}; }

static void extent_add(extent *whole, const double point[3], double margin) {
    for (int axis = 0; axis < 3; axis++) {
        whole->low[axis] = fmin(whole->low[axis], point[axis] - margin);
        whole->high[axis] = fmax(whole->high[axis], point[axis] + margin);
    }
}

static int32_t *numbers_from(int count, int32_t first, int32_t step) {
    int32_t *numbers = malloc(sizeof *numbers * count);
    for (int i = 0; numbers && i < count; i++) numbers[i] = first + i * step;
    return numbers;
}

/* ---- From faces to parts ---- */

static bool find_skins(mending *work) {
    loose_faces *loose = &work->loose;
    const mesh_faces *all = &work->surface->faces;
    for (const mesh_face *face = all->at; face < all->at + all->count; face++)
        if (!list_push(face->part ? &work->closed : &loose->surface.faces, *face)) return false;
    work->loose_count = loose->surface.faces.count;
    if (!list_renew(&loose->skins, 2 * work->loose_count) ||
        !skins_join(&loose->surface, loose->skins.at, &loose->rims))
        return false;
    int kept = 0;
    for (int i = 0; i < loose->rims.count; i++)
        if (!skins_is_fin(loose->skins.at, loose->rims.at[i].side)) loose->rims.at[kept++] = loose->rims.at[i];
    loose->rims.count = kept;
    return cracks_close(loose);
}

typedef struct {
    int32_t skin;
    mesh_rim rim;
} skin_rim;

static int32_t low_end(const skin_rim *one) { return int_min(one->rim.from, one->rim.to); }
static int32_t high_end(const skin_rim *one) { return int_max(one->rim.from, one->rim.to); }

static int compare_by_edge(const void *first, const void *second) {
    const skin_rim *a = first, *b = second;
    if (a->skin != b->skin) return a->skin - b->skin;
    if (low_end(a) != low_end(b)) return low_end(a) - low_end(b);
    return high_end(a) != high_end(b) ? high_end(a) - high_end(b) : a->rim.side - b->rim.side;
}

static int compare_by_start(const void *first, const void *second) {
    const mesh_rim *a = first, *b = second;
    if (a->from != b->from) return a->from - b->from;
    return a->to != b->to ? a->to - b->to : a->side - b->side;
}

/* Both sides of every rim, sorted by skin and edge. The caller frees them. */
static skin_rim *sort_rims(const loose_faces *loose) {
    skin_rim *all = calloc(2 * (size_t)loose->rims.count + 1, sizeof *all);
    for (int i = 0; all && i < loose->rims.count; i++) {
        const mesh_rim *rim = &loose->rims.at[i];
        all[2 * i] = (skin_rim){union_find_root(loose->skins.at, rim->side), *rim};
        all[2 * i + 1] =
            (skin_rim){union_find_root(loose->skins.at, rim->side ^ 1), {rim->to, rim->from, rim->side ^ 1}};
    }
    if (all) qsort(all, 2 * (size_t)loose->rims.count, sizeof *all, compare_by_edge);
    return all;
}

/* Sets `open` to those of one skin's rims that no other cancels. */
static bool cancel_rims(const skin_rim *sorted, int count, mesh_rims *open) {
    open->count = 0;
    for (const skin_rim *one = sorted; one < sorted + count; one++) {
        const mesh_rim *last = open->count > 0 ? &open->at[open->count - 1] : NULL;
        if (last && last->from == one->rim.to && last->to == one->rim.from)
            open->count--;
        else if (!list_push(open, one->rim))
            return false;
    }
    if (open->count > 0) qsort(open->at, open->count, sizeof *open->at, compare_by_start);
    return true;
}

/* Adds the skin's faces, between welded vertices, and measures them. */
static bool begin_skin(mending *work, int32_t root) {
    const loose_faces *loose = &work->loose;
    open_skin *skin = &work->skin;
    double sum[3] = {0};
    skin->area = skin->hole_area = 0;
    for (int32_t side = root; side >= 0; side = work->next[side]) {
        mesh_face face = skins_face(loose->surface.faces.at, side);
        int32_t *corner = face.corner;
        for (int i = 0; i < 3; i++) corner[i] = union_find_root(loose->welds, corner[i]);
        if (skins_is_fin(loose->skins.at, side) || corner[0] == corner[1] || corner[1] == corner[2] ||
            corner[2] == corner[0])
            continue;
        if (!list_push(&skin->surface.faces, face)) return false;
        double normal[3];
        mesh_face_normal(&skin->surface, &face, normal);
        for (int axis = 0; axis < 3; axis++) sum[axis] += normal[axis] / 2;
        skin->area += point_length(normal) / 2;
    }
    skin->crack_width = CRACK_WIDTH * sqrt(skin->area);
    skin->is_flat = point_length(sum) >= FLAT * skin->area;
    skin->is_vessel = false;
    skin->widest_cap = (mesh_cap){0};
    return true;
}

/* Numbers the part's faces and finds its reach. Returns the volume behind them. */
static double measure_part(const mending *work, mended_part *part) {
    const mesh *surface = &work->skin.surface;
    mesh_face *faces = surface->faces.at + part->first_face;
    double volume = 0;
    for (mesh_face *face = faces; face < faces + part->face_count; face++) {
        double normal[3], offset[3];
        mesh_face_normal(surface, face, normal);
        point_subtract(mesh_corner(surface, face, 0), mesh_corner(surface, faces, 0), offset);
        volume += point_dot(offset, normal) / 6;
        face->part = work->surface->parts.count;
        for (int i = 0; i < 3; i++) extent_add(&part->reach, mesh_corner(surface, face, i), part->crack_width);
    }
    return volume;
}

/* Of a surface's two skins, only the outer has a volume behind it once it is closed. */
static bool try_skin(mending *work, int32_t root, const mesh_rims *open) {
    open_skin *skin = &work->skin;
    const int first_face = skin->surface.faces.count, vertex_count = skin->vertices.count;
    if (!begin_skin(work, root) || !holes_close(skin, open->at, open->count)) return false;
    mended_part part = {
        first_face, skin->surface.faces.count - first_face, extent_none(), skin->crack_width, false, skin->widest_cap};
    const double volume = holes_leave_open(skin) || skin->area == 0 ? 0 : measure_part(work, &part);
    if (volume <= THINNEST * skin->area * sqrt(skin->area)) {
        skin->surface.faces.count = first_face;
        skin->vertices.count = vertex_count;
        return true;
    }
    for (int32_t side = root; side >= 0; side = work->next[side])
        if (side < 2 * work->loose_count && !skins_is_fin(work->loose.skins.at, side))
            work->replaced_by[side / 2] = work->parts.count + 1;
    const mesh_part made = {.volume = volume, .no_cavity = skin->is_vessel};
    return list_push(&work->parts, part) && list_push(&work->surface->parts, made);
}

static bool close_skins(mending *work) {
    const loose_faces *loose = &work->loose;
    const int side_count = loose->skins.count;
    skin_rim *sorted = sort_rims(loose);
    mesh_rims open = {0};
    work->next = calloc(side_count, sizeof *work->next);
    work->replaced_by = calloc(work->loose_count, sizeof *work->replaced_by);
    bool done = sorted && work->next && work->replaced_by;
    if (done) skins_link(loose->skins.at, side_count, work->next);
    for (int root = 0, begin = 0, end = 0; done && root < side_count; root++, begin = end) {
        while (end < 2 * loose->rims.count && sorted[end].skin == root) end++;
        if (loose->skins.at[root] == root)
            done = cancel_rims(sorted + begin, end - begin, &open) && try_skin(work, root, &open);
    }
    list_free(&open);
    free(sorted);
    return done;
}

/* ---- From parts to the mesh ---- */

static bool append(mesh_faces *to, const mesh_face *faces, int count) {
    if (!list_extend(to, count)) return false;
    if (count > 0) memcpy(to->at + to->count - count, faces, sizeof *faces * count);
    return true;
}

/* A part that is hollow has its faces as they were given. */
static bool assemble(mending *work) {
    mesh *surface = work->surface;
    surface->faces.count = 0;
    bool done = append(&surface->faces, work->closed.at, work->closed.count);
    for (int i = 0; done && i < work->loose_count; i++)
        if (work->replaced_by[i] == 0 || work->parts.at[work->replaced_by[i] - 1].is_hollow)
            done = list_push(&surface->faces, work->loose.surface.faces.at[i]);
    for (const mended_part *part = work->parts.at; done && part < work->parts.at + work->parts.count; part++)
        if (!part->is_hollow)
            done = append(&surface->faces, work->skin.surface.faces.at + part->first_face, part->face_count);
    return done && mesh_grow_tree(surface) && mesh_nest_parts(surface);
}

/* If an occupant is wholly inside a part and not just in its cavities, returns one of its points that is in the part's
 * solid, and in no other's if there is such a one. Otherwise NULL. */
static const double *point_inside(const mending *work, int index, const mesh_occupant *who) {
    const mesh *surface = work->surface;
    const double *found = NULL, width = work->parts.at[index].crack_width;
    int least = INT32_MAX;
    for (const double *point = who->points; point < who->points + 3 * who->count; point += 3) {
        double nearest[3];
        if (!mesh_part_encloses(surface, work->first_part + index, point)) {
            if (mesh_nearest(surface, point, width, nearest) >= width) return NULL;
            continue;
        }
        const int depth = mesh_depth(surface, point);
        if (depth > 0 && depth < least) least = depth, found = point;
    }
    return found;
}

static bool extent_holds(const extent *outer, const extent *inner) {
    for (int axis = 0; axis < 3; axis++)
        if (inner->low[axis] < outer->low[axis] || inner->high[axis] > outer->high[axis]) return false;
    return true;
}

/* Marks as hollow each solid part that this one is inside, and notes a point in it. */
static bool make_room(mending *work, const mesh_occupant *who) {
    mesh *surface = work->surface;
    extent reach = extent_none();
    for (int i = 0; i < who->count; i++) extent_add(&reach, who->points + 3 * i, 0);
    for (int i = 0; i < work->parts.count; i++) {
        mended_part *part = &work->parts.at[i];
        if (part->is_hollow || surface->parts.at[work->first_part + i].sign < 0 || !extent_holds(&part->reach, &reach))
            continue;
        const double *point = point_inside(work, i, who);
        part->is_hollow = point != NULL;
        for (int axis = 0; point && axis < 3; axis++)
            if (!list_push(&surface->hollow_points, point[axis])) return false;
    }
    return true;
}

static bool judge(mending *work) {
    const mesh_mending *how = work->how;
    mesh *surface = work->surface;
    surface->judged = true;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const int before = surface->hollow_points.count;
        for (int i = 0; i < how->occupant_count; i++)
            if (!make_room(work, &how->occupants[i])) return false;
        if (surface->hollow_points.count == before) break;
        if (!assemble(work)) return false;
    }
    return true;
}

/* The mesh takes the vertices, with those of the caps. */
static bool adopt_parts(mending *work) {
    mesh *surface = work->surface;
    const int vertex_count = work->skin.vertices.count / 3;
    free((void *)surface->given.vertices);
    surface->given.vertices = work->skin.vertices.at;
    work->skin.vertices.at = NULL;
    if (!assemble(work) || (!work->how->by_force && !judge(work))) return false;
    for (const mended_part *part = work->parts.at; part < work->parts.at + work->parts.count; part++)
        if (!part->is_hollow && part->widest_cap.width > surface->widest_cap.width)
            surface->widest_cap = part->widest_cap;
    for (int i = 0; vertex_count > surface->given.vertex_count && i < 3 * surface->faces.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double at = mesh_corner(surface, &surface->faces.at[i / 3], i % 3)[axis];
            surface->low[axis] = fmin(surface->low[axis], at);
            surface->high[axis] = fmax(surface->high[axis], at);
        }
    return true;
}

static bool prepare(mending *work) {
    const mesh *surface = work->surface;
    const int count = surface->given.vertex_count;
    open_skin *skin = &work->skin;
    work->loose.surface = (mesh){.given = surface->given, .rounding = surface->rounding};
    memcpy(work->loose.surface.low, surface->low, sizeof surface->low);
    memcpy(work->loose.surface.high, surface->high, sizeof surface->high);
    work->loose.welds = numbers_from(count, 0, 1);
    *skin = (open_skin){.how = work->how,
                        .loose = &work->loose,
                        .first_rim = numbers_from(count, -1, 0),
                        .place_in_path = numbers_from(count, -1, 0)};
    if (!work->loose.welds || !skin->first_rim || !skin->place_in_path || !list_renew(&skin->vertices, 3 * count))
        return false;
    for (int i = 0; i < skin->vertices.count; i++) skin->vertices.at[i] = surface->given.vertices[i];
    skin->surface.given.vertices = skin->vertices.at;
    return true;
}

static void free_mending(const mending *work) {
    list_free(&work->loose.surface.faces);
    list_free(&work->loose.skins);
    list_free(&work->loose.rims);
    free(work->loose.welds);
    list_free(&work->skin.surface.faces);
    list_free(&work->skin.vertices);
    list_free(&work->skin.links);
    list_free(&work->skin.path);
    list_free(&work->skin.run);
    list_free(&work->skin.outline);
    free(work->skin.first_rim);
    free(work->skin.place_in_path);
    list_free(&work->closed);
    list_free(&work->parts);
    free(work->replaced_by);
    free(work->next);
}

bool mesh_mend(mesh *surface, const mesh_mending *how) {
    if (!surface->has_shell) return true;
    mending work = {.surface = surface, .how = how, .first_part = surface->parts.count};
    const bool done =
        prepare(&work) && find_skins(&work) && close_skins(&work) && (work.parts.count == 0 || adopt_parts(&work));
    free_mending(&work);
    return done;
}

mesh_cap mesh_widest_cap(const mesh *surface) { return surface->widest_cap; }

void mesh_hollow(mesh *surface) {
    for (int i = 0; i < surface->faces.count; i++) surface->faces.at[i].part = 0;
    surface->parts.count = 1;
    surface->volume = 0;
    surface->has_shell = true;
}

bool mesh_judgement(const mesh *surface, mesh_occupant *hollows) {
    *hollows = (mesh_occupant){surface->hollow_points.at, surface->hollow_points.count / 3};
    return surface->judged;
}
