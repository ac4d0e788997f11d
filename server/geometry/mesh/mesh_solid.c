/* The closed parts of a mesh, and which of them are solids and which cavities. */
#include "geometry/mesh/mesh_skins.h"
#include "math/point.h"

/* Smaller parts than this many others are taken to be solid, which bounds the time. */
enum { MOST_CAVITIES = 1024 };

/* What a skin has behind it, by the divergence theorem; 0 if that is no more than rounding. */
static double volume_behind(const mesh *surface, int32_t *skins, const int32_t *next, int32_t skin) {
    const double *origin = mesh_corner(surface, &surface->faces.at[skin / 2], 0);
    double volume = 0, area = 0;
    for (int32_t side = skin; side >= 0; side = next[side]) {
        if (skins_is_fin(skins, side)) continue;
        const mesh_face face = skins_face(surface->faces.at, side);
        double normal[3], offset[3];
        mesh_face_normal(surface, &face, normal);
        point_subtract(mesh_corner(surface, &face, 0), origin, offset);
        volume += point_dot(offset, normal) / 6;
        area += point_length(normal) / 2;
    }
    return volume > surface->rounding * area ? volume : 0;
}

/* `found` gets the faces of each part, and then the rest. A face that bounds two parts comes twice. */
static bool gather_parts(mesh *surface, int32_t *skins, int32_t *next, mesh_faces *found) {
    const int count = surface->faces.count;
    if (!list_reserve(found, count)) return false;
    skins_link(skins, 2 * count, next);
    for (int32_t skin = 0; skin < 2 * count; skin++) {
        const double volume = skins[skin] == skin ? volume_behind(surface, skins, next, skin) : 0;
        if (volume == 0) continue;
        for (int32_t side = skin; side >= 0; side = next[side]) {
            if (skins_is_fin(skins, side)) continue;
            mesh_face face = skins_face(surface->faces.at, side);
            face.part = surface->faces.at[side / 2].part = surface->parts.count;
            if (!list_push(found, face)) return false;
        }
        if (!list_push(&surface->parts, ((mesh_part){.volume = volume}))) return false;
    }
    for (int i = 0; i < count; i++)
        if (surface->faces.at[i].part == 0 && !list_push(found, surface->faces.at[i])) return false;
    return true;
}

/* At an open edge a skin goes round on to the face's other side, so an open surface is all fins. */
bool mesh_find_closed_parts(mesh *surface) {
    int32_t *skins = calloc(2 * (size_t)surface->faces.count, sizeof *skins);
    int32_t *next = calloc(2 * (size_t)surface->faces.count, sizeof *next);
    mesh_rims rims = {0};
    mesh_faces found = {0};
    bool done = skins && next && list_push(&surface->parts, ((mesh_part){0})) && skins_join(surface, skins, &rims);
    for (int i = 0; done && i < rims.count; i++) union_find_join(skins, rims.at[i].side, rims.at[i].side ^ 1);
    if (rims.count > 0) surface->border[0] = rims.at[0].from, surface->border[1] = rims.at[0].to;
    done = done && gather_parts(surface, skins, next, &found);
    list_free(&surface->faces);
    surface->faces = found;
    list_free(&rims);
    free(skins);
    free(next);
    return done;
}

typedef struct {
    double volume;
    int32_t part, first_face; /* of a list that ends with -1 */
} ranked_part;

static int compare_larger_first(const void *first, const void *second) {
    const ranked_part *a = first, *b = second;
    if (a->volume != b->volume) return a->volume > b->volume ? -1 : 1;
    return a->part - b->part;
}

/* Whether a list of faces lies wholly within the solid found so far. */
static bool is_buried(const mesh *surface, const int32_t *next, int32_t first) {
    if (mesh_depth(surface, mesh_corner(surface, &surface->faces.at[first], 0)) <= 0) return false;
    for (int32_t index = first; index >= 0; index = next[index]) {
        const mesh_face *face = &surface->faces.at[index];
        for (int corner = 0; corner < 3; corner++)
            if (mesh_meets_solid(surface, mesh_corner(surface, face, corner),
                                 mesh_corner(surface, face, (corner + 1) % 3)))
                return false;
    }
    return true;
}

static void give_signs(mesh *surface, ranked_part *ranked, int32_t *next) {
    const int count = surface->parts.count;
    for (int i = 0; i < count; i++) {
        surface->parts.at[i].sign = 0;
        ranked[i] = (ranked_part){surface->parts.at[i].volume, i, -1};
    }
    for (int i = 0; i < surface->faces.count; i++) {
        ranked_part *owner = &ranked[surface->faces.at[i].part];
        next[i] = owner->first_face;
        owner->first_face = i;
    }
    surface->has_shell = ranked[0].first_face >= 0;
    surface->volume = 0;
    qsort(ranked + 1, count - 1, sizeof *ranked, compare_larger_first);
    for (int i = 1; i < count; i++) {
        mesh_part *part = &surface->parts.at[ranked[i].part];
        if (ranked[i].first_face < 0) continue;
        const bool may_be_cavity = i <= 1 + MOST_CAVITIES && !part->no_cavity;
        part->sign = may_be_cavity && is_buried(surface, next, ranked[i].first_face) ? -1 : 1;
        surface->volume += part->sign * part->volume;
    }
}

bool mesh_nest_parts(mesh *surface) {
    ranked_part *ranked = calloc(surface->parts.count, sizeof *ranked);
    int32_t *next = calloc(surface->faces.count, sizeof *next);
    const bool done = ranked && next;
    if (done) give_signs(surface, ranked, next);
    free(ranked);
    free(next);
    return done;
}
