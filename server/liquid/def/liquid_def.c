#include "liquid/def/liquid_def.h"

#include "math/point.h"

static const double EARTH_GRAVITY = 9.81; /* m/s² */

/* The diffusion number over one fall time below which viscosity is skipped. A boundary layer grows by √(μ t / ρ), so
 * at this value it is a tenth of a cell thick, which the grid cannot resolve. */
static const float LEAST_DIFFUSION = 0.01F;

float liquid_def_fall_time(double cell, const double gravity[3]) {
    return (float)sqrt(cell / fmax(point_length(gravity), EARTH_GRAVITY));
}

bool liquid_def_is_viscous(const liquid_def *def, double cell, const double gravity[3]) {
    return liquid_def_diffusion_number(def, cell, liquid_def_fall_time(cell, gravity)) > LEAST_DIFFUSION;
}

double liquid_def_capillary_step(const liquid_def *def, double cell) {
    double tension = def->surface_tension;
    return tension > 0 ? sqrt(def->density * cell * cell * cell / (2 * M_PI * tension)) : INFINITY;
}
