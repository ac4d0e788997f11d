#include "liquid/tension/tension.h"

static const float TIGHTEST_CURVATURE = 1; /* 1/cell: the normals resolve no more */

/* K, in 1/cell. Smoothing to a variance of 1 cell² moves a surface inwards by κ h / 2 cells, and leaves c this slope,
 * in 1/cell. */
#define SURFACE_SLOPE 0.365F
static const float CURVATURE_PER_FRACTION = 2 / SURFACE_SLOPE;

/* The particles' weights have smoothed φ already, by 1/6 cell², and as if every contact angle were 90°. The slopes
 * across closed faces make up for that, in the 1 cell² that follows. */
static const float SMOOTHING_CLOSED_WEIGHT = 1 + 1.0F / 6;

/* A round drop's radius R shrinks by that κ h / 2, so its curvature grows by the share κ / (2 R) = τ / 2. */
static const float SHRINKAGE = 0.5F;

/* A wave of number k loses k² of its curvature to each F, and about as much to the smoothing and the differences. κ₁ −
 * κ₂ is one such loss. */
static const float SHARPENING = 2;

/* The two parts of β. Tuned by eye: with less, ripples grow on a flat surface or on a drop of 3 cells' radius, and with
 * more the surface stirs and catches on the grid. */
static const float RIPPLE_SHARE = 0.01F, TIGHT_SHARE = 0.3F;

/* 1/cell: the κ₁ − κ₂ at which the curvature counts as half uneven. Tuned by eye: less takes the waves of a small drop
 * for noise, and more lets a shallow puddle's rim run out. */
static const float UNEVEN_DIFFERENCE = 0.055F;

/* γ where it is wholly uneven. Tuned by eye: less leaves a coarse puddle too shallow, and more stirs it. */
static const float UNEVEN_SHARE = 0.4F;

/* The F T over which γ rises from 0 to 1: a layer on a floor has them when about 2 cells and 1 cell deep. Tuned by eye:
 * less stirs deeper puddles, and more lets shallow ones collapse. */
static const float BARELY_THIN = 0.22F, WHOLLY_THIN = 0.4F;

/* D on a smooth surface, and what an uneven or thin one adds. Tuned by eye: with less, the particles' noise keeps a
 * drop or a puddle's rim trembling. More of the first damps real waves, and more of the second is unstable in a
 * capillary step. */
static const float LEAST_DAMPING = 0.023F, DAMPING = 2.5F;

/* The volume fraction under which a cell's velocity fades from the damping, since few particles give it. Tuned by eye.
 */
static const float SPARSE_FRACTION = 0.25F;

/* The most that advancing takes off cos θc. Water that rests at 90° has been seen to advance at no more than 114°
 * (Yokoi et al. 2009). Tuned by eye to that. A line that recedes fast leaves a film, so its angle may go to 0. */
static const float MOST_COSINE_FALL = 0.5F;

/* A cell whose b is under the first is clear of the liquid cells: over two cells from them, and beyond the reach of
 * their particles. A surface is wholly covered where the blurred φ of such cells is over the second. Tuned by eye: if
 * more counts as film, a puddle's own rim stirs it, and if less, a thin puddle tears into a ring. */
static const float CLEAR_BULK = 0.03F, COVERING_FILM = 0.011F;

/* A film ahead of a line that is advancing is the liquid's own thin tip, and wets nothing. It fades out by this fall in
 * cos θc. Tuned by eye: with more a spill runs out after its tip, and with less its rim draws back more slowly. */
static const float OWN_TIP_CHANGE = 0.125F;

static const float TINY_SURFACE_WEIGHT = 1e-12F;  /* a guard, far from the free surface */
static const float TINY_GRADIENT_SQUARED = 1e-8F; /* a guard, where c is uniform */

INLINE wide length_of(wide3 gradient) { return wide_sqrt(wide3_dot(gradient, gradient) + TINY_GRADIENT_SQUARED); }

/* 1/cell: the slope of c across a face, along its axis; 0 if the face is closed. */
INLINE wide open_slope(const tension_pass *pass, int index, int side) {
    const wide rise = blur_rise(&pass->scratch->blur, pass->fraction, index, side);
    return side & 1 ? rise : -rise;
}

INLINE unsigned open_cells(const tension_pass *pass, int index, int side) {
    return pass->scratch->blur.lines.at[index].open[side];
}

/* ∇c from the open faces alone, so it is one-sided beside a boundary. */
INLINE wide3 measured_gradient(const tension_pass *pass, int index) {
    wide3 gradient;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const unsigned both = open_cells(pass, index, 2 * axis) & open_cells(pass, index, 2 * axis + 1);
        gradient.along[axis] = (open_slope(pass, index, 2 * axis) + open_slope(pass, index, 2 * axis + 1)) *
                               wide_select(wide_mask(both), wide_splat(0.5F), wide_splat(1));
    }
    return gradient;
}

