/* From an interval's contacts to the solver's grips, and their loads back again. */
#include "collision/grips.h"

#include "base/forest.h"

/* 1/s, in gaps: how fast a contact that began short of its gap opens up to it. */
static const float RECOVERY = 20;

/* Forces, in cloth_firmness. A contact yields as a spring that the first would close, so that cloth with no room bears
 * a finite load. A timid one stops opening at the second. */
static const float CRUSHING = 20, GENTLE = 0.005F;

contact_solver *solver_create(void) { return calloc(1, sizeof(contact_solver)); }

void solver_destroy(contact_solver *solver) {
    if (!solver) return;
    list_free(&solver->districts);
    list_free(&solver->first_district);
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

static bool lay_out_districts(const collision *set, int leader) {
    contact_solver *solver = set->solver;
    if (!list_renew(&solver->first_district, set->cloth_count)) return false;
    int count = 1;
    for (int member = leader; member >= 0; member = set->next_in_group[member]) {
        solver->first_district.at[member] = count;
        count += pool_chunks(set->cloths[member].count, set->cloths[member].grain);
    }
    if (!list_renew(&solver->districts, count + 1)) return false;
    memset(solver->districts.at, 0, (size_t)solver->districts.count * sizeof *solver->districts.at);
    return true;
}

/* Vertices are numbered cloth by cloth, so the lowest and the highest tell. */
static district_end *district_of(const collision *set, const contact *touch) {
    const contact_solver *solver = set->solver;
    const int32_t *vertex = touch->vertex;
    const int lowest = int_min(int_min(vertex[0], vertex[1]), int_min(vertex[2], vertex[3]));
    const int highest = int_max(int_max(vertex[0], vertex[1]), int_max(vertex[2], vertex[3]));
    const cloth *fabric = collision_cloth_of(set, lowest);
    const int own = collision_own_index(set, lowest), chunk = own / fabric->grain;
    const bool within = own + (highest - lowest) < int_min((chunk + 1) * fabric->grain, fabric->count);
    return &solver->districts
                .at[within ? solver->first_district.at[fabric - set->cloths] + chunk : solver->districts.count - 1];
}

/* A counting sort by district. */
static bool list_grips(collision *set, int leader, float span, float left) {
    contact_solver *solver = set->solver;
    for (int i = solver->first.at[leader]; i >= 0; i = solver->next.at[i])
        district_of(set, &set->contacts.at[i])->grips++;
    int total = 0;
    for (district_end *district = solver->districts.at; district < solver->districts.at + solver->districts.count;
         district++) {
        const int count = district->grips;
        district->grips = total;
        total += count;
    }
    if (!list_renew(&solver->grips, total)) return false;
    for (int i = solver->first.at[leader]; i >= 0; i = solver->next.at[i]) {
        grip *hold = &solver->grips.at[district_of(set, &set->contacts.at[i])->grips++];
        *hold = measure(set, &set->contacts.at[i], span);
        mind_pins(set, hold, span, left);
    }
    return true;
}

int solver_begin_group(collision *set, int leader, float span, float left) {
    contact_solver *solver = set->solver;
    solver->slots.count = 0;
    solver->elapsed = 0;
    if (!lay_out_districts(set, leader) || !list_grips(set, leader, span, left) ||
        !list_reserve(&solver->slots, int_min(4 * solver->grips.count, set->vertices.count)))
        return -1;
    for (district_end *end = solver->districts.at + 1; end < solver->districts.at + solver->districts.count; end++) {
        for (int i = end[-1].grips; i < end->grips; i++) weigh(set, &solver->grips.at[i]);
        end->slots = solver->slots.count;
    }
    return solver->grips.count;
}

/* ---- Afterwards ---- */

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
