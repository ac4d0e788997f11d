#include "liquid/friction/boundary_layer.h"

#include "liquid/friction/wall_law.h"

/* A guard, over ρ h³. A cell beside a boundary may count as liquid with next to no weight of its own. */
static const float LEAST_MASS = 0.1F;

/* A guard against a surface with no normal. A unit one has 1 / √3 or more along its nearest axis. */
static const float LEAST_RISE = 0.5F;

/* The most liquid cells in a column whose mean speed goes into the law. Tuned by eye: with fewer, a slanted wall drags
 * too much, and with more a boundary layer that is still thin drags too little. */
enum { SHALLOW_CELLS = 3 };

enum { WALL_GRAIN = 1024 }; /* lines in a chunk of work; few of them are at a wall */

void friction_scratch_free(friction_scratch *scratch) {
    list_free(&scratch->seen);
    list_free(&scratch->layers);
}

/* ---- A column ---- */

/* One liquid cell of a column. */
typedef struct {
    int cell;
    int next;    /* the cell above it; 0 if a boundary or the grid's end is there */
    bool is_top; /* `next` is not liquid. What it holds moves with this cell, and counts in `mass`. */
    float mass;  /* over ρ h³ */
} column_cell;

INLINE float seen_in(const friction_scratch *scratch, int cell) {
    return scratch->seen.at[cell / LANES][grid_lane_of(cell)];
}

INLINE bool is_joined(const liquid_grid *grid, int cell, int side) {
    return grid_joined(grid_line_of(grid, cell), side) >> grid_lane_of(cell) & 1;
}

/* 0 unless the face is joined to a cell of the grid. */
INLINE int cell_through(const liquid_grid *grid, int cell, int side) {
    const int other = grid_cell_beside(grid, cell, side);
    return other >= LANES && is_joined(grid, cell, side) ? other : 0;
}

INLINE bool is_buried(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->buried >> grid_lane_of(cell) & 1;
}

INLINE column_cell column_cell_at(const liquid_grid *grid, const friction_scratch *scratch, int cell, int up) {
    column_cell own = {cell, cell_through(grid, cell, up), .mass = seen_in(scratch, cell)};
    if (is_buried(grid, own.next)) own.next = 0;
    own.is_top = seen_in(scratch, own.next) <= GRID_LIQUID_FRACTION;
    if (own.is_top) own.mass += seen_in(scratch, own.next);
    return own;
}

INLINE void slow_cell(liquid_grid *grid, const column_cell *own, vec3 lost) {
    grid_add_cell_velocity(grid, own->cell, -lost);
    if (own->is_top && own->next) grid_add_cell_velocity(grid, own->next, -lost);
}

/* The margin is for rounding: all of a plane at 45° must get the same axis. */
int boundary_layer_axis(vec3 normal) {
    const float margin = 1.01F;
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (fabsf(normal[other]) * margin > fabsf(normal[axis])) axis = other;
    return axis;
}

/* A column, measured at its first cell. */
typedef struct {
    column_cell first; /* with the hidden mass */
    int under;         /* a buried cell under it, which holds some of its liquid; or 0 */
    float rise;        /* cells of height for each cell of the column: 1 / a */
    float height;      /* cells: y, for the law */
    float speed;       /* m/s: U */
    vec3 along;        /* the unit direction of U */
    /* The same two of the first cell alone. They differ in a shallow layer of several cells. */
    float first_height, first_speed;
} column;

/* Whether a cell had more head in the last step than a shallow layer gives. It spares most columns the search. */
INLINE bool is_under_pressure(const liquid_params *params, const liquid_grid *grid, int cell) {
    const float speed = liquid_fall_speed(params);
    return grid_line_of(grid, cell)->pressure[grid_lane_of(cell)] >
           (SHALLOW_CELLS + 1) * (float)params->def->density * speed * speed;
}

/* If air ends the column within SHALLOW_CELLS, turns the first cell's relative velocity into the layer's mean, and sets
 * the height to match. This is not for a caller that applies the stress, which needs the first cell's own drag. */
