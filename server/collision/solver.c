/* Contacts with Coulomb friction, by one Gauss-Seidel pass of impulses in each substep. Each starts from the force that
 * it ended the last substep with (Catto 2005), so a load is borne in full and what sticks does not creep. */
#include "base/forest.h"
#include "collision/parts.h"

#include <string.h>

/* The share of an overlap that one substep takes out, beyond an allowance in gaps. It shifts the vertices and leaves
 * their velocity alone: as a velocity it would be carried into the next substep, and a deep pile would bounce. */
static const float PUSH_OUT = 0.1F, OVERLAP_ALLOWED = 0.01F;

/* 1/s, in gaps: how fast a contact that began short of its gap opens up to it. */
static const float RECOVERY = 20;

/* Forces, in cloth_firmness. A contact yields as a spring that the first would close, so that cloth with no room bears
 * a finite load. A timid one stops opening at the second. */
static const float CRUSHING = 20, GENTLE = 0.005F;

/* A vertex that has contacts. */
typedef struct {
    vec3 velocity, moved; /* m/s; m since the interval began */
    vec3 lightness;       /* 1/kg, by axis: less where dashpots hold it */
    vec3 arrived;         /* m: `moved` as the pass began */
    vec3 given;           /* m/s: the velocity that the pass began with */
    vec3 carried;         /* m/s²: what its contacts gave it in the last substep */
    quad_int start;
    cloth *fabric;
    int32_t vertex, own;
    bool near_wall;
} slot;

/* A contact, made ready for one interval. */
typedef struct {
    quad weights;
    vec3 normal, edge;
    vec3 apart;          /* m: the weighted sum as the interval begins */
    vec3 surface;        /* m/s: of an obstacle */
    vec3 force, impulse; /* N in the last substep; N s in the interval */
    slot *slots[4];
    float normal_mass, sliding_mass; /* kg */
    float softness;                  /* m/N */
    float gap, full_gap, opening, friction;
    bool round, single;
    contact *source;
} grip;

struct contact_solver {
    LIST(slot) slots;
    LIST(grip) grips;
    index_list first, next; /* the contacts of each group, as a chain */
    float elapsed;          /* s of the interval */
};

contact_solver *solver_create(void) { return calloc(1, sizeof(contact_solver)); }

void solver_destroy(contact_solver *solver) {
    if (!solver) return;
    list_free(&solver->slots);
    list_free(&solver->grips);
    list_free(&solver->first);
    list_free(&solver->next);
    free(solver);
}

/* ---- Groups ---- */

bool solver_begin_interval(collision *set) {
    contact_solver *solver = set->solver;
    if (!list_renew(&solver->first, set->cloth_count) || !list_renew(&solver->next, set->contacts.count)) return false;
    for (int i = 0; i < set->cloth_count; i++) {
        set->group[i] = i;
        set->next_in_group[i] = solver->first.at[i] = -1;
    }
    for (const contact *touch = set->contacts.at; touch < set->contacts.at + set->contacts.count; touch++) {
        forest_join(set->group, set->vertices.at[touch->vertex[0]].cloth, set->vertices.at[touch->vertex[3]].cloth);
    }
    for (int i = 0; i < set->cloth_count; i++) {
        int leader = set->group[i] = forest_root(set->group, i);
        if (leader == i) continue;
        set->next_in_group[i] = set->next_in_group[leader];
        set->next_in_group[leader] = i;
    }
    for (int i = set->contacts.count - 1; i >= 0; i--) {
        int32_t *first = &solver->first.at[set->group[set->vertices.at[set->contacts.at[i].vertex[0]].cloth]];
        solver->next.at[i] = *first;
        *first = i;
    }
    return true;
}

/* ---- Making ready ---- */

static float firmness_of(const collision *set, int vertex) {
    return cloth_firmness(collision_cloth_of(set, vertex), collision_own_index(set, vertex));
}

