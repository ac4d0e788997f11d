/* Cuts the cloths into patches, and gives each vertex and edge to one. */
#include "collision/parts.h"
#include "math/merge_sort.h"

/* The gap is the cloth's thickness, kept between these shares of an edge. Much less would cost many repairs, and more
 * would stiffen folds. The least is itself kept under a share of the domain, for the sake of very coarse cloth. */
static const float LEAST_GAP = 0.05F, GREATEST_GAP = 0.2F, LEAST_GAP_OF_DOMAIN = 0.002F;

/* Of a patch's longest edge. Floats could not tell the sides of a gap that was much narrower. */
static const float FINEST_GAP = 0.01F;

/* Side `place` % 3 of triangle `place` / 3 is the one opposite to that corner. */
typedef struct {
    int32_t low, high, place;
} side;

typedef struct {
    const solid *fabric;
    int first;      /* its first vertex */
    int32_t *edge;  /* by place: the number of its edge */
    int32_t *twin;  /* by place: another on the same edge, or -1 */
    bool *is_taken; /* by triangle, then by edge, then by vertex */
} cutter;

static int compare_sides(const void *first, const void *second) {
    const side *a = first, *b = second;
    if (a->low != b->low) return a->low - b->low;
    return a->high != b->high ? a->high - b->high : a->place - b->place;
}

static int corner_at(const solid *fabric, int place, int onward) {
    return fabric->surface.deformable.triangles[place / 3][(place + onward) % 3];
}

static bool match_sides(const cutter *work, side *sides, int count) {
    for (int place = 0; place < count; place++) {
        int a = corner_at(work->fabric, place, 1), b = corner_at(work->fabric, place, 2);
        sides[place] = (side){int_min(a, b), int_max(a, b), place};
        work->twin[place] = -1;
    }
    if (!merge_sort(sides, (size_t)count, sizeof *sides, compare_sides)) return false;
    for (int i = 0, edge = 0; i < count; i++) {
        bool repeated = i > 0 && sides[i].low == sides[i - 1].low && sides[i].high == sides[i - 1].high;
        if (repeated) {
            work->twin[sides[i].place] = sides[i - 1].place;
            work->twin[sides[i - 1].place] = sides[i].place;
        }
        edge = repeated ? edge : i;
        work->edge[sides[i].place] = edge;
    }
    return true;
}

static float rest_length(const solid *fabric, int from, int to) {
    return vec3_length(fabric->surface.deformable.rest[to] - fabric->surface.deformable.rest[from]);
}

static float gap_of(const collision *set, const solid *fabric, float longest_edge) {
    float room = (float)domain_longest_side(set->all->surroundings.box);
    float least = float_min(LEAST_GAP * fabric->surface.deformable.edge, LEAST_GAP_OF_DOMAIN * room);
    float gap =
        float_clamp((float)fabric->surface.material.thickness, least, GREATEST_GAP * fabric->surface.deformable.edge);
    return float_max(gap, FINEST_GAP * longest_edge);
}

/* A strip's segments are all of one length. */
float patch_gap(const collision *set, const patch *shape) {
    const solid *fabric = collision_cloth_of(set, shape->corner[0]);
    float longest = fabric->surface.deformable.is_ribbon ? fabric->surface.deformable.edge : 0;
    for (int i = 0; i < PATCH_EDGES && !fabric->surface.deformable.is_ribbon; i++)
        longest = float_max(longest, rest_length(fabric, collision_own_index(set, shape->corner[PATCH_EDGE[i][0]]),
                                                 collision_own_index(set, shape->corner[PATCH_EDGE[i][1]])));
    return gap_of(set, fabric, longest);
}

static bool take(bool *is_taken) {
    bool was_free = !*is_taken;
    *is_taken = true;
    return was_free;
}

/* The side of a triangle to pair it across: the longest that has a free triangle beyond, or failing that any. */
static int choose_side(const cutter *work, int triangle, bool *paired) {
    int chosen = 3 * triangle;
    float longest = 0;
    for (int place = 3 * triangle; place < 3 * triangle + 3; place++) {
        int twin = work->twin[place];
        if (twin < 0 || work->is_taken[twin / 3]) continue;
        float length = rest_length(work->fabric, corner_at(work->fabric, place, 1), corner_at(work->fabric, place, 2));
        if (length <= longest) continue;
        longest = length;
        chosen = place;
    }
    *paired = longest > 0;
    return chosen;
}

/* The edge between two corners of the triangle that has this place. */
static int edge_between(const cutter *work, int place, int a, int b) {
    int opposite = place - place % 3;
    while (corner_at(work->fabric, opposite, 0) == a || corner_at(work->fabric, opposite, 0) == b) opposite++;
    return work->edge[opposite];
}

