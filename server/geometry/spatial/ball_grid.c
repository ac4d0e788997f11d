#include "geometry/spatial/ball_grid.h"

#include "base/check.h"

#include <string.h>

enum {
    MOST_VOXELS_A_SIDE = 1 << 16, /* a limit, so that a row's y and z fit in its key */
    QUAD_LANES = 4
};

/* Balls up to this many times the mean radius go on the finest level. It is tuned by eye, for speed: a larger value
 * puts more balls in each voxel, and a smaller one more on coarser levels. */
static const float TYPICAL_RADIUS = 1.75F;

static float voxel_at(const ball_grid *grid, int level) { return grid->voxel * (float)(1 << 2 * level); }

static int level_of(const ball_grid *grid, float radius) {
    int level = 0;
    while (level + 1 < BALL_GRID_LEVELS && 2 * radius > voxel_at(grid, level)) level++;
    return level;
}

static quad_int voxel_of(const ball_grid *grid, int level, quad point) {
    vec3 offset = quad_max(point - grid->origin, vec3_all(0)) * (1 / voxel_at(grid, level));
    return __builtin_convertvector(offset, quad_int);
}

/* Multiplicative hashing, by 2⁶⁴ over the golden ratio. The result is never negative. */
static int32_t row_hash(int level, int y, int z) {
    uint64_t key = (uint64_t)level << 40 | (uint64_t)y << 20 | (uint64_t)z;
    return (int32_t)(key * 0x9e3779b97f4a7c15U >> 33);
}

/* Sets the origin and the finest voxel. Returns a bound on the x of any voxel that a query can ask for: a query extends
 * at most one voxel past the last centre, and the rest is for rounding. */
static int choose_voxel(ball_grid *grid, int count) {
    bounds all = bounds_of_path(grid->balls[0], grid->balls[0]);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        all = bounds_with(all, grid->balls[i]);
        sum += grid->balls[i][3];
    }
    vec3 size = all.high - all.low;
    float typical = TYPICAL_RADIUS * (float)(sum / count);
    grid->origin = all.low;
    grid->voxel = float_max(float_max(size[0], size[1]), size[2]) / MOST_VOXELS_A_SIDE;
    for (int i = 0; i < count; i++)
        if (grid->balls[i][3] <= typical) grid->voxel = float_max(grid->voxel, 2 * grid->balls[i][3]);
    return (int)(size[0] / grid->voxel) + 4;
}

/* The sorted arrays are padded, since queries load four items at a time. */
static bool make_room(ball_grid *grid, int count, int buckets) {
    const int padded = count + QUAD_LANES;
    bool made = list_renew(&grid->first, buckets + 2) && list_renew(&grid->bucket, count) &&
                list_renew(&grid->index, padded) && list_renew(&grid->row, padded);
    for (int lane = 0; lane < QUAD_LANES && made; lane++) {
        made = list_renew(&grid->component[lane], padded);
        if (made) memset(grid->component[lane].at + count, 0, QUAD_LANES * sizeof(float));
    }
    return made;
}

static int32_t row_of(const ball_grid *grid, quad ball, int *along_x) {
    int level = level_of(grid, ball[3]);
    quad_int at = voxel_of(grid, level, ball);
    *along_x = at[0];
    return row_hash(level, at[1], at[2]);
}

/* A counting sort by bucket. Counts are kept two places on, so that placing the balls leaves `first` right. */
bool ball_grid_build(ball_grid *grid, const quad *balls, int count) {
    ASSERT(count > 0);
    grid->balls = balls;
    for (grid->mask = 1; grid->mask < (uint32_t)count;) grid->mask = 2 * grid->mask + 1;
    if (!make_room(grid, count, (int)grid->mask + 1 + choose_voxel(grid, count))) return false;
    int32_t *first = grid->first.at;
    memset(first, 0, (size_t)grid->first.count * sizeof *first);
    memset(grid->widest, 0, sizeof grid->widest);
    for (int i = 0, along_x; i < count; i++) {
        float *widest = &grid->widest[level_of(grid, balls[i][3])];
        *widest = float_max(*widest, balls[i][3]);
        grid->bucket.at[i] = row_of(grid, balls[i], &along_x) & (int32_t)grid->mask;
        grid->bucket.at[i] += along_x;
        ASSERT_INDEX(grid->bucket.at[i], grid->first.count - 2);
        first[grid->bucket.at[i] + 2]++;
    }
    for (int bucket = 2; bucket < grid->first.count; bucket++) first[bucket] += first[bucket - 1];
    for (int i = 0, along_x; i < count; i++) {
        int place = first[grid->bucket.at[i] + 1]++;
        grid->index.at[place] = i;
        grid->row.at[place] = row_of(grid, balls[i], &along_x);
        for (int lane = 0; lane < QUAD_LANES; lane++) grid->component[lane].at[place] = balls[i][lane];
    }
    return true;
}

INLINE quad load(const void *from) {
    quad loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

/* Adds the overlapping balls in voxels `from_x` to `to_x` of a row, among those with an index above `after`. Other rows
 * may share its buckets, so each ball's row is checked. */
INLINE bool query_row(const ball_grid *grid, quad ball, int32_t row, int from_x, int to_x, int after,
                      index_list *found) {
    const int32_t *first = grid->first.at + (row & (int32_t)grid->mask);
    ASSERT_INDEX((row & (int32_t)grid->mask) + to_x + 1, grid->first.count);
    const int begin = first[from_x], end = first[to_x + 1];
    if (!list_reserve(found, found->count + end - begin)) return false;
    for (int at = begin; at < end; at += QUAD_LANES) {
        quad x = load(grid->component[0].at + at) - ball[0], y = load(grid->component[1].at + at) - ball[1];
        quad z = load(grid->component[2].at + at) - ball[2], radii = load(grid->component[3].at + at) + ball[3];
        quad_int eligible = ((quad_int)load(grid->row.at + at) == row) & ((quad_int)load(grid->index.at + at) > after) &
                            ((quad_int){0, 1, 2, 3} < end - at);
        for (unsigned hits = quad_bits(eligible & (x * x + y * y + z * z < radii * radii)); hits; hits &= hits - 1)
            found->at[found->count++] = grid->index.at[at + __builtin_ctz(hits)];
    }
    return true;
}

/* A ball finds the later ones of its own level, and all of coarser levels. */
bool ball_grid_find(const ball_grid *grid, int index, index_list *found) {
    ASSERT_INDEX(index, grid->bucket.count);
    const quad ball = grid->balls[index];
    const int own_level = level_of(grid, ball[3]);
    found->count = 0;
    for (int level = own_level; level < BALL_GRID_LEVELS; level++) {
        if (grid->widest[level] == 0) continue;
        vec3 radii = vec3_all(ball[3] + grid->widest[level]);
        quad_int low = voxel_of(grid, level, ball - radii), high = voxel_of(grid, level, ball + radii);
        for (int z = low[2]; z <= high[2]; z++)
            for (int y = low[1]; y <= high[1]; y++)
                if (!query_row(grid, ball, row_hash(level, y, z), low[0], high[0], level == own_level ? index : -1,
                               found))
                    return false;
    }
    return true;
}

void ball_grid_free(ball_grid *grid) {
    list_free(&grid->first);
    list_free(&grid->bucket);
    list_free(&grid->index);
    list_free(&grid->row);
    for (int lane = 0; lane < QUAD_LANES; lane++) list_free(&grid->component[lane]);
}
