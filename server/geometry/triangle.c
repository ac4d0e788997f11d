/* The swept test is continuous collision detection between a point and a triangle (Provot 1997). All four points move
 * linearly in the time t, from 0 to 1. With the edges e₁ and e₂ and the point q, all measured from corner 0,
 *
 *     f(t) = (e₁(t) × e₂(t)) · q(t)
 *
 * is a cubic, which is positive while the point is in front of the plane. The point crosses the triangle at the first
 * change of sign at which its barycentric weights are all at least −TRIANGLE_SWEEP_MARGIN.
 *
 * f is kept in Bernstein form,  f = (1−t)³ b₀ + 3 (1−t)² t b₁ + 3 (1−t) t² b₂ + t³ b₃,  for two reasons. If the four b
 * have one sign, so has f, which settles most tests. And b₀ and b₃ depend only on the start and only on the end, so one
 * step's b₃ is the next step's b₀ to the bit, and no point can change sides between steps. That is why the sign of f is
 * tested with no tolerance. */
#include "geometry/triangle.h"

#include "base/check.h"
#include "math/point.h"

/* As TRIANGLE_SWEEP_MARGIN, for triangle_blocks_segment. It guards against rounding. */
static const float SEGMENT_MARGIN = 1e-4F;

/* ---- A still triangle ---- */

/* The weights of the point's projection on the triangle's plane. All are negative if the triangle has no area. */
INLINE vec3 weights_in_plane(const triangle *shape, vec3 point) {
    vec3 first = shape->corner[1] - shape->corner[0], second = shape->corner[2] - shape->corner[0];
    vec3 offset = point - shape->corner[0], area = vec3_cross(first, second);
    float squared = vec3_dot(area, area);
    if (squared < TINY_SQUARE) return vec3_all(-1);
    float along_first = vec3_dot(vec3_cross(offset, second), area) / squared;
    float along_second = vec3_dot(vec3_cross(first, offset), area) / squared;
    return (vec3){1 - along_first - along_second, along_first, along_second, 0};
}

/* The projection is the nearest point unless it has a negative weight. Then the nearest point is on an edge that is
 * opposite such a weight. */
vec3 triangle_nearest(const triangle *shape, vec3 point) {
    vec3 in_plane = weights_in_plane(shape, point), weights = in_plane;
    float least = INFINITY;
    for (int opposite = 0; opposite < 3; opposite++) {
        if (in_plane[opposite] >= 0) continue;
        int from = (opposite + 1) % 3, to = (opposite + 2) % 3;
        vec3 edge = shape->corner[to] - shape->corner[from], offset = point - shape->corner[from];
        float fraction = float_clamp(vec3_dot(offset, edge) / (vec3_dot(edge, edge) + TINY_SQUARE), 0, 1);
        vec3 gap = offset - edge * fraction;
        if (vec3_dot(gap, gap) >= least) continue;
        least = vec3_dot(gap, gap);
        weights = vec3_all(0);
        weights[from] = 1 - fraction;
        weights[to] = fraction;
    }
    return weights;
}

bool triangle_blocks_segment(const triangle *shape, vec3 from, vec3 to) {
    float before = triangle_height(shape, from), after = triangle_height(shape, to);
    if ((before > 0) == (after > 0)) return false;
    vec3 weights = weights_in_plane(shape, from + (to - from) * (before / (before - after)));
    return quad_bits(weights < -SEGMENT_MARGIN) == 0;
}

/* ---- The swept test ---- */

/* e₁, e₂ and q. Doubles hold these differences of floats exactly. */
typedef struct {
    double first[3], second[3], point[3];
} relative_points;

INLINE relative_points relative(const triangle *shape, vec3 point) {
    relative_points at;
    for (int axis = 0; axis < 3; axis++) {
        at.first[axis] = (double)shape->corner[1][axis] - shape->corner[0][axis];
        at.second[axis] = (double)shape->corner[2][axis] - shape->corner[0][axis];
        at.point[axis] = (double)point[axis] - shape->corner[0][axis];
    }
    return at;
}

/* b₀ to b₃. */
static void coplanarity_cubic(const relative_points *start, const relative_points *end, double cubic[4]) {
    double area_start[3], area_end[3], mixed[3], other_mixed[3];
    point_cross(start->first, start->second, area_start);
    point_cross(end->first, end->second, area_end);
    point_cross(start->first, end->second, mixed);
    point_cross(end->first, start->second, other_mixed);
    for (int axis = 0; axis < 3; axis++) mixed[axis] += other_mixed[axis];
    cubic[0] = point_dot(area_start, start->point);
    cubic[1] = (point_dot(mixed, start->point) + point_dot(area_start, end->point)) / 3;
    cubic[2] = (point_dot(area_end, start->point) + point_dot(mixed, end->point)) / 3;
    cubic[3] = point_dot(area_end, end->point);
}

static double value_at(const double cubic[4], double time) {
    double rest = 1 - time;
    return rest * rest * (rest * cubic[0] + 3 * time * cubic[1]) +
           time * time * (3 * rest * cubic[2] + time * cubic[3]);
}