static grip measure(const collision *set, contact *touch, float span) {
    grip made = {.weights = touch->weights,
                 .normal = touch->normal,
                 .edge = touch->edge,
                 .force = touch->force,
                 .gap = touch->gap,
                 .full_gap = touch->full_gap,
                 .opening = RECOVERY * touch->full_gap,
                 .friction = touch->friction,
                 .round = touch->round,
                 .single = touch->vertex[0] == touch->vertex[1],
                 .source = touch};
    const quad_int origin = set->vertices.at[touch->vertex[0]].start;
    for (int i = 1; i < 4; i++)
        made.apart += collision_metres(set, set->vertices.at[touch->vertex[i]].start - origin) * touch->weights[i];
    if (touch->obstacle != NO_OBSTACLE) {
        double point[3];
        made.surface = solid_velocity(set, &set->solids.at[touch->obstacle], touch->point, span, point);
        for (int axis = 0; axis < 3; axis++)
            made.apart[axis] += (float)(origin[axis] * (double)set->unit - point[axis]);
    }
    float pull = float_max(firmness_of(set, touch->vertex[0]), firmness_of(set, touch->vertex[3]));
    made.softness = touch->full_gap / (CRUSHING * pull);
    if (touch->timid && vec3_dot(touch->force, touch->normal) > GENTLE * pull) made.opening = 0;
    return made;
}

/* Pins that are about to drive a contact shut give way. Those that merely stand in it leave it as it is. */
static void mind_pins(const collision *set, grip *hold, float span, float left) {
    const int32_t *vertex = hold->source->vertex;
    const quad squares = hold->weights * hold->weights;
    float loose = 0;
    vec3 driven = -hold->surface;
    for (int i = 0; i < 4; i++)
        if (collision_lightness(set, vertex[i]) > 0)
            loose += squares[i];
        else
            driven += vec3_load(collision_cloth_of(set, vertex[i])->velocity, collision_own_index(set, vertex[i])) *
                      hold->weights[i];
    if (loose >= LEAST_LOOSE * (squares[0] + squares[1] + squares[2] + squares[3])) return;
    hold->opening = 0;
    float closing = -vec3_dot(driven, hold->normal) * span, distance = vec3_dot(hold->apart, hold->normal);
    if (hold->source->timid || closing < LEAST_WEIGHT * hold->full_gap || distance - closing > hold->gap) return;
    for (int i = 0; i < 4; i++)
        if (squares[i] > 0) cloth_tow(collision_cloth_of(set, vertex[i]), collision_own_index(set, vertex[i]), left);
}

static bool is_near_wall(const cloth *fabric, quad_int at) {
    const float near = fabric->edge / (float)fabric->unit;
    for (int axis = 0; axis < fabric->setting.box->dimensions; axis++)
        if ((float)int_min(at[axis] - fabric->low[axis], fabric->high[axis] - at[axis]) < near) return true;
    return false;
}

/* There is room for it. */
static slot *slot_for(collision *set, int index) {
    moving_vertex *vertex = &set->vertices.at[index];
    if (vertex->slot >= 0) return &set->solver->slots.at[vertex->slot];
    vertex->slot = set->solver->slots.count++;
    cloth *fabric = collision_cloth_of(set, index);
    slot made = {.start = vertex->start, .fabric = fabric, .vertex = index, .own = collision_own_index(set, index)};
    if (collision_lightness(set, index) > 0) {
        made.lightness =
            vec3_all(1) / (fabric->mass[made.own] + fabric->last_substep * vec3_load(fabric->drag, made.own));
        made.near_wall = is_near_wall(fabric, vertex->start);
    }
    set->solver->slots.at[vertex->slot] = made;
    return &set->solver->slots.at[vertex->slot];
}

