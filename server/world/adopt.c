/* The lasting state is overwritten in place. The world is then saved and restored without its warm starts, which checks
 * every value and builds all the rest as it would from another release's checkpoint. */
#include "world/adopt.h"

#include "base/check.h"
#include "dynamics/pin_constraint.h"
#include "solid/cloth/view.h"
#include "world/world_internal.h"

/* How many particles a volume in the stats comes to. NaN gives the least. */
static int64_t in_particles(const world *sim, double stated, double besides) {
    const double count = (stated * domain_depth(&sim->def->domain) - besides) / sim->water.params.particle_volume;
    return llround(fmin(fmax(count, -0x1p53), 0x1p53));
}

static int64_t later_id(int64_t one, int64_t other) { return one > other ? one : other; }

/* ---- Liquid ---- */

/* A frame has metres in single precision, so a particle at the domain's side may come back just beyond it. */
static vec3 particle_place(const liquid *water, const float metres[3]) {
    const domain *box = &water->grid.box;
    const vec3 margin = domain_size(box) * 1e-6F;
    const vec3 cells = domain_point_to_cells(box, (const double[]){metres[0], metres[1], metres[2]});
    return quad_clamp(quad_clamp(cells, water->params.within_walls.low, water->params.within_walls.high), margin,
                      domain_size(box) - margin);
}

static drench_status adopt_particles(liquid *water, const shown_frame *shown, fault *why) {
    particles *all = &water->particles;
    all->count = all->ids.count = 0;
    all->next_id = later_id(all->next_id, shown->unused_id);
    const int64_t next_id = all->next_id;
    drench_status status = liquid_reserve_particles(water, shown->stats.particles, why);
    if (status != DRENCH_OK) return status;
    for (int i = 0; i < shown->stats.particles; i++) {
        const vec3 place = particle_place(water, shown->position[i]);
        particles_add(all, place, place, (vec3){shown->velocity[i][0], shown->velocity[i][1], shown->velocity[i][2]});
        all->origin[i] = i;
        if (shown->id) all->ids.at[i] = shown->id[i];
    }
    if (shown->id) all->next_id = next_id;
    return DRENCH_OK;
}

/* Every id that is neither initial nor emitted counts as given back by cloth, which keeps `emitted` as it is shown. */
static void adopt_accounts(world *sim, const world_stats *stats) {
    liquid *water = &sim->water;
    double started_in_cloth = 0;
    for (int i = 0; i < sim->def->cloth_count; i++) started_in_cloth += absorption_held_by(&sim->absorbed, i)->initial;
    water->accounts.initial = in_particles(sim, stats->initial, started_in_cloth);
    water->accounts.drained = in_particles(sim, stats->drained, 0);
    const int64_t supplied = water->accounts.initial + in_particles(sim, stats->emitted, 0);
    water->particles.next_id = later_id(water->particles.next_id, supplied);
    water->accounts.returned = water->particles.next_id - supplied;
}

/* ---- Cloth ---- */

static void adopt_vertices(cloth *fabric, const shown_cloth *shown) {
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++) {
        const int bearer = cloth_view_vertex_of_node(fabric, vertex);
        double now[3];
        cloth_view_position(fabric, bearer, now);
        for (int axis = 0; axis < fabric->setting.box->dimensions; axis++) {
            double fixed =
                fabric->nodes.position[axis][vertex] + (shown->position[bearer][axis] - now[axis]) / fabric->nodes.unit;
            fabric->nodes.position[axis][vertex] = (int32_t)fmin(fmax(round(fixed), INT32_MIN), INT32_MAX);
            fabric->nodes.velocity[axis][vertex] = shown->velocity[bearer][axis];
        }
    }
}

/* 0 if the free liquid that is nearest to a vertex lies in front of the cloth, and 1 if behind. */
static int side_of_liquid(const world *sim, const cloth *fabric, const moisture *moist, int vertex) {
    const particles *all = &sim->water.particles;
    vec3 place = vec3_all(0.5F), nearest = vec3_all(0);
    for (int axis = 0; axis < sim->def->domain.dimensions; axis++)
        place[axis] = (float)(nodes_coordinate(&fabric->nodes, vertex, axis) / sim->def->domain.cell);
    for (int i = 0; i < all->count; i++) {
        const vec3 offset = vec3_load(all->position, i) - place;
        if (i == 0 || vec3_dot(offset, offset) < vec3_dot(nearest, nearest)) nearest = offset;
    }
    int corners[3];
    cloth_triangle(fabric, moist->per_node[vertex].triangle, corners);
    vec3 edges[2];
    for (int i = 0; i < 2; i++) { /* a strip's ribbon has its back row behind its front row */
        edges[i] = nodes_edge(&fabric->nodes, corners[0] % fabric->nodes.count, corners[i + 1] % fabric->nodes.count);
        edges[i][2] += (float)((corners[0] >= fabric->nodes.count) - (corners[i + 1] >= fabric->nodes.count));
    }
    return vec3_dot(nearest, vec3_cross(edges[0], edges[1])) < 0;
}

