/* Cloth against cloth: a pair of patches whose watch has run out is taken apart into probes. */
#include "collision/probes.h"

#include "math/wide.h"

/* A pair that lies near in the rest shape gets this share of that distance as its gap, so that it is not pushed apart.
 * If that leaves under a share of the usual gap, it does not collide at all. */
static const float OF_REST_DISTANCE = 0.5F, NARROWEST = 0.05F;

/* Edges whose angle has a greater cosine roll round each other as they slide. */
static const float SIDE_BY_SIDE = 0.97F;

enum {
    MOST_PROBES_A_PAIR = PATCH_EDGES * PATCH_EDGES, /* of one kind */
    MOST_AWAKE = PROBE_BATCH,
};

/* A pair whose probes are waiting. */
typedef struct {
    patch_pair *pair;
    float moved;
    int end[PROBE_KINDS]; /* of its probes */
} awake_pair;

typedef struct {
    const examination *look;
    const collision *set;
    findings *found;
    probe_batch batch[PROBE_KINDS];
    awake_pair awake[MOST_AWAKE];
    int awake_count;
} workbench;

static void add_vertex_probes(probe_batch *batch, const patch *const both[2], int with_faces) {
    const patch *owner = both[!with_faces], *other = both[with_faces];
    for (unsigned owned = owner->corners_owned; owned; owned &= owned - 1)
        for (int face = 0; face < (other->face_count > 1 ? 2 : 1); face++) {
            int32_t vertex = owner->corner[__builtin_ctz(owned)], a = other->corner[PATCH_FACE[face][0]];
            int32_t b = other->corner[PATCH_FACE[face][1]], c = other->corner[PATCH_FACE[face][2]];
            batch->at[batch->count] = (probe){{vertex, a, b, c}, (uint8_t)with_faces, (uint8_t)face};
            batch->count += vertex != a && vertex != b && vertex != c;
        }
}

static void add_edge_probes(probe_batch *batch, const patch *const both[2]) {
    for (unsigned first = both[0]->edges_owned; first; first &= first - 1) {
        const uint8_t *ends = PATCH_EDGE[__builtin_ctz(first)];
        const int32_t a = both[0]->corner[ends[0]], b = both[0]->corner[ends[1]];
        for (unsigned second = both[0] == both[1] ? first & (first - 1) : both[1]->edges_owned; second;
             second &= second - 1) {
            ends = PATCH_EDGE[__builtin_ctz(second)];
            const int32_t c = both[1]->corner[ends[0]], d = both[1]->corner[ends[1]];
            batch->at[batch->count] = (probe){{a, b, c, d}, 0, 0};
            batch->count += a != c && a != d && b != c && b != d;
        }
    }
}

static void add_probes(const collision *set, const patch_pair *pair, probe_batch batch[PROBE_KINDS]) {
    const patch *const both[2] = {&set->patches.at[pair->patch[0]], &set->patches.at[pair->patch[1]]};
    add_vertex_probes(&batch[VERTEX_FACE], both, 0);
    if (both[0] != both[1]) add_vertex_probes(&batch[VERTEX_FACE], both, 1);
    add_edge_probes(&batch[EDGE_EDGE], both);
}

/* Fills out the last vector with copies. */
static void run(probe_batch *batch, pool_task *kernel) {
    for (int i = batch->count; i % LANES != 0; i++) {
        batch->gap[i] = batch->gap[0];
        for (int corner = 0; corner < 3; corner++) {
            batch->offset[corner][i] = batch->offset[corner][0];
            batch->change[corner][i] = batch->change[corner][0];
        }
    }
    kernel(batch, 0, batch->count);
}

static vec3 rest_point(const collision *set, int vertex) {
    return collision_cloth_of(set, vertex)->surface.deformable.rest[collision_own_index(set, vertex)];
}

