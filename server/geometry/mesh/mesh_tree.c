/* The tree of boxes, split from the top down where the surface area heuristic says, over a few bins. */
#include "geometry/mesh/mesh_parts.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAF_FACES = 4,
    BINS = 16,
    HALVING_DEPTH = MESH_TREE_DEPTH - 32 /* from here on a node is halved, which bounds the depth and the time */
};

typedef struct {
    float low[3], high[3];
} box;

typedef struct {
    box reach;
    mesh_face face;
} item;

typedef struct {
    box reach;
    int count;
} bin;

typedef struct {
    int axis;
    double low, per_length;
} binning;

static const box EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void include(box *whole, const box *part) {
    for (int axis = 0; axis < 3; axis++) {
        whole->low[axis] = part->low[axis] < whole->low[axis] ? part->low[axis] : whole->low[axis];
        whole->high[axis] = part->high[axis] > whole->high[axis] ? part->high[axis] : whole->high[axis];
    }
}

static box box_of_face(const mesh *surface, const mesh_face *face) {
    box whole = EMPTY;
    for (int corner = 0; corner < 3; corner++) {
        box around;
        for (int axis = 0; axis < 3; axis++) {
            double at = mesh_corner(surface, face, corner)[axis], margin = fabs(at) * 0x1p-22 + 1e4 * surface->rounding;
            around.low[axis] = (float)(at - margin);
            around.high[axis] = (float)(at + margin);
        }
        include(&whole, &around);
    }
    return whole;
}

static float middle(const item *one, int axis) { return (one->reach.low[axis] + one->reach.high[axis]) / 2; }

static int bin_of(const binning *bins, const item *one) {
    int index = (int)((middle(one, bins->axis) - bins->low) * bins->per_length);
    return index < BINS ? index : BINS - 1;
}

/* Along the axis on which the items' middles spread most. False if they do not. */
static bool choose_bins(const item *items, int count, binning *bins) {
    box spread = EMPTY;
    for (int i = 0; i < count; i++) {
        float x = middle(&items[i], 0), y = middle(&items[i], 1), z = middle(&items[i], 2);
        include(&spread, &(box){{x, y, z}, {x, y, z}});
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

/* Adds a bin to a run of them, and returns what the run then costs to search. */
static double extend(bin *run, const bin *more) {
    include(&run->reach, &more->reach);
    run->count += more->count;
    const box *reach = &run->reach;
    double x = reach->high[0] - reach->low[0], y = reach->high[1] - reach->low[1], z = reach->high[2] - reach->low[2];
    return run->count * (x * y + y * z + z * x);
}

/* The first bin of the second child. The first and last bins are never empty, so neither child is. */
static int cheapest_cut(const item *items, int count, const binning *bins) {
    bin filled[BINS], below = {EMPTY, 0}, above = below;
    for (int i = 0; i < BINS; i++) filled[i] = below;
    for (int i = 0; i < count; i++) {
        bin *into = &filled[bin_of(bins, &items[i])];
        include(&into->reach, &items[i].reach);
        into->count++;
    }
    double cost[BINS];
    int best = BINS - 1;
    for (int cut = 1; cut < BINS; cut++) cost[cut] = extend(&below, &filled[cut - 1]);
    for (int cut = BINS - 1; cut > 0; cut--) {
        cost[cut] += extend(&above, &filled[cut]);
        if (cost[cut] < cost[best]) best = cut;
    }
    return best;
}

/* Puts the first child's items first, and returns how many they are. */
static int divide(item *items, int count, int depth) {
    binning bins = {0};
    if (depth >= HALVING_DEPTH || !choose_bins(items, count, &bins)) return count / 2;
    int cut = cheapest_cut(items, count, &bins), before = 0;
    for (int i = 0; i < count; i++) {
        if (bin_of(&bins, &items[i]) >= cut) continue;
        item moved = items[i];
        items[i] = items[before];
        items[before++] = moved;
    }
    return before;
}

/* Returns the number of nodes. A child comes after its parent. */
static int branch(mesh_node *nodes, item *items, int count) {
    struct pending {
        int node, depth;
    } stack[MESH_TREE_DEPTH] = {{0, 0}};
    int node_count = 1;
    nodes[0] = (mesh_node){.count = count};
    for (int height = 1; height > 0;) {
        struct pending next = stack[--height];
        mesh_node *node = &nodes[next.node];
        if (node->count <= LEAF_FACES) continue;
        int before = divide(items + node->first, node->count, next.depth);
        nodes[node_count] = (mesh_node){.first = node->first, .count = before};
        nodes[node_count + 1] = (mesh_node){.first = node->first + before, .count = node->count - before};
        *node = (mesh_node){.first = node_count};
        stack[height++] = (struct pending){node_count + 1, next.depth + 1};
        stack[height++] = (struct pending){node_count, next.depth + 1};
        node_count += 2;
    }
    return node_count;
}

static void fit_box(mesh_node *node, const mesh_node *nodes, const item *items) {
    box whole = EMPTY;
    for (int i = 0; i < node->count; i++) include(&whole, &items[node->first + i].reach);
    for (int axis = 0; axis < 3; axis++) {
        const mesh_node *child = node->count ? NULL : nodes + node->first;
        node->low[axis] = child ? fminf(child[0].low[axis], child[1].low[axis]) : whole.low[axis];
        node->high[axis] = child ? fmaxf(child[0].high[axis], child[1].high[axis]) : whole.high[axis];
    }
}

bool mesh_grow_tree(mesh *surface) {
    int count = surface->faces.count;
    free(surface->nodes);
    surface->nodes = NULL;
    item *items = calloc(count, sizeof *items);
    mesh_node *nodes = items ? calloc(2 * (size_t)count, sizeof *nodes) : NULL;
    if (nodes) {
        for (int i = 0; i < count; i++)
            items[i] = (item){box_of_face(surface, &surface->faces.at[i]), surface->faces.at[i]};
        int node_count = branch(nodes, items, count);
        for (int i = node_count - 1; i >= 0; i--) fit_box(&nodes[i], nodes, items);
        for (int i = 0; i < count; i++) surface->faces.at[i] = items[i].face;
        mesh_node *trimmed = realloc(nodes, sizeof *nodes * node_count);
        surface->nodes = trimmed ? trimmed : nodes;
    }
    free(items);
    return surface->nodes != NULL;
}
