#include "coupling/particles/landings.h"

#include "coupling/particles/seepage.h"

/* Cells. A particle that ends this far beyond the standoff loads the surface only if that speeds up towards it. Taut
 * cloth that its pond has just let go of would otherwise snap back unhindered, and bat the drops away. Tuned by eye. */
static const float NEAR_MISS = 0.2F;

/* Particles in a chunk of work; and in a batch, whose hits are found side by side and then added up in order. */
enum { LANDING_GRAIN = 32, LANDING_BATCH = 8192 };

typedef struct {
    landings *set;
    const step_surfaces *surfaces;
    const coupled_nodes *nodes;
    const liquid_params *params;
    const liquid_step *step;
    const liquid_grid *grid;
    const particles *all;
    const film_setting *films;
} landing_pass;

void landings_free(landings *set) {
    list_free(&set->loads);
    list_free(&set->batch);
    list_free(&set->films);
    list_free(&set->shores);
}

bool landings_begin(landings *set, const coupled_nodes *nodes) {
    if (!list_renew(&set->loads, nodes->nodes.count)) return false;
    for (int i = 0; i < set->loads.count; i++) set->loads.at[i] = (subgrid_load){0};
    return true;
}

/* ---- Finding the hits ---- */

static bool is_liquid_at(const liquid_grid *grid, vec3 at) {
    return grid_is_liquid(grid, grid_cell_at(grid, quad_max(at, vec3_all(0))));
}

/* The share of a particle's bilinear weight that is in columns with no liquid cell on either side of the surface under
 * it. A surface afloat is not what holds the particle up, as in column_weight.c. The columns run along the axis that is
 * nearest to gravity, and the surface is taken to be the plane of the hit. */
static float share_in_dry_columns(const landing_pass *pass, vec3 at, const triangle_hit *hit) {
    const vec3 foot = triangle_point(&pass->surfaces->deformable.sweeps.at[hit->triangle].start, hit->weights);
    const int axis = boundary_layer_axis(pass->params->gravity), across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    const float up = pass->params->gravity[axis] < 0 ? 1 : -1;
    if (!(up * hit->normal[axis] > 0)) return 0;
    const float highest_corner = floorf(up * at[axis] + 0.5F) + 0.5F;
    float dry = 0, seen = 0;
    for (int column = 0; column < 4; column++) {
        vec3 centre = foot;
        float weight = 1;
        for (int i = 0; i < 2; i++) {
            centre[across[i]] = floorf(at[across[i]] - 0.5F) + 0.5F + (float)(column >> i & 1);
            weight *= 1 - fabsf(centre[across[i]] - at[across[i]]);
        }
        /* The height of the first centre over the plane. A column that starts above the particle's corners is hidden.
         */
        const float plane = up * (foot[axis] - vec3_dot(centre - foot, hit->normal) / hit->normal[axis]);
        const float first = floorf(plane + 0.5F) + 0.5F;
        if (!(first <= highest_corner)) continue;
        centre[axis] = up * first;
        vec3 under = centre;
        under[axis] -= up;
        seen += weight;
        if (!is_liquid_at(pass->grid, centre) && !is_liquid_at(pass->grid, under)) dry += weight;
    }
    return dry / (seen + GRID_TINY_WEIGHT);
}

/* At a pond's shore the surface has no liquid cell over it for the pressure to act in, yet the particles there move
 * with the pond, and do not fall. This finds the surface within a cell below such a particle, and returns the share of
 * its mass that no column of liquid cells has (column_weight.h). */
static float find_shore(const landing_pass *pass, int particle, triangle_hit *hit) {
    const vec3 gravity = pass->params->gravity, at = vec3_load(pass->all->position, particle);
    const int axis = boundary_layer_axis(gravity);
    if (!(pass->all->flags[particle] & PARTICLE_EXTRAPOLATED) || gravity[axis] == 0 ||
        !bins_first_along_axis(&pass->surfaces->deformable.bins, at, axis, gravity[axis] < 0 ? -1 : 1, hit))
        return 0;
    return share_in_dry_columns(pass, at, hit);
}

static bool find_landing(const landing_pass *pass, int particle, triangle_hit *hit) {
    const triangle_bins *bins = &pass->surfaces->deformable.bins;
    const vec3 target = vec3_load(pass->all->target, particle);
    return bins_first_crossed(bins, vec3_load(pass->all->position, particle), target, hit) ||
           bins_nearest_at_end(bins, target, DEFORMABLE_STANDOFF + NEAR_MISS, hit);
}

