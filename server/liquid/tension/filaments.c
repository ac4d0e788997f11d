#include "liquid/tension/filaments.h"

/* Cells: a neighbour's weight falls to 0 at this distance. The grid lets go of a stream that is about so wide. */
static const float REACH = 1.5F;

/* A cell is nearly full above this φ. A sheet 1.4 cells thick can reach it, and a thread 1.8 across. Tuned by eye: less
 * leaves thin streams wandering, and more takes the pressure from thicker ones. */
static const float NEARLY_FULL = 0.9F;

/* A guard, in cells², for particles that lie side by side: the least spread along their flight that shows an ε. */
static const float LEAST_SPREAD = 0.01F;

/* Steps from one narrowing to the next. Tuned by eye: fewer cost time in a splash, and more move particles by jumps. */
enum { NARROWING_PERIOD = 4 };

enum {
    FILAMENT_GRAIN = 256, /* runs in a chunk of work */
    RELEASE_GRAIN = 2048, /* lines in one; few of them need any */
    MOST_NEAR_RUNS = 27,
};

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    const liquid_grid *grid;
    particles *all;
    filament_scratch *scratch;
} filament_pass;

void filament_scratch_free(filament_scratch *scratch) {
    list_free(&scratch->runs);
    list_free(&scratch->run_at);
    list_free(&scratch->marks);
}

/* ---- Release ---- */

typedef struct {
    liquid_grid *grid;
    filament_marks *marks;
    float hanging_speed; /* m/s: slower liquid keeps its cells */
} release_pass;

INLINE unsigned cells_over(const grid_line *line, float fraction) {
    return wide_bits(wide_less(wide_splat(fraction), line->fraction));
}

static void find_bodies(void *context, int begin, int end) {
    const release_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &grid->lines.at[index];
        const unsigned full = cells_over(line, NEARLY_FULL), partial = cells_over(line, GRID_LIQUID_FRACTION) & ~full;
        unsigned on_boundary = partial ? line->buried : 0;
        for (int side = 0; side < 2 * grid->box.dimensions && partial; side++)
            on_boundary |= line->blocked[side] | grid_walled(grid, line, side);
        pass->marks[index] = (filament_marks){(uint8_t)(full | (partial & on_boundary)), (uint8_t)(full | partial)};
    }
}

/* The cells of a line that are bodies, or are over half full and beside one. A cell that has only such cells round it
 * counts too: it is inside a wide stream whose source has left it a little short of particles. */
INLINE unsigned near_bodies(const release_pass *pass, int index) {
    const filament_marks own = pass->marks[index];
    if (own.body == own.over_half) return own.body;
    unsigned near = own.body, enclosed = ALL_LANES;
    UNROLLED for (int side = 0; side < SIDES; side++) {
        if (side == 2 * pass->grid->box.dimensions) break;
        const filament_marks other = pass->marks[pass->grid->lines.at[index].next[side]];
        near |= line_bits_beside(side, own.body, other.body);
        enclosed &= line_bits_beside(side, own.over_half, other.over_half);
    }
    return own.over_half & (near | enclosed);
}

static void release_lines(void *context, int begin, int end) {
    const release_pass *pass = context;
    for (int index = begin; index < end; index++) {
        grid_line *line = &pass->grid->lines.at[index];
        const unsigned kept = near_bodies(pass, index);
        unsigned cells = pass->marks[index].over_half & ~kept;
        for (int side = 0; side < 2 * pass->grid->box.dimensions && cells; side++)
            cells &= ~line_bits_beside(side, kept, near_bodies(pass, line->next[side]));
        for (; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells);
            if (vec3_length(grid_cell_relative_velocity(pass->grid, index * LANES + lane, vec3_all(0))) >=
                pass->hanging_speed)
                line->fraction[lane] = GRID_LIQUID_FRACTION;
        }
    }
}

bool filaments_release_cells(const liquid_params *params, liquid_grid *grid, filament_scratch *scratch,
                             const compute *cpu) {
    if (!list_renew(&scratch->marks, grid_line_count(grid))) return false;
    release_pass pass = {grid, scratch->marks.at, params->solved_share * liquid_fall_speed(params)};
    pool_for(cpu->workers, grid_line_count(grid), RELEASE_GRAIN, find_bodies, &pass);
    pool_for(cpu->workers, grid_line_count(grid), RELEASE_GRAIN, release_lines, &pass);
    return true;
}

/* ---- Neighbours ---- */

/* The cell at a cube's lowest corner; 0 if the cube is at a side of the domain, or a boundary is at any of its corners.
 * Particles there are films. */
static int cell_of_clear_cube(const liquid_grid *grid, quad_int cube) {
    for (int axis = 0; axis < grid->box.dimensions; axis++)
        if (cube[axis] == 0 || cube[axis] == grid->box.cells[axis]) return 0;
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    for (int corner = 0; corner < CORNERS; corner++) {
        const grid_line *line = grid_line_of(grid, cells[corner]);
        unsigned closed = line->buried;
        for (int axis = 0; axis < 3; axis++) closed |= line->blocked[2 * axis + !(corner >> axis & 1)];
        if (closed >> grid_lane_of(cells[corner]) & 1) return 0;
    }
    return cells[0];
}

