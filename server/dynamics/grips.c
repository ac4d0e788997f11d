/* From an interval's contacts to the solver's batches. */
#include "dynamics/grips.h"

#include "dynamics/pin_constraint.h"

/* 1/s, in gaps: how fast a contact that began short of its gap opens up to it. */
static const float RECOVERY = 20;

/* Forces, in solid_force_scale. A contact yields as a spring that the first would close, so that cloth with no room
 * bears a finite load. A timid one stops opening at the second. */
static const float CRUSHING = 20, GENTLE = 0.005F;

enum { MOST_OPEN = 32 }; /* batches that are being filled */

static bool is_single(const contact *touch) { return touch->vertex[0] == touch->vertex[1]; }

static int corners_of(const contact *touch) { return is_single(touch) ? 1 : 4; }

/* ---- One contact ---- */

INLINE float firmness_of(const collision *set, int vertex) {
    return solid_force_scale(collision_cloth_of(set, vertex), collision_own_index(set, vertex));
}

/* m/s: the weighted velocity of its pins, over the other surface's. */
static vec3 driven_velocity(const collision *set, const contact *touch, vec3 rigid_velocity) {
    vec3 driven = -rigid_velocity;
    for (int i = 0; i < corners_of(touch); i++) {
        const int vertex = touch->vertex[i];
        if (collision_is_loose(set, vertex)) continue;
        driven += vec3_load(collision_cloth_of(set, vertex)->nodes->velocity, collision_own_index(set, vertex)) *
                  touch->weights[i];
    }
    return driven;
}

/* Pins that are about to drive a contact shut give way. Those that merely stand in it leave it as it is. */
static void mind_pins(const collision *set, const contact *touch, vec3 apart, vec3 move, float left) {
    const float closing = -vec3_dot(move, touch->normal), distance = vec3_dot(apart, touch->normal);
    if (touch->timid || closing < LEAST_WEIGHT * touch->full_gap || distance - closing > touch->gap) return;
    for (int i = 0; i < 4; i++)
        if (touch->weights[i] != 0)
            pins_make_compliant(collision_cloth_of(set, touch->vertex[i]), collision_own_index(set, touch->vertex[i]),
                                left);
}

/* m: the weighted sum as the interval begins. *surface is the obstacle's velocity, if there is one. */
static vec3 apart_of(const collision *set, const contact *touch, float span, vec3 *rigid_velocity) {
    const quad_int origin = set->vertices.at[touch->vertex[0]].start;
    vec3 apart = *rigid_velocity = vec3_all(0);
    for (int i = 1; i < corners_of(touch); i++)
        apart += collision_metres(set, set->vertices.at[touch->vertex[i]].start - origin) * touch->weights[i];
    if (touch->obstacle == NO_OBSTACLE) return apart;
    double point[3];
    *rigid_velocity = solid_velocity(set, &set->solids.at[touch->obstacle], touch->point, span, point);
    for (int axis = 0; axis < 3; axis++) point[axis] = origin[axis] * (double)set->unit - point[axis];
    return apart + vec3_of(point);
}

static void fill_lane(const collision *set, contact *touch, float span, float left, grips *hold) {
    const int lane = hold->count++;
    vec3 rigid_velocity;
    const vec3 apart = apart_of(set, touch, span, &rigid_velocity);
    const float pull = float_max(firmness_of(set, touch->vertex[0]), firmness_of(set, touch->vertex[3]));
    const bool on_pins = collision_is_on_pins(set, touch->vertex, touch->weights);
    const bool given_up = touch->timid && vec3_dot(touch->force, touch->normal) > GENTLE * pull;
    if (on_pins) mind_pins(set, touch, apart, driven_velocity(set, touch, rigid_velocity) * span, left);
    hold->source[lane] = touch;
    wide3_set_lane(&hold->normal, lane, touch->normal);
    wide3_set_lane(&hold->apart, lane, apart);
    wide3_set_lane(&hold->surface, lane, rigid_velocity);
    wide3_set_lane(&hold->force, lane, touch->force);
    hold->softness[lane] = touch->full_gap / (CRUSHING * pull);
    hold->gap[lane] = touch->gap;
    hold->full_gap[lane] = touch->full_gap;
    hold->opening[lane] = on_pins || given_up ? 0 : RECOVERY * touch->full_gap;
    hold->friction[lane] = touch->friction;
    for (int i = 0; i < grips_corners(hold); i++) hold->corner[i].weight[lane] = touch->weights[i];
    if (hold->single) return;
    wide3_set_lane(&hold->edge, lane, touch->edge);
    hold->round[lane] = -(int32_t)touch->round;
}

