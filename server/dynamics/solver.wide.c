/* Contacts with Coulomb friction, by one Gauss-Seidel pass of impulses in each substep. Each starts from the force that
 * it ended the last substep with (Catto 2005), so a load is borne in full and what sticks does not creep. */
#include "dynamics/grips.h"
#include "dynamics/wall_contact.h"

/* The share of an overlap that one substep takes out, beyond an allowance in gaps. It shifts the vertices and leaves
 * their velocity alone: as a velocity it would be carried into the next substep, and a deep pile would bounce. */
static const float PUSH_OUT = 0.1F, OVERLAP_ALLOWED = 0.01F;

/* ---- As an interval begins ---- */

/* 1/kg, by axis; 0 for a vertex that a pin holds fast, or whose cloth is frozen. */
INLINE wide3 lightness_of(const vertex_row *row) {
    const solid *fabric = row->fabric;
    const wide_int loose =
        fabric->nodes->frozen ? (wide_int){0} : wide_positive(wide_load(fabric->nodes->is_free + row->own));
    wide3 lightness = wide3_times(wide3_load(fabric->nodes->loads.drag, row->own), fabric->nodes->last_substep);
    UNROLLED for (int axis = 0; axis < 3; axis++) lightness.along[axis] =
        wide_keep(loose, 1 / (wide_load(fabric->nodes->mass + row->own) + lightness.along[axis]));
    return lightness;
}

/* A contact that is nearly all on pins would be a long lever on the rest, so it is taken to give more than it does. */
INLINE void weigh(grips *hold, const vec3 *lightness, vec3 *carried) {
    const int count = grips_corners(hold);
    wide3 give = {0};
    wide lightest = wide_zero(), squares = wide_zero();
    for (int i = 0; i < count; i++) {
        const wide3 own = wide3_gather(lightness, hold->corner[i].slot);
        const wide weight = hold->corner[i].weight;
        hold->corner[i].give = wide3_scale(own, weight);
        give = wide3_add(give, wide3_scale(own, weight * weight));
        squares += weight * weight;
        lightest = wide_max(lightest, own.along[0]);
    }
    const wide most = wide_max(wide_max(give.along[0], give.along[1]), give.along[2]);
    const wide least = wide_min(LEAST_LOOSE * squares * lightest, most / LEAST_LOOSE);
    const wide_int gives = wide_positive(most);
    hold->force = wide3_select(gives, hold->force, (wide3){0});
    hold->sliding_mass = wide_keep(gives, 1 / wide_max(most, least));
    hold->normal_mass =
        wide_keep(gives, 1 / wide_max(wide3_dot(give, wide3_multiply(hold->normal, hold->normal)), least));
    for (int i = 0; i < count; i++)
        wide3_add_to(carried, hold->corner[i].slot, wide3_multiply(hold->corner[i].give, hold->force));
}

void KERNEL(solver_weigh)(void *context, int begin, int end) {
    const contact_solver *solver = ((const solver_pass *)context)->solver;
    const district *const first = solver->districts.at + begin, *const last = solver->districts.at + end;
    vec3 *lightness = solver->moved.at, *carried = solver->velocity.at; /* which are free until the first substep */
    vertex_row *rows = solver->rows.at;
    for (const district *area = first; area < last; area++)
        for (const vertex_row *row = rows + area->first_row; row < rows + area->end_row; row++) {
            wide3_unpack(lightness_of(row), lightness + row->slot);
            memset(carried + row->slot, 0, LANES * sizeof *carried);
        }
    for (const district *area = first; area < last; area++)
        for (int i = area->first_batch; i < area->end_batch; i++) weigh(&solver->batches.at[i], lightness, carried);
    for (const district *area = first; area < last; area++)
        for (vertex_row *row = rows + area->first_row; row < rows + area->end_row; row++)
            row->carried = wide3_pack(carried + row->slot);
}

/* ---- A substep ---- */

/* With what cloth_move_chunk will do to them, so that the contacts lean on the walls too. */
INLINE void take_velocities(const contact_solver *solver, vertex_row *row, float length) {
    const solid *fabric = row->fabric;
    wide3 velocity = wide3_add(wide3_load(fabric->nodes->velocity, row->own), wide3_times(row->carried, length)), moved;
    wall_contact_solve(fabric->nodes, row->own, length, &velocity);
    UNROLLED for (int axis = 0; axis < 3; axis++) moved.along[axis] =
        wide_from_int(wide_load_int(fabric->nodes->position[axis] + row->own) - row->start[axis]) *
        (float)fabric->nodes->unit;
    row->given = velocity;
    row->arrived = moved;
    wide3_unpack(velocity, solver->velocity.at + row->slot);
    wide3_unpack(moved, solver->moved.at + row->slot);
}

INLINE void shift_within_walls(const vertex_row *row, wide3 shift) {
    const solid *fabric = row->fabric;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        int32_t *position = fabric->nodes->position[axis] + row->own;
        const wide_int at = wide_load_int(position);
        const wide least = wide_min(wide_from_int(fabric->nodes->limits.low[axis] - at), wide_zero());
        const wide most = wide_max(wide_from_int(fabric->nodes->limits.high[axis] - at), wide_zero());
        const wide counts = shift.along[axis] * (float)(1 / fabric->nodes->unit);
        wide_store_int(position, at + wide_truncate(wide_min(wide_max(counts, least), most)));
    }
}

