#include "liquid/def/liquid_def.h"

#include "math/point.h"
#include "math/quad.h"

static const double EARTH_GRAVITY = 9.81; /* m/s² */

/* Diffusion numbers over one fall time, between which the solve takes the viscosity over from the explicit way. Under
 * the first, a boundary layer grows by less than a tenth of a cell in that time, so the solve would add only cost. The
 * two differ most at a boundary between cell centres, by about twice the drag. A range of 4 spreads that out, so that
 * drag always rises with viscosity. */
static const float LEAST_SOLVED_DIFFUSION = 0.01F, WHOLLY_SOLVED_DIFFUSION = 0.04F;

/* Capillary lengths in a cell, over which surface tension fades. At the second, the tightest curvature that the grid
 * can hold has the pressure of 1/16 cell of liquid, which is less than the error in the free surface's place. Tuned by
 * eye: greater ones spend time on a curvature that changes nothing. */
static const double WHOLE_TENSION_CELL = 2, NO_TENSION_CELL = 4;

/* m/s²: the capillary length is found for no less gravity than this. Weightless water then loses its tension on cells
 * of 17 to 34 cm, where a drop of five cells' radius would swing once in some minutes. Tuned by eye. */
static const double LEAST_TENSION_GRAVITY = 0.01;

float liquid_def_fall_time(double cell, const double gravity[3]) {
    return (float)sqrt(cell / fmax(point_length(gravity), EARTH_GRAVITY));
}

float liquid_def_solved_share(const liquid_def *def, double cell, const double gravity[3]) {
    const float diffusion = liquid_def_diffusion_number(def, cell, liquid_def_fall_time(cell, gravity));
    return float_clamp((diffusion - LEAST_SOLVED_DIFFUSION) / (WHOLLY_SOLVED_DIFFUSION - LEAST_SOLVED_DIFFUSION), 0, 1);
}

double liquid_def_resolved_tension(const liquid_def *def, double cell, const double gravity[3]) {
    if (def->surface_tension == 0) return 0;
    const double lengths =
        cell * sqrt(def->density * fmax(point_length(gravity), LEAST_TENSION_GRAVITY) / def->surface_tension);
    const double share = fmin(fmax((NO_TENSION_CELL - lengths) / (NO_TENSION_CELL - WHOLE_TENSION_CELL), 0), 1);
    return def->surface_tension * share * share * (3 - 2 * share);
}

double liquid_def_capillary_step(const liquid_def *def, double cell) {
    double tension = def->surface_tension;
    return tension > 0 ? sqrt(def->density * cell * cell * cell / (2 * M_PI * tension)) : INFINITY;
}
