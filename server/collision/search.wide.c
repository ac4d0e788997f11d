/* One patch against the eight of a block. */
#include "collision/search.h"

INLINE wide3 corner_from(const collision *set, const patch_block *block, int corner, quad_int origin) {
    wide3 metres;
    UNROLLED for (int axis = 0; axis < 3; axis++) metres.along[axis] =
        wide_from_int(block->start[corner][axis] - origin[axis]) * set->unit;
    return metres;
}

/* A block that is not full repeats its last patch. Two patches' gap is the mean of theirs, so each brings half of its
 * range to its margin. */
INLINE void gather_block(const collision *set, int index, patch_block *block) {
    for (int lane = 0; lane < LANES; lane++) {
        const patch *shape = &set->patches.at[int_min(index * LANES + lane, set->patches.count - 1)];
        float reach = 0;
        UNROLLED for (int corner = 0; corner < PATCH_CORNERS; corner++) {
            const moving_vertex *vertex = &set->vertices.at[shape->corner[corner]];
            block->vertex[corner][lane] = shape->corner[corner];
            UNROLLED for (int axis = 0; axis < 3; axis++) block->start[corner][axis][lane] = vertex->start[axis];
            reach = float_max(reach, vertex->reach);
        }
        block->margin[lane] = reach + CONTACT_RANGE * shape->gap / 2;
    }
}

/* Sets the patches' balls, and returns one round them all. */
INLINE quad measure_block(const collision *set, patch_block *block) {
    const float rounding = 1024 * set->unit;
    wide3 corners[PATCH_CORNERS], from_middle;
    quad ball;
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) corners[i] = corner_from(set, block, i, (quad_int){0});
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide low = corners[0].along[axis], high = low;
        UNROLLED for (int i = 1; i < PATCH_CORNERS; i++) {
            low = wide_min(low, corners[i].along[axis]);
            high = wide_max(high, corners[i].along[axis]);
        }
        block->centre.along[axis] = (low + high) / 2;
        ball[axis] = (wide_largest(high) - wide_largest(-low)) / 2;
        from_middle.along[axis] = block->centre.along[axis] - ball[axis];
    }
    wide squared = wide_zero();
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
        const wide3 offset = wide3_subtract(corners[i], block->centre);
        squared = wide_max(squared, wide3_dot(offset, offset));
    }
    block->radius = wide_sqrt(squared) + block->margin + rounding;
    ball[3] = wide_largest(wide_sqrt(wide3_dot(from_middle, from_middle)) + block->radius) + rounding;
    return ball;
}

void KERNEL(search_measure_blocks)(void *context, int begin, int end) {
    const collision *set = ((const searching *)context)->set;
    for (int index = begin; index < end; index++) {
        gather_block(set, index, &set->blocks.at[index]);
        set->balls.at[index] = measure_block(set, &set->blocks.at[index]);
    }
}

/* The patch whose pairs are being listed. Its corners are counted from its first. */
typedef struct {
    int index;
    const patch *shape;
    quad_int origin;
    vec3 corner[PATCH_CORNERS], normal, centre;
    float radius, margin;
    float lowest, highest; /* of its corners, along the normal */
} seeker;

INLINE seeker seeker_of(const collision *set, int index) {
    const patch_block *block = &set->blocks.at[index / LANES];
    const int lane = index % LANES;
    seeker own = {
        .index = index, .shape = &set->patches.at[index], .radius = block->radius[lane], .margin = block->margin[lane]};
    own.origin = set->vertices.at[own.shape->corner[0]].start;
    own.centre = (vec3){block->centre.along[0][lane], block->centre.along[1][lane], block->centre.along[2][lane], 0};
    UNROLLED for (int i = 1; i < PATCH_CORNERS; i++) own.corner[i] =
        collision_metres(set, set->vertices.at[own.shape->corner[i]].start - own.origin);
    own.normal = vec3_unit(vec3_cross(own.corner[2], own.corner[3] - own.corner[1]));
    UNROLLED for (int i = 1; i < PATCH_CORNERS; i++) {
        own.lowest = float_min(own.lowest, vec3_dot(own.corner[i], own.normal));
        own.highest = float_max(own.highest, vec3_dot(own.corner[i], own.normal));
    }
    return own;
}

INLINE unsigned sharing_a_vertex(const seeker *own, const patch_block *block) {
    wide_int shared = {0};
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) UNROLLED for (int k = 0; k < PATCH_CORNERS; k++) shared |=
        wide_equal(block->vertex[k], own->shape->corner[i]);
    return wide_bits(shared);
}

