#include "liquid/friction/wall_law.h"

/* κ, and E for B = 5.2: the usual values for a smooth wall. */
static const float KARMAN = 0.41F, SMOOTH_WALL = 8.43F;

static const float GRAINS_IN_ROUGHNESS_LENGTH = 1.0F / 30; /* Nikuradse's, for sand */

/* U / u_τ is found by substitution, from a value that is typical of it. Each round leaves 1 / (κ U / u_τ) of the error,
 * so two give it to 1 % wherever the flow is turbulent. */
static const float TYPICAL_SPEED_RATIO = 16;
enum { SUBSTITUTIONS = 2 };

/* Guards against dividing by 0: m/s, and the bounds of y₀ / y. */
static const float LEAST_SPEED = 1e-12F, LEAST_RELATIVE_LENGTH = 1e-20F, MOST_RELATIVE_LENGTH = 1e3F;

INLINE quad splat(float x) { return (quad){x, x, x, x}; }
INLINE quad fourth_power(quad x) { return (x * x) * (x * x); }

void wall_laws_at(const liquid_params *params, quad speed, quad height, float roughness,
                  wall_law laws[WALL_LAW_BATCH]) {
    if (params->kinematic_viscosity == 0 && roughness == 0) {
        for (int i = 0; i < WALL_LAW_BATCH; i++) laws[i] = (wall_law){0};
        return;
    }
    speed = quad_max(speed, splat(LEAST_SPEED));
    const quad per_metre = 1 / (height * (float)params->cell), viscous = params->kinematic_viscosity * per_metre;

    /* y₀ / y = smooth × U / u_τ + rough */
    const quad smooth = viscous / (SMOOTH_WALL * speed), rough = GRAINS_IN_ROUGHNESS_LENGTH * roughness * per_metre;
    quad speed_ratio = splat(TYPICAL_SPEED_RATIO), relative_height;
    for (int round = 0; round < SUBSTITUTIONS; round++) {
        relative_height =
            1 / quad_clamp(smooth * speed_ratio + rough, splat(LEAST_RELATIVE_LENGTH), splat(MOST_RELATIVE_LENGTH));
        speed_ratio = quad_log(1 + relative_height) * (1 / KARMAN);
    }
    const quad friction_velocity = speed / speed_ratio, turbulent = speed / (speed_ratio * speed_ratio);

    /* The powers are of shares of the greater, so that they cannot overflow. */
    const quad greater = quad_max(viscous, turbulent);
    const quad of_turbulent = fourth_power(turbulent / greater), sum = fourth_power(viscous / greater) + of_turbulent;
    const quad drag = greater * quad_sqrt(quad_sqrt(sum)), share = of_turbulent / sum,
               inverse_length = relative_height / height;
    for (int i = 0; i < WALL_LAW_BATCH; i++)
        laws[i] = (wall_law){drag[i], viscous[i], share[i], friction_velocity[i] * (1 / KARMAN), inverse_length[i]};
}

wall_law wall_law_at(const liquid_params *params, float speed, float height, float roughness) {
    wall_law laws[WALL_LAW_BATCH];
    wall_laws_at(params, splat(speed), splat(height), roughness, laws);
    return laws[0];
}
