#include "collision/swept_rigids.h"

#include "geometry/spatial/cube.h"
#include "math/point.h"

void swept_rigids_to_own(const swept_rigids *rigids, const pose *at, quad_int fixed, double own[3]) {
    const double *origin = rigids->sweeps.solids->surroundings.box->origin;
    double scene[3];
    for (int axis = 0; axis < 3; axis++) scene[axis] = origin[axis] + fixed[axis] * (double)rigids->unit;
    pose_apply_inverse(at, scene, own);
}

/* Sets `metres` from the domain's origin. */
static void from_own(const swept_rigids *rigids, const pose *at, const double own[3], double metres[3]) {
    pose_apply(at, own, metres);
    point_subtract(metres, rigids->sweeps.solids->surroundings.box->origin, metres);
}

/* Sets a sweep's `box` and `travel` from the corners of the surface's bounding box. */
static void measure(swept_rigids *rigids, int rigid) {
    rigid_sweep *sweep = &rigids->sweeps.at[rigid];
    rigids->sweeps.is_indexed = false;
    sweep->box = bounds_none();
    sweep->travel = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        double own[3], before[3], after[3];
        rigid_surface_corner(rigid_sweeps_surface(&rigids->sweeps, rigid), corner, own);
        from_own(rigids, &sweep->start, own, before);
        from_own(rigids, &sweep->end, own, after);
        sweep->box = bounds_with(sweep->box, vec3_of(after));
        sweep->travel = float_max(sweep->travel, (float)point_distance(before, after));
    }
}

bool swept_rigids_init(swept_rigids *rigids, const solid_set *solids, float unit, double time) {
    rigids->unit = unit;
    if (!rigid_sweeps_init(&rigids->sweeps, solids, time)) return false;
    for (int rigid = 0; rigid < rigids->sweeps.count; rigid++) measure(rigids, rigid);
    return true;
}

void swept_rigids_free(swept_rigids *rigids) { rigid_sweeps_free(&rigids->sweeps); }

void swept_rigids_advance(swept_rigids *rigids, double time) {
    for (int rigid = 0; rigid < rigids->sweeps.count; rigid++) {
        const rigid_surface *shape = rigid_sweeps_surface(&rigids->sweeps, rigid);
        rigid_sweep *sweep = &rigids->sweeps.at[rigid];
        if (!rigid_surface_may_move(shape) && sweep->travel == 0) continue;
        sweep->start = sweep->end;
        sweep->end = rigid_surface_pose(shape, time);
        measure(rigids, rigid);
    }
}

void swept_rigids_rewind(swept_rigids *rigids, double time) {
    for (int rigid = 0; rigid < rigids->sweeps.count; rigid++) {
        rigid_sweep *sweep = &rigids->sweeps.at[rigid];
        const float undone = sweep->travel;
        sweep->end = sweep->start;
        sweep->start = rigid_surface_pose(rigid_sweeps_surface(&rigids->sweeps, rigid), time);
        measure(rigids, rigid);
        /* The cached distances were measured at the end of the sweep that has been undone, so they may be out by its
         * travel. */
        sweep->travel = float_max(sweep->travel, undone);
    }
}

quad_int swept_rigids_carry(const swept_rigids *rigids, int rigid, quad_int start) {
    ASSERT_INDEX(rigid, rigids->sweeps.count);
    const rigid_sweep *sweep = &rigids->sweeps.at[rigid];
    double own[3], metres[3];
    swept_rigids_to_own(rigids, &sweep->start, start, own);
    from_own(rigids, &sweep->end, own, metres);
    quad_int end = start;
    for (int axis = 0; axis < 3; axis++)
        end[axis] = (int32_t)fmin(fmax(round(metres[axis] / rigids->unit), INT32_MIN), INT32_MAX);
    return end;
}

void swept_rigids_start_of(const swept_rigids *rigids, int rigid, const double own[3], double start[3]) {
    ASSERT_INDEX(rigid, rigids->sweeps.count);
    from_own(rigids, &rigids->sweeps.at[rigid].start, own, start);
}

vec3 swept_rigids_velocity(const swept_rigids *rigids, int rigid, const double own[3], float span) {
    ASSERT_INDEX(rigid, rigids->sweeps.count);
    const rigid_sweep *sweep = &rigids->sweeps.at[rigid];
    if (sweep->travel == 0) return vec3_all(0);
    double scene[3];
    pose_apply(&sweep->start, own, scene);
    return pose_velocity(&sweep->start, &sweep->end, span, own, scene);
}
