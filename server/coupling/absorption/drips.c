/* What a vertex holds beyond its capacity becomes particles, which are born in the open beside it. Points and lengths
 * are in cells. */
#include "coupling/absorption/absorption.h"
#include "math/random.h"

/* A drip's place is looked for in so many directions, and at so many distances, each twice the one before. */
enum { DIRECTIONS = 3, DISTANCES = 4 };

/* A vertex whose last drip found no place looks again once in so many steps, to save time. */
enum { STEPS_TO_RETRY = 8 };

/* The nearest to its vertex that a drip is born, and how clear of every triangle it must be. Tuned by eye. */
static const float DRIP_DISTANCE = 0.35F, DRIP_CLEARANCE = 0.15F;

/* Cells in a fall time, away from the cloth. It is over soaking's LEAVING_SPEED, or a drip would be taken up again.
 * Tuned by eye. */
static const float DRIP_SPEED = 0.1F;

/* One cloth, in one step. */
typedef struct {
    const step_surfaces *surfaces;
    liquid *water;
    const liquid_step *step;
    int index;
    const solid *body;
    wet_cloth *wet;
    bool is_porous;
} drip_pass;

typedef struct {
    vec3 start;  /* on one of the vertex's triangles, just inside its corner */
    vec3 normal; /* of that triangle */
    vec3 place;  /* of the drip */
    int side;    /* that it is on: 0 in front, 1 behind, or -1 where that does not matter */
} drip_site;

static const step_node *swept_vertex(const drip_pass *pass, int vertex) {
    return &pass->surfaces->deformable.nodes.at[pass->body->first_node + vertex];
}

/* ---- Cloth under water ---- */

/* A bit for each of the eight cells round a point that is liquid. */
static unsigned liquid_round(const liquid_grid *grid, vec3 point) {
    if (quad_bits((point < 0) | (point > domain_size(&grid->box))) || grid_cell_at(grid, point) < LANES) return 0;
    int cells[CORNERS];
    unsigned bits = 0;
    grid_corner_cells(grid, cube_of(point), cells);
    for (int corner = 0; corner < CORNERS; corner++) bits |= (unsigned)grid_is_liquid(grid, cells[corner]) << corner;
    return bits;
}

/* Marks the vertices that free liquid lies against. Held liquid displaces none on the grid, so a vertex that has liquid
 * all round is given the buoyancy of what it holds here. */
static void find_immersed(const drip_pass *pass) {
    node_set *nodes = pass->body->nodes;
    for (int i = 0; i < nodes->count; i++) {
        moisture_node *vertex = &pass->wet->held.per_node[i];
        const unsigned round = liquid_round(&pass->water->grid, swept_vertex(pass, i)->start);
        vertex->touches_liquid = round != 0;
        if (round == ALL_CORNERS)
            nodes_add_load(nodes, i,
                           &(node_load){.force = pass->water->params.gravity * (vertex->dry_mass - nodes->mass[i])});
    }
}

/* ---- A place for a drip ---- */

/* Waterproof cloth must not pass liquid on by soaking and dripping. So it gives back to each side no more than it took
 * from there. Only what it started with may go to either. */
static bool may_leave_either_side(const drip_pass *pass) {
    const wet_cloth *wet = pass->wet;
    return pass->is_porous ||
           moisture_total(&wet->held) >= (double)(wet->from_side[0] + wet->from_side[1] + 1) * wet->held.liquid.drop;
}

/* Whether the site's place is in the open, and can be reached without crossing anything waterproof. Sets its side. */
static bool is_reachable(const drip_pass *pass, drip_site *site) {
    const float just_off = 0.004F; /* the triangle, by more than rounding */
    const deformable_surfaces *set = &pass->surfaces->deformable;
    const bounds walls = pass->water->params.within_walls;
    site->place = quad_clamp(site->place, walls.low, walls.high);
    const int side = vec3_dot(site->place - site->start, site->normal) < 0;
    site->side = may_leave_either_side(pass) ? -1 : side;
    if (site->side >= 0 && pass->wet->from_side[side] == 0) return false;
    if (fabsf(bins_distance_at_start(&set->bins, site->place, DEFORMABLE_STANDOFF)) < DRIP_CLEARANCE) return false;

    const vec3 off = site->start + site->normal * (side ? -just_off : just_off);
    const unsigned layers = deformable_layers_between(set, site->start, off, pass->index) |
                            deformable_layers_between(set, off, site->place, pass->is_porous ? pass->index : -1);
    rigid_hit hit;
    return !(layers & LAYER_WATERPROOF) && !rigid_nearest(&pass->surfaces->rigid, site->place, RIGID_STANDOFF, &hit) &&
           !rigid_blocks(&pass->surfaces->rigid, site->start, site->place, NULL);
}