/* How far each of the block's patches is beyond this one, at least. Two axes are tried: from centre to centre, and this
 * one's normal. */
INLINE wide room_to(const collision *set, const seeker *own, const patch_block *block, wide3 towards) {
    wide own_most = wide_zero(), least = wide_splat(INFINITY), lowest = least, highest = -least;
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
        const wide3 theirs = corner_from(set, block, i, own->origin);
        const wide height = wide3_dot(theirs, wide3_splat(own->normal));
        if (i > 0) own_most = wide_max(own_most, wide3_dot(wide3_splat(own->corner[i]), towards));
        least = wide_min(least, wide3_dot(theirs, towards));
        lowest = wide_min(lowest, height);
        highest = wide_max(highest, height);
    }
    const wide along_centres =
        (least - own_most) / wide_max(wide_sqrt(wide3_dot(towards, towards)), wide_splat(1e-18F));
    return wide_max(along_centres, wide_max(lowest - own->highest, own->lowest - highest));
}

/* It carries on from the last list, if it was there. */
static patch_pair pair_of(const collision *set, int a, int b, float room) {
    for (int i = set->first_pair.at[a]; i < set->first_pair.at[a + 1]; i++)
        if (set->old_pairs.at[i].patch[1] == b) return set->old_pairs.at[i];
    const float range = CONTACT_RANGE * (set->patches.at[a].gap + set->patches.at[b].gap) / 2;
    return (patch_pair){{a, b}, -1, {room, room - range, 0, 0}};
}

/* Within a block, a pair belongs to its first patch. A patch is joined to itself. */
INLINE bool list_in_block(const searching *search, const seeker *own, int index, findings *found) {
    const collision *set = search->set;
    const patch_block *block = &set->blocks.at[index];
    const wide3 towards = wide3_subtract(block->centre, wide3_splat(own->centre));
    const wide reach = block->radius + own->radius;
    unsigned near = wide_bits(wide_less(wide3_dot(towards, towards), reach * reach));
    near &= ALL_LANES >> int_max((index + 1) * LANES - set->patches.count, 0);
    if (index == own->index / LANES) near &= ALL_LANES << own->index % LANES;
    if (!near) return true;
    near &= search->joined ? sharing_a_vertex(own, block) : ~sharing_a_vertex(own, block);
    if (!near) return true;
    const wide room = room_to(set, own, block, towards);
    if (!search->joined) near &= ~wide_bits(wide_less(block->margin + own->margin, room));
    for (; near; near &= near - 1) {
        const int lane = __builtin_ctz(near), other = index * LANES + lane;
        const patch_pair pair = search->joined ? (patch_pair){{own->index, other}, -1, {0, -1, 0, 0}}
                                               : pair_of(set, own->index, other, room[lane]);
        if (!list_push(&found->pairs, pair)) return false;
    }
    return true;
}

/* Turns each near block's number into 256 x that, plus a bit for each of this block's patches that reaches its ball. */
INLINE void note_reaching(const collision *set, const patch_block *block, index_list *near) {
    for (int i = 0; i < near->count; i++) {
        const quad ball = set->balls.at[near->at[i]];
        const wide3 towards = wide3_subtract(block->centre, wide3_splat(ball));
        const wide reach = block->radius + ball[3];
        near->at[i] = near->at[i] << LANES | (int32_t)wide_bits(wide_less(wide3_dot(towards, towards), reach * reach));
    }
}

static bool list_pairs_of_block(const searching *search, int index, findings *found) {
    const collision *set = search->set;
    if (!ball_grid_find(&set->grid, index, &found->near) || !list_push(&found->near, index)) return false;
    note_reaching(set, &set->blocks.at[index], &found->near);
    for (int lane = 0; lane < int_min(LANES, set->patches.count - index * LANES); lane++) {
        const seeker own = seeker_of(set, index * LANES + lane);
        for (const int32_t *near = found->near.at; near < found->near.at + found->near.count; near++)
            if (*near >> lane & 1 && !list_in_block(search, &own, *near >> LANES, found)) return false;
    }
    return true;
}

void KERNEL(search_list_pairs)(void *context, int begin, int end) {
    searching *search = context;
    findings *found = &search->set->chunks.at[begin / BLOCK_GRAIN];
    int counted = 0;
    for (int index = begin; index < end && !found->out_of_memory; index++) {
        if (search->listed > search_most_pairs(search->set)) return;
        found->out_of_memory = !list_pairs_of_block(search, index, found);
        if (index + 1 < end && found->pairs.count - counted < PAIR_GRAIN) continue;
        search->listed += found->pairs.count - counted;
        counted = found->pairs.count;
    }
}