/* The batches must be empty. */
static float rest_distance(workbench *bench, const patch_pair *pair) {
    float least = INFINITY;
    add_probes(bench->set, pair, bench->batch);
    for (probe_batch *batch = bench->batch; batch < bench->batch + PROBE_KINDS; batch++) {
        for (int i = 0; i < batch->count; i++)
            for (int corner = 0; corner < 3; corner++)
                batch->offset[corner][i] = rest_point(bench->set, batch->at[i].vertex[corner + 1]) -
                                           rest_point(bench->set, batch->at[i].vertex[0]);
        run(batch, KERNEL_FOR(bench->look->cpu, probes_measure));
        for (int i = 0; i < batch->count; i++) least = float_min(least, batch->apart[i]);
        batch->count = 0;
    }
    return least;
}

static bounds rest_bounds(const collision *set, const patch *shape) {
    bounds around = bounds_none();
    for (int i = 0; i < PATCH_CORNERS; i++) around = bounds_with(around, rest_point(set, shape->corner[i]));
    return around;
}

static quad weights_of(const probe_batch *batch, int i) {
    return (quad){batch->weights[0][i], batch->weights[1][i], batch->weights[2][i], batch->weights[3][i]};
}

static vec3 normal_of(const probe_batch *batch, int i) {
    return (vec3){batch->normal[0][i], batch->normal[1][i], batch->normal[2][i], 0};
}

/* Of the vertices after the first. */
static vec3 weighted_sum(quad weights, const vec3 (*vectors)[PROBE_BATCH], int i) {
    return vectors[0][i] * weights[1] + vectors[1][i] * weights[2] + vectors[2][i] * weights[3];
}

/* Vertices in one zone move as a rigid body. */
static bool move_as_one(const collision *set, const int32_t vertex[4]) {
    const moving_vertex *all = set->vertices.at;
    int32_t zone = all[vertex[0]].zone;
    return zone >= 0 && all[vertex[1]].zone == zone && all[vertex[2]].zone == zone && all[vertex[3]].zone == zone;
}

static void prove_batch(workbench *bench, probe_batch *batch) {
    const collision *set = bench->set;
    for (int i = 0; i < batch->count; i++) {
        const moving_vertex *first = &set->vertices.at[batch->at[i].vertex[0]];
        for (int corner = 0; corner < 3; corner++) {
            const moving_vertex *other = &set->vertices.at[batch->at[i].vertex[corner + 1]];
            batch->offset[corner][i] = collision_metres(set, other->start - first->start);
            batch->change[corner][i] = other->move - first->move;
        }
    }
    run(batch, KERNEL_FOR(bench->look->cpu, probes_prove));
    for (int i = 0; i < batch->count; i++) {
        const int32_t *vertex = batch->at[i].vertex;
        if (!batch->crosses[i] || move_as_one(set, vertex)) continue;
        crossing hit = {{vertex[0], vertex[1], vertex[2], vertex[3]},
                        weights_of(batch, i),
                        normal_of(batch, i),
                        .parting = REPAIRED_GAP * batch->gap[i],
                        .obstacle = NO_OBSTACLE};
        hit.needed = hit.parting - vec3_dot(weighted_sum(hit.weights, batch->offset, i), hit.normal);
        bench->found->out_of_memory |= !list_push(&bench->found->crossings, hit);
    }
    batch->count = 0;
}

static void prove_all(workbench *bench) {
    for (int kind = 0; kind < PROBE_KINDS; kind++) prove_batch(bench, &bench->batch[kind]);
}

static bool is_full(const workbench *bench) {
    return int_max(bench->batch[0].count, bench->batch[1].count) + MOST_PROBES_A_PAIR >= PROBE_BATCH;
}

static void prove_pair(workbench *bench, const patch_pair *pair) {
    if (is_full(bench)) prove_all(bench);
    const int before[PROBE_KINDS] = {bench->batch[0].count, bench->batch[1].count};
    add_probes(bench->set, pair, bench->batch);
    for (int kind = 0; kind < PROBE_KINDS; kind++)
        for (int i = before[kind]; i < bench->batch[kind].count; i++) bench->batch[kind].gap[i] = pair->gap;
}

/* Whether the face's contact on its edge or corner is this face's to make: others that have it find it too. `used` has
 * a bit for each of its corners that has weight. */
