#include "coupling/particles/momentum_balance.h"

#include "math/union_find.h"

void momentum_balance_free(momentum_balance *balance) {
    list_free(&balance->bodies);
    list_free(&balance->groups);
    list_free(&balance->runs);
}

static void add_impulse(body_balance *body, vec3 impulse) {
    for (int axis = 0; axis < 3; axis++) body->surplus[axis] += impulse[axis];
}

/* The body on either side of a face. */
static body_balance *body_of_face(const momentum_balance *balance, const face_state *face) {
    return &balance->bodies.at[balance->groups.at[int_max(face->body[0], face->body[1])]];
}

/* ---- The particles' side ---- */

/* Cubes: a box round those that have a balanced body's cell at a corner. */
static bounds cubes_round_bodies(const momentum_balance *balance, const liquid_bodies *bodies,
                                 const liquid_grid *grid) {
    bounds around = bounds_none();
    for (int i = 0; i < balance->bodies.count; i++)
        for (int part = bodies->bodies.at[i].first;
             balance->bodies.at[i].is_balanced && part < bodies->bodies.at[i].end; part++) {
            const vec3 first =
                __builtin_convertvector(grid_cell_place(grid, bodies->parts.at[part].line * LANES), vec3);
            around = bounds_with(bounds_with(around, first), first + (vec3){LANES, 1, 1, 0});
        }
    return around;
}

/* The balanced body that a run's particles see, or -1. */
static int body_of_run(const momentum_balance *balance, const liquid_bodies *bodies, const liquid_grid *grid,
                       quad_int cube, unsigned seen) {
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    for (int corner = 0; corner < CORNERS; corner++) {
        const int body = seen >> corner & 1 ? bodies_known(bodies, grid, cells[corner]) : -1;
        if (body >= 0) return balance->bodies.at[body].is_balanced ? balance->groups.at[body] : -1;
    }
    return -1;
}

static bool list_runs(momentum_balance *balance, const liquid_bodies *bodies, const liquid_grid *grid,
                      const particles *all) {
    const bounds around = cubes_round_bodies(balance, bodies, grid);
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        const vec3 origin = __builtin_convertvector(tile->origin, vec3);
        if (quad_bits((origin > around.high) | (origin + vec3_all(TILE_EDGE) < around.low)) & 7) continue;
        for (body_run run = {.begin = tile->begin}; run.begin < tile->end; run.begin = run.end) {
            run.end = particles_run_end(all, run.begin, tile->end);
            run.body = body_of_run(balance, bodies, grid, particles_cube_in_tile(tile, all->cube[run.begin]),
                                   all->visible_corners[run.begin]);
            if (run.body >= 0 && !list_push(&balance->runs, run)) return false;
        }
    }
    return true;
}

/* Adds `mass` x (v + `more`) for each particle. */
static void add_momentum(momentum_balance *balance, const particles *all, float mass, vec3 more) {
    for (const body_run *run = balance->runs.at; run < balance->runs.at + balance->runs.count; run++) {
        vec3 sum = more * (float)(run->end - run->begin);
        for (int particle = run->begin; particle < run->end; particle++) sum += vec3_load(all->velocity, particle);
        add_impulse(&balance->bodies.at[run->body], sum * mass);
    }
}

bool momentum_balance_begin(momentum_balance *balance, const face_rows *rows, const liquid_bodies *bodies,
                            const liquid_grid *grid, const particles *all) {
    balance->runs.count = 0;
    const int count = bodies->bodies.count;
    if (!list_renew(&balance->bodies, count) || !list_renew(&balance->groups, count)) return false;
    body_balance *sums = balance->bodies.at;
    int32_t *groups = balance->groups.at;
    for (int i = 0; i < count; i++) sums[i] = (body_balance){.is_balanced = true}, groups[i] = i;
    for (const face_state *face = rows->states.at; face < rows->states.at + rows->states.count; face++)
        if (face->body[0] >= 0 && face->body[1] >= 0) union_find_join(groups, face->body[0], face->body[1]);
    for (int i = 0; i < count; i++) {
        groups[i] = union_find_root(groups, i);
        sums[groups[i]].is_balanced &= !bodies->bodies.at[i].touches_prescribed;
    }
    for (int i = 0; i < count; i++) sums[i].is_balanced = sums[groups[i]].is_balanced;
    if (!list_runs(balance, bodies, grid, all)) return false;
    for (const body_run *run = balance->runs.at; run < balance->runs.at + balance->runs.count; run++)
        balance->bodies.at[run->body].particles += run->end - run->begin;
    add_momentum(balance, all, -grid->particle_mass, grid->fall);
    return true;
}

