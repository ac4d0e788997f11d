#include "coupling/particles/seepage.h"

#include "math/random.h"

/* The most credit that a triangle keeps: this many particles, and as many as lie on it to this depth in cells. Without
 * a bound, flow that found no particle would be let out later in a burst. Tuned by eye. */
static const float KEPT_PARTICLES = 3, KEPT_DEPTH = 0.25F;

/* Cells. With less room than this behind a surface, a drop would end where no cell centre sees it, and so would take up
 * no volume. */
static const float ROOM_FOR_A_DROP = 1;

/* A hit whose normal has a lesser cosine than this with the triangle's is on the surface's edge. Tuned by eye. */
static const float LEAST_FACING = 0.5F;

static uint64_t key_of(const liquid_params *params, const liquid_step *step, random_use use) {
    return random_at(random_at(params->seed, use), step->number);
}

/* Credit starts at random, so that small triangles pass the right share from the start, and not all at one moment. */
bool seepage_init(seepage *set, int triangle_count, uint64_t seed) {
    if (!list_renew(&set->triangles, triangle_count)) return false;
    const uint64_t key = random_at(seed, RANDOM_CREDIT);
    for (int index = 0; index < triangle_count; index++)
        for (int way = 0; way < 2; way++)
            set->triangles.at[index].credit[way] = (float)random_unit(random_at(key, 2 * (uint64_t)index + way));
    return true;
}

void seepage_free(seepage *set) {
    list_free(&set->triangles);
    list_free(&set->permits_of_cell);
    list_free(&set->permits);
    list_free(&set->issues);
    list_free(&set->queue);
}

/* ---- The way through ---- */

/* The pressure across some layers is r u + ρ K u² / 2, at the speed u. */
typedef struct {
    float linear;           /* r, in Pa s/m */
    float loss_coefficient; /* K */
} pore_resistance;

static pore_resistance with_layer(pore_resistance others, const deformable_surfaces *set, int index) {
    return (pore_resistance){others.linear + 1 / set->triangles.at[index].conductance,
                             others.loss_coefficient + deformable_loss_coefficient(set, index)};
}

/* A straight way through one or more layers, square to the first, as things stand when the step ends. */
typedef struct {
    vec3 entry, direction;
    float last;             /* cells, to the furthest layer */
    pore_resistance behind; /* of the layers after the first */
} way_through;

/* It enters under `wanted`, where the particle would end if nothing stopped it. False if the triangle is waterproof, or
 * the particle only meets its edge. */
static bool find_entry(const deformable_surfaces *set, const triangle_hit *hit, vec3 wanted, way_through *out) {
    const triangle *shape = &set->sweeps.at[hit->triangle].end;
    const float facing = vec3_dot(hit->normal, shape->normal);
    *out = (way_through){.entry = wanted - shape->normal * triangle_height(shape, wanted),
                         .direction = facing > 0 ? -shape->normal : shape->normal};
    return set->triangles.at[hit->triangle].conductance > 0 && fabsf(facing) > LEAST_FACING;
}

/* Layers that lie `within` a distance behind the first are crossed with it. False if one is waterproof. */
static bool find_layers(const deformable_surfaces *set, float within, way_through *way) {
    const float off_first = 0.01F; /* cells */
    const vec3 from = way->entry + way->direction * off_first, to = way->entry + way->direction * within;
    bin_search search = bins_search(&set->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        vec3 met;
        if (!triangle_cuts_segment(&set->sweeps.at[index].end, from, to, &met)) continue;
        if (set->triangles.at[index].conductance == 0) return false;
        /* The search may give a triangle once for each cube. It counts only in the cube where it is met. */
        met = quad_clamp(met, search.box.low, search.box.high);
        if (quad_bits(bins_range(&set->bins, (bounds){met, met}).low != search.cube)) continue;
        way->last = float_max(way->last, vec3_dot(met - way->entry, way->direction));
        way->behind = with_layer(way->behind, set, index);
    }
    return true;
}

