/* The liquid in a saved state. Particles are saved in sorted order. The sort is stable, so sorting them again after
 * loading rebuilds the tiles and changes nothing else. */
#include "liquid/liquid.h"
#include "liquid/particles/sort.h"

static const char *const POSITIONS[3] = {"position.x", "position.y", "position.z"};
static const char *const VELOCITIES[3] = {"velocity.x", "velocity.y", "velocity.z"};

static bool make_room(liquid *water, snapshot *state) {
    particles *all = &water->particles;
    const int count = snapshot_length(state, "row", 0);
    fault why;
    if (!snapshot_expect(state, count >= 0, "row")) return false;
    if (liquid_reserve_particles(water, count, &why) != DRENCH_OK) {
        snapshot_fail(state, &why);
        return false;
    }
    all->count = all->ids.count = count;
    if (count > 0) memset(all->gradient, 0, (size_t)count * sizeof *all->gradient);
    return true;
}

/* It also checks the loaded particles: each must have a rank of its own, lie in the domain and have a finite speed. */
static void sort_again(liquid *water, const compute *cpu, snapshot *state) {
    particles *all = &water->particles;
    const int count = all->count;
    for (int axis = 0; axis < 3 && count > 0; axis++)
        memcpy(all->target[axis], all->position[axis], (size_t)count * sizeof(float));
    if (snapshot_expect(state, particles_have_each_rank_once(all), "row") &&
        snapshot_has_memory(state, particles_sort(all, water->grid.box.cells, cpu, &water->fastest)))
        snapshot_expect(state, all->count == count && isfinite(water->fastest), "position.x");
}

static void serialize_particles(liquid *water, const compute *cpu, snapshot *state) {
    particles *all = &water->particles;
    if (snapshot_is_loading(state) && !make_room(water, state)) return;
    snapshot_array(state, "row", SNAPSHOT_INTS(0, all->count - 1), SNAPSHOT_ITEMS(all->rank, all->count));
    snapshot_array(state, "next_id", SNAPSHOT_COUNTS, SNAPSHOT_ONE(all->next_id));
    snapshot_array(state, "id", SNAPSHOT_COUNTS, SNAPSHOT_ITEMS(all->ids.at, all->count));
    for (int axis = 0; axis < 3; axis++) {
        snapshot_array(state, POSITIONS[axis], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(all->position[axis], all->count));
        snapshot_array(state, VELOCITIES[axis], SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(all->velocity[axis], all->count));
    }
    snapshot_rows gradients = SNAPSHOT_ITEMS(all->gradient, all->count);
    if (!snapshot_is_loading(state)) gradients.order = all->origin;
    if (snapshot_is_warm(state)) snapshot_array(state, "gradient", SNAPSHOT_FLOATS, gradients);
    if (snapshot_is_loading(state)) sort_again(water, cpu, state);
}

static void serialize_warm_start(warm_start *warm, const liquid_grid *grid, const compute *cpu, snapshot *state) {
    if (!snapshot_is_loading(state) && !snapshot_has_memory(state, warm_start_store(warm, grid, cpu))) return;
    if (!SNAPSHOT_LIST(state, "line", warm)) return;
    warm_line *lines = warm->at;
    snapshot_array(state, "line", SNAPSHOT_INTS(0, INT32_MAX), SNAPSHOT_COLUMN(lines, warm->count, place));
    snapshot_array(state, "pressure", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(lines, warm->count, pressure));
    snapshot_array(state, "viscous_pressure", SNAPSHOT_FLOATS, SNAPSHOT_COLUMN(lines, warm->count, viscous_pressure));
    for (int i = 0; i < warm->count; i++)
        for (int axis = 0; axis < 3; axis++)
            snapshot_expect(state, lines[i].place.at[axis] < grid->map.size[axis], "line");
}

/* A state from before air was trapped has none. Its pockets then start at the atmosphere's pressure. */
static void serialize_air(trapped_air *air, const liquid_grid *grid, snapshot *state) {
    snapshot_enter(state, "liquid.air.");
    if (snapshot_length(state, "pressure", 0) < 0 || !SNAPSHOT_LIST(state, "pressure", &air->pockets) ||
        !SNAPSHOT_LIST(state, "line", &air->cells))
        return;
    air_pocket *pockets = air->pockets.at;
    pocket_cells *cells = air->cells.at;
    const int count = air->pockets.count, lines = air->cells.count;
    snapshot_array(state, "pressure", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(pockets, count, pressure));
    snapshot_array(state, "amount", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(pockets, count, amount));
    snapshot_array(state, "volume", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(pockets, count, volume));
    snapshot_array(state, "line", SNAPSHOT_INTS(0, INT32_MAX), SNAPSHOT_COLUMN(cells, lines, place));
    snapshot_array(state, "pocket", SNAPSHOT_INTS(0, count - 1), SNAPSHOT_COLUMN(cells, lines, pocket));
    snapshot_array(state, "cells", SNAPSHOT_BYTES, SNAPSHOT_COLUMN(cells, lines, cells));
    snapshot_array(state, "swept", SNAPSHOT_BYTES, SNAPSHOT_COLUMN(cells, lines, swept));
    for (int i = 0; i < count; i++)
        snapshot_expect(state, pockets[i].pressure >= 0 && pockets[i].amount >= 0, "pressure");
    for (int i = 0; i < lines; i++)
        for (int axis = 0; axis < 3; axis++)
            snapshot_expect(state, cells[i].place.at[axis] < grid->map.size[axis], "line");
}

static void serialize_source(source_state *source, const char *name, snapshot *state) {
    snapshot_enter(state, "sources.%s.", name);
    snapshot_array(state, "emitted", SNAPSHOT_COUNTS, SNAPSHOT_ONE(source->emitted));
    snapshot_array(state, "tries", SNAPSHOT_COUNTS, SNAPSHOT_ONE(source->tries));
    snapshot_array(state, "edited", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(source->edited));
    snapshot_array(state, "due_before", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(source->due_before));
    trajectory_serialize(&source->course, state);
    if (snapshot_is_warm(state)) snapshot_array(state, "last_birth", SNAPSHOT_FLOATS, SNAPSHOT_ONE(source->last_birth));
}

void liquid_serialize(liquid *water, const compute *cpu, snapshot *state) {
    snapshot_enter(state, "liquid.");
    snapshot_array(state, "initial", SNAPSHOT_COUNTS, SNAPSHOT_ONE(water->accounts.initial));
    snapshot_array(state, "given_back", SNAPSHOT_COUNTS, SNAPSHOT_ONE(water->accounts.returned));
    snapshot_array(state, "drained", SNAPSHOT_COUNTS, SNAPSHOT_ONE(water->accounts.drained));
    serialize_particles(water, cpu, state);
    if (snapshot_is_warm(state)) {
        snapshot_array(state, "fastest", SNAPSHOT_FLOATS, SNAPSHOT_ONE(water->fastest));
        serialize_warm_start(&water->warm_start, &water->grid, cpu, state);
    }
    serialize_air(&water->air, &water->grid, state);
    for (int i = 0; i < water->params.def->source_count; i++)
        serialize_source(&water->sources[i], water->params.def->sources[i].name, state);
}