/* Waterproof cloth gives liquid back to the side that it came from, which a frame does not show. A gain is put down to
 * the side on which the free liquid lies, at the vertex that gained most; a loss, to the side that had more. */
static void credit_sides(const world *sim, const cloth *fabric, wet_cloth *wet, int64_t gained, int gaining_vertex) {
    int64_t *from = wet->from_side;
    const int side = gained > 0 ? side_of_liquid(sim, fabric, &wet->held, gaining_vertex) : from[1] > from[0];
    from[side] += gained;
    if (from[side] >= 0) return;
    from[!side] = from[!side] + from[side] > 0 ? from[!side] + from[side] : 0;
    from[side] = 0;
}

/* m³. Cloth that is no longer absorbent shows no wetness, and may still hold liquid: that is spread evenly. */
static double shown_volume(const cloth *fabric, const moisture *moist, const shown_cloth *shown, int vertex) {
    const bool is_shown = shown->wetness && cloth_def_absorbs(fabric->def);
    return moisture_full_capacity(moist, vertex) *
           (is_shown ? fmax(shown->wetness[cloth_view_vertex_of_node(fabric, vertex)], 0) : 1);
}

/* The stats have the exact total, and the wetness says where it is. */
static void adopt_moisture(const world *sim, const cloth *fabric, wet_cloth *wet, const shown_cloth *shown) {
    moisture *moist = &wet->held;
    const int64_t before = moist->drops;
    moist->drops = in_particles(sim, shown->absorbed, moist->initial);
    moist->borrowed = moist->gathered = 0;
    double sum = 0, greatest_gain = 0;
    int gaining_vertex = 0;
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++) sum += shown_volume(fabric, moist, shown, vertex);
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++) {
        const double held =
            sum > 0 ? shown_volume(fabric, moist, shown, vertex) / sum * fmax(moisture_total(moist), 0) : 0;
        if (held - moist->volumes[vertex] > greatest_gain) {
            greatest_gain = held - moist->volumes[vertex];
            gaining_vertex = vertex;
        }
        moist->volumes[vertex] = held;
    }
    credit_sides(sim, fabric, wet, moist->drops - before, gaining_vertex);
}

/* ---- The world ---- */

static drench_status overwrite(world *sim, const shown_frame *shown, fault *why) {
    ASSERT(shown->stats.frame >= sim->frame);
    sim->frame = shown->stats.frame;
    const double time = world_time(sim);
    drench_status status = adopt_particles(&sim->water, shown, why);
    if (status != DRENCH_OK) return status;
    adopt_accounts(sim, &shown->stats);
    liquid_skip_sources_to(&sim->water, time);
    for (int i = 0; i < sim->def->cloth_count; i++) {
        adopt_vertices(&sim->cloths[i], &shown->cloths[i]);
        pins_skip_to(&sim->solids.deformable[i], &sim->def->domain, time);
        if (world_is_coupled(sim) && sim->absorbed.wet[i].is_absorbent)
            adopt_moisture(sim, &sim->cloths[i], &sim->absorbed.wet[i], &shown->cloths[i]);
    }
    return DRENCH_OK;
}

drench_status world_adopt(world **sim, const world_options *options, const shown_frame *shown, fault *why) {
    const world_def *def = (*sim)->def;
    void *bytes = NULL;
    size_t size = 0;
    const world_call call = world_enter(*sim);
    drench_status status = world_leave(*sim, call, overwrite(*sim, shown, why), why);
    if (status == DRENCH_OK) status = world_save(*sim, &bytes, &size, why);
    world_destroy(*sim);
    *sim = NULL;
    if (status != DRENCH_OK) return status;
    snapshot_drop_warm_starts(bytes, size);
    status = world_restore(def, options, bytes, size, sim, why);
    free(bytes);
    return status;
}
