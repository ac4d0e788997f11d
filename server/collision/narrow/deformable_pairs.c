#include "collision/narrow/deformable_pairs.h"

#include "collision/narrow/distance_query.h"

/* The gap of two patches of one surface is at most this share of their distance in the rest shape, so that contacts do
 * not strain a surface at rest. Tuned by eye. */
static const float GAP_OF_REST_DISTANCE = 0.5F;

/* If that leaves under this share of their mean gap, they never collide: so narrow a gap would cost constant impacts.
 * Tuned by eye. */
static const float NARROWEST_GAP = 0.05F;

/* Edges whose angle has a greater cosine than this roll round each other as they slide, so their contact's normal
 * turns. Tuned by eye. */
static const float PARALLEL_COSINE = 0.97F;

enum { MOST_QUERIES_A_PAIR = PATCH_EDGES * PATCH_EDGES }; /* of one kind */

/* A pair whose queries are in the batches. */
typedef struct {
    cached_pair *pair;
    float moved;          /* m: its relative motion */
    int end[QUERY_KINDS]; /* one past its last query of each kind */
} waiting_pair;

/* A chunk's scratch. Queries gather in a batch for each kind, and are answered when either is nearly full. */
typedef struct {
    const narrow_pass *pass;
    const swept_mesh *swept;
    narrow_chunk *chunk;
    query_batch batch[QUERY_KINDS];
    waiting_pair waiting[QUERY_BATCH];
    int waiting_count;
} pair_tester;

/* ---- From pairs to queries. Features that share a node make no query. ---- */

/* The nodes of one patch against the faces of the other, which is on `side`. */
static void add_node_face_queries(query_batch *batch, const patch *const both[2], int side) {
    const patch *owner = both[!side], *other = both[side];
    for (unsigned owned = owner->corners_owned; owned; owned &= owned - 1)
        for (int face = 0; face < (other->face_count > 1 ? 2 : 1); face++) {
            const int32_t node = owner->corner[__builtin_ctz(owned)], a = other->corner[PATCH_FACE[face][0]];
            const int32_t b = other->corner[PATCH_FACE[face][1]], c = other->corner[PATCH_FACE[face][2]];
            batch->at[batch->count] = (distance_query){{node, a, b, c}, (uint8_t)side, (uint8_t)face};
            batch->count += node != a && node != b && node != c;
        }
}

static void add_edge_edge_queries(query_batch *batch, const patch *const both[2]) {
    for (unsigned first = both[0]->edges_owned; first; first &= first - 1) {
        const uint8_t *ends = PATCH_EDGE[__builtin_ctz(first)];
        const int32_t a = both[0]->corner[ends[0]], b = both[0]->corner[ends[1]];
        /* Within one patch, an edge is tested only against the later ones. */
        for (unsigned second = both[0] == both[1] ? first & (first - 1) : both[1]->edges_owned; second;
             second &= second - 1) {
            ends = PATCH_EDGE[__builtin_ctz(second)];
            const int32_t c = both[1]->corner[ends[0]], d = both[1]->corner[ends[1]];
            batch->at[batch->count] = (distance_query){{a, b, c, d}, 0, 0};
            batch->count += a != c && a != d && b != c && b != d;
        }
    }
}

/* Whether another pair's queries might not fit. */
static bool is_full(const pair_tester *tester) {
    return int_max(tester->batch[NODE_FACE].count, tester->batch[EDGE_EDGE].count) + MOST_QUERIES_A_PAIR >= QUERY_BATCH;
}

static void add_queries(pair_tester *tester, const cached_pair *pair) {
    ASSERT(!is_full(tester));
    const patch *patches = tester->swept->patches.at;
    const patch *const both[2] = {&patches[pair->patch[0]], &patches[pair->patch[1]]};
    add_node_face_queries(&tester->batch[NODE_FACE], both, 0);
    if (both[0] != both[1]) add_node_face_queries(&tester->batch[NODE_FACE], both, 1);
    add_edge_edge_queries(&tester->batch[EDGE_EDGE], both);
}