static void average_if_shallow(const liquid_grid *grid, const friction_scratch *scratch, const column_foot *foot,
                               column *measured, vec3 *relative) {
    column_cell layer[SHALLOW_CELLS] = {measured->first};
    int top = 0;
    for (; !layer[top].is_top && top + 1 < SHALLOW_CELLS; top++)
        layer[top + 1] = column_cell_at(grid, scratch, layer[top].next, foot->side ^ 1);
    if (!layer[top].is_top || !layer[top].next) return;
    float depth = measured->first.mass;
    for (int i = 1; i <= top; i++) {
        depth += layer[i].mass;
        *relative +=
            (grid_cell_relative_velocity(grid, layer[i].cell, foot->velocity) - *relative) * (layer[i].mass / depth);
    }
    measured->height = measured->rise * WALL_LAW_MEAN_HEIGHT * depth;
}

INLINE column measure_column(const liquid_params *params, const liquid_grid *grid, const friction_scratch *scratch,
                             const column_foot *foot) {
    column measured = {.first = column_cell_at(grid, scratch, foot->cell, foot->side ^ 1),
                       .under = cell_through(grid, foot->cell, foot->side),
                       .rise = float_max(fabsf(foot->normal[foot->side / 2]), LEAST_RISE)};
    if (!is_buried(grid, measured.under)) measured.under = 0;
    measured.first.mass = float_max(measured.first.mass + foot->hidden, LEAST_MASS);
    /* The first cell moves as one with all that is under it, so its height is that of their middle. */
    measured.height = measured.first_height =
        measured.rise *
        (measured.first.is_top ? WALL_LAW_MEAN_HEIGHT * measured.first.mass : (foot->distance + 0.5F) / 2);
    const vec3 own = grid_cell_relative_velocity(grid, foot->cell, foot->velocity);
    vec3 relative = own;
    if (!measured.first.is_top && !foot->is_stress_applied && !is_under_pressure(params, grid, foot->cell))
        average_if_shallow(grid, scratch, foot, &measured, &relative);
    const vec3 sliding = relative - foot->normal * vec3_dot(relative, foot->normal);
    measured.speed = vec3_length(sliding);
    measured.along = sliding / float_max(measured.speed, TINY_LENGTH);
    measured.first_speed = float_max(vec3_dot(own, measured.along), 0);
    return measured;
}

/* Tells the viscosity solve of a column that has one liquid cell, and air over it. */
static void mark_thin_layer(const liquid_grid *grid, const column_foot *foot, const column *measured,
                            friction_scratch *scratch) {
    const int up = foot->side ^ 1, cells[2] = {foot->cell, measured->under};
    if (!is_joined(grid, foot->cell, up) || is_buried(grid, grid_cell_beside(grid, foot->cell, up))) return;
    for (int i = 0; i < 2 && cells[i]; i++) {
        thin_layers *layers = &scratch->layers.at[cells[i] / LANES];
        layers->drag[grid_lane_of(cells[i])] = 1 / (measured->height * measured->rise * measured->first.mass);
        layers->fullness[grid_lane_of(cells[i])] = measured->first.mass / (foot->distance + 0.5F);
    }
}

/* Returns the momentum that the column loses, over ρ h³. */
INLINE vec3 slow_column(const liquid_params *params, float dt, const column_foot *foot, const column *measured,
                        const wall_law *law, liquid_grid *grid, friction_scratch *scratch) {
    column_cell own = measured->first;
    if (liquid_solves_viscosity(params) && !foot->is_stress_applied && own.is_top)
        mark_thin_layer(grid, foot, measured, scratch);
    const bool is_averaged = measured->height != measured->first_height;
    float speed = measured->first_speed,
          profile_speed = is_averaged ? wall_law_speed(law, measured->first_height) : speed;
    float centre = foot->distance * measured->rise, total = 0;
    const float to_momentum = own.mass * measured->speed * dt /
                              ((float)params->cell * own.mass * measured->rise + law->drag * dt); /* I / c */
    const float applied = foot->is_stress_applied ? law->drag : params->solved_share * law->viscous_drag;

    /* The momentum that eddies have yet to share out, and that which only the first cell gives. */
    float shared = law->drag * law->turbulent_share * to_momentum;
    float unshared = (law->drag - applied) * to_momentum - shared;
    for (;;) {
        /* A cell that moves against the first one has nothing to give. */
        float given = float_min(shared, own.mass * float_max(speed, 0));
        if (!own.is_top && shared > 0) {
            centre += measured->rise;
            const float next_speed =
                vec3_dot(grid_cell_relative_velocity(grid, own.next, foot->velocity), measured->along);
            const float next_profile_speed = wall_law_speed(law, centre);
            const float room = float_max(next_profile_speed - profile_speed, 0) - (next_speed - speed);
            given = float_clamp(own.mass * room, 0, given);
            speed = next_speed;
            profile_speed = next_profile_speed;
        }
        const vec3 lost = measured->along * ((given + unshared) / own.mass);
        slow_cell(grid, &own, lost);
        if (measured->under && own.cell == foot->cell) grid_add_cell_velocity(grid, measured->under, -lost);
        total += given + unshared;
        shared -= given;
        unshared = 0;
        if (own.is_top || !(shared > 0)) return measured->along * total;
        own = column_cell_at(grid, scratch, own.next, foot->side ^ 1);
    }
}

