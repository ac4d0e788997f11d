/* Held liquid flows, and what a vertex has in excess becomes particles, born in the open beside it. */
#include "coupling/pores.h"
#include "math/random.h"

enum {
    WAYS = 3,
    DISTANCES = 4,      /* each twice the one before */
    STEPS_TO_RETRY = 8, /* for a vertex whose last drip found no place */
};

/* In cells: the nearest that a drip is born, and how clear it must be of cloth and of obstacles. */
static const float NEAREST = 0.35F, CLOTH_CLEARANCE = 0.15F, OBSTACLE_CLEARANCE = 0.05F;

static const float PARTING_SPEED = 0.1F; /* cells a fall time */

/* Of the cells round a vertex, a bit for each that is liquid. */
static unsigned liquid_round(const liquid_grid *grid, vec3 point) {
    if (quad_bits((point < 0) | (point > domain_size(&grid->box))) || grid_cell_at(grid, point) < LANES) return 0;
    int cells[CORNERS];
    unsigned bits = 0;
    grid_corner_cells(grid, cube_of(point), cells);
    for (int corner = 0; corner < CORNERS; corner++) bits |= (unsigned)grid_is_liquid(grid, cells[corner]) << corner;
    return bits;
}

/* Held liquid displaces none on the grid, so under water it is given its buoyancy here. */
static void bathe(const coupling *link, wet_cloth *wet) {
    const liquid *water = link->water;
    moisture *damp = &wet->damp;
    for (int i = 0; i < damp->fabric->nodes.count; i++) {
        unsigned round = liquid_round(&water->grid, link->vertices.at[wet->first_vertex + i].start);
        damp->vertices[i].bathed = round != 0;
        if (round != ALL_CORNERS) continue;
        node_load lift = {.force = water->params.gravity * (damp->vertices[i].dry_mass - damp->fabric->nodes.mass[i])};
        nodes_add_load(&damp->fabric->nodes, i, &lift);
    }
}

typedef struct {
    coupling *link;
    wet_cloth *wet;
    vec3 start;  /* cells: on one of the vertex's triangles, just inside its corner */
    vec3 normal; /* of that triangle */
    vec3 place;  /* of the drip */
    int side;    /* that it is on: 0 in front, 1 behind, or -1 where that does not matter */
} outlet;

/* Waterproof cloth gives back to each side no more than it took from there. What it started with may go to either. */
static bool may_leave_either_side(const wet_cloth *wet) {
    const moisture *damp = &wet->damp;
    return damp->fabric->def->material.permittivity > 0 ||
           moisture_total(damp) >= (double)(wet->from_side[0] + wet->from_side[1] + 1) * damp->liquid.drop;
}

static bool is_way_out(outlet *drip) {
    const float just_off = 0.004F;
    const coupling *link = drip->link;
    const bounds inside = link->water->params.within_walls;
    const int own = (int)(drip->wet - link->wet_cloths);
    obstacle_touch rigid;
    drip->place = quad_clamp(drip->place, inside.low, inside.high);
    const int side = vec3_dot(drip->place - drip->start, drip->normal) < 0;
    drip->side = may_leave_either_side(drip->wet) ? -1 : side;
    if (drip->side >= 0 && drip->wet->from_side[side] == 0) return false;
    if (fabsf(bins_distance_at_start(&link->bins, drip->place, COUPLING_SKIN)) < CLOTH_CLEARANCE) return false;
    const vec3 off = drip->start + drip->normal * (side ? -just_off : just_off);
    const bool porous = drip->wet->damp.fabric->def->material.permittivity > 0;
    unsigned kinds =
        pores_between(link, drip->start, off, own) | pores_between(link, off, drip->place, porous ? own : -1);
    return !(kinds & PORES_CLOSED) && !obstacles_nearest(link->obstacles, drip->place, OBSTACLE_CLEARANCE, &rigid) &&
           !obstacles_block_sight(link->obstacles, drip->start, drip->place, NULL);
}

/* Looks downhill on the lower side, then straight down, then on the upper side; and further off, as from inside a roll.
 */