static film_surface film_surface_of(const deformable_surfaces *set, const triangle_hit *hit) {
    return (film_surface){.normal = hit->normal,
                          .velocity = deformable_point_velocity(set, hit->triangle, hit->weights),
                          .height = float_max(hit->gap, DEFORMABLE_STANDOFF),
                          .standoff = DEFORMABLE_STANDOFF,
                          .roughness = (float)deformable_solid_of(set, hit->triangle)->surface.material.roughness};
}

/* Also spreads the films, so that their friction acts on the velocity that their pressure leaves. */
static void find_hits(void *context, int begin, int end) {
    const landing_pass *pass = context;
    for (particle_hits *hits = pass->set->batch.at + begin; hits < pass->set->batch.at + end; hits++) {
        hits->shore_share = find_shore(pass, hits->particle, &hits->below);
        if (!(pass->all->flags[hits->particle] & PARTICLE_SUBGRID) || !find_landing(pass, hits->particle, &hits->ahead))
            hits->ahead.triangle = -1;
        hits->film_share = hits->film_depth = 0;
        if (hits->ahead.triangle < 0 || !film_may_hold(pass->all, hits->particle)) continue;
        const film_surface under = film_surface_of(&pass->surfaces->deformable, &hits->ahead);
        hits->film_share = film_share_lost(pass->films, hits->particle, &under);
        if (!(hits->film_share > 0)) continue;
        if (pass->surfaces->deformable.may_be_porous)
            hits->film_depth = film_thickness(pass->films, hits->particle, &under) * (float)pass->params->cell;
        hits->spreading = film_spreading(pass->films, hits->particle, &under);
        film_push(pass->films, hits->particle, hits->spreading);
    }
}

/* ---- Their loads ---- */

/* A swept test may put its point just outside the triangle. A negative weight would be a negative mass. */
static jacobian_row row_of(const landing_pass *pass, const triangle_hit *hit) {
    return deformable_point_row(&pass->surfaces->deformable, hit->triangle, quad_max(hit->weights, vec3_all(0)));
}

/* `drag` is in kg/s, and `force` is what acts while the surface keeps its velocity. */
static void add_dashpot(const landing_pass *pass, const triangle_hit *hit, float drag, vec3 force) {
    const jacobian_row row = row_of(pass, hit);
    for (int corner = 0; corner < 3; corner++) {
        subgrid_load *load = &pass->set->loads.at[row.node[corner]];
        load->film_drag += drag * row.weights[corner];
        load->film_force += force * row.weights[corner];
    }
}

/* On a slope the film's pressure holds up some of a particle's weight, and passes it on to the surface. So the surface
 * also takes the upright part of the spreading's reaction. The rest acts between particles, and sums to 0. */
static void add_friction(const landing_pass *pass, const particle_hits *hits, vec3 relative) {
    const triangle_hit *hit = &hits->ahead;
    const vec3 sliding = relative - hit->normal * vec3_dot(relative, hit->normal);
    const float mass_rate = liquid_particle_mass(pass->params) / pass->step->dt, drag = mass_rate * hits->film_share;
    const vec3 down = vec3_unit(pass->params->gravity);
    add_dashpot(pass, hit, drag, sliding * drag - down * (vec3_dot(hits->spreading, down) * mass_rate));
    pass->set->films.at[pass->set->films.count++] = *hits;
}

/* A node has one dashpot for each side, along its own normal, which all of its particles share. So each is projected on
 * to that normal. `closing` is in m/s, and is negative for a near miss. */
static void add_push(const landing_pass *pass, const triangle_hit *hit, vec3 surface_velocity, float closing) {
    const jacobian_row row = row_of(pass, hit);
    for (int corner = 0; corner < 3; corner++) {
        subgrid_load *load = &pass->set->loads.at[row.node[corner]];
        const vec3 normal = pass->nodes->nodes.at[row.node[corner]].normal;
        const float facing = vec3_dot(hit->normal, normal);
        const float mass = liquid_particle_mass(pass->params) * row.weights[corner];
        const int back = facing < 0;
        /* Near misses count only where nothing lands, or their gaps would be taken off the push of those that do. */
        if (load->is_landing[back] && closing <= 0) continue;
        if (!load->is_landing[back] && closing > 0) load->mass[back] = load->momentum[back] = 0;
        load->is_landing[back] |= closing > 0;
        load->mass[back] += mass * facing * facing;
        load->momentum[back] += mass * facing * (facing * vec3_dot(surface_velocity, normal) - closing);
    }
}

