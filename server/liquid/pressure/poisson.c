#include "liquid/pressure/poisson.h"

bool poisson_init(poisson_system *system, const domain *box) {
    *system = (poisson_system){0};
    return pcg_init(&system->pcg, box->cells);
}

void poisson_free(poisson_system *system) {
    pcg_free(&system->pcg);
    list_free(&system->liquid_lines);
}

typedef struct {
    liquid_grid *grid;
    const line_map *map; /* the system's */
} numbering;

static void find_pcg_lines(void *context, int begin, int end) {
    const numbering *pass = context;
    for (int index = int_max(begin, 1); index < end; index++) {
        const int *at = pass->grid->map.places.at[index].at;
        grid_line *line = &pass->grid->lines.at[index];
        line->pcg_line = *line_map_entry(pass->map, at[0], at[1], at[2]);
        ASSERT((line->pcg_line != 0) == (line->liquid != 0));
    }
}

bool poisson_lay_out(poisson_system *system, liquid_grid *grid, const compute *cpu) {
    const int lines = grid_line_count(grid);
    int count = 0;
    if (!list_renew(&system->liquid_lines, lines)) return false;
    for (int line = 1; line < lines; line++)
        if (grid->lines.at[line].liquid) system->liquid_lines.at[count++] = grid->map.places.at[line];
    if (!pcg_lay_out(&system->pcg, system->liquid_lines.at, count, cpu)) return false;
    pool_for(cpu->workers, lines, GRID_GRAIN, find_pcg_lines, &(numbering){grid, &pcg_finest(&system->pcg)->map});
    return true;
}