static bool owns_feature(const patch *shape, int face, unsigned used) {
    unsigned corners = 0;
    for (int i = 0; i < 3; i++) corners |= (used >> i & 1U) << PATCH_FACE[face][i];
    if (shape->corner[1] == shape->corner[2] && corners & 6U) corners = (corners & 1U) | 2U; /* a segment */
    if (face == 1 && !(corners & 8U)) return false;                                          /* the first has it too */
    if ((corners & (corners - 1)) == 0) return shape->corners_owned & corners;
    for (int i = 0; i < PATCH_EDGES && shape->corner[1] != shape->corner[2]; i++)
        if (corners == (1U << PATCH_EDGE[i][0] | 1U << PATCH_EDGE[i][1])) return shape->edges_owned >> i & 1;
    return true;
}

/* False if another probe makes this contact. Edges that meet at an end are a vertex against a face. */
static bool shape_contact(const collision *set, const patch_pair *pair, const probe_batch *batch, int i,
                          contact *made) {
    const unsigned used = quad_bits(made->weights * made->weights > LEAST_WEIGHT * LEAST_WEIGHT);
    const bool uses_all = used == 0xf;
    if (batch->kind == EDGE_EDGE && uses_all) {
        made->edge = vec3_unit(batch->offset[0][i]);
        made->round = fabsf(vec3_dot(made->edge, vec3_unit(batch->offset[2][i] - batch->offset[1][i]))) > SIDE_BY_SIDE;
    }
    if (batch->kind == EDGE_EDGE || uses_all) return uses_all;
    const probe *asked = &batch->at[i];
    if (!owns_feature(&set->patches.at[pair->patch[asked->patch]], asked->face, used >> 1)) return false;
    made->round = true;
    made->edge =
        vec3_unit(batch->offset[31 - __builtin_clz(used >> 1)][i] - batch->offset[__builtin_ctz(used >> 1)][i]);
    return true;
}

static float friction_between(const collision *set, int a, int b) {
    return (float)surface_friction(&collision_cloth_of(set, a)->surface.material,
                                   &collision_cloth_of(set, b)->surface.material);
}

static void consider_contact(workbench *bench, const patch_pair *pair, const probe_batch *batch, int i) {
    const collision *set = bench->set;
    const int32_t *vertex = batch->at[i].vertex;
    contact made = {.vertex = {vertex[0], vertex[1], vertex[2], vertex[3]},
                    .weights = weights_of(batch, i),
                    .normal = normal_of(batch, i),
                    .obstacle = NO_OBSTACLE,
                    .full_gap = pair->gap};
    if (!shape_contact(set, pair, batch, i, &made)) return;
    vec3 moved = {0};
    for (int corner = 0; corner < 4; corner++) moved += set->vertices.at[vertex[corner]].move * made.weights[corner];
    float closing = float_max(-vec3_dot(moved, made.normal), 0);
    float distance = vec3_dot(weighted_sum(made.weights, batch->offset, i), made.normal);
    if (distance < COINCIDENT * pair->gap || distance - LOOK_AHEAD * closing > CONTACT_RANGE * pair->gap) return;
    made.friction = friction_between(set, vertex[0], vertex[3]);
    findings_add_contact(set, &pair->state, made, distance, bench->found);
}

/* Gives each waiting pair its contacts and a new watch. */
static void renew_all(workbench *bench) {
    const collision *set = bench->set;
    for (probe_batch *batch = bench->batch; batch < bench->batch + PROBE_KINDS; batch++) {
        for (int i = 0; i < batch->count; i++) {
            const int32_t *vertex = batch->at[i].vertex;
            for (int corner = 0; corner < 3; corner++)
                batch->offset[corner][i] =
                    collision_metres(set, set->vertices.at[vertex[corner + 1]].end - set->vertices.at[vertex[0]].end);
        }
        run(batch, KERNEL_FOR(bench->look->cpu, probes_measure));
        batch->count = 0;
    }
    int next[PROBE_KINDS] = {0};
    for (const awake_pair *awake = bench->awake; awake < bench->awake + bench->awake_count; awake++) {
        patch_pair *pair = awake->pair;
        const float range = CONTACT_RANGE * pair->gap, worth_a_look = range + LOOK_AHEAD * awake->moved;
        const int first_contact = bench->found->contacts.count;
        float least = INFINITY;
        for (int kind = 0; kind < PROBE_KINDS; kind++)
            for (const probe_batch *batch = &bench->batch[kind]; next[kind] < awake->end[kind]; next[kind]++) {
                least = float_min(least, batch->apart[next[kind]]);
                if (batch->apart[next[kind]] < worth_a_look) consider_contact(bench, pair, batch, next[kind]);
            }
        watch_renew(&pair->state, least, range, pair->gap);
        pair->state.first_contact = first_contact;
        pair->state.contact_count = bench->found->contacts.count - first_contact;
    }
    bench->awake_count = 0;
}

