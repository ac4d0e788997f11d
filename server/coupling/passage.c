/* Which particles go through porous cloth.
 *
 * A triangle earns credit, in particles, from the flow of each face that it lies in. Each whole one becomes a permit in
 * the cell upstream of the face that completed it, for any particle there that the cloth has stopped. Permits that are
 * not used go back to the triangle. So the count follows the flow exactly, and is even on any mesh. */
#include "coupling/pores.h"
#include "math/random.h"

/* The most credit that a triangle saves: this many particles, and those in this many cells' depth of liquid on it. */
static const float SAVED_PARTICLES = 3, SAVED_DEPTH = 0.25F;

/* Cells. With less room than this behind the cloth, a drop would end where no cell centre sees it, and take up none. */
static const float ROOM_FOR_A_DROP = 1;

static uint64_t key_of(const coupling *link, const liquid_step *step, random_use use) {
    return random_at(random_at(link->water->params.seed, use), step->number);
}

/* A straight way through the cloth, as things stand when the step ends. */
typedef struct {
    vec3 entry, way;
    float last;       /* cells, to the furthest layer */
    float resistance; /* Pa s/m, of the layers after the first */
} crossing;

/* From where a particle would end if nothing stopped it. False if it only meets the cloth's edge. */
static bool enter(const coupling *link, const triangle_hit *touch, vec3 wanted, crossing *out) {
    const triangle *shape = &link->sweeps.at[touch->triangle].end;
    float facing = vec3_dot(touch->normal, shape->normal);
    *out = (crossing){.entry = wanted - shape->normal * triangle_height(shape, wanted),
                      .way = facing > 0 ? -shape->normal : shape->normal};
    return link->triangles.at[touch->triangle].conductance > 0 && fabsf(facing) > 0.5F;
}

/* Layers that lie close behind the first are crossed with it. False if one is waterproof. */
static bool find_layers(const coupling *link, float within, crossing *path) {
    const float off_first = 0.01F;
    const vec3 from = path->entry + path->way * off_first, to = path->entry + path->way * within;
    bin_search search = bins_search(&link->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        vec3 met;
        if (!triangle_cuts(&link->sweeps.at[index].end, from, to, &met)) continue;
        if (link->triangles.at[index].conductance == 0) return false;
        met = quad_clamp(met, search.box.low, search.box.high);
        if (quad_bits(bins_range(&link->bins, (bounds){met, met}).low != search.cube)) continue;
        path->last = float_max(path->last, vec3_dot(met - path->entry, path->way));
        path->resistance += 1 / link->triangles.at[index].conductance;
    }
    return true;
}

/* The same swept test as the barrier's, of all that is not porous. */
static bool is_clear(const coupling *link, vec3 from, vec3 to) {
    triangle_crossing crossed;
    obstacle_touch rigid;
    bin_search search = bins_search(&link->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search))
        if (link->triangles.at[index].conductance == 0 && triangle_crossed(&link->sweeps.at[index], from, to, &crossed))
            return false;
    return !obstacles_crossed(link->obstacles, from, to, &rigid);
}

static bool is_inside(const liquid *water, vec3 point) {
    return quad_bits(point != quad_clamp(point, water->params.within_walls.low, water->params.within_walls.high)) == 0;
}

/* A drop that is stopped presses with density x speed x the speed that it loses. By Darcy's law, the share of it that
 * then goes through is x / (1 + x), with x = conductance x density x speed. A film loses what gravity gives it. */
bool passage_admits_drop(const coupling *link, const liquid_step *step, int particle, const triangle_hit *touch,
                         float closing) {
    const liquid *water = link->water;
    const float conductance = link->triangles.at[touch->triangle].conductance;
    const float push = (float)water->params.def->density * closing;
    const double luck = random_unit(random_at(key_of(link, step, RANDOM_SEEPAGE), (uint64_t)particle));
    if (conductance == 0 || luck * (push + 1 / conductance) >= push) return false;
    crossing path;
    if (!enter(link, touch, vec3_load(water->particles.target, particle), &path) ||
        !find_layers(link, ROOM_FOR_A_DROP, &path) || luck * (push + 1 / conductance + path.resistance) >= push)
        return false;
    vec3 beyond = path.entry + path.way * (path.last + ROOM_FOR_A_DROP / 2);
    return is_inside(water, beyond) && !obstacles_block_sight(link->obstacles, path.entry, beyond, NULL);
}