/* The barrier's swept test, against all that is waterproof. */
static bool is_clear(const step_surfaces *surfaces, vec3 from, vec3 to) {
    const deformable_surfaces *set = &surfaces->deformable;
    triangle_crossing crossed;
    rigid_hit rigid;
    bin_search search = bins_search(&set->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search))
        if (set->triangles.at[index].conductance == 0 && triangle_crossed(&set->sweeps.at[index], from, to, &crossed))
            return false;
    return !rigid_first_crossed(&surfaces->rigid, from, to, &rigid);
}

/* Whether `share` is less than the s of seepage.h. */
static bool can_pass(float share, pore_resistance layers, float density, drop_impact impact) {
    const float quadratic = density * layers.loss_coefficient * impact.supply / 2;
    return share * (layers.linear + quadratic * share) < density * impact.closing * (1 - share);
}

/* The first layer alone rules out most particles, before any other is looked for. */
bool seepage_admits_drop(const step_surfaces *surfaces, const liquid_params *params, const liquid_step *step,
                         const particles *all, int particle, const triangle_hit *hit, drop_impact impact) {
    const deformable_surfaces *set = &surfaces->deformable;
    if (set->triangles.at[hit->triangle].conductance == 0) return false;
    const float density = (float)params->def->density;
    const float drawn = (float)random_unit(random_at(key_of(params, step, RANDOM_SEEPAGE), (uint64_t)particle));
    way_through way;
    if (!can_pass(drawn, with_layer((pore_resistance){0}, set, hit->triangle), density, impact) ||
        !find_entry(set, hit, vec3_load(all->target, particle), &way) || !find_layers(set, ROOM_FOR_A_DROP, &way) ||
        !can_pass(drawn, with_layer(way.behind, set, hit->triangle), density, impact))
        return false;
    const vec3 beyond = way.entry + way.direction * (way.last + ROOM_FOR_A_DROP / 2);
    const bool in_wall = quad_bits(beyond != quad_clamp(beyond, params->within_walls.low, params->within_walls.high));
    return !in_wall && !rigid_blocks(&surfaces->rigid, way.entry, beyond, NULL);
}

/* Pores turn the flow square to the surface, as far as they hold it back at all. Returns the particle's new velocity.
 * The nodes get the momentum that it loses in the next step, as in an inelastic collision. */
static vec3 straighten(const seepage_pass *pass, const triangle_hit *hit, vec3 direction, vec3 velocity,
                       float porosity) {
    const deformable_surfaces *set = &pass->surfaces->deformable;
    const vec3 relative = velocity - deformable_point_velocity(set, hit->triangle, hit->weights);
    const vec3 lost = (relative - direction * vec3_dot(relative, direction)) * (1 - porosity);
    const jacobian_row row = deformable_point_row(set, hit->triangle, hit->weights);
    for (int corner = 0; corner < 3; corner++) {
        coupled_node *node = &pass->nodes->nodes.at[row.node[corner]];
        const float mass = float_max(row.weights[corner], 0) * liquid_particle_mass(pass->params);
        node->turned_momentum += lost * mass;
        node->turned_mass += (1 - porosity) * mass;
    }
    return velocity - lost;
}

/* Moves a particle's target beyond the surface that it would hit. With permits, that must lie across their direction. A
 * sub-grid particle has none. Returns whether it went. */