/* ---- Batches, by greedy colouring ---- */

/* Spare lanes repeat the first one's vertices. */
static void close_batch(contact_solver *solver, int open[MOST_OPEN], int colour) {
    grips *hold = &solver->batches.at[open[colour]];
    for (int i = 0; i < grips_corners(hold); i++)
        for (int lane = 0; lane < LANES; lane++) {
            const int32_t slot = hold->corner[i].slot[lane] = hold->corner[i].slot[lane < hold->count ? lane : 0];
            solver->open_in.at[slot] &= ~(1U << colour);
            solver->row_is_used.at[slot / LANES] = true;
        }
    open[colour] = -1;
}

/* Enters a contact's vertices in the first open batch that has none of them, and returns its colour; -1 if memory ran
 * out. */
static int find_room(const collision *set, const contact *touch, int open[MOST_OPEN]) {
    contact_solver *solver = set->solver;
    const int count = corners_of(touch);
    uint32_t taken = 0;
    for (int i = 0; i < count; i++) taken |= solver->open_in.at[set->vertices.at[touch->vertex[i]].slot];
    if (taken == UINT32_MAX) close_batch(solver, open, 0);
    const int colour = taken == UINT32_MAX ? 0 : __builtin_ctz(~taken);
    if (open[colour] < 0) {
        if (!list_push(&solver->batches, ((grips){.single = count == 1}))) return -1;
        open[colour] = solver->batches.count - 1;
    }
    grips *hold = &solver->batches.at[open[colour]];
    for (int i = 0; i < count; i++) {
        const int32_t slot = hold->corner[i].slot[hold->count] = set->vertices.at[touch->vertex[i]].slot;
        solver->open_in.at[slot] |= 1U << colour;
    }
    return colour;
}

static bool batch_bucket(const collision *set, int bucket, float span, float left) {
    contact_solver *solver = set->solver;
    int open[MOST_OPEN];
    for (int colour = 0; colour < MOST_OPEN; colour++) open[colour] = -1;
    for (int i = solver->first_in_bucket.at[bucket]; i >= 0; i = solver->next_in_bucket.at[i], solver->contacts++) {
        const int colour = find_room(set, &set->contacts.at[i], open);
        if (colour < 0 || host_has_stopped_at(solver->contacts)) return false;
        grips *hold = &solver->batches.at[open[colour]];
        fill_lane(set, &set->contacts.at[i], span, left, hold);
        if (hold->count == LANES) close_batch(solver, open, colour);
    }
    for (int colour = 0; colour < MOST_OPEN; colour++)
        if (open[colour] >= 0) close_batch(solver, open, colour);
    return true;
}

/* ---- Districts ---- */

/* Skips as much of a list as one district's thread may prefetch of the next's. False if memory ran out. */
#define leave_room(list) list_extend(list, pool_chunks(POOL_PREFETCHED_BYTES, sizeof *(list)->at))

static bool number_districts(const collision *set, int leader) {
    contact_solver *solver = set->solver;
    if (!list_renew(&solver->first_district, set->cloth_count)) return false;
    int count = 0;
    for (int member = leader; member >= 0; member = set->next_in_group[member]) {
        solver->first_district.at[member] = count;
        count += nodes_chunks(set->cloths[member].nodes);
    }
    return list_renew(&solver->districts, count + 1);
}