/* Fills out the last vector with copies of the first query, and runs a kernel on the batch. */
static void run_kernel(query_batch *batch, pool_task *kernel) {
    for (int i = batch->count; i % LANES != 0; i++) {
        batch->core[i] = batch->core[0];
        for (int other = 0; other < 3; other++) {
            batch->offset[other][i] = batch->offset[other][0];
            batch->change[other][i] = batch->change[other][0];
        }
    }
    kernel(batch, 0, batch->count);
}

INLINE jacobian_row row_of(const query_batch *batch, int i) {
    const int32_t *node = batch->at[i].node;
    return (jacobian_row){{node[0], node[1], node[2], node[3]},
                          {batch->weights[0][i], batch->weights[1][i], batch->weights[2][i], batch->weights[3][i]}};
}

INLINE vec3 normal_of(const query_batch *batch, int i) {
    return (vec3){batch->normal[0][i], batch->normal[1][i], batch->normal[2][i], 0};
}

/* m:  n · Σ wᵢ xᵢ,  at the offsets that the query was given. */
INLINE float distance_along(const query_batch *batch, int i, quad weights, vec3 normal) {
    return vec3_dot(
        batch->offset[0][i] * weights[1] + batch->offset[1][i] * weights[2] + batch->offset[2][i] * weights[3], normal);
}

/* ---- A pair's gap ---- */

static float rest_distance(pair_tester *tester, const cached_pair *pair) {
    ASSERT(tester->batch[NODE_FACE].count == 0 && tester->batch[EDGE_EDGE].count == 0);
    float least = INFINITY;
    add_queries(tester, pair);
    for (query_batch *batch = tester->batch; batch < tester->batch + QUERY_KINDS; batch++) {
        for (int i = 0; i < batch->count; i++)
            for (int other = 0; other < 3; other++)
                batch->offset[other][i] = swept_mesh_rest(tester->swept, batch->at[i].node[other + 1]) -
                                          swept_mesh_rest(tester->swept, batch->at[i].node[0]);
        run_kernel(batch, KERNEL_FOR(tester->pass->cpu, distance_query_nearest));
        for (int i = 0; i < batch->count; i++) least = float_min(least, batch->separation[i]);
        batch->count = 0;
    }
    return least;
}

static bounds rest_bounds(const swept_mesh *swept, const patch *shape) {
    bounds around = bounds_none();
    for (int i = 0; i < PATCH_CORNERS; i++) around = bounds_with(around, swept_mesh_rest(swept, shape->corner[i]));
    return around;
}

/* m; 0 if they do not collide. */
static float find_gap(pair_tester *tester, const cached_pair *pair) {
    const swept_mesh *swept = tester->swept;
    const patch *a = &swept->patches.at[pair->patch[0]], *b = &swept->patches.at[pair->patch[1]];
    const float mean = patch_mean_gap(a, b);
    if (tangles_include(tester->pass->tangles, pair)) return 0;
    if (swept_mesh_solid(swept, a->corner[0]) != swept_mesh_solid(swept, b->corner[0])) return mean;
    if (!bounds_overlap(bounds_grown(rest_bounds(swept, a), mean / GAP_OF_REST_DISTANCE), rest_bounds(swept, b)))
        return mean;
    const float gap = float_min(mean, GAP_OF_REST_DISTANCE * rest_distance(tester, pair));
    return gap < NARROWEST_GAP * mean ? 0 : gap;
}

/* m: the patches' mean core, narrowed as their gap has been. */
static float core_of(const swept_mesh *swept, const cached_pair *pair) {
    const patch *a = &swept->patches.at[pair->patch[0]], *b = &swept->patches.at[pair->patch[1]];
    return (a->core + b->core) / (a->gap + b->gap) * pair->gap;
}