static void add_landing(const landing_pass *pass, const particle_hits *hits) {
    const int particle = hits->particle;
    const triangle_hit *hit = &hits->ahead;
    const deformable_surfaces *set = &pass->surfaces->deformable;
    const vec3 velocity = vec3_load(pass->all->velocity, particle);
    const vec3 surface_velocity = deformable_point_velocity(set, hit->triangle, hit->weights);
    const float approach = vec3_dot(surface_velocity - velocity, hit->normal);
    float closing = float_min((DEFORMABLE_STANDOFF - hit->gap) * (float)pass->params->cell / pass->step->dt, approach);
    if (closing > 0 && set->triangles.at[hit->triangle].conductance > 0) {
        /* A drop that was braked over two steps would get two chances to go through. So its path is lengthened, by
         * less than a step's travel, until this step takes all of its speed. */
        const bounds walls = pass->params->within_walls;
        const vec3 further = hit->normal * ((closing - approach) * pass->step->dt / (float)pass->params->cell);
        const vec3 target = vec3_load(pass->all->target, particle) + further;
        vec3_store(pass->all->target, particle, quad_clamp(target, walls.low, walls.high));
        closing = approach;
    }
    const drop_impact impact = {closing, float_max(closing, hits->film_depth / pass->step->dt)};
    if (closing > 0 &&
        seepage_admits_drop(pass->surfaces, pass->params, pass->step, pass->all, particle, hit, impact)) {
        pass->all->flags[particle] |= PARTICLE_SEEPING;
        return;
    }
    if (hits->film_share > 0) add_friction(pass, hits, velocity - surface_velocity);
    add_push(pass, hit, surface_velocity, closing);
}

static bool add_batch(landing_pass *pass) {
    landings *set = pass->set;
    const float mass = liquid_particle_mass(pass->params);
    if (!list_reserve(&set->films, set->films.count + set->batch.count) ||
        !list_reserve(&set->shores, set->shores.count + set->batch.count) ||
        !pool_try_for(pass->step->cpu->workers, set->batch.count, LANDING_GRAIN, find_hits, pass))
        return false;
    for (const particle_hits *hits = set->batch.at; hits < set->batch.at + set->batch.count; hits++) {
        /* One at a shore gives the surface its weight and its inertia. */
        const float on_shore = mass * hits->shore_share;
        if (on_shore > 0) {
            add_dashpot(pass, &hits->below, on_shore / pass->step->dt, pass->params->gravity * on_shore);
            set->shores.at[set->shores.count++] = (shore_load){row_of(pass, &hits->below), on_shore, hits->particle};
        }
        if (hits->ahead.triangle >= 0) add_landing(pass, hits);
    }
    set->batch.count = 0;
    return true;
}

bool landings_find(landings *set, const step_surfaces *surfaces, const coupled_nodes *nodes, const film_setting *films,
                   const liquid_step *step) {
    const particles *all = films->all;
    set->films.count = set->shores.count = 0;
    if (nodes->nodes.count == 0) return true;
    if (!list_reserve(&set->batch, LANDING_BATCH)) return false;
    landing_pass pass = {set, surfaces, nodes, films->params, step, films->grid, all, films};
    for (int particle = 0; particle < all->count; particle++) {
        if (all->flags[particle] & (PARTICLE_SUBGRID | PARTICLE_EXTRAPOLATED))
            set->batch.at[set->batch.count++].particle = particle;
        if (set->batch.count == LANDING_BATCH && !add_batch(&pass)) return false;
    }
    return add_batch(&pass);
}

void landings_slow_films(const landings *set, const deformable_surfaces *deformable, const film_setting *films) {
    for (int i = 0; i < set->films.count; i++) {
        const particle_hits *hits = &set->films.at[i];
        const film_surface under = film_surface_of(deformable, &hits->ahead);
        film_slow(films, hits->particle, &under, hits->film_share);
    }
}