static bool send_through(const seepage_pass *pass, int particle, const cell_permits *permits) {
    const deformable_surfaces *set = &pass->surfaces->deformable;
    const particles *all = pass->all;
    const vec3 from = vec3_load(all->position, particle);
    vec3 velocity = vec3_load(all->velocity, particle);
    const vec3 wanted = from + velocity * (pass->step->dt / (float)pass->params->cell);
    const float span = permits ? permits->span + 2 * DEFORMABLE_STANDOFF : ROOM_FOR_A_DROP;
    triangle_hit hit, too_near;
    way_through way;
    if (!bins_first_crossed(&set->bins, from, wanted, &hit) &&
        !bins_nearest_at_end(&set->bins, wanted, DEFORMABLE_STANDOFF, &hit))
        return false;
    if (!find_entry(set, &hit, wanted, &way) || (permits && vec3_dot(way.direction, permits->direction) <= 0) ||
        !find_layers(set, float_max(span, DEFORMABLE_STANDOFF - hit.gap), &way))
        return false;

    /* It ends a standoff beyond the last layer, or further if it was going further. */
    vec3 to = way.entry + way.direction * float_max(way.last + DEFORMABLE_STANDOFF, -hit.gap);
    to = liquid_clamp_to_walls(pass->params->within_walls, to, &velocity);
    if (bins_nearest_at_end(&set->bins, to, DEFORMABLE_STANDOFF / 2, &too_near) || !is_clear(pass->surfaces, from, to))
        return false;
    if (permits) velocity = straighten(pass, &hit, way.direction, velocity, permits->porosity);
    vec3_store(all->target, particle, to);
    vec3_store(all->velocity, particle, velocity);
    all->flags[particle] &= ~PARTICLE_PINCHED;
    return true;
}

/* ---- Permits ---- */

/* m/s: q along the face's axis, relative to the surface as it really moved. */
static float flow_at(const seepage_pass *pass, const face_crossing *crossing, int coupled) {
    const blocked_face *face = &pass->blocked->faces.at[crossing->face];
    const face_state *state = &pass->rows->states.at[coupled];
    const coupled_face *solved = &pass->rows->faces.at[coupled];
    const vec3 gained =
        deformable_point_velocity(&pass->surfaces->deformable, crossing->triangle, crossing->weights) - face->velocity;
    return state->pores.through_velocity + solved->pore_response * solved->total_jump -
           state->pores.porosity * gained[face->axis];
}

/* The cell's permits, which are made if it has none; NULL if memory ran out. */
static cell_permits *permits_in(seepage *set, int cell) {
    int32_t *number = &set->permits_of_cell.at[cell];
    if (*number == 0) {
        if (!list_push(&set->permits, ((cell_permits){.span = 0}))) return NULL;
        *number = set->permits.count;
    }
    return &set->permits.at[*number - 1];
}

/* Credits a crossing's triangle with its part of the face's flow, and issues permits. False if memory ran out. */
static bool earn(seepage *set, const seepage_pass *pass, const face_crossing *crossing) {
    const blocked_face *face = &pass->blocked->faces.at[crossing->face];
    const int coupled = pass->rows->of_blocked.at[crossing->face];
    if (coupled < 0 || pass->rows->states.at[coupled].pores.porosity == 0) return true;
    const float flow = flow_at(pass, crossing, coupled);
    const int upstream = pass->rows->faces.at[coupled].cell[flow < 0];
    if (!upstream) return true;

    const float earned = fabsf(flow) * pass->step->dt / (float)pass->params->cell *
                         (float)pass->params->def->particles_per_cell / (float)face->layers;
    const int way =
        (pass->surfaces->deformable.sweeps.at[crossing->triangle].start.normal[face->axis] > 0) == (flow > 0);
    float *credit = &set->triangles.at[crossing->triangle].credit[way];
    *credit += earned;
    const int whole = (int)float_min(*credit, earned + 2); /* one face spends little of what others have earned */
    if (whole == 0) return true;
    *credit -= (float)whole;

    cell_permits *permits = permits_in(set, upstream);
    if (!permits) return false;
    permits->count += whole;
    permits->porosity = float_max(permits->porosity, pass->rows->states.at[coupled].pores.porosity);
    permits->direction += flow > 0 ? face->normal : -face->normal;
    permits->span = float_max(permits->span, (1 - face->distance[0] - face->distance[1]) * face->normal[face->axis]);
    return list_push(&set->issues,
                     ((permit_issue){crossing->triangle, way, set->permits_of_cell.at[upstream] - 1, whole}));
}