/* ---- Impacts ---- */

static bool are_in_one_zone(const int32_t *zone, const int32_t node[ROW_NODES]) {
    if (!zone) return false;
    const int32_t first = zone[node[0]];
    return first >= 0 && zone[node[1]] == first && zone[node[2]] == first && zone[node[3]] == first;
}

/* Runs CCD on a batch, and empties it. */
static void find_impacts_in(pair_tester *tester, query_batch *batch) {
    const swept_mesh swept = *tester->swept; /* a copy, whose members no store can change */
    for (int i = 0; i < batch->count; i++) {
        const swept_node *first = &swept.nodes.at[batch->at[i].node[0]];
        for (int other = 0; other < 3; other++) {
            const swept_node *path = &swept.nodes.at[batch->at[i].node[other + 1]];
            batch->offset[other][i] = swept_mesh_metres(&swept, path->start - first->start);
            batch->change[other][i] = path->move - first->move;
        }
    }
    run_kernel(batch, KERNEL_FOR(tester->pass->cpu, distance_query_sweep));
    for (int i = 0; i < batch->count; i++) {
        if (!batch->has_impact[i] || are_in_one_zone(tester->pass->zone, batch->at[i].node) ||
            !distance_query_confirm_impact(batch, i))
            continue;
        impact hit = {.row = row_of(batch, i), .normal = normal_of(batch, i), .rigid = NO_RIGID};
        const float at_start = distance_along(batch, i, hit.row.weights, hit.normal);
        hit.separation = impact_separation(at_start, batch->core[i], batch->gap[i]);
        hit.least_move = hit.separation - at_start;
        pass_add_impact(hit, tester->chunk);
    }
    batch->count = 0;
}

static void find_impacts(pair_tester *tester) {
    for (int kind = 0; kind < QUERY_KINDS; kind++) find_impacts_in(tester, &tester->batch[kind]);
}

static void queue_for_impacts(pair_tester *tester, const cached_pair *pair) {
    if (is_full(tester)) find_impacts(tester);
    const int before[QUERY_KINDS] = {tester->batch[NODE_FACE].count, tester->batch[EDGE_EDGE].count};
    add_queries(tester, pair);
    const float core = core_of(tester->swept, pair);
    for (int kind = 0; kind < QUERY_KINDS; kind++)
        for (int i = before[kind]; i < tester->batch[kind].count; i++)
            tester->batch[kind].gap[i] = pair->gap, tester->batch[kind].core[i] = core;
}

/* ---- Contacts ---- */

/* A node's nearest point may be on an edge or at a corner of a face. Every face that has that feature then finds the
 * same contact, and only one is to make it. `used` has a bit for each corner of the face that has weight. */
static bool owns_feature(const patch *shape, int face, unsigned used) {
    enum { CORNER_0 = 1, CORNER_1 = 2, CORNER_2 = 4, CORNER_3 = 8 };
    unsigned corners = 0;
    for (int i = 0; i < 3; i++) corners |= (used >> i & 1U) << PATCH_FACE[face][i];
    if (patch_is_segment(shape) && corners & (CORNER_1 | CORNER_2)) corners = (corners & CORNER_0) | CORNER_1;
    if (face == 1 && !(corners & CORNER_3)) return false; /* it is on the diagonal, which the first face has too */
    if ((corners & (corners - 1)) == 0) return shape->corners_owned & corners;
    for (int i = 0; i < PATCH_EDGES && !patch_is_segment(shape); i++)
        if (corners == (1U << PATCH_EDGE[i][0] | 1U << PATCH_EDGE[i][1])) return shape->edges_owned >> i & 1;
    return true;
}

/* Sets the contact's `edge` and `normal_turns`, from the features that its points are on. False if another query makes
 * this contact: edges that are nearest at an end of one are also found as a node against a face. */
