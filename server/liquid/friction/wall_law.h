/* The law of the wall: the stress τ on a surface, from the speed U at which liquid slides at the height y over it.
 *
 *     viscous       τ / ρ  =  c_v U          c_v  =  ν / y
 *     turbulent     τ / ρ  =  c_t U  =  u_τ²      U  =  (u_τ / κ) ln(1 + y / y₀)       y₀  =  ν / (E u_τ)  +  k / 30
 *     both          τ / ρ  =  c U            c⁴   =  c_v⁴ + c_t⁴
 *
 *     ν   μ / ρ, m²/s                        u_τ  the friction velocity, m/s
 *     k   the equivalent sand grain, m       y₀   the roughness length, m
 *     κ   von Kármán's constant              E    exp(κ B), for the smooth wall's U / u_τ = ln(y u_τ / ν) / κ + B
 *
 * Adding the smooth and the rough y₀ is Colebrook's rule. The fourth powers bridge the buffer layer, round
 * U y / ν = 120, and leave either law within a few per cent at a third or three times that. */
#ifndef LIQUID_FRICTION_WALL_LAW_H
#define LIQUID_FRICTION_WALL_LAW_H

#include "liquid/def/params.h"
#include "math/logarithm.h"

typedef struct {
    float drag;            /* m/s: c */
    float viscous_drag;    /* m/s: c_v */
    float turbulent_share; /* c_t⁴ / c⁴ */
    float log_speed;       /* m/s: u_τ / κ */
    float inverse_length;  /* 1/cells: 1 / y₀ */
} wall_law;

/* `speed` is U in m/s, `height` is y in cells, and `roughness` is k in m. Liquid with no viscosity has no drag on a
 * smooth surface. */
wall_law wall_law_at(const liquid_params *params, float speed, float height, float roughness);

/* The same for four places on one surface, at about the cost of one. */
enum { WALL_LAW_BATCH = 4 };
void wall_laws_at(const liquid_params *params, quad speed, quad height, float roughness, wall_law laws[WALL_LAW_BATCH]);

/* m/s: the turbulent profile's speed at another height, in cells. */
INLINE float wall_law_speed(const wall_law *law, float height) {
    const float ratio = 1 + height * law->inverse_length;
    return law->log_speed * quad_log((quad){ratio, ratio, ratio, ratio})[0];
}

/* A layer with a free surface has its mean speed at this share of its depth d, as far as the law is concerned. That
 * gives Nusselt's τ = 3 μ U / d exactly. The logarithmic profile has its mean at d / e, which is only u_τ / 4 faster.
 */
#define WALL_LAW_MEAN_HEIGHT (1.0F / 3)

#endif