/* A contact that is nearly all on pins would be a long lever on the rest, so it is taken to give more than it does. */
static void weigh(collision *set, grip *hold) {
    vec3 give = {0};
    float lightest = 0, squares = 0;
    for (int i = 0; i < 4; i++) {
        slot *held = hold->slots[i] = slot_for(set, hold->source->vertex[i]);
        give += held->lightness * (hold->weights[i] * hold->weights[i]);
        squares += hold->weights[i] * hold->weights[i];
        lightest = float_max(lightest, held->lightness[0]);
    }
    float most = float_max(float_max(give[0], give[1]), give[2]);
    if (most == 0) hold->force = vec3_all(0);
    for (int i = 0; i < 4; i++) hold->slots[i]->carried += hold->slots[i]->lightness * hold->force * hold->weights[i];
    float least = most > 0 ? float_min(LEAST_LOOSE * squares * lightest, most / LEAST_LOOSE) : INFINITY;
    hold->sliding_mass = 1 / float_max(most, least);
    hold->normal_mass = 1 / float_max(vec3_dot(give, hold->normal * hold->normal), least);
}

int solver_begin_group(collision *set, int leader, float span, float left) {
    contact_solver *solver = set->solver;
    solver->grips.count = solver->slots.count = 0;
    solver->elapsed = 0;
    for (int i = solver->first.at[leader]; i >= 0; i = solver->next.at[i]) {
        if (!list_push(&solver->grips, measure(set, &set->contacts.at[i], span))) return -1;
        mind_pins(set, &solver->grips.at[solver->grips.count - 1], span, left);
    }
    if (!list_reserve(&solver->slots, int_min(4 * solver->grips.count, set->vertices.count))) return -1;
    for (int i = 0; i < solver->grips.count; i++) weigh(set, &solver->grips.at[i]);
    return solver->grips.count;
}

/* ---- A substep ---- */

/* What cloth_move will do to it, so that the contacts lean on the wall too. */
static vec3 against_walls(const slot *held, quad_int at, vec3 velocity, float to_speed) {
    const cloth *fabric = held->fabric;
    quad_int low = {fabric->low[0], fabric->low[1], fabric->low[2], 0};
    quad_int high = {fabric->high[0], fabric->high[1], fabric->high[2], 0};
    vec3 least = quad_min(__builtin_convertvector(low - at, vec3) * to_speed, vec3_all(0));
    vec3 most = quad_max(__builtin_convertvector(high - at, vec3) * to_speed, vec3_all(0));
    vec3 allowed = quad_clamp(velocity, least, most), lost = allowed - velocity;
    if (!quad_bits(lost != 0)) return velocity;
    vec3 sliding = quad_select(lost == 0, velocity, vec3_all(0));
    return allowed -
           sliding * float_min(fabric->wall_friction * vec3_length(lost) / (vec3_length(sliding) + 1e-15F), 1);
}

static void take_velocities(const collision *set, float length) {
    const contact_solver *solver = set->solver;
    for (slot *held = solver->slots.at; held < solver->slots.at + solver->slots.count; held++) {
        int32_t *const *position = held->fabric->position;
        quad_int at = {position[0][held->own], position[1][held->own], position[2][held->own], 0};
        vec3 velocity = vec3_load(held->fabric->velocity, held->own) + held->carried * length;
        held->arrived = held->moved = collision_metres(set, at - held->start);
        held->given = held->velocity =
            held->near_wall ? against_walls(held, at, velocity, set->unit / length) : velocity;
    }
}

static void shift_within_walls(const slot *held) {
    const cloth *fabric = held->fabric;
    quad_int shift = __builtin_convertvector((held->moved - held->arrived) / (float)fabric->unit, quad_int);
    for (int axis = 0; axis < 3; axis++) {
        int32_t *at = &fabric->position[axis][held->own];
        *at += int_clamp(shift[axis], int_min(fabric->low[axis] - *at, 0), int_max(fabric->high[axis] - *at, 0));
    }
}

static void return_velocities(const contact_solver *solver, float length) {
    const float rate = 1 / length;
    for (slot *held = solver->slots.at; held < solver->slots.at + solver->slots.count; held++) {
        held->carried += (held->velocity - held->given) * rate;
        if (quad_bits(held->moved != held->arrived)) shift_within_walls(held);
        float *const *velocity = held->fabric->velocity;
        vec3_store(velocity, held->own, vec3_load(velocity, held->own) + held->carried * length);
    }
}