static bool list_runs(const filament_pass *pass) {
    const particles *all = pass->all;
    filament_scratch *scratch = pass->scratch;
    if (!list_renew(&scratch->runs, 1)) return false;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++)
        for (int first = particles_next_free(all, tile->begin, tile->end), end; first < tile->end;
             first = particles_next_free(all, end, tile->end)) {
            end = particles_run_end(all, first, tile->end);
            const bool is_falling = vec3_dot(vec3_load(all->velocity, first), pass->params->gravity) > 0;
            if (!is_falling || all->visible_corners[first] != ALL_CORNERS) continue;
            const int cell = cell_of_clear_cube(pass->grid, particles_cube_in_tile(tile, all->cube[first]));
            if (cell >= LANES && !list_push(&scratch->runs, ((filament_run){first, end, cell}))) return false;
        }
    return true;
}

static bool index_runs(const filament_pass *pass) {
    filament_scratch *scratch = pass->scratch;
    if (!list_renew(&scratch->run_at, grid_line_count(pass->grid) * LANES)) return false;
    memset(scratch->run_at.at, 0, (size_t)scratch->run_at.count * sizeof *scratch->run_at.at);
    for (int run = 1; run < scratch->runs.count; run++) scratch->run_at.at[scratch->runs.at[run].cell] = run;
    return true;
}

/* The runs of the cube whose lowest corner is this cell, and of those that touch it. Returns their number. */
static int runs_near(const filament_pass *pass, int cell, const filament_run *near[MOST_NEAR_RUNS]) {
    const liquid_grid *grid = pass->grid;
    const quad_int at = grid_cell_place(grid, cell);
    int count = 0;
    for (int z = int_max(at[2] - 1, 0); z <= int_min(at[2] + 1, grid->box.cells[2] - 1); z++)
        for (int y = int_max(at[1] - 1, 0); y <= int_min(at[1] + 1, grid->box.cells[1] - 1); y++)
            for (int x = int_max(at[0] - 1, 0); x <= int_min(at[0] + 1, grid->box.cells[0] - 1); x++) {
                const int run = pass->scratch->run_at.at[line_map_cell(&grid->map, x, y, z)];
                near[count] = &pass->scratch->runs.at[run];
                count += run != 0;
            }
    return count;
}

/* w, for two particles that are so far apart, in cells. */
INLINE float weight_at(vec3 apart) {
    const float left = float_max(1 - vec3_dot(apart, apart) / (REACH * REACH), 0);
    return left * left;
}

/* ---- Narrowing ---- */

/* Cells: Δx. */
static vec3 narrowing_of(const filament_pass *pass, int particle, const filament_run *const *near, int count) {
    const particles *all = pass->all;
    const vec3 position = vec3_load(all->position, particle), velocity = vec3_load(all->velocity, particle);
    const vec3 along = vec3_unit(velocity);
    vec3 middle = {0}, mean = {0};
    float weights = 0, lengths = 0, speeds = 0, products = 0;
    for (int run = 0; run < count; run++)
        for (int other = near[run]->first; other < near[run]->end; other++) {
            const vec3 apart = vec3_load(all->position, other) - position;
            const vec3 relative = vec3_load(all->velocity, other) - velocity;
            const float weight = weight_at(apart), ahead = vec3_dot(apart, along);
            weights += weight;
            middle += weight * apart;
            mean += weight * relative;
            lengths += weight * ahead * ahead;
            speeds += weight * vec3_dot(relative, relative);
            products += weight * ahead * vec3_dot(relative, along);
        }
    /* The sums of squares and of products are now taken about the means. */
    const float ahead = vec3_dot(middle, along) / weights;
    lengths -= weights * ahead * ahead;
    speeds -= vec3_dot(mean, mean) / weights;
    products -= ahead * vec3_dot(mean, along);
    if (!(products > 0 && lengths > LEAST_SPREAD && speeds > 0)) return vec3_all(0);
    const float slope = products / lengths, explained = float_min(slope * products / speeds, 1);
    const float strain = explained * slope * NARROWING_PERIOD * pass->step->dt / (float)pass->params->cell;
    return (middle / weights - along * ahead) * float_min(strain / (float)(pass->params->box.dimensions - 1), 1);
}

static void narrow_runs(void *context, int begin, int end) {
    const filament_pass *pass = context;
    const bounds walls = pass->params->within_walls;
    for (int run = int_max(begin, 1); run < end; run++) {
        const filament_run *own = &pass->scratch->runs.at[run], *near[MOST_NEAR_RUNS];
        const int count = runs_near(pass, own->cell, near);
        for (int i = own->first; i < own->end; i++) {
            const vec3 target = vec3_load(pass->all->target, i) + narrowing_of(pass, i, near, count);
            vec3_store(pass->all->target, i, quad_clamp(target, walls.low, walls.high));
        }
    }
}

bool filaments_narrow(const liquid_params *params, const liquid_step *step, const liquid_grid *grid, particles *all,
                      filament_scratch *scratch) {
    ASSERT(all->has_targets);
    if (step->number % NARROWING_PERIOD != 0) return true;
    filament_pass pass = {params, step, grid, all, scratch};
    if (!list_runs(&pass)) return false;
    return scratch->runs.count == 1 || (index_runs(&pass) && pool_try_for(step->cpu->workers, scratch->runs.count,
                                                                          FILAMENT_GRAIN, narrow_runs, &pass));
}