column_friction boundary_layer_slow(const liquid_params *params, float dt, const column_foot *foot, liquid_grid *grid,
                                    friction_scratch *scratch) {
    const column measured = measure_column(params, grid, scratch, foot);
    const wall_law law = wall_law_at(params, measured.speed, measured.height, foot->roughness);
    return (column_friction){slow_column(params, dt, foot, &measured, &law, grid, scratch), law.drag,
                             measured.first.mass};
}

/* ---- The domain's walls ---- */

typedef struct {
    const liquid_params *params;
    float dt;
    liquid_grid *grid;
    friction_scratch *scratch;
    int side;
} wall_pass;

static void fill_scratch(void *context, int begin, int end) {
    const wall_pass *pass = context;
    for (int index = begin; index < end; index++) {
        pass->scratch->seen.at[index] = pass->grid->lines.at[index].fraction;
        if (liquid_solves_viscosity(pass->params)) pass->scratch->layers.at[index] = (thin_layers){0};
    }
}

/* Does as boundary_layer_slow does, for a batch of cells, so that they can share one working of the law. */
static void slow_wall_cells(const wall_pass *pass, const int cells[WALL_LAW_BATCH], int count) {
    column_foot foot = {.side = pass->side, .distance = 0.5F};
    foot.normal[pass->side / 2] = 1;
    column measured[WALL_LAW_BATCH];
    quad speeds = {0}, heights = {1, 1, 1, 1};
    for (int i = 0; i < count; i++) {
        foot.cell = cells[i];
        measured[i] = measure_column(pass->params, pass->grid, pass->scratch, &foot);
        speeds[i] = measured[i].speed;
        heights[i] = measured[i].height;
    }
    wall_law laws[WALL_LAW_BATCH];
    wall_laws_at(pass->params, speeds, heights, (float)pass->params->box.roughness, laws);
    for (int i = 0; i < count; i++) {
        foot.cell = cells[i];
        slow_column(pass->params, pass->dt, &foot, &measured[i], &laws[i], pass->grid, pass->scratch);
    }
}

static void slow_along_wall(void *context, int begin, int end) {
    const wall_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    const int axis = pass->side / 2, last = (grid->box.cells[axis] - 1) / (axis == 0 ? LANES : 1);
    int cells[WALL_LAW_BATCH], count = 0;
    for (int index = int_max(begin, 1); index < end; index++) {
        if (grid->map.places.at[index].at[axis] != (pass->side & 1 ? last : 0)) continue;
        const grid_line *line = &grid->lines.at[index];
        const unsigned wet = wide_bits(wide_less(wide_splat(GRID_LIQUID_FRACTION), pass->scratch->seen.at[index]));
        for (unsigned rest = wet & grid_walled(grid, line, pass->side) & ~line->buried; rest; rest &= rest - 1) {
            cells[count++] = index * LANES + __builtin_ctz(rest);
            if (count < WALL_LAW_BATCH) continue;
            slow_wall_cells(pass, cells, count);
            count = 0;
        }
    }
    if (count > 0) slow_wall_cells(pass, cells, count);
}

bool boundary_layers_begin(const liquid_params *params, const liquid_step *step, liquid_grid *grid,
                           friction_scratch *scratch) {
    const int lines = grid_line_count(grid);
    if (!list_renew(&scratch->seen, lines) ||
        !list_renew(&scratch->layers, liquid_solves_viscosity(params) ? lines : 0))
        return false;
    wall_pass pass = {.params = params, .dt = step->dt, .grid = grid, .scratch = scratch};
    pool_for(step->cpu->workers, lines, WALL_GRAIN, fill_scratch, &pass);
    for (pass.side = 0; pass.side < 2 * grid->box.dimensions; pass.side++)
        if (liquid_has_wall(params, pass.side)) pool_for(step->cpu->workers, lines, WALL_GRAIN, slow_along_wall, &pass);
    return true;
}