static bool find_outlet(outlet *drip, int vertex, vec3 jitter) {
    const float inside_corner = 0.02F;
    const coupling *link = drip->link;
    const moist_vertex *moist = &drip->wet->damp.vertices[vertex];
    const triangle *shape = &link->sweeps.at[drip->wet->first_triangle + moist->triangle].start;
    const vec3 corner = link->vertices.at[drip->wet->first_vertex + vertex].start;
    vec3 inwards = triangle_point(shape, vec3_all(1.0F / 3)) - corner;
    if (link->water->grid.box.dimensions == 2) inwards[2] = jitter[2] = 0;
    drip->start = corner + inwards * (inside_corner / float_max(vec3_length(inwards), inside_corner));
    drip->normal = shape->normal;
    const vec3 down = vec3_unit(moist->gravity);
    const vec3 lower = vec3_dot(down, shape->normal) < 0 ? -shape->normal : shape->normal;
    const vec3 downhill = down - lower * vec3_dot(down, lower);
    const vec3 ways[WAYS] = {vec3_unit(downhill + lower), down, vec3_unit(downhill - lower)};
    jitter -= lower * vec3_dot(jitter, lower);
    for (int tries = 0; tries < WAYS * DISTANCES; tries++) {
        drip->place = drip->start + ways[tries % WAYS] * (NEAREST * (float)(1 << tries / WAYS)) + jitter;
        if (is_way_out(drip)) return true;
    }
    return false;
}

static drench_status let_fall(const outlet *drip, const liquid_step *step, int vertex, fault *why) {
    liquid *water = drip->link->water;
    vec3 parting =
        vec3_unit(drip->place - drip->start) * (PARTING_SPEED * (float)water->grid.box.cell / water->params.fall_time);
    vec3 velocity = drip->link->vertices.at[drip->wet->first_vertex + vertex].mean + parting;
    drench_status status = liquid_return_particle(water, step, drip->place, velocity, why);
    if (status != DRENCH_OK) return status;
    moisture_drip(&drip->wet->damp, vertex);
    if (drip->side >= 0) drip->wet->from_side[drip->side]--;
    return DRENCH_OK;
}

/* No more than a cell's worth in a step, or they would be born on top of each other. */
static drench_status shed(coupling *link, const liquid_step *step, wet_cloth *wet, int vertex, fault *why) {
    const uint64_t key = random_at(random_at(random_at(link->water->params.seed, RANDOM_DRIP), step->number),
                                   (uint64_t)wet->first_vertex + (uint64_t)vertex);
    moist_vertex *moist = &wet->damp.vertices[vertex];
    outlet drip = {.link = link, .wet = wet};
    if (moist->stopped && (step->number + (uint64_t)vertex) % STEPS_TO_RETRY == 0)
        moist->stopped = !find_outlet(&drip, vertex, vec3_all(0));
    for (int count = 0; count < link->water->params.def->particles_per_cell; count++) {
        if (moist->stopped || !moisture_gather(&wet->damp, vertex)) break;
        vec3 jitter = random_offset(random_at(key, (uint64_t)count)) * (count > 0 ? 1 : NEAREST);
        moist->stopped = !find_outlet(&drip, vertex, jitter);
        drench_status status = moist->stopped ? DRENCH_OK : let_fall(&drip, step, vertex, why);
        if (status != DRENCH_OK) return status;
    }
    return DRENCH_OK;
}

drench_status coupling_drip(coupling *link, const liquid_step *step, fault *why) {
    drench_status status = DRENCH_OK;
    for (wet_cloth *wet = link->wet_cloths; wet < link->wet_cloths + link->cloth_count; wet++) {
        moisture *damp = &wet->damp;
        if (!damp->fabric || damp->fabric->nodes.frozen) continue;
        bathe(link, wet);
        moisture_flow(damp, step->dt);
        for (int vertex = 0; vertex < damp->fabric->nodes.count && status == DRENCH_OK; vertex++)
            if (damp->held[vertex] > damp->capacity[vertex]) status = shed(link, step, wet, vertex, why);
    }
    return status;
}