/* The slope of c across a closed face: the component on its axis of ∇c − m (m · ∇c + |∇c| cos θc). */
INLINE wide closed_slope(const wetted_line *wetted, int side, wide3 gradient) {
    const wide3 normal = wetted->normal[side];
    const wide error = wide3_dot(normal, gradient) + length_of(gradient) * wetted->cosine[side];
    return gradient.along[side / 2] - normal.along[side / 2] * error;
}

/* The slopes of c across a cell's low and high face on an axis, whether they are open or closed. */
INLINE void find_slopes(const tension_pass *pass, int index, int axis, float closed_weight, wide slopes[2]) {
    UNROLLED for (int high = 0; high < 2; high++) slopes[high] = open_slope(pass, index, 2 * axis + high);
    const wetted_line *wetted = wetting_of(&pass->scratch->wetted, index);
    if (!wetted) return;
    const wide3 gradient = measured_gradient(pass, index);
    UNROLLED for (int high = 0; high < 2; high++) {
        const int side = 2 * axis + high;
        const wide_int closed = wide_mask(~open_cells(pass, index, side));
        slopes[high] += wide_keep(closed, closed_weight * closed_slope(wetted, side, gradient));
    }
}

void KERNEL(tension_read_grid)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    const tension_scratch *scratch = pass->scratch;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &pass->grid->lines.at[index];
        pass->fraction[index] = wide_min(line->fraction, wide_splat(1));
        scratch->mass.at[index] = line->fraction;
        scratch->bulk.at[index] = wide_keep(wide_mask(line->liquid), line->fraction);
        UNROLLED for (int axis = 0; axis < 3; axis++) scratch->momentum[axis].at[index] =
            line->fraction * grid_centre_velocity(line, axis);
    }
}

void KERNEL(tension_find_films)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++)
        pass->scratch->film.at[index] = wide_keep(wide_less(pass->scratch->bulk.at[index], wide_splat(CLEAR_BULK)),
                                                  pass->grid->lines.at[index].fraction);
}

/* The line moves with ū, and outwards is down the slope of the blurred mass. That slope is taken over its whole length,
 * so that it fades out under a thin layer, where there is no line. Nor is there one under a deep layer, far from air.
 */
void KERNEL(tension_move_angles)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    const tension_scratch *scratch = pass->scratch;
    tension_pass of_mass = *pass;
    of_mass.fraction = scratch->mass.at;
    for (int index = begin; index < end; index++) {
        if (scratch->wetted.index.at[index] < 0) continue;
        wetted_line *wetted = &scratch->wetted.lines.at[scratch->wetted.index.at[index]];
        const wide3 gradient = measured_gradient(&of_mass, index);
        const wide covered = wide_min(scratch->film.at[index] / COVERING_FILM, wide_splat(1));
        const wide near_air = wide_clamp(4 * (1 - scratch->mass.at[index]), 0, 1);
        const wide scale =
            pass->line_friction * near_air / wide_max(length_of(gradient), wide_splat(SURFACE_SLOPE / 4));
        wide3 mean = {0};
        for (int axis = 0; axis < pass->grid->box.dimensions; axis++)
            mean.along[axis] = scratch->momentum[axis].at[index] / (scratch->mass.at[index] + GRID_TINY_WEIGHT);
        for (int side = 0; side < 2 * pass->grid->box.dimensions; side++) {
            const wide3 relative = wide3_subtract(mean, wetted->velocity[side]), normal = wetted->normal[side];
            const wide receding =
                wide3_dot(relative, gradient) - wide3_dot(relative, normal) * wide3_dot(gradient, normal);
            const wide change = wide_max(scale * receding, wide_splat(-MOST_COSINE_FALL));
            const wide is_behind = wide_clamp(1 + change / OWN_TIP_CHANGE, 0, 1);
            const wide if_dry = wide_clamp(wetted->cosine[side] + change, -1, 1);
            wetted->cosine[side] = if_dry + covered * is_behind * (1 - if_dry);
        }
    }
}

INLINE void smooth_along(const tension_pass *pass, int axis, int begin, int end) {
    for (int index = begin; index < end; index++) {
        wide slopes[2];
        find_slopes(pass, index, axis, SMOOTHING_CLOSED_WEIGHT, slopes);
        pass->smoother[index] = pass->fraction[index] + (slopes[1] - slopes[0]) / 4;
    }
}

void KERNEL(tension_smooth)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    UNROLLED for (int axis = 0; axis < 3; axis++) if (axis == pass->axis) smooth_along(pass, axis, begin, end);
}

void KERNEL(tension_find_gradients)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide slopes[2];
            find_slopes(pass, index, axis, 1, slopes);
            pass->scratch->gradient[axis].at[index] = (slopes[0] + slopes[1]) / 2;
        }
}

/* The component of n along a face's axis, at an open face. */
INLINE wide open_normal(const tension_pass *pass, int index, int side) {
    const tension_scratch *scratch = pass->scratch;
    wide3 gradient;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const wide *at_centres = scratch->gradient[axis].at;
        gradient.along[axis] = axis == side / 2
                                   ? open_slope(pass, index, side)
                                   : at_centres[index] + blur_rise(&scratch->blur, at_centres, index, side) / 2;
    }
    return -gradient.along[side / 2] / length_of(gradient);
}

