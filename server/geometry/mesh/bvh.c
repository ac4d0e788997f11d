/* The tree is built from the top down by the binned surface area heuristic (Wald 2007). A node's faces are sorted into
 * bins by their centres, along one axis, and are split between the two bins where
 *
 *     cost = N₁ S₁ + N₂ S₂
 *
 * is least. N is the number of faces in a child and S the area of its box, which is in proportion to the chance that a
 * random ray meets the box. */
#include "geometry/mesh/bvh.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAF_FACES = 4, /* the most in a leaf; a batch size */
    BINS = 16,      /* more would find better splits, more slowly */
    /* From this depth on, a node's faces are just halved. 32 halvings bring any count down to a leaf. */
    HALVING_DEPTH = BVH_MAX_DEPTH - 32
};

/* A box's margin guards against rounding. The first term, a fraction of the coordinate, is four times the error of
 * storing it as a float. The second, a multiple of face_set.rounding, covers the arithmetic of queries. */
static const double FLOAT_MARGIN = 0x1p-22, QUERY_MARGIN = 1e4;

typedef struct {
    float low[3], high[3];
} aabb;

typedef struct {
    aabb box;
    indexed_face face;
} boxed_face;

typedef struct {
    aabb box;
    int count;
} bin;

/* A centre at x along the axis is in bin (x − low) × per_length. */
typedef struct {
    int axis;
    double low, per_length;
} binning;

static const aabb EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void aabb_include(aabb *whole, const aabb *part) {
    for (int axis = 0; axis < 3; axis++) {
        whole->low[axis] = part->low[axis] < whole->low[axis] ? part->low[axis] : whole->low[axis];
        whole->high[axis] = part->high[axis] > whole->high[axis] ? part->high[axis] : whole->high[axis];
    }
}

static aabb box_of_face(const face_set *faces, const indexed_face *face) {
    aabb whole = EMPTY;
    for (int corner = 0; corner < 3; corner++) {
        aabb around;
        for (int axis = 0; axis < 3; axis++) {
            const double at = face_corner(faces, face, corner)[axis];
            const double margin = fabs(at) * FLOAT_MARGIN + QUERY_MARGIN * faces->rounding;
            around.low[axis] = (float)(at - margin);
            around.high[axis] = (float)(at + margin);
        }
        aabb_include(&whole, &around);
    }
    return whole;
}

static float centre(const boxed_face *one, int axis) { return (one->box.low[axis] + one->box.high[axis]) / 2; }

static int bin_of(const binning *bins, const boxed_face *one) {
    int index = (int)((centre(one, bins->axis) - bins->low) * bins->per_length);
    ASSERT(index >= 0);
    return index < BINS ? index : BINS - 1;
}

/* Lays the bins along the axis on which the centres spread most. False if all the centres coincide. */
static bool choose_bins(const boxed_face *items, int count, binning *bins) {
    aabb spread = EMPTY;
    for (int i = 0; i < count; i++) {
        float x = centre(&items[i], 0), y = centre(&items[i], 1), z = centre(&items[i], 2);
        aabb_include(&spread, &(aabb){{x, y, z}, {x, y, z}});
    }
    double widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double width = (double)spread.high[axis] - spread.low[axis];
        if (width <= widest) continue;
        widest = width;
        *bins = (binning){axis, spread.low[axis], BINS / width};
    }
    return widest > 0;
}

/* Adds a bin to a run of bins, and returns N S / 2 for the run. */
static double add_bin(bin *run, const bin *more) {
    aabb_include(&run->box, &more->box);
    run->count += more->count;
    const aabb *box = &run->box;
    double x = box->high[0] - box->low[0], y = box->high[1] - box->low[1], z = box->high[2] - box->low[2];
    return run->count * (x * y + y * z + z * x);
}

/* Returns the first bin of the second child. The first and last bins are never empty, so neither child is. */
static int cheapest_split(const boxed_face *items, int count, const binning *bins) {
    bin filled[BINS], below = {EMPTY, 0}, above = below;
    for (int i = 0; i < BINS; i++) filled[i] = below;
    for (int i = 0; i < count; i++) {
        bin *into = &filled[bin_of(bins, &items[i])];
        aabb_include(&into->box, &items[i].box);
        into->count++;
    }
    double cost[BINS];
    int best = BINS - 1;
    for (int split = 1; split < BINS; split++) cost[split] = add_bin(&below, &filled[split - 1]);
    for (int split = BINS - 1; split > 0; split--) {
        cost[split] += add_bin(&above, &filled[split]);
        if (cost[split] < cost[best]) best = split;
    }
    return best;
}