static bool classify_contact(const swept_mesh *swept, const cached_pair *pair, const query_batch *batch, int i,
                             contact *made) {
    const quad weights = made->row.weights;
    const unsigned used = quad_bits(weights * weights > CONTACT_LEAST_WEIGHT * CONTACT_LEAST_WEIGHT);
    const bool uses_all = used == (1U << ROW_NODES) - 1;
    if (batch->kind == EDGE_EDGE && uses_all) {
        const vec3 second_edge = vec3_unit(batch->offset[2][i] - batch->offset[1][i]);
        made->edge = vec3_unit(batch->offset[0][i]);
        made->normal_turns = fabsf(vec3_dot(made->edge, second_edge)) > PARALLEL_COSINE;
    }
    if (batch->kind == EDGE_EDGE || uses_all) return uses_all;

    /* A node against an edge or a corner of a face. The edge runs from the first corner with weight to the last. */
    const distance_query *query = &batch->at[i];
    const unsigned of_face = used >> 1;
    if (!owns_feature(&swept->patches.at[pair->patch[query->side]], query->face, of_face)) return false;
    made->normal_turns = true;
    made->edge = vec3_unit(batch->offset[31 - __builtin_clz(of_face)][i] - batch->offset[__builtin_ctz(of_face)][i]);
    return true;
}

/* Makes a query's contact if its points are within range, or will be if they go on closing as they have. */
static void consider_contact(pair_tester *tester, const cached_pair *pair, const query_batch *batch, int i) {
    const swept_mesh *swept = tester->swept;
    contact made = {.row = row_of(batch, i), .normal = normal_of(batch, i), .rigid = NO_RIGID, .full_gap = pair->gap};
    if (!classify_contact(swept, pair, batch, i, &made)) return;
    const int32_t *node = batch->at[i].node;
    vec3 move = {0};
    for (int entry = 0; entry < ROW_NODES; entry++) move += swept->nodes.at[node[entry]].move * made.row.weights[entry];
    const float closing = float_max(-vec3_dot(move, made.normal), 0);
    const float distance = distance_along(batch, i, made.row.weights, made.normal);
    if (distance - CONTACT_LOOK_AHEAD * closing > CONTACT_RANGE * pair->gap ||
        distance < CCD_COINCIDENT_DISTANCE * core_of(swept, pair))
        return;
    ASSERT(distance < NODES_ROUNDING * swept->unit || !(fabsf(vec3_length(made.normal) - 1) > 1e-3F));
    made.friction = (float)surface_friction(&swept_mesh_surface(swept, node[0])->material,
                                            &swept_mesh_surface(swept, node[3])->material);
    pass_add_contact(tester->pass, &pair->state, made, distance, tester->chunk);
}

static void find_nearest_at_ends(const pair_tester *tester, query_batch *batch) {
    const swept_mesh swept = *tester->swept; /* a copy, whose members no store can change */
    for (int i = 0; i < batch->count; i++) {
        const int32_t *node = batch->at[i].node;
        const quad_int origin = swept.nodes.at[node[0]].end;
        for (int other = 0; other < 3; other++)
            batch->offset[other][i] = swept_mesh_metres(&swept, swept.nodes.at[node[other + 1]].end - origin);
    }
    run_kernel(batch, KERNEL_FOR(tester->pass->cpu, distance_query_nearest));
}

/* Gives each waiting pair its contacts and a new state, and empties the batches. */
static void find_contacts(pair_tester *tester) {
    for (int kind = 0; kind < QUERY_KINDS; kind++) find_nearest_at_ends(tester, &tester->batch[kind]);
    int next[QUERY_KINDS] = {0};
    for (const waiting_pair *each = tester->waiting; each < tester->waiting + tester->waiting_count; each++) {
        cached_pair *pair = each->pair;
        const float range = CONTACT_RANGE * pair->gap, furthest = range + CONTACT_LOOK_AHEAD * each->moved;
        const int first_contact = tester->chunk->contacts.count;
        float least = INFINITY;
        for (int kind = 0; kind < QUERY_KINDS; kind++)
            for (const query_batch *batch = &tester->batch[kind]; next[kind] < each->end[kind]; next[kind]++) {
                least = float_min(least, batch->separation[next[kind]]);
                if (batch->separation[next[kind]] < furthest) consider_contact(tester, pair, batch, next[kind]);
            }
        pair_state_renew(&pair->state, least, range, float_min(pair->gap, least));
        pair->state.first_contact = first_contact;
        pair->state.contact_count = tester->chunk->contacts.count - first_contact;
    }
    tester->batch[NODE_FACE].count = tester->batch[EDGE_EDGE].count = tester->waiting_count = 0;
}