/* The weave takes a particle's speed along it, as far as it holds the flow back at all. */
static vec3 straighten(const coupling *link, const triangle_hit *touch, vec3 way, vec3 velocity, float openness) {
    const liquid *water = link->water;
    const vec3 relative = velocity - coupling_velocity_at(link, touch->triangle, touch->weights);
    const vec3 lost = (relative - way * vec3_dot(relative, way)) * (1 - openness);
    for (int corner = 0; corner < 3; corner++)
        link->vertices.at[link->triangles.at[touch->triangle].vertex[corner]].owed +=
            lost * (touch->weights[corner] * (float)(water->params.def->density * water->params.particle_volume));
    return velocity - lost;
}

/* Moves a particle's target beyond the cloth, if that lies across the way that the permits are for. A drop has none. */
static bool send_through(const coupling *link, const liquid_step *step, int particle, const cell_permits *permits) {
    const liquid *water = link->water;
    const particles *all = &water->particles;
    vec3 from = vec3_load(all->position, particle), velocity = vec3_load(all->velocity, particle);
    vec3 wanted = from + velocity * (step->dt / (float)water->grid.box.cell);
    const float span = permits ? permits->span + 2 * COUPLING_SKIN : ROOM_FOR_A_DROP;
    triangle_hit touch, too_near;
    crossing path;
    if (!bins_first_crossed(&link->bins, from, wanted, &touch) &&
        !bins_nearest_at_end(&link->bins, wanted, COUPLING_SKIN, &touch))
        return false;
    if (!enter(link, &touch, wanted, &path) || (permits && vec3_dot(path.way, permits->flow) <= 0) ||
        !find_layers(link, float_max(span, COUPLING_SKIN - touch.gap), &path))
        return false;
    vec3 to = path.entry + path.way * float_max(path.last + COUPLING_SKIN, -touch.gap);
    to = liquid_clamp_to_walls(water->params.within_walls, to, &velocity);
    if (bins_nearest_at_end(&link->bins, to, COUPLING_SKIN / 2, &too_near) || !is_clear(link, from, to)) return false;
    if (permits) velocity = straighten(link, &touch, path.way, velocity, permits->openness);
    vec3_store(all->target, particle, to);
    vec3_store(all->velocity, particle, velocity);
    all->flags[particle] &= ~PARTICLE_PINCHED;
    return true;
}

/* ---- Permits ---- */

/* m/s along the face's axis, relative to the cloth as it really moved. */
static float flow_at(const coupling *link, const face_hit *hit) {
    const cloth_face *face = &link->faces.at[hit->face];
    const coupled_face *wet = &link->wet_faces.at[face->wet];
    vec3 gained = coupling_velocity_at(link, hit->triangle, hit->weights) - face->velocity;
    return face->seeping + wet->seepage * wet->total_jump - face->openness * gained[face->axis];
}

/* Returns the cell's permits, which are made if it has none; NULL if memory ran out. */
static cell_permits *permits_in(coupling *link, int cell) {
    int32_t *number = &link->permits_of_cell.at[cell];
    if (*number == 0) {
        if (!list_push(&link->permits, ((cell_permits){.span = 0}))) return NULL;
        *number = link->permits.count;
    }
    return &link->permits.at[*number - 1];
}

static bool earn(coupling *link, const liquid_step *step, const face_hit *hit) {
    const cloth_face *face = &link->faces.at[hit->face];
    if (face->wet < 0 || face->openness == 0) return true;
    const float flow = flow_at(link, hit);
    const int upstream = link->wet_faces.at[face->wet].cell[flow < 0];
    if (!upstream) return true;
    const float earned = fabsf(flow) * step->dt / (float)link->water->grid.box.cell *
                         (float)link->water->params.def->particles_per_cell / (float)face->hits;
    const int way = (link->sweeps.at[hit->triangle].start.normal[face->axis] > 0) == (flow > 0);
    float *credit = &link->triangles.at[hit->triangle].credit[way];
    *credit += earned;
    const int whole = (int)float_min(*credit, earned + 2);
    if (whole == 0) return true;
    *credit -= (float)whole;
    cell_permits *permits = permits_in(link, upstream);
    if (!permits) return false;
    permits->count += whole;
    permits->openness = float_max(permits->openness, face->openness);
    permits->flow += flow > 0 ? face->normal : -face->normal;
    permits->span = float_max(permits->span, (1 - face->reach[0] - face->reach[1]) * face->normal[face->axis]);
    return list_push(&link->loans, ((permit_loan){hit->triangle, way, link->permits_of_cell.at[upstream] - 1, whole}));
}