void KERNEL(solver_return)(void *context, int begin, int end) {
    const contact_solver *solver = ((const solver_pass *)context)->solver;
    const float length = ((const solver_pass *)context)->length, rate = 1 / length;
    for (const district *area = solver->districts.at + begin; area < solver->districts.at + end; area++)
        for (vertex_row *row = solver->rows.at + area->first_row; row < solver->rows.at + area->end_row; row++) {
            const wide3 gained = wide3_subtract(wide3_pack(solver->velocity.at + row->slot), row->given);
            const wide3 shift = wide3_subtract(wide3_pack(solver->moved.at + row->slot), row->arrived);
            row->carried = wide3_add(row->carried, wide3_times(gained, rate));
            if (wide_bits(wide_positive(wide3_dot(shift, shift)))) shift_within_walls(row, shift);
            float *const *velocity = row->fabric->nodes->velocity;
            wide3_store(velocity, row->own,
                        wide3_add(wide3_load(velocity, row->own), wide3_times(row->carried, length)));
        }
}

/* What is left of `a` across a unit vector, along which it has `along`. */
INLINE wide3 across(wide3 a, wide3 unit, wide along) { return wide3_subtract(a, wide3_scale(unit, along)); }

/* Where it will be nearest in this substep, so that what only grazes the edge is not stopped. */
INLINE wide3 round_normal(const grips *hold, wide3 apart, wide3 velocity, float length) {
    apart = across(apart, hold->edge, wide3_dot(apart, hold->edge));
    velocity = across(velocity, hold->edge, wide3_dot(velocity, hold->edge));
    const wide soonest =
        wide_clamp(-wide3_dot(apart, velocity) / (wide3_dot(velocity, velocity) + TINY_SQUARE), 0, length);
    wide3 nearest = wide3_add(apart, wide3_scale(velocity, soonest));
    nearest = wide3_select(wide_less(hold->gap * hold->gap, 4 * wide3_dot(nearest, nearest)), nearest, apart);
    return wide3_scale(nearest, 1 / wide_sqrt(wide3_dot(nearest, nearest) + TINY_SQUARE));
}

/* Adds the weighted sum of the vertices' values to `sum`. */
INLINE wide3 add_corners(const grips *hold, int count, const vec3 *values, wide3 sum) {
    UNROLLED for (int i = 0; i < count; i++) sum =
        wide3_add(sum, wide3_scale(wide3_gather(values, hold->corner[i].slot), hold->corner[i].weight));
    return sum;
}

INLINE void push_corners(const grips *hold, int count, vec3 *values, wide3 push) {
    UNROLLED for (int i = 0; i < count; i++)
        wide3_add_to(values, hold->corner[i].slot, wide3_multiply(hold->corner[i].give, push));
}

/* N: what would stop the sliding, as far as friction allows. */
INLINE wide3 friction_force(const grips *hold, wide3 normal, wide3 velocity, wide push, float rate) {
    const wide3 wanted = wide3_subtract(hold->force, wide3_scale(velocity, hold->sliding_mass * rate));
    const wide3 sliding = across(wanted, normal, wide3_dot(wanted, normal));
    const wide share = hold->friction * push / wide_sqrt(wide3_dot(sliding, sliding) + TINY_SQUARE);
    return wide3_scale(sliding, wide_min(share, wide_splat(1)));
}

/* `count` is the number of vertices that each may have. */
INLINE void solve(const contact_solver *solver, grips *hold, int count, float length) {
    const float rate = 1 / length;
    const wide3 apart = add_corners(hold, count, solver->moved.at,
                                    wide3_subtract(hold->apart, wide3_times(hold->surface, solver->elapsed)));
    const wide3 velocity = add_corners(hold, count, solver->velocity.at, wide3_times(hold->surface, -1));
    wide3 normal = hold->normal;
    if (count > 1 && wide_bits(hold->round))
        normal = wide3_select(hold->round, round_normal(hold, apart, velocity, length), normal);
    hold->gap = wide_min(hold->gap + hold->opening * length, hold->full_gap);
    const wide pressing = wide3_dot(hold->force, normal), leaving = wide3_dot(velocity, normal);
    const wide overlap = hold->gap - wide3_dot(apart, normal) - hold->softness * pressing;
    const wide mass =
        hold->normal_mass / (1 + hold->normal_mass * hold->softness * (rate * rate)); /* with its spring */
    const wide excess = wide_max(overlap - OVERLAP_ALLOWED * hold->full_gap, wide_zero());
    if (wide_bits(wide_positive(excess)))
        push_corners(hold, count, solver->moved.at, wide3_scale(normal, PUSH_OUT * excess * mass));
    const wide push = wide_max(pressing + (wide_min(overlap, wide_zero()) * rate - leaving) * mass * rate, wide_zero());
    const wide3 force = wide3_add(wide3_scale(normal, push), friction_force(hold, normal, velocity, push, rate));
    push_corners(hold, count, solver->velocity.at, wide3_times(wide3_subtract(force, hold->force), length));
    hold->force = force;
    hold->impulse = wide3_add(hold->impulse, wide3_times(force, length));
}

void KERNEL(solver_solve)(void *context, int begin, int end) {
    const contact_solver solver = *((const solver_pass *)context)->solver; /* a copy, which no store can change */
    const float length = ((const solver_pass *)context)->length;
    for (int index = begin; index < end; index++) {
        const district area = solver.districts.at[index];
        for (int i = area.first_row; i < area.end_row; i++) take_velocities(&solver, &solver.rows.at[i], length);
        for (grips *hold = solver.batches.at + area.first_batch; hold < solver.batches.at + area.end_batch; hold++)
            if (hold->single)
                solve(&solver, hold, 1, length);
            else
                solve(&solver, hold, 4, length);
    }
}