/* A triangle's first crossing gets the credit that it has kept, so the list is begun at a random place. */
static bool issue_permits(seepage *set, const seepage_pass *pass) {
    if (!list_renew(&set->permits_of_cell, grid_line_count(pass->grid) * LANES)) return false;
    memset(set->permits_of_cell.at, 0, (size_t)set->permits_of_cell.count * sizeof *set->permits_of_cell.at);
    set->permits.count = set->issues.count = 0;
    const int count = pass->blocked->crossings.count;
    const int first = (int)(random_unit(key_of(pass->params, pass->step, RANDOM_CREDIT)) * count);
    for (int i = 0; i < count; i++)
        if (!earn(set, pass, &pass->blocked->crossings.at[(first + i) % count])) return false;
    return true;
}

static void take_back_permits(seepage *set, const seepage_pass *pass) {
    for (const permit_issue *issue = set->issues.at; issue < set->issues.at + set->issues.count; issue++) {
        const vec3 *corner = pass->surfaces->deformable.sweeps.at[issue->triangle].start.corner;
        const float area = vec3_length(vec3_cross(corner[1] - corner[0], corner[2] - corner[0])) / 2;
        const float most = KEPT_PARTICLES + KEPT_DEPTH * area * (float)pass->params->def->particles_per_cell;
        const int unused = int_min(issue->count, set->permits.at[issue->permits].count);
        set->permits.at[issue->permits].count -= unused;
        float *credit = &set->triangles.at[issue->triangle].credit[issue->way];
        *credit = float_min(*credit + (float)unused, most);
    }
}

/* Tries the first permit among the cells that the particle sees, starting from the nearest. */
static void use_permit(seepage *set, const seepage_pass *pass, int particle) {
    const vec3 position = vec3_load(pass->all->position, particle);
    const quad_int cube = cube_of(position);
    const unsigned nearest = quad_bits(position > __builtin_convertvector(cube, vec3));
    int cells[CORNERS];
    grid_corner_cells(pass->grid, cube, cells);
    for (unsigned flipped = 0; flipped < CORNERS; flipped++) {
        const unsigned corner = nearest ^ flipped;
        const int number = set->permits_of_cell.at[cells[corner]];
        if (number == 0 || !(pass->all->visible_corners[particle] >> corner & 1)) continue;
        cell_permits *permits = &set->permits.at[number - 1];
        if (permits->count == 0) continue;
        if (send_through(pass, particle, permits)) permits->count--;
        return;
    }
}

/* The queue is shuffled as it grows (Fisher and Yates), or those sorted first in a cell would always get its permits.
 */
static bool join_queue(seepage *set, uint64_t key, int particle) {
    if (!list_push(&set->queue, particle)) return false;
    int32_t *queue = set->queue.at;
    const int place = (int)(random_unit(random_at(key, (uint64_t)particle)) * set->queue.count);
    queue[set->queue.count - 1] = queue[place];
    queue[place] = particle;
    return true;
}

bool seepage_let_through(seepage *set, const seepage_pass *pass) {
    ASSERT(set->triangles.count == pass->surfaces->deformable.triangles.count);
    const particles *all = pass->all;
    const uint64_t key = key_of(pass->params, pass->step, RANDOM_SEEPAGE);
    if (!issue_permits(set, pass)) return false;
    set->queue.count = 0;
    for (int i = 0; i < all->count; i++) {
        if (!(all->flags[i] & PARTICLE_ON_DEFORMABLE)) continue;
        if (all->flags[i] & PARTICLE_SEEPING)
            send_through(pass, i, NULL);
        else if (!(all->flags[i] & PARTICLE_SUBGRID) && !join_queue(set, key, i))
            return false;
    }
    for (int i = 0; i < set->queue.count; i++) use_permit(set, pass, set->queue.at[i]);
    take_back_permits(set, pass);
    return true;
}