static void queue_for_contacts(pair_tester *tester, cached_pair *pair, float moved) {
    if (is_full(tester) || tester->waiting_count == QUERY_BATCH) find_contacts(tester);
    add_queries(tester, pair);
    tester->waiting[tester->waiting_count++] =
        (waiting_pair){pair, moved, {tester->batch[NODE_FACE].count, tester->batch[EDGE_EDGE].count}};
}

/* ---- A chunk ---- */

/* A pair that was not culled. */
typedef struct {
    cached_pair *pair;
    float moved; /* m: its relative motion */
    pair_need need;
} due_pair;

/* Culls the pairs that the kernel left, one by one. Lists those that remain, and returns their number. */
static int list_due_pairs(pair_tester *tester, due_pair due[DEFORMABLE_PAIRS_GRAIN]) {
    const narrow_pass *pass = tester->pass;
    const patch *patches = tester->swept->patches.at;
    narrow_chunk *chunk = tester->chunk;
    int count = 0;
    for (int i = 0; i < chunk->visited.count; i++) {
        cached_pair *pair = &pass->cache->pairs.at[chunk->visited.at[i]];
        if (pair->gap == 0) continue;
        const int a = pair->patch[0], b = pair->patch[1];
        const float gap = pair->gap < 0 ? patch_mean_gap(&patches[a], &patches[b]) : pair->gap;
        const float moved = vec3_length(cached_pair_relative_move(pair, pass->moves));
        const pair_need need =
            pass_cull(pass->kind, &pair->state, moved, gap, pass->is_corrected[a] | pass->is_corrected[b]);
        if (need == PAIR_CULLED) {
            if (pair->state.contact_count > 0) pass_keep_contacts(pass, &pair->state, chunk);
            continue;
        }
        if (pair->gap < 0) pair->gap = find_gap(tester, pair);
        if (pair->gap == 0)
            pair->state.contact_count = 0;
        else
            due[count++] = (due_pair){pair, moved, need};
    }
    return count;
}

void deformable_pairs_test(const narrow_pass *pass, int begin, int end, narrow_chunk *chunk) {
    ASSERT(end - begin <= DEFORMABLE_PAIRS_GRAIN);
    if (!list_renew(&chunk->visited, end - begin)) {
        chunk->out_of_memory = true;
        return;
    }
    KERNEL_FOR(pass->cpu, pass_cull_idle_pairs)(&(pair_culling){pass, &chunk->visited}, begin, end);

    pair_tester tester; /* too large to zero */
    tester.pass = pass, tester.swept = pass->swept, tester.chunk = chunk, tester.waiting_count = 0;
    for (int kind = 0; kind < QUERY_KINDS; kind++) tester.batch[kind].kind = kind, tester.batch[kind].count = 0;
    due_pair due[DEFORMABLE_PAIRS_GRAIN];
    const int due_count = list_due_pairs(&tester, due);
    for (int i = 0; i < due_count; i++)
        if (due[i].need == PAIR_NEEDS_CCD) queue_for_impacts(&tester, due[i].pair);
    find_impacts(&tester);
    for (int i = 0; i < due_count; i++) queue_for_contacts(&tester, due[i].pair, due[i].moved);
    find_contacts(&tester);
}
