#include "solid/cloth/springs/slip_control.h"

#include "solid/solid.h"

/* In edges: how far a thread may slip past any node. Tuned by eye: more allows longer substeps, and puts nodes further
 * out of place. */
static const float GREATEST_SLIP = 0.02F;

/* The slip makes a sheet too soft by the share of the energy that it holds. It may hold the first of these of what the
 * loads and the motion have given the sheet, and also what the sheet's weight gives in a fall of the second, in sizes.
 * That lets a limp drape, whose threads hold next to nothing, take long substeps. Both are tuned by eye. */
static const float SLIP_ENERGY_SHARE = 0.01F, SLIP_ENERGY_DROP = 3e-5F;

/* The share by which τ may change in the time of threads_pace. A mode of frequency ω has the share (ω τ)² of its energy
 * in slip, so a fall of τ by η adds up to 2 η (ω τ)² of that energy, while damping takes at least β (ω τ / 2)². They
 * would balance at η = 1/40, but a fall comes at the peak of a blow, when the damping is least. The margin for that is
 * tuned by eye: at 0.05, stiff cloth that was dropped on an edge rebounded with more energy than it had. */
static const float SLIP_TIME_CHANGE = 0.002F;

/* The share of its ceiling up to which τ rises. Tuned by eye: more takes fewer substeps, and changes τ more often. */
static const float SLIP_TIME_SHARE = 0.8F;

/* The most τ, in frames. It keeps the smearing of a shock within what a frame can show. Tuned by eye. */
static const float SLIP_TIME_FRAMES = 0.25F;

/* In explicit substeps: a τ under this softens no mode by more than a tenth, and becomes 0. Tuned by eye. */
static const float NEGLIGIBLE_SLIP_TIME = 0.2F;

void slip_control_set_constants(slip_control *control, const spring_grid *grid, const thread_solver *threads,
                                double frame_seconds, double blow) {
    const float edge = spring_grid_typical_edge(grid);
    control->taut_energy = 0;
    for (int along = 0; along < (spring_grid_is_strip(grid) ? 1 : 2); along++) {
        const float extension = float_max(grid->given_length[along] - threads->slack_length[along], 0);
        control->taut_energy += threads->stiffness[along] * extension * extension / (2 * grid->node_mass);
    }
    /* The slip adds to the strain between nodes, which should not pass a small `max_strain` by much. */
    control->greatest_slip = edge * float_min(GREATEST_SLIP, threads->limit.knee / 4);
    /* Liquid is hundreds of times heavier than what it strikes. By the time that τ had followed, the cloth would have
     * given way like rubber, and stiffening it then would fling the liquid back. */
    control->longest = (float)fmin(SLIP_TIME_FRAMES * frame_seconds, sqrt(control->greatest_slip / blow));
    const vec3 sides = {grid->length[ALONG_U] * (float)(grid->columns - 1),
                        grid->length[ALONG_V] * (float)(grid->rows - 1), 0, 0};
    control->spare_energy = SLIP_ENERGY_DROP * vec3_length(sides) * SOLID_STANDARD_GRAVITY;
    control->recovery_time = solid_time_to_fall(vec3_length(sides));
}

/* The loads give a slip of τ² a, whose energy is τ² a² / 2 for each kg. A node that is stopped from the speed v slips
 * by about τ v, before τ can follow. */
void slip_control_take_survey(slip_control *control, const thread_survey *found) {
    /* A prestress has not been given by the loads, and would hide their effect. */
    const float elastic = float_min(found->elastic, fabsf(found->elastic - control->taut_energy));
    const float energy = SLIP_ENERGY_SHARE * (elastic + found->kinetic) + control->spare_energy;
    const float by_loads =
        sqrtf(float_min(2 * energy / found->mean_square, control->greatest_slip / sqrtf(found->greatest_square)));
    const float by_speed = control->greatest_slip / sqrtf(found->greatest_speed_square);
    control->ceiling = float_min(control->ceiling, float_min(by_loads, by_speed));
}

float slip_control_entry(const slip_control *control, const sheet_frequencies *terms) {
    const float least = frequencies_least_slip_time(terms);
    return least <= SLIP_TIME_SHARE * control->ceiling ? least : 0;
}

static float highest_ceiling(const slip_control *control, const sheet_frequencies *terms) {
    return float_min(frequencies_useful_slip_time(terms), control->longest);
}

float slip_control_begin(slip_control *control, const sheet_frequencies *terms, const thread_survey *found) {
    control->ceiling = highest_ceiling(control, terms);
    slip_control_take_survey(control, &(thread_survey){.greatest_speed_square = found->greatest_speed_square});
    return slip_control_entry(control, terms) > 0 ? SLIP_TIME_SHARE * control->ceiling : 0;
}

float slip_control_advance(slip_control *control, const sheet_frequencies *terms, float slip_time, float substep) {
    const float explicit_substep = frequencies_substep(terms, 0);
    const float recovered = control->ceiling * (1 + substep / control->recovery_time);
    /* No τ under an explicit substep pays, so a lower ceiling would only take longer to recover. */
    control->ceiling = float_max(float_min(recovered, highest_ceiling(control, terms)), explicit_substep);
    if (!(slip_time > 0)) return 0;
    const float change = SLIP_TIME_CHANGE * substep / threads_pace(slip_time, substep);
    if (slip_time > control->ceiling || frequencies_least_slip_time(terms) > control->ceiling) {
        const float rest_substep = stable_substep(float_max(terms->edge[ALONG_U], terms->edge[ALONG_V]));
        return slip_time > NEGLIGIBLE_SLIP_TIME * rest_substep ? slip_time * (1 - change) : 0;
    }
    return slip_time < SLIP_TIME_SHARE * control->ceiling ? slip_time * (1 + change) : slip_time;
}
