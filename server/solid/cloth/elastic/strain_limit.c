#include "solid/cloth/elastic/strain_limit.h"

/* The knee, as a share of `max_strain`; tuned by eye. A later knee keeps Hooke's law for longer, and is more abrupt. */
static const double KNEE_SHARE = 0.8;

/* The limit stiffens the stiffer thread to this, in N/m, or by this factor in frequency if that is more. Both are tuned
 * by eye: a stiffer limit holds `max_strain` under greater loads, and takes more substeps. */
static const double LIMIT_STIFFNESS = 2e5, LEAST_LIMIT_STIFFENING = 2;

strain_limit strain_limit_of(const cloth_material *material) {
    return (strain_limit){.knee = (float)(KNEE_SHARE * material->max_strain),
                          .width = (float)((1 - KNEE_SHARE) * material->max_strain),
                          .max_stiffening = (float)fmax(LEAST_LIMIT_STIFFENING,
                                                        sqrt(LIMIT_STIFFNESS / cloth_pair_greater(material->stretch)))};
}

/* ln x, for x > 0. The library's log differs in its last bits between machines, so the engine does not use it. With
 * x = m 2ᵉ and z = (m − 1) / (m + 1), ln m = 2 (z + z³ / 3 + ...), where |z| ≤ 1/3. */
static double natural_log(double x) {
    enum { HIGHEST_POWER = 25 }; /* good to 1e-14 */
    int exponent;
    const double mantissa = frexp(x, &exponent), z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int power = HIGHEST_POWER; power > 0; power -= 2) series = series * z * z + 1.0 / power;
    return 2 * z * series + exponent * M_LN2;
}

double strain_limit_potential(const strain_limit *limit, double strain) {
    const double knee = limit->knee, width = limit->width;
    if (strain <= knee) return strain * strain / 2;
    const double over = (strain - knee) / width, curved = fmin(over, 1 - 1.0 / limit->max_stiffening);
    const double straight = (over - curved) / (1 - curved); /* S (s − c) on the tangent, and 0 before it */
    const double on_curve = -natural_log(1 - curved) - curved, on_tangent = straight * (curved + straight / 2);
    return knee * (strain - knee / 2) + width * width * (on_curve + on_tangent);
}