static void renew_pair(workbench *bench, patch_pair *pair, float moved) {
    if (is_full(bench) || bench->awake_count == MOST_AWAKE) renew_all(bench);
    add_probes(bench->set, pair, bench->batch);
    bench->awake[bench->awake_count++] = (awake_pair){pair, moved, {bench->batch[0].count, bench->batch[1].count}};
}

static float usual_gap(const collision *set, const patch_pair *pair) {
    return (set->patches.at[pair->patch[0]].gap + set->patches.at[pair->patch[1]].gap) / 2;
}

static void settle_gap(workbench *bench, patch_pair *pair) {
    const collision *set = bench->set;
    const patch *a = &set->patches.at[pair->patch[0]], *b = &set->patches.at[pair->patch[1]];
    const float usual = pair->gap = usual_gap(set, pair);
    if (collision_cloth_of(set, a->corner[0]) != collision_cloth_of(set, b->corner[0])) return;
    if (tangles_include(set, a, b)) {
        pair->gap = 0;
        return;
    }
    if (!bounds_overlap(bounds_grown(rest_bounds(set, a), usual / OF_REST_DISTANCE), rest_bounds(set, b))) return;
    pair->gap = float_min(usual, OF_REST_DISTANCE * rest_distance(bench, pair));
    if (pair->gap < NARROWEST * usual) pair->gap = 0;
}

INLINE float relative_move(const collision *set, const patch_pair *pair) {
    return vec3_length(pair_relative_move(set->moves.at, pair));
}

typedef struct {
    patch_pair *pair;
    watch_verdict verdict;
} due_pair;

/* Spends the watches of the pairs that the sieve left, and lists those that ran out. Returns their number. */
static int list_due(workbench *bench, due_pair due[PAIR_GRAIN]) {
    const collision *set = bench->set;
    findings *found = bench->found;
    int count = 0;
    for (int i = 0; i < found->near.count; i++) {
        patch_pair *pair = &set->pairs.at[found->near.at[i]];
        if (pair->gap == 0) continue;
        bool repaired = set->repaired.at[pair->patch[0]] | set->repaired.at[pair->patch[1]];
        float gap = pair->gap < 0 ? usual_gap(set, pair) : pair->gap;
        watch_verdict verdict = watch_spend(&pair->state, relative_move(set, pair), gap, bench->look->why, repaired);
        if (verdict == WATCH_ON) {
            if (pair->state.contact_count > 0) watch_keep_contacts(set, &pair->state, found);
            continue;
        }
        if (pair->gap < 0) settle_gap(bench, pair);
        if (pair->gap == 0)
            pair->state.contact_count = 0;
        else
            due[count++] = (due_pair){pair, verdict};
    }
    return count;
}

void pairs_examine(const examination *look, int begin, int end, findings *found) {
    const collision *set = look->set;
    workbench bench;
    bench.look = look, bench.set = set, bench.found = found, bench.awake_count = 0;
    for (int kind = 0; kind < PROBE_KINDS; kind++) bench.batch[kind].kind = kind, bench.batch[kind].count = 0;

    if (!list_renew(&found->near, end - begin)) {
        found->out_of_memory = true;
        return;
    }
    KERNEL_FOR(look->cpu, watches_sift)(&(watch_sieve){set, &found->near}, begin, end);
    due_pair due[PAIR_GRAIN];
    const int due_count = list_due(&bench, due);
    for (int i = 0; i < due_count; i++)
        if (due[i].verdict == WATCH_PROVE) prove_pair(&bench, due[i].pair);
    prove_all(&bench);
    for (int i = 0; i < due_count; i++) renew_pair(&bench, due[i].pair, relative_move(set, due[i].pair));
    renew_all(&bench);
}