void momentum_balance_count_particles(momentum_balance *balance, const liquid_grid *grid, const particles *all) {
    add_momentum(balance, all, grid->particle_mass, vec3_all(0));
}

/* ---- The solids' side ---- */

/* Each face gave its force, less what its dashpots took as the nodes changed their velocity. */
static void add_faces(momentum_balance *balance, const given_loads *given) {
    const face_rows *rows = given->rows;
    for (int i = 0; i < rows->faces.count; i++) {
        const face_state *face = &rows->states.at[i];
        vec3 impulse = given->sheared->faces.at[face->blocked].net_force * given->dt;
        const int axis = rows->faces.at[i].axis;
        const float weight = face->gravity_force + face->missed_mass * given->params->gravity[axis];
        const float pushed = liquid_cell_mass(given->params) * rows->faces.at[i].total_jump + weight * given->dt;
        impulse[axis] += (1 - face->pores.porosity) * pushed + face->momentum_lost;
        add_impulse(body_of_face(balance, face), impulse);
        body_of_face(balance, face)->on_faces[axis] += (1 - face->pores.porosity) * face->mass;
    }
    for (const face_entry *entry = rows->entries.at; entry < rows->entries.at + rows->entries.count; entry++) {
        const face_state *face = &rows->states.at[entry->face];
        vec3 mass = vec3_all(float_max(face->missed_mass, 0));
        mass[entry->axis] += face->mass;
        add_impulse(body_of_face(balance, face),
                    given->nodes->nodes.at[entry->node].velocity_change * mass * -entry->weight);
    }
}

/* The contact line pulls on dry faces too, up to three cells from the liquid. Returns the nearest body, or -1. */
static int body_that_pulls(const given_loads *given, const blocked_face *face) {
    const vec3 centre = cell_sample_point(grid_cell_place(given->grid, face->cell[face->cell[0] == 0]));
    for (int reach = 0; reach <= 3; reach++)
        for (int across = 2 * reach + 1, i = 0; i < across * across * across; i++) {
            const quad_int offset = {i % across - reach, i / across % across - reach, i / across / across - reach};
            const vec3 place = quad_max(centre + __builtin_convertvector(offset, vec3), vec3_all(0));
            const int body = bodies_known(given->bodies, given->grid, grid_cell_at(given->grid, place));
            if (body >= 0) return body;
        }
    return -1;
}

static void add_contact_lines(momentum_balance *balance, const given_loads *given) {
    const blocked_face *const faces = given->blocked->faces.at;
    for (const blocked_face *face = faces; face < faces + given->blocked->faces.count; face++) {
        const int body = quad_bits(face->pull != 0) ? body_that_pulls(given, face) : -1;
        if (body >= 0) add_impulse(&balance->bodies.at[balance->groups.at[body]], face->pull * given->dt);
    }
}

static void add_shores(momentum_balance *balance, const given_loads *given) {
    const body_run *run = balance->runs.at, *const last = run + balance->runs.count;
    const shore_load *const shores = given->landed->shores.at;
    for (const shore_load *shore = shores; shore < shores + given->landed->shores.count; shore++) {
        while (run < last && run->end <= shore->particle) run++;
        if (run == last || run->begin > shore->particle) continue;
        vec3 gained = given->params->gravity * given->dt;
        for (int corner = 0; corner < 3; corner++)
            gained -= given->nodes->nodes.at[shore->row.node[corner]].velocity_change * shore->row.weights[corner];
        add_impulse(&balance->bodies.at[run->body], gained * shore->mass);
    }
}

void momentum_balance_settle(momentum_balance *balance, const given_loads *given, const particles *all) {
    if (balance->runs.count == 0) return;
    add_faces(balance, given);
    add_shores(balance, given);
    add_contact_lines(balance, given);
    for (const body_run *run = balance->runs.at; run < balance->runs.at + balance->runs.count; run++) {
        const body_balance *body = &balance->bodies.at[run->body];
        const float mass = (float)body->particles * liquid_particle_mass(given->params);
        vec3 lost = vec3_of(body->surplus) / quad_max(vec3_all(mass), body->on_faces);
        if (given->params->box.dimensions == 2) lost[2] = 0;
        for (int particle = run->begin; particle < run->end; particle++)
            vec3_store(all->velocity, particle, vec3_load(all->velocity, particle) - lost);
    }
}
