#include "support/crossings.h"

#include "support/figures.h"

#include <string.h>

/* ---- Rays ---- */

typedef struct {
    spot place;
    double key; /* the coordinate that they are sorted by */
    int row;
} ray_start;

static int by_key(const void *first, const void *second) {
    double a = ((const ray_start *)first)->key, b = ((const ray_start *)second)->key;
    return (a > b) - (a < b);
}

static int first_from(const ray_start *sorted, int count, double key) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (sorted[middle].key < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The bit of the ray along this axis that meets the triangle, if one does. */
static unsigned ray_through(const spot corner[3], spot start, int axis) {
    spot a = spot_less(corner[0], start), b = spot_less(corner[1], start), c = spot_less(corner[2], start);
    double facing_a = spot_cross(b, c).at[axis], facing_b = spot_cross(c, a).at[axis];
    double facing_c = spot_cross(a, b).at[axis];
    if (facing_a * facing_b <= 0 || facing_a * facing_c <= 0) return 0;
    return CROSSINGS_RAY(axis, (facing_a * a.at[axis] + facing_b * b.at[axis] + facing_c * c.at[axis]) * facing_a > 0);
}

static void cast_along(const figure *cloth, ray_start *starts, int count, int axis, uint8_t *odd) {
    const int across = axis == 0 ? 1 : 0, other = 3 - axis - across;
    for (int i = 0; i < count; i++) starts[i].key = starts[i].place.at[across];
    if (axis < 2) qsort(starts, (size_t)count, sizeof *starts, by_key); /* y and z share an order */
    for (int t = 0; t < cloth->triangles; t++) {
        const spot corner[3] = {figure_corner(cloth, t, 0), figure_corner(cloth, t, 1), figure_corner(cloth, t, 2)};
        const extent box = extent_with(extent_of(corner[0], corner[1]), corner[2]);
        for (int i = first_from(starts, count, box.low.at[across]); i < count; i++) {
            if (starts[i].key > box.high.at[across]) break;
            if (starts[i].place.at[other] >= box.low.at[other] && starts[i].place.at[other] <= box.high.at[other])
                odd[starts[i].row] ^= ray_through(corner, starts[i].place, axis);
        }
    }
}

uint8_t *crossings_odd_rays(trial *run, int cloth_index) {
    const spot nudge = {{1.37e-11, 0.43e-11, 0.71e-11}}; /* under a float's last bit, so that no ray meets an edge */
    const figure cloth = figure_of(run, cloth_index);
    const vectors drops = trial_vectors(run, "liquid.position");
    uint8_t *odd = figures_zeroed(drops.count, 1);
    ray_start *starts = figures_zeroed(drops.count, sizeof *starts);
    for (int i = 0; i < drops.count; i++) starts[i] = (ray_start){spot_step(spot_of(drops.at[i]), 1, nudge), 0, i};
    for (int axis = 0; axis < world_definition(run->sim)->domain.dimensions; axis++)
        cast_along(&cloth, starts, drops.count, axis, odd);
    free(starts);
    return odd;
}

/* ---- Two frames ---- */

typedef struct {
    int64_t steps, *ids;
    float (*drops)[3], (*vertices)[3];
    uint8_t *odd;
    int count;
} sighting;

typedef struct {
    int from, to;
} rim_edge;

struct crossings {
    trial *run;
    int cloth_index;
    rim_edge *border;
    int border_count;
    sighting last;
};

static void *copy_of(const void *items, int count, size_t size) {
    void *copy = figures_zeroed(count, size);
    if (count > 0) memcpy(copy, items, (size_t)count * size);
    return copy;
}

static sighting sighting_take(trial *run, int cloth_index) {
    const figure cloth = figure_of(run, cloth_index);
    const vectors drops = trial_vectors(run, "liquid.position");
    return (sighting){world_profile_of(run->sim).steps,
                      copy_of(trial_tensor(run, "liquid.id", NULL), drops.count, sizeof(int64_t)),
                      copy_of(drops.at, drops.count, sizeof *drops.at),
                      copy_of(cloth.position, cloth.vertices, sizeof *cloth.position),
                      crossings_odd_rays(run, cloth_index),
                      drops.count};
}

static void sighting_free(sighting *old) {
    free(old->ids);
    free(old->drops);
    free(old->vertices);
    free(old->odd);
}

/* The first vertex at the same place, to which it is sewn. */
static int first_twin(const figure *cloth, int vertex) {
    int twin = 0;
    while (twin < vertex &&
           spot_length(spot_less(spot_of(cloth->position[twin]), spot_of(cloth->position[vertex]))) != 0)
        twin++;
    return twin;
}

/* The border is the edges that an odd number of triangles have. */
static void toggle_edge(crossings *watch, int a, int b) {
    for (rim_edge *edge = watch->border; edge < watch->border + watch->border_count; edge++)
        if ((edge->from == a && edge->to == b) || (edge->from == b && edge->to == a)) {
            *edge = watch->border[--watch->border_count];
            return;
        }
    if (a != b) watch->border[watch->border_count++] = (rim_edge){a, b};
}

crossings *crossings_open(trial *run, int cloth_index) {
    const figure cloth = figure_of(run, cloth_index);
    crossings *watch = figures_zeroed(1, sizeof *watch);
    *watch = (crossings){run, cloth_index, figures_zeroed(3 * cloth.triangles, sizeof(rim_edge)), 0,
                         sighting_take(run, cloth_index)};
    for (int t = 0; t < cloth.triangles; t++)
        for (int i = 0; i < 3; i++)
            toggle_edge(watch, first_twin(&cloth, cloth.corners[t][i]),
                        first_twin(&cloth, cloth.corners[t][(i + 1) % 3]));
    return watch;
}

void crossings_close(crossings *watch) {
    if (!watch) return;
    sighting_free(&watch->last);
    free(watch->border);
    free(watch);
}

/* Whether an edge kept to a wall that rays along this axis never reach. A ribbon's long sides are such edges. */
static bool keeps_to_wall(const domain *room, const extent *swept, int ray_axis) {
    if (room->dimensions == 2 && swept->low.at[2] == swept->high.at[2]) return true;
    for (int axis = 0; axis < room->dimensions; axis++) {
        double low = room->origin[axis] + 1e-4 * room->cell, high = low + (room->cells[axis] - 2e-4) * room->cell;
        if (axis != ray_axis && (swept->high.at[axis] <= low || swept->low.at[axis] >= high)) return true;
    }
    return false;
}

static double border_move(const crossings *watch, const sighting *now) {
    double most = 0;
    for (const rim_edge *edge = watch->border; edge < watch->border + watch->border_count; edge++)
        for (int end = 0; end < 2; end++) {
            const int vertex = end ? edge->to : edge->from;
            most = fmax(most,
                        spot_length(spot_less(spot_of(now->vertices[vertex]), spot_of(watch->last.vertices[vertex]))));
        }
    return most;
}

/* In one step everything moves straight. In several, the particle and the border are each taken to stray from that by
 * no more than they move in all. */
static bool border_stayed_clear(const crossings *watch, const sighting *now, extent path, int axis, bool rising) {
    const world_def *def = world_definition(watch->run->sim);
    double stray = 0.1 * def->domain.cell;
    if (now->steps - watch->last.steps > 1)
        stray += spot_length(spot_less(path.high, path.low)) + border_move(watch, now);
    const spot all_ways = {{1, 1, 1}};
    extent ray = {spot_step(path.low, -stray, all_ways), spot_step(path.high, stray, all_ways)};
    (rising ? &ray.high : &ray.low)->at[axis] = rising ? INFINITY : -INFINITY;
    for (const rim_edge *edge = watch->border; edge < watch->border + watch->border_count; edge++) {
        extent swept = extent_of(spot_of(watch->last.vertices[edge->from]), spot_of(watch->last.vertices[edge->to]));
        swept = extent_with(extent_with(swept, spot_of(now->vertices[edge->from])), spot_of(now->vertices[edge->to]));
        if (extents_meet(&ray, &swept) && !keeps_to_wall(&def->domain, &swept, axis)) return false;
    }
    return true;
}

static bool has_crossed(const crossings *watch, const sighting *now, int old_row, int row) {
    const unsigned changed = watch->last.odd[old_row] ^ now->odd[row];
    const extent path = extent_of(spot_of(watch->last.drops[old_row]), spot_of(now->drops[row]));
    for (int way = 0; way < 6; way++)
        if (changed & CROSSINGS_RAY(way / 2, way % 2) && border_stayed_clear(watch, now, path, way / 2, way % 2))
            return true;
    return false;
}

int crossings_look(crossings *watch, int64_t *id) {
    const sighting now = sighting_take(watch->run, watch->cloth_index), *last = &watch->last;
    int crossed = 0;
    for (int row = 0, old_row = 0; row < now.count; row++) {
        while (old_row < last->count && last->ids[old_row] < now.ids[row]) old_row++;
        if (old_row == last->count || last->ids[old_row] != now.ids[row] || !has_crossed(watch, &now, old_row, row))
            continue;
        crossed++;
        if (id) *id = now.ids[row];
    }
    sighting_free(&watch->last);
    watch->last = now;
    return crossed;
}