static patch cut_patch(const cutter *work, int triangle) {
    const solid *fabric = work->fabric;
    bool paired, *edge_is_taken = work->is_taken + fabric->surface.deformable.triangle_count;
    bool *vertex_is_taken = edge_is_taken + 3 * fabric->surface.deformable.triangle_count;
    const int place = choose_side(work, triangle, &paired), twin = work->twin[place];
    const int corner[PATCH_CORNERS] = {corner_at(fabric, place, 2), corner_at(fabric, place, 0),
                                       corner_at(fabric, place, 1),
                                       paired ? corner_at(fabric, twin, 0) : corner_at(fabric, place, 1)};
    patch made = {.face_count = (uint8_t)(1 + paired)};
    if (paired) work->is_taken[twin / 3] = true;
    for (int i = 0; i < (paired ? PATCH_EDGES : 3); i++) {
        int a = corner[PATCH_EDGE[i][0]], b = corner[PATCH_EDGE[i][1]];
        made.edges_owned |= take(&edge_is_taken[edge_between(work, i < 3 ? place : twin, a, b)]) << i;
    }
    for (int i = 0; i < PATCH_CORNERS; i++) {
        made.corner[i] = work->first + corner[i];
        made.corners_owned |= take(&vertex_is_taken[corner[i]]) << i;
    }
    return made;
}

typedef struct {
    vec3 middle; /* at rest */
    float key;
    int rank;
    patch shape;
} placed_patch;

static int compare_placed(const void *first, const void *second) {
    const placed_patch *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

/* Halves them across their longest side, again and again, so that each block of eight lies close together. */
static bool halve(placed_patch *all, int count) {
    if (count <= LANES) return true;
    bounds around = bounds_of_path(all->middle, all->middle);
    for (int i = 1; i < count; i++) around = bounds_with(around, all[i].middle);
    const vec3 size = around.high - around.low;
    const int axis = size[0] >= float_max(size[1], size[2]) ? 0 : 1 + (size[2] > size[1]);
    for (int i = 0; i < count; i++) all[i].key = all[i].middle[axis];
    const int half = pool_chunks(count, LANES) / 2 * LANES;
    return merge_sort(all, (size_t)count, sizeof *all, compare_placed) && halve(all, half) &&
           halve(all + half, count - half);
}

static bool gather_into_blocks(const solid *fabric, int first_vertex, patch *patches, int count) {
    placed_patch *all = memory_allocate((size_t)count, sizeof *all);
    if (!all) return false;
    for (int i = 0; i < count; i++)
        all[i] = (placed_patch){.middle = fabric->surface.deformable.rest[patches[i].corner[0] - first_vertex] +
                                          fabric->surface.deformable.rest[patches[i].corner[2] - first_vertex],
                                .rank = i,
                                .shape = patches[i]};
    const bool made = halve(all, count);
    for (int i = 0; made && i < count; i++) patches[i] = all[i].shape;
    memory_free(all);
    return made;
}

static bool cut_surface(collision *set, const solid *fabric, int first) {
    const size_t triangles = (size_t)fabric->surface.deformable.triangle_count, places = 3 * triangles;
    const int before = set->patches.count;
    side *sides = memory_allocate(places, sizeof *sides);
    cutter work = {fabric, first, memory_allocate(places, sizeof *work.edge),
                   memory_allocate(places, sizeof *work.twin),
                   memory_allocate(triangles + places + (size_t)fabric->nodes->count, sizeof *work.is_taken)};
    bool made = sides && work.edge && work.twin && work.is_taken && match_sides(&work, sides, (int)places);
    for (int triangle = 0; made && triangle < (int)triangles; triangle++)
        if (take(&work.is_taken[triangle])) made = list_push(&set->patches, cut_patch(&work, triangle));
    memory_free(sides);
    memory_free(work.edge);
    memory_free(work.twin);
    memory_free(work.is_taken);
    return made && gather_into_blocks(fabric, first, set->patches.at + before, set->patches.count - before);
}

static bool cut_strip(collision *set, const solid *fabric, int first) {
    for (int from = first, to = first + 1; to < first + fabric->nodes->count; from++, to++) {
        patch made = {.corner = {from, to, to, to}, .face_count = 1, .corners_owned = from == first ? 3 : 2};
        if (!list_push(&set->patches, made)) return false;
    }
    return true;
}

bool patches_lay_out(collision *set) {
    for (int i = 0; i < set->cloth_count; i++)
        if (!(set->cloths[i].surface.deformable.is_ribbon ? cut_strip : cut_surface)(set, &set->cloths[i],
                                                                                     set->cloths[i].first_node))
            return false;
    for (int i = 0; i < set->patches.count; i++) set->patches.at[i].gap = patch_gap(set, &set->patches.at[i]);
    return true;
}