/* The faces take turns to be first, since the first on a triangle get its savings. */
static bool issue_permits(coupling *link, const liquid_step *step) {
    if (!list_renew(&link->permits_of_cell, grid_line_count(&link->water->grid) * LANES)) return false;
    memset(link->permits_of_cell.at, 0, (size_t)link->permits_of_cell.count * sizeof *link->permits_of_cell.at);
    link->permits.count = link->loans.count = 0;
    const int count = link->hits.count, first = (int)(random_unit(key_of(link, step, RANDOM_CREDIT)) * count);
    for (int i = 0; i < count; i++)
        if (!earn(link, step, &link->hits.at[(first + i) % count])) return false;
    return true;
}

static void take_back_permits(coupling *link) {
    for (const permit_loan *loan = link->loans.at; loan < link->loans.at + link->loans.count; loan++) {
        const vec3 *corner = link->sweeps.at[loan->triangle].start.corner;
        float area = vec3_length(vec3_cross(corner[1] - corner[0], corner[2] - corner[0])) / 2;
        float most = SAVED_PARTICLES + SAVED_DEPTH * area * (float)link->water->params.def->particles_per_cell;
        int unused = int_min(loan->count, link->permits.at[loan->permits].count);
        link->permits.at[loan->permits].count -= unused;
        float *credit = &link->triangles.at[loan->triangle].credit[loan->way];
        *credit = float_min(*credit + (float)unused, most);
    }
}

/* Tries the permits of the cells that the particle sees, the nearest first. */
static void use_permit(coupling *link, const liquid_step *step, int particle) {
    const particles *all = &link->water->particles;
    const vec3 position = vec3_load(all->position, particle);
    const quad_int cube = cube_of(position);
    const unsigned nearest = quad_bits(position > __builtin_convertvector(cube, vec3));
    int cells[CORNERS];
    grid_corner_cells(&link->water->grid, cube, cells);
    for (unsigned flipped = 0; flipped < CORNERS; flipped++) {
        const unsigned corner = nearest ^ flipped;
        const int number = link->permits_of_cell.at[cells[corner]];
        if (number == 0 || !(all->visible_corners[particle] >> corner & 1)) continue;
        cell_permits *permits = &link->permits.at[number - 1];
        if (permits->count == 0) continue;
        if (send_through(link, step, particle, permits)) permits->count--;
        return;
    }
}

/* They queue in random order, or those sorted first in a cell would always win. */
static bool queue_up(coupling *link, uint64_t key, int particle) {
    if (!list_push(&link->waiting, particle)) return false;
    int32_t *queue = link->waiting.at;
    int place = (int)(random_unit(random_at(key, (uint64_t)particle)) * link->waiting.count);
    queue[link->waiting.count - 1] = queue[place];
    queue[place] = particle;
    return true;
}

bool passage_let_through(coupling *link, const liquid_step *step) {
    const particles *all = &link->water->particles;
    const uint64_t key = key_of(link, step, RANDOM_SEEPAGE);
    if (!issue_permits(link, step)) return false;
    link->waiting.count = 0;
    for (int i = 0; i < all->count; i++) {
        if (!(all->flags[i] & PARTICLE_ON_CLOTH)) continue;
        if (all->flags[i] & PARTICLE_SEEPING)
            send_through(link, step, i, NULL);
        else if (!(all->flags[i] & PARTICLE_SUBGRID) && !queue_up(link, key, i))
            return false;
    }
    for (int i = 0; i < link->waiting.count; i++) use_permit(link, step, link->waiting.at[i]);
    take_back_permits(link);
    return true;
}
