#include "liquid/pressure/venting.h"

#include "liquid/grid/face_conditions.h"

/* Cells from the free surface, along a boundary, that the thin tip of a gap is taken to reach. Tuned by eye: with less,
 * a jet clings to a hole two cells deep when the steps are short, and with more, a pipe loses more of its pull. */
enum { VENTED_REACH = 2 };

void venting_scratch_free(venting_scratch *scratch) {
    list_free(&scratch->touching);
    list_free(&scratch->reached);
}

/* Lets the air that is at some cells of a line go on through their faces on `side`, into the line `index`. */
static bool vent(liquid_grid *grid, air_regions *found, venting_scratch *scratch, int from, int side, int index,
                 unsigned cells) {
    grid_line *line = &grid->lines.at[index];
    cells &= line->liquid & ~line->vented;
    if (!cells) return true;
    line->vented |= cells;
    for (unsigned rest = cells; rest && found->regions.count > 0; rest &= rest - 1) {
        const int lane = __builtin_ctz(rest), behind = lane - (side == SIDE_X_HIGH) + (side == SIDE_X_LOW);
        found->labels.at[index].region[lane] = found->labels.at[from].region[grid_lane_of(behind)];
    }
    return list_push(&scratch->reached, ((line_cells){index, (uint8_t)cells}));
}

/* The cells of a line whose liquid is faster, relative to the boundary, than `least`, which is a speed squared. */
static unsigned find_fast(const liquid_grid *grid, const grid_line *line, float least) {
    wide speed_squared = wide_zero();
    for (int axis = 0; axis < 3; axis++) {
        const wide relative = grid_centre_velocity(line, axis) - grid_cut(grid, line)->boundary_velocity[axis];
        speed_squared += relative * relative;
    }
    return wide_bits(wide_less(wide_splat(least), speed_squared));
}

/* The cells along a slanted boundary may meet only at their corners, so air may cross one other cell between two. */
static bool pass_on(liquid_grid *grid, air_regions *found, venting_scratch *scratch, line_cells from) {
    const grid_line *line = &grid->lines.at[from.line];
    const unsigned touching = scratch->touching.at[from.line];
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        const int beyond = line->next[side];
        const unsigned to_touching = line_bits_beside(side, touching, scratch->touching.at[beyond]);
        const unsigned leaving = from.cells & grid_joined(line, side) & (touching | to_touching);
        if (!leaving) continue;
        if (!vent(grid, found, scratch, from.line, side, from.line, line_bits_beside(side ^ 1, leaving, 0)) ||
            !vent(grid, found, scratch, from.line, side, beyond, line_bits_beside(side ^ 1, 0, leaving)))
            return false;
    }
    return true;
}

/* Adds to the regions' faces those at which their air would fill a gap. */
static bool list_gaps(const liquid_grid *grid, air_regions *found, line_cells reached) {
    for (int side = 0; side < SIDES; side++)
        for (unsigned cells = reached.cells & grid->lines.at[reached.line].may_separate[side]; cells;
             cells &= cells - 1) {
            const int lane = __builtin_ctz(cells), region = air_regions_label(found, reached.line, lane);
            if (region >= 0 && !list_push(&found->faces, ((air_face){reached.line * LANES + lane, side, region})))
                return false;
        }
    return true;
}

typedef struct {
    const liquid_grid *grid;
    uint8_t *touching;
} touching_pass;

static void find_touching(void *context, int begin, int end) {
    const touching_pass *pass = context;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &pass->grid->lines.at[index];
        pass->touching[index] = line->liquid ? line->liquid & grid_touching(pass->grid, line) : 0;
    }
}

bool venting_spread(const liquid_params *params, const compute *cpu, liquid_grid *grid, air_regions *found,
                    venting_scratch *scratch) {
    scratch->reached.count = 0;
    if (!params->separates_from_walls) return true;
    if (!list_renew(&scratch->touching, grid_line_count(grid))) return false;
    pool_for(cpu->workers, grid_line_count(grid), GRID_GRAIN, find_touching,
             &(touching_pass){grid, scratch->touching.at});
    for (int index = 1; index < grid_line_count(grid); index++) {
        const grid_line *line = &grid->lines.at[index];
        if (!line->at_surface) continue;
        unsigned near = scratch->touching.at[index];
        for (int side = 0; side < SIDES; side++) near |= scratch->touching.at[line->next[side]];
        if (near && !list_push(&scratch->reached, ((line_cells){index, line->at_surface}))) return false;
    }
    const float fall_squared = 2 * vec3_length(params->gravity) * VENTED_REACH * (float)params->cell; /* m²/s² */
    for (int distance = 0, next = 0; distance < VENTED_REACH; distance++)
        for (const int end = scratch->reached.count; next < end; next++) {
            line_cells from = scratch->reached.at[next];
            from.cells &= find_fast(grid, &grid->lines.at[from.line], fall_squared);
            if (host_has_stopped_at(next) || (from.cells && !pass_on(grid, found, scratch, from))) return false;
        }
    for (int i = 0; i < scratch->reached.count && found->regions.count > 0; i++)
        if (!list_gaps(grid, found, scratch->reached.at[i])) return false;
    return true;
}

void venting_guess(const liquid_step *step, liquid_grid *grid, const venting_scratch *scratch) {
    /* The first step has no pressure to guess from, and leaves the choice to the projection's review. */
    for (int i = 0; i < scratch->reached.count && step->number > 0; i++) {
        grid_line *line = &grid->lines.at[scratch->reached.at[i].line];
        for (int side = 0; side < SIDES; side++)
            face_choose_separating(grid, line, side, line->pressure * grid->per_pascal);
    }
}
