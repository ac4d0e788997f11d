#include "liquid/pcg/multigrid.h"

/* Sweeps of the smoother, each way, on a level and on the coarsest. Tuned by eye: more make a cycle dearer, and the
 * iterations fewer. */
enum { SWEEPS = 1, COARSEST_SWEEPS = 4 };

enum { COARSEST_CELLS = 2 }; /* along any axis */

bool multigrid_init(multigrid *grids, const int cells[3]) {
    *grids = (multigrid){0};
    int size[3] = {cells[0], cells[1], cells[2]};
    for (;;) {
        ASSERT(grids->level_count < MULTIGRID_MOST_LEVELS);
        if (!line_map_init(&grids->levels[grids->level_count++].map, size)) return false;
        if (int_max(size[0], int_max(size[1], size[2])) <= COARSEST_CELLS) return true;
        for (int axis = 0; axis < 3; axis++) size[axis] = (size[axis] + 1) / 2;
    }
}

void multigrid_free(multigrid *grids) {
    for (multigrid_level *level = grids->levels; level < grids->levels + grids->level_count; level++) {
        line_map_free(&level->map);
        list_free(&level->first_black);
        list_free(&level->matrix);
        list_free(&level->relatives);
        list_free(&level->children);
        list_free(&level->rhs);
        list_free(&level->solution);
    }
}

/* Renumbers a chunk's lines, the red ones first. */
static void sort_by_colour(void *context, int begin, int end) {
    multigrid_level *level = context;
    line_place *places = level->map.places.at, black[PCG_GRAIN];
    int next_red = int_max(begin, 1), blacks = 0;
    for (int line = next_red; line < end; line++) {
        const line_place place = places[line];
        const int is_black = (place.at[0] + place.at[1] + place.at[2]) & 1;
        places[next_red] = black[blacks] = place;
        next_red += !is_black;
        blacks += is_black;
    }
    memcpy(places + next_red, black, (size_t)blacks * sizeof *black);
    level->first_black.at[begin / PCG_GRAIN] = next_red;
    for (int line = int_max(begin, 1); line < end; line++)
        *line_map_entry(&level->map, places[line].at[0], places[line].at[1], places[line].at[2]) = line;
}

/* Makes a level of the lines at these places, with their coordinates halved `halvings` times. */
static bool number_lines(multigrid_level *level, const line_place *places, int count, int halvings,
                         const compute *cpu) {
    line_map_clear(&level->map);
    for (const line_place *place = places; place < places + count; place++)
        if (line_map_add(&level->map, place->at[0] >> halvings, place->at[1] >> halvings, place->at[2] >> halvings) ==
            0)
            return false;
    if (!list_renew(&level->first_black, pool_chunks(multigrid_line_count(level), PCG_GRAIN))) return false;
    pool_for(cpu->workers, multigrid_line_count(level), PCG_GRAIN, sort_by_colour, level);
    return true;
}

static bool make_room(multigrid_level *level, bool has_children) {
    int count = multigrid_line_count(level), parents = has_children ? count : 1;
    if (!list_renew(&level->matrix, count) || !list_renew(&level->relatives, count) ||
        !list_renew(&level->children, parents) || !list_renew(&level->rhs, count) ||
        !list_renew(&level->solution, count))
        return false;
    memset(level->children.at, 0, (size_t)parents * sizeof *level->children.at);
    level->matrix.at[0] = (matrix_line){0};
    level->relatives.at[0] = (line_relatives){0};
    level->rhs.at[0] = level->solution.at[0] = wide_zero();
    return true;
}

static void find_neighbours(void *context, int begin, int end) {
    multigrid_level *level = context;
    for (int line = int_max(begin, 1); line < end; line++)
        line_map_neighbours(&level->map, line, level->relatives.at[line].next);
}

static void find_parents(void *context, int begin, int end) {
    multigrid_level *level = context, *coarse = level + 1;
    for (int line = int_max(begin, 1); line < end; line++) {
        const int *at = level->map.places.at[line].at;
        int parent = *line_map_entry(&coarse->map, at[0] / 2, at[1] / 2, at[2] / 2);
        ASSERT(parent != 0);
        level->relatives.at[line].parent = 2 * parent + at[0] % 2;
        coarse->children.at[parent].line[at[2] % 2][at[1] % 2][at[0] % 2] = line;
    }
}

bool multigrid_lay_out(multigrid *grids, const line_place *places, int count, const compute *cpu) {
    for (int depth = 0; depth < grids->level_count; depth++) {
        multigrid_level *level = &grids->levels[depth];
        if (!number_lines(level, places, count, depth > 0, cpu) || !make_room(level, depth > 0)) return false;
        if (depth > 0) pool_for(cpu->workers, count + 1, PCG_GRAIN, find_parents, level - 1);
        pool_for(cpu->workers, multigrid_line_count(level), PCG_GRAIN, find_neighbours, level);
        places = level->map.places.at + 1;
        count = multigrid_line_count(level) - 1;
    }
    return true;
}

void multigrid_prepare(multigrid *grids, const compute *cpu) {
    for (int depth = 0; depth < grids->level_count; depth++) {
        multigrid_pass pass = {.level = &grids->levels[depth]};
        int count = multigrid_line_count(pass.level);
        if (depth > 0) kernel_for(cpu, count, PCG_GRAIN / 4, multigrid_coarsen, &pass);
        kernel_for(cpu, count, PCG_GRAIN, multigrid_invert, &pass);
    }
}

/* Gauss-Seidel sweeps. Those on the way up visit the cells in exactly the opposite order to those on the way down,
 * which makes the cycle symmetric. */
static void smooth(multigrid_level *level, int sweeps, bool backwards, const compute *cpu) {
    for (int half = 0; half < 2 * sweeps; half++) {
        multigrid_pass pass = {.level = level, .black = (half & 1) != backwards, .backwards = backwards};
        kernel_for(cpu, multigrid_line_count(level), PCG_GRAIN, multigrid_smooth, &pass);
    }
}

void multigrid_cycle(multigrid *grids, const compute *cpu) {
    multigrid_level *coarsest = &grids->levels[grids->level_count - 1];
    for (multigrid_level *level = grids->levels; level < coarsest; level++) {
        smooth(level, SWEEPS, false, cpu);
        multigrid_pass pass = {.level = level + 1};
        kernel_for(cpu, multigrid_line_count(level + 1), PCG_GRAIN / 4, multigrid_restrict, &pass);
    }
    smooth(coarsest, COARSEST_SWEEPS, false, cpu);
    smooth(coarsest, COARSEST_SWEEPS, true, cpu);
    for (int depth = grids->level_count - 2; depth >= 0; depth--) {
        multigrid_pass pass = {.level = &grids->levels[depth]};
        kernel_for(cpu, multigrid_line_count(pass.level), PCG_GRAIN, multigrid_prolong, &pass);
        smooth(pass.level, SWEEPS, true, cpu);
    }
}
