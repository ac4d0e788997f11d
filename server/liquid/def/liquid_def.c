#include "liquid/def/liquid_def.h"

#include "math/point.h"

static const double EARTH_GRAVITY = 9.81; /* m/s² */

/* The diffusion number over one fall time below which viscosity is skipped. A boundary layer grows by √(μ t / ρ), so
 * at this value it is a tenth of a cell thick, which the grid cannot resolve. */
static const float LEAST_DIFFUSION = 0.01F;

/* Capillary lengths in a cell, over which surface tension fades. At the second, the tightest curvature that the grid
 * can hold has the pressure of 1/16 cell of liquid, which is less than the error in the free surface's place. Tuned by
 * eye: greater ones spend time on a curvature that changes nothing. */
static const double WHOLE_TENSION_CELL = 2, NO_TENSION_CELL = 4;

float liquid_def_fall_time(double cell, const double gravity[3]) {
    return (float)sqrt(cell / fmax(point_length(gravity), EARTH_GRAVITY));
}

bool liquid_def_is_viscous(const liquid_def *def, double cell, const double gravity[3]) {
    return liquid_def_diffusion_number(def, cell, liquid_def_fall_time(cell, gravity)) > LEAST_DIFFUSION;
}

double liquid_def_resolved_tension(const liquid_def *def, double cell, const double gravity[3]) {
    if (def->surface_tension == 0) return 0;
    const double lengths = cell * sqrt(def->density * point_length(gravity) / def->surface_tension);
    const double share = fmin(fmax((NO_TENSION_CELL - lengths) / (NO_TENSION_CELL - WHOLE_TENSION_CELL), 0), 1);
    return def->surface_tension * share * share * (3 - 2 * share);
}

double liquid_def_capillary_step(const liquid_def *def, double cell) {
    double tension = def->surface_tension;
    return tension > 0 ? sqrt(def->density * cell * cell * cell / (2 * M_PI * tension)) : INFINITY;
}