/* Where it will be nearest in this substep, so that what only grazes the edge is not stopped. */
INLINE vec3 round_normal(const grip *hold, vec3 apart, vec3 velocity, float length) {
    apart -= hold->edge * vec3_dot(apart, hold->edge);
    velocity -= hold->edge * vec3_dot(velocity, hold->edge);
    float soonest = float_clamp(-vec3_dot(apart, velocity) / (vec3_dot(velocity, velocity) + 1e-30F), 0, length);
    vec3 nearest = apart + velocity * soonest;
    return vec3_unit(4 * vec3_dot(nearest, nearest) > hold->gap * hold->gap ? nearest : apart);
}

/* `count` is the number of vertices that it may have. */
INLINE void solve(grip *hold, int count, float length, float elapsed) {
    const float rate = 1 / length;
    vec3 apart = hold->apart - hold->surface * elapsed, velocity = -hold->surface, normal = hold->normal;
    for (int i = 0; i < count; i++) {
        apart += hold->slots[i]->moved * hold->weights[i];
        velocity += hold->slots[i]->velocity * hold->weights[i];
    }
    if (count > 1 && hold->round) normal = round_normal(hold, apart, velocity, length);
    hold->gap = float_min(hold->gap + hold->opening * length, hold->full_gap);
    const float pressing = vec3_dot(hold->force, normal), leaving = vec3_dot(velocity, normal);
    const float overlap = hold->gap - vec3_dot(apart, normal) - hold->softness * pressing;
    const float mass = hold->normal_mass / (1 + hold->normal_mass * hold->softness * rate * rate); /* with its spring */
    const float excess = overlap - OVERLAP_ALLOWED * hold->full_gap;
    for (int i = 0; i < count && excess > 0; i++)
        hold->slots[i]->moved += hold->slots[i]->lightness * normal * (hold->weights[i] * PUSH_OUT * excess * mass);
    const float push = pressing + (float_min(overlap, 0) * rate - leaving) * mass * rate;
    if (push <= 0 && !quad_bits(hold->force != 0)) return;
    vec3 force = {0};
    if (push > 0) {
        vec3 sliding = hold->force - normal * pressing - (velocity - normal * leaving) * (hold->sliding_mass * rate);
        float squared = vec3_dot(sliding, sliding), most = hold->friction * push;
        force = normal * push + (squared > most * most ? sliding * (most / sqrtf(squared)) : sliding);
    }
    const vec3 change = (force - hold->force) * length;
    for (int i = 0; i < count; i++) hold->slots[i]->velocity += hold->slots[i]->lightness * change * hold->weights[i];
    hold->force = force;
    hold->impulse += force * length;
}

void solver_substep(collision *set, float length) {
    contact_solver *solver = set->solver;
    take_velocities(set, length);
    for (grip *hold = solver->grips.at; hold < solver->grips.at + solver->grips.count; hold++)
        if (hold->single)
            solve(hold, 1, length, solver->elapsed);
        else
            solve(hold, 4, length, solver->elapsed);
    return_velocities(solver, length);
    solver->elapsed += length;
    set->counts.contacts += solver->grips.count;
}

void solver_end_group(collision *set, float dt) {
    contact_solver *solver = set->solver;
    for (const grip *hold = solver->grips.at; hold < solver->grips.at + solver->grips.count; hold++) {
        hold->source->force = hold->force;
        hold->source->gap = hold->gap;
        const float pressed = float_max(vec3_dot(hold->impulse, hold->normal), 0) / dt;
        for (int i = 0; i < 4 && pressed > 0; i++) {
            cloth *fabric = hold->slots[i]->fabric;
            const int own = hold->slots[i]->own;
            fabric->pressed[own] += pressed * fabsf(hold->weights[i]);
            if (fabric->loose[own] == 0)
                vec3_store(fabric->impulse, own, vec3_load(fabric->impulse, own) + hold->impulse * hold->weights[i]);
        }
        for (int axis = 0; axis < 3 && hold->source->obstacle != NO_OBSTACLE; axis++)
            set->solids.at[hold->source->obstacle].pending[axis] -= hold->impulse[axis];
    }
    for (int i = 0; i < solver->slots.count; i++) set->vertices.at[solver->slots.at[i].vertex].slot = -1;
}
