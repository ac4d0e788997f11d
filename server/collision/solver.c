/* Contacts with Coulomb friction, by one Gauss-Seidel pass of impulses in each substep. Each starts from the force that
 * it ended the last substep with (Catto 2005), so a load is borne in full and what sticks does not creep. */
#include "collision/grips.h"

/* The share of an overlap that one substep takes out, beyond an allowance in gaps. It shifts the vertices and leaves
 * their velocity alone: as a velocity it would be carried into the next substep, and a deep pile would bounce. */
static const float PUSH_OUT = 0.1F, OVERLAP_ALLOWED = 0.01F;

/* Fewer are solved before a second thread could help. */
enum { FEWEST_SHARED_GRIPS = 200 };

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

static void take_velocities(const collision *set, int begin, int end, float length) {
    const contact_solver *solver = set->solver;
    for (slot *held = solver->slots.at + begin; held < solver->slots.at + end; held++) {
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

typedef struct {
    const collision *set;
    float length; /* s */
} substep;

/* Over districts. */
static void return_velocities(void *context, int begin, int end) {
    const contact_solver *solver = ((const substep *)context)->set->solver;
    const float length = ((const substep *)context)->length, rate = 1 / length;
    const district_end *ends = solver->districts.at;
    for (slot *held = solver->slots.at + ends[begin].slots; held < solver->slots.at + ends[end].slots; held++) {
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

static void solve_districts(void *context, int begin, int end) {
    const substep now = *(const substep *)context;
    const contact_solver *solver = now.set->solver;
    const district_end *ends = solver->districts.at;
    take_velocities(now.set, ends[begin].slots, ends[end].slots, now.length);
    for (grip *hold = solver->grips.at + ends[begin].grips; hold < solver->grips.at + ends[end].grips; hold++)
        if (hold->single)
            solve(hold, 1, now.length, solver->elapsed);
        else
            solve(hold, 4, now.length, solver->elapsed);
}

void solver_substep(collision *set, float length, const compute *cpu) {
    contact_solver *solver = set->solver;
    const int within = solver->districts.count - 2;
    const int grain = solver->districts.at[within].grips < FEWEST_SHARED_GRIPS ? within : 1;
    substep now = {set, length};
    pool_for(cpu->workers, within, grain, solve_districts, &now);
    solve_districts(&now, within, within + 1);
    return_velocities(&now, within, within + 1);
    pool_for(cpu->workers, within, grain, return_velocities, &now);
    solver->elapsed += length;
    set->counts.contacts += solver->grips.count;
}