/* div n. Along each axis it is a difference between the two faces or, where one is closed, the boundary there. */
INLINE wide normal_divergence(const tension_pass *pass, int index) {
    const wetted_line *wetted = wetting_of(&pass->scratch->wetted, index);
    const wide3 gradient = wetted ? measured_gradient(pass, index) : (wide3){0};
    wide divergence = wide_zero();
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide normals[2], width = wide_splat(1);
        UNROLLED for (int high = 0; high < 2; high++) {
            const int side = 2 * axis + high;
            normals[high] = open_normal(pass, index, side);
            if (!wetted) continue;
            const wide_int closed = wide_mask(~open_cells(pass, index, side));
            normals[high] -= wide_keep(closed, closed_slope(wetted, side, gradient) / length_of(gradient));
            width += wide_keep(closed, wetted->distance[side] - 0.5F);
        }
        /* A gap between two boundaries counts as at least half a cell wide. */
        divergence += (normals[1] - normals[0]) / wide_max(width, wide_splat(0.5F));
    }
    return divergence;
}

/* w, which is greatest on the level c = 1/2. */
INLINE wide surface_weight(wide smoothed) {
    const wide within = wide_clamp(smoothed, 0, 1), product = within * (1 - within), squared = product * product;
    return squared * squared;
}

/* T: the share by which |∇c| falls short of its value on the same level at the surface of deep liquid, which is about
 * 4 c (1 − c) SURFACE_SLOPE. It is over 0 in a layer that is thinner than the smoothing. */
INLINE wide thinness(const tension_pass *pass, int index) {
    wide3 gradient;
    UNROLLED for (int axis = 0; axis < 3; axis++) gradient.along[axis] = pass->scratch->gradient[axis].at[index];
    const wide smoothed = pass->fraction[index], if_deep = 4 * SURFACE_SLOPE * smoothed * (1 - smoothed);
    return 1 - length_of(gradient) / wide_max(if_deep, length_of(gradient));
}

void KERNEL(tension_weigh_divergence)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    const tension_scratch *scratch = pass->scratch;
    for (int index = begin; index < end; index++) {
        const wide weight = scratch->weight.at[index] = surface_weight(pass->fraction[index]);
        scratch->thin.at[index] = weight * thinness(pass, index);
        scratch->once.at[index] =
            weight * wide_clamp(normal_divergence(pass, index), -TIGHTEST_CURVATURE, TIGHTEST_CURVATURE);
    }
}

void KERNEL(tension_weigh_again)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    const tension_scratch *scratch = pass->scratch;
    for (int index = begin; index < end; index++) {
        scratch->once.at[index] /= scratch->weight.at[index] + TINY_SURFACE_WEIGHT;
        scratch->twice.at[index] = surface_weight(pass->fraction[index]) * scratch->once.at[index];
    }
}

/* m/s: (u − ū) · n, with −∇c / SURFACE_SLOPE for n. It is 0 for liquid that moves as a whole. */
INLINE wide fine_outward_speed(const tension_pass *pass, int index) {
    const tension_scratch *scratch = pass->scratch;
    const grid_line *line = &pass->grid->lines.at[index];
    wide speed = wide_zero();
    for (int axis = 0; axis < pass->grid->box.dimensions; axis++) {
        const wide mean = scratch->momentum[axis].at[index] / (scratch->mass.at[index] + GRID_TINY_WEIGHT);
        speed -= (grid_centre_velocity(line, axis) - mean) * scratch->gradient[axis].at[index];
    }
    return speed / SURFACE_SLOPE * wide_min(line->fraction / SPARSE_FRACTION, wide_splat(1));
}

void KERNEL(tension_write_curvature)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    const tension_scratch *scratch = pass->scratch;
    for (int index = int_max(begin, 1); index < end; index++) {
        const wide weight = scratch->weight.at[index] + TINY_SURFACE_WEIGHT;
        const wide once = scratch->once.at[index], twice = scratch->twice.at[index] / weight;
        const wide tightness = twice * twice / (float)(pass->grid->box.dimensions - 1);
        const wide standing_out = CURVATURE_PER_FRACTION * (0.5F - pass->fraction[index]) - once;
        const wide resolved =
            (once + SHARPENING * (once - twice) + (RIPPLE_SHARE + TIGHT_SHARE * tightness) * standing_out) /
            (1 + SHRINKAGE * tightness);

        /* Two measures, from 0 to 1, of a shape that is finer than the grid. */
        const wide ratio = (once - twice) / UNEVEN_DIFFERENCE, fourth = (ratio * ratio) * (ratio * ratio);
        const wide uneven = fourth / (1 + fourth);
        const wide thin =
            wide_clamp((scratch->thin.at[index] / weight - BARELY_THIN) / (WHOLLY_THIN - BARELY_THIN), 0, 1);

        const wide damping = (LEAST_DAMPING + DAMPING * wide_max(uneven, thin)) / pass->capillary_speed;
        pass->grid->lines.at[index].curvature =
            resolved + wide_max(UNEVEN_SHARE * uneven, thin) * standing_out + damping * fine_outward_speed(pass, index);
    }
}