/* Vertices are numbered cloth by cloth, so the lowest and the highest tell. */
static int district_of(const collision *set, const contact *touch) {
    const int32_t *vertex = touch->vertex;
    const int lowest = int_min(int_min(vertex[0], vertex[1]), int_min(vertex[2], vertex[3]));
    const int highest = int_max(int_max(vertex[0], vertex[1]), int_max(vertex[2], vertex[3]));
    const int index = set->vertices.at[lowest].cloth;
    const solid *fabric = &set->cloths[index];
    const int own = collision_own_index(set, lowest), chunk = own / fabric->nodes->grain;
    const bool within = own + (highest - lowest) < nodes_chunk_end(fabric->nodes, chunk);
    return within ? set->solver->first_district.at[index] + chunk : set->solver->districts.count - 1;
}

/* A district has two buckets. The second is for single vertices on obstacles, which so have the last word. */
static bool sort_into_buckets(const collision *set, int leader) {
    contact_solver *solver = set->solver;
    if (!list_renew(&solver->first_in_bucket, 2 * solver->districts.count) ||
        !list_renew(&solver->next_in_bucket, set->contacts.count))
        return false;
    for (int i = 0; i < solver->first_in_bucket.count; i++) solver->first_in_bucket.at[i] = -1;
    for (int i = solver->first.at[leader]; i >= 0; i = solver->next.at[i]) {
        const contact *touch = &set->contacts.at[i];
        int32_t *first = &solver->first_in_bucket.at[2 * district_of(set, touch) + is_single(touch)];
        solver->next_in_bucket.at[i] = *first;
        *first = i;
    }
    return true;
}

static bool list_rows(const collision *set, district *area, const moving_vertex *vertices) {
    contact_solver *solver = set->solver;
    const solid *fabric = area->fabric;
    const int begin = area->chunk * fabric->nodes->grain, end = nodes_chunk_end(fabric->nodes, area->chunk);
    area->first_row = solver->rows.count;
    FOR_EACH_EIGHT (own, fabric->nodes, begin, end) {
        if (!solver->row_is_used.at[vertices[own].slot / LANES]) continue;
        solver->row_is_used.at[vertices[own].slot / LANES] = false;
        if (!list_push(&solver->rows, ((vertex_row){.fabric = area->fabric, .own = own, .slot = vertices[own].slot})))
            return false;
        wide_int *start = solver->rows.at[solver->rows.count - 1].start;
        for (int lane = 0; lane < int_min(LANES, fabric->nodes->count - own); lane++)
            UNROLLED for (int axis = 0; axis < 3; axis++) start[axis][lane] = vertices[own + lane].start[axis];
    }
    area->end_row = solver->rows.count;
    return leave_room(&solver->rows);
}

static bool list_cloth_rows(const collision *set, int member) {
    contact_solver *solver = set->solver;
    solid *fabric = &set->cloths[member];
    for (int chunk = 0; chunk < nodes_chunks(fabric->nodes); chunk++) {
        district *area = &solver->districts.at[solver->first_district.at[member] + chunk];
        area->fabric = fabric;
        area->chunk = chunk;
        if (!list_rows(set, area, set->vertices.at + fabric->first_node)) return false;
    }
    solver->vertices += fabric->nodes->count;
    return true;
}

static bool batch_district(const collision *set, int index, float span, float left) {
    contact_solver *solver = set->solver;
    const int first = solver->batches.count;
    if (!batch_bucket(set, 2 * index, span, left) || !batch_bucket(set, 2 * index + 1, span, left)) return false;
    solver->districts.at[index] = (district){.first_batch = first, .end_batch = solver->batches.count};
    return leave_room(&solver->batches);
}

bool grips_lay_out(collision *set, int leader, float span, float left) {
    contact_solver *solver = set->solver;
    if (!number_districts(set, leader) || !sort_into_buckets(set, leader)) return false;
    solver->batches.count = solver->rows.count = solver->vertices = 0;
    for (int index = 0; index < solver->districts.count; index++)
        if (!batch_district(set, index, span, left)) return false;
    for (int member = leader; member >= 0; member = set->next_in_group[member])
        if (!list_cloth_rows(set, member)) return false;
    return true;
}