/* Looks downhill on the cloth's lower side, then straight down, then downhill on its upper side; and then further off,
 * as from inside a roll. `jitter` moves the place along the cloth. */
static bool find_site(const drip_pass *pass, int vertex, vec3 jitter, drip_site *site) {
    const float inside_corner = 0.02F; /* so that the start is on this triangle alone */
    const moisture_node *moist = &pass->wet->held.per_node[vertex];
    const triangle *shape = &pass->surfaces->deformable.sweeps.at[pass->body->first_triangle + moist->triangle].start;
    const vec3 corner = swept_vertex(pass, vertex)->start;
    vec3 inwards = triangle_point(shape, vec3_all(1.0F / 3)) - corner;
    if (pass->body->surface.deformable.is_ribbon) inwards[2] = jitter[2] = 0;
    site->start = corner + inwards * (inside_corner / float_max(vec3_length(inwards), inside_corner));
    site->normal = shape->normal;

    const vec3 down = vec3_unit(moist->gravity);
    const vec3 lower = vec3_dot(down, shape->normal) < 0 ? -shape->normal : shape->normal;
    const vec3 downhill = down - lower * vec3_dot(down, lower);
    const vec3 directions[DIRECTIONS] = {vec3_unit(downhill + lower), down, vec3_unit(downhill - lower)};
    jitter -= lower * vec3_dot(jitter, lower);
    for (int tries = 0; tries < DIRECTIONS * DISTANCES; tries++) {
        const float distance = DRIP_DISTANCE * (float)(1 << tries / DIRECTIONS);
        site->place = site->start + directions[tries % DIRECTIONS] * distance + jitter;
        if (is_reachable(pass, site)) return true;
    }
    return false;
}

/* ---- Dripping ---- */

static drench_status add_drip(const drip_pass *pass, int vertex, const drip_site *site, fault *why) {
    const liquid_params *params = &pass->water->params;
    const vec3 leaving = vec3_unit(site->place - site->start) * (DRIP_SPEED * (float)params->cell / params->fall_time);
    const drench_status status = liquid_return_particle(pass->water, pass->step, site->place,
                                                        swept_vertex(pass, vertex)->velocity + leaving, why);
    if (status != DRENCH_OK) return status;
    moisture_drip(&pass->wet->held, vertex);
    if (site->side >= 0) pass->wet->from_side[site->side]--;
    return DRENCH_OK;
}

/* A vertex sheds no more than a cell's worth in a step, or its drips would be born on top of each other. With no place
 * for one, the liquid stays, and backs up. */
static drench_status shed_excess(const drip_pass *pass, int vertex, fault *why) {
    const liquid_params *params = &pass->water->params;
    const uint64_t key = random_at(random_at(random_at(params->seed, RANDOM_DRIP), pass->step->number),
                                   (uint64_t)pass->body->first_node + (uint64_t)vertex);
    moisture_node *moist = &pass->wet->held.per_node[vertex];
    drip_site site;
    if (moist->drip_is_blocked && (pass->step->number + (uint64_t)vertex) % STEPS_TO_RETRY == 0)
        moist->drip_is_blocked = !find_site(pass, vertex, vec3_all(0), &site);
    for (int count = 0; count < params->def->particles_per_cell; count++) {
        if (moist->drip_is_blocked || !moisture_gather(&pass->wet->held, vertex)) break;
        const vec3 jitter = random_offset(random_at(key, (uint64_t)count)) * (count > 0 ? 1 : DRIP_DISTANCE);
        moist->drip_is_blocked = !find_site(pass, vertex, jitter, &site);
        const drench_status status = moist->drip_is_blocked ? DRENCH_OK : add_drip(pass, vertex, &site, why);
        if (status != DRENCH_OK) return status;
    }
    return DRENCH_OK;
}

drench_status absorption_drip(absorption *set, const step_surfaces *surfaces, liquid *water, const liquid_step *step,
                              fault *why) {
    drench_status status = DRENCH_OK;
    for (int index = 0; index < set->count; index++) {
        const solid *body = &surfaces->deformable.solids->deformable[index];
        ASSERT(body->self == &set->cloths[index]);
        if (!set->wet[index].is_absorbent || body->nodes->frozen) continue;
        const drip_pass pass = {
            surfaces, water, step, index, body, &set->wet[index], set->cloths[index].def->material.permittivity > 0};
        moisture *held = &pass.wet->held;
        find_immersed(&pass);
        moisture_flow(held, step->dt);
        for (int vertex = 0; vertex < body->nodes->count && status == DRENCH_OK; vertex++)
            if (held->volumes[vertex] > held->capacity[vertex]) status = shed_excess(&pass, vertex, why);
    }
    return status;
}
