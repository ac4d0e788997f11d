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
}

/* ---- Finding the hits ---- */

/* At a pond's shore the surface has no liquid cell over it for the pressure to act in, yet the particles there move
 * with the pond, and do not fall. This finds the surface within a cell below such a particle. */
static bool find_shore(const landing_pass *pass, int particle, triangle_hit *hit) {
    const deformable_surfaces *set = &pass->surfaces->deformable;
    const vec3 down = vec3_unit(pass->params->gravity), at = vec3_load(pass->all->position, particle);
    if (!(pass->all->flags[particle] & PARTICLE_EXTRAPOLATED) || !quad_bits(down != 0) ||
        !bins_first_crossed(&set->bins, at, at + down, hit))
        return false;
    const vec3 over_surface = triangle_point(&set->sweeps.at[hit->triangle].start, hit->weights) - down / 2;
    return !grid_is_liquid(pass->grid, grid_cell_at(pass->grid, quad_max(over_surface, vec3_all(0))));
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

static void find_hits(void *context, int begin, int end) {
    const landing_pass *pass = context;
    for (particle_hits *hits = pass->set->batch.at + begin; hits < pass->set->batch.at + end; hits++) {
        if (!find_shore(pass, hits->particle, &hits->below)) hits->below.triangle = -1;
        if (!find_landing(pass, hits->particle, &hits->ahead)) hits->ahead.triangle = -1;
        hits->film_share = hits->film_depth = 0;
        if (hits->ahead.triangle < 0 || !film_may_hold(pass->all, hits->particle)) continue;
        const film_surface under = film_surface_of(&pass->surfaces->deformable, &hits->ahead);
        hits->film_share = film_share_lost(pass->films, hits->particle, &under);
        if (hits->film_share > 0 && pass->surfaces->deformable.may_be_porous)
            hits->film_depth = film_thickness(pass->films, hits->particle, &under) * (float)pass->params->cell;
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

static void add_friction(const landing_pass *pass, const particle_hits *hits, vec3 relative) {
    const triangle_hit *hit = &hits->ahead;
    const vec3 sliding = relative - hit->normal * vec3_dot(relative, hit->normal);
    const float drag = liquid_particle_mass(pass->params) * hits->film_share / pass->step->dt;
    add_dashpot(pass, hit, drag, sliding * drag);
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
        !pool_try_for(pass->step->cpu->workers, set->batch.count, LANDING_GRAIN, find_hits, pass))
        return false;
    for (const particle_hits *hits = set->batch.at; hits < set->batch.at + set->batch.count; hits++) {
        /* One at a shore gives the surface its weight and its inertia. */
        if (hits->below.triangle >= 0)
            add_dashpot(pass, &hits->below, mass / pass->step->dt, pass->params->gravity * mass);
        if (hits->ahead.triangle >= 0) add_landing(pass, hits);
    }
    set->batch.count = 0;
    return true;
}

bool landings_find(landings *set, const step_surfaces *surfaces, const coupled_nodes *nodes, const film_setting *films,
                   const liquid_step *step) {
    const particles *all = films->all;
    set->films.count = 0;
    if (nodes->nodes.count == 0) return true;
    if (!list_renew(&set->loads, nodes->nodes.count) || !list_reserve(&set->batch, LANDING_BATCH)) return false;
    memset(set->loads.at, 0, (size_t)set->loads.count * sizeof *set->loads.at);
    landing_pass pass = {set, surfaces, nodes, films->params, step, films->grid, all, films};
    for (int particle = 0; particle < all->count; particle++) {
        if (all->flags[particle] & PARTICLE_SUBGRID) set->batch.at[set->batch.count++].particle = particle;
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