/* Puts the first child's items first, and returns how many they are. */
static int partition(boxed_face *items, int count, int depth) {
    binning bins = {0};
    if (depth >= HALVING_DEPTH || !choose_bins(items, count, &bins)) return count / 2;
    int split = cheapest_split(items, count, &bins), before = 0;
    for (int i = 0; i < count; i++) {
        if (bin_of(&bins, &items[i]) >= split) continue;
        boxed_face moved = items[i];
        items[i] = items[before];
        items[before++] = moved;
    }
    return before;
}

/* Sets `first` and `count` of every node, and returns the number of nodes. A child comes after its parent. */
static int split_nodes(bvh_node *nodes, boxed_face *items, int count) {
    struct pending {
        int node, depth;
    } stack[BVH_MAX_DEPTH] = {{0, 0}};
    int node_count = 1;
    nodes[0] = (bvh_node){.count = count};
    for (int height = 1; height > 0;) {
        struct pending next = stack[--height];
        bvh_node *node = &nodes[next.node];
        if (node->count <= LEAF_FACES) continue;
        int before = partition(items + node->first, node->count, next.depth);
        ASSERT(0 < before && before < node->count);
        ASSERT(height + 2 <= BVH_MAX_DEPTH);
        nodes[node_count] = (bvh_node){.first = node->first, .count = before};
        nodes[node_count + 1] = (bvh_node){.first = node->first + before, .count = node->count - before};
        *node = (bvh_node){.first = node_count};
        stack[height++] = (struct pending){node_count + 1, next.depth + 1};
        stack[height++] = (struct pending){node_count, next.depth + 1};
        node_count += 2;
    }
    return node_count;
}

/* Sets a node's box from its faces, or from its children, whose boxes are already set. */
static void fit_box(bvh_node *node, const bvh_node *nodes, const boxed_face *items) {
    aabb whole = EMPTY;
    for (int i = 0; i < node->count; i++) aabb_include(&whole, &items[node->first + i].box);
    for (int axis = 0; axis < 3; axis++) {
        const bvh_node *child = node->count ? NULL : nodes + node->first;
        node->low[axis] = child ? fminf(child[0].low[axis], child[1].low[axis]) : whole.low[axis];
        node->high[axis] = child ? fmaxf(child[0].high[axis], child[1].high[axis]) : whole.high[axis];
    }
}

bvh_node *bvh_build(face_set *faces) {
    const int count = faces->list.count;
    ASSERT(count > 0);
    boxed_face *items = calloc(count, sizeof *items);
    bvh_node *nodes = items ? calloc(2 * (size_t)count, sizeof *nodes) : NULL;
    if (nodes) {
        for (int i = 0; i < count; i++)
            items[i] = (boxed_face){box_of_face(faces, &faces->list.at[i]), faces->list.at[i]};
        const int node_count = split_nodes(nodes, items, count);
        ASSERT(node_count < 2 * count);
        for (int i = node_count - 1; i >= 0; i--) fit_box(&nodes[i], nodes, items);
        for (int i = 0; i < count; i++) faces->list.at[i] = items[i].face;
        bvh_node *trimmed = realloc(nodes, sizeof *nodes * node_count);
        if (trimmed) nodes = trimmed;
    }
    free(items);
    return nodes;
}

static bool node_overlaps(const bvh_node *node, const double low[3], const double high[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (node->low[axis] > high[axis] || node->high[axis] < low[axis]) return false;
    return true;
}

void bvh_visit_near(const bvh_node *tree, const face_set *faces, const double *const points[], int count, double margin,
                    bvh_visitor *visit, void *context) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], points[i][axis] - margin);
            high[axis] = fmax(high[axis], points[i][axis] + margin);
        }
    const bvh_node *stack[BVH_MAX_DEPTH + 1] = {tree};
    for (int height = 1; height > 0;) {
        const bvh_node *node = stack[--height];
        if (!node_overlaps(node, low, high)) continue;
        ASSERT(height < BVH_MAX_DEPTH);
        for (int child = 0; child < 2 && node->count == 0; child++) stack[height++] = tree + node->first + child;
        for (int index = node->first; index < node->first + node->count; index++) {
            const indexed_face *face = &faces->list.at[index];
            const double *const corners[3] = {face_corner(faces, face, 0), face_corner(faces, face, 1),
                                              face_corner(faces, face, 2)};
            visit(context, corners, index);
        }
    }
}