static bool in_front_at(const double cubic[4], double time) { return value_at(cubic, time) > 0; }

/* Cuts the step at the roots of f′ / 3 = square t² + 2 half_linear t + constant, so that f has at most one root in each
 * of the three pieces. The quadratic is solved in the form that subtracts no nearly equal numbers. */
static void monotone_ranges(const double cubic[4], double cuts[4]) {
    double constant = cubic[1] - cubic[0], half_linear = cubic[2] - 2 * cubic[1] + cubic[0];
    double square = cubic[3] - 3 * cubic[2] + 3 * cubic[1] - cubic[0];
    double discriminant = half_linear * half_linear - square * constant;
    cuts[0] = 0;
    cuts[1] = cuts[2] = cuts[3] = 1;
    if (discriminant <= 0) return;
    double larger = -(half_linear + copysign(sqrt(discriminant), half_linear));
    double one = square != 0 ? larger / square : 1, other = constant / larger;
    cuts[1] = fmin(fmax(fmin(one, other), 0), 1);
    cuts[2] = fmin(fmax(fmax(one, other), 0), 1);
    ASSERT(cuts[1] <= cuts[2]);
}

/* Returns a time just before the root between `early` and `late`, at which the point is still on its first side. The
 * cubic is nearly always close to a line, so a few steps of the secant method are tried first. If they do not bracket
 * the root, bisection does. */
static double root_between(const double cubic[4], double early, double late, bool starts_in_front) {
    enum { SECANTS = 3 };
    const double precision = 0x1p-26; /* finer than the float that the time is returned in, near 1 */
    ASSERT(early < late);
    double guess = late, before = early, value_before = value_at(cubic, early);
    for (int i = 0; i < SECANTS; i++) {
        const double value = value_at(cubic, guess);
        if (value == value_before) break;
        const double next = guess - value * (guess - before) / (value - value_before);
        before = guess;
        value_before = value;
        guess = next;
    }
    if (guess - precision >= early && guess + precision <= late &&
        in_front_at(cubic, guess - precision) == starts_in_front &&
        in_front_at(cubic, guess + precision) != starts_in_front)
        return guess - precision;
    while (late - early > precision) {
        double middle = (early + late) / 2;
        if (in_front_at(cubic, middle) == starts_in_front)
            early = middle;
        else
            late = middle;
    }
    return early;
}

/* Whether the point projects into the triangle at this time, to within the margin. If so, gives its weights. */
static bool inside_at(const relative_points *start, const relative_points *end, double time, vec3 *weights) {
    relative_points at;
    for (int axis = 0; axis < 3; axis++) {
        at.first[axis] = start->first[axis] + time * (end->first[axis] - start->first[axis]);
        at.second[axis] = start->second[axis] + time * (end->second[axis] - start->second[axis]);
        at.point[axis] = start->point[axis] + time * (end->point[axis] - start->point[axis]);
    }
    double area[3], facing_first[3], facing_second[3];
    point_cross(at.first, at.second, area);
    point_cross(at.point, at.second, facing_first);
    point_cross(at.first, at.point, facing_second);
    double squared = point_dot(area, area);
    if (squared == 0) return false;
    double first = point_dot(facing_first, area) / squared, second = point_dot(facing_second, area) / squared;
    if (first < -TRIANGLE_SWEEP_MARGIN || second < -TRIANGLE_SWEEP_MARGIN || first + second > 1 + TRIANGLE_SWEEP_MARGIN)
        return false;
    *weights = vec3_of((double[3]){1 - first - second, first, second});
    return true;
}

bool triangle_crossed(const moving_triangle *sweep, vec3 from, vec3 to, triangle_crossing *out) {
    relative_points start = relative(&sweep->start, from), end = relative(&sweep->end, to);
    double cubic[4], cuts[4];
    coplanarity_cubic(&start, &end, cubic);
    int in_front = (cubic[0] > 0) + (cubic[1] > 0) + (cubic[2] > 0) + (cubic[3] > 0);
    if (in_front == 0 || in_front == 4) return false;
    monotone_ranges(cubic, cuts);
    for (int piece = 0; piece < 3; piece++) {
        out->from_front = in_front_at(cubic, cuts[piece]);
        if (out->from_front == in_front_at(cubic, cuts[piece + 1])) continue;
        double time = root_between(cubic, cuts[piece], cuts[piece + 1], out->from_front);
        out->time = (float)time;
        if (inside_at(&start, &end, time, &out->weights)) return true;
    }
    return false;
}

bool triangle_cuts_segment(const triangle *shape, vec3 from, vec3 to, vec3 *met) {
    relative_points start = relative(shape, from), end = relative(shape, to);
    double area[3];
    point_cross(start.first, start.second, area);
    double before = point_dot(area, start.point), after = point_dot(area, end.point),
           fraction = before / (before - after);
    vec3 weights;
    if ((before > 0) == (after > 0) || !inside_at(&start, &end, fraction, &weights)) return false;
    *met = triangle_point(shape, weights);
    return quad_bits(weights < 0) == 0;
}
