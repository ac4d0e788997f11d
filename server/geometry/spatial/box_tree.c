#include "geometry/spatial/box_tree.h"

#include "base/check.h"
#include "base/memory.h"

bool box_tree_init(box_tree *tree, int count) {
    ASSERT(count >= 0);
    *tree = (box_tree){.count = count,
                       .boxes = memory_allocate((size_t)count, sizeof *tree->boxes),
                       .order = memory_allocate((size_t)count, sizeof *tree->order),
                       .nodes = memory_allocate(2 * (size_t)count, sizeof *tree->nodes)};
    if (!tree->boxes || !tree->order || !tree->nodes) return false;
    for (int i = 0; i < count; i++) tree->order[i] = i;
    return true;
}

void box_tree_free(box_tree *tree) {
    memory_free(tree->boxes);
    memory_free(tree->order);
    memory_free(tree->nodes);
}

static vec3 twice_centre(const box_tree *tree, int place) {
    const bounds *box = &tree->boxes[tree->order[place]];
    return box->low + box->high;
}

/* Quickselect (Hoare): orders the places from `first` to `last` so that no centre before `middle` is further along the
 * axis than any after it. */
static void select_middle(box_tree *tree, int first, int last, int middle, int axis) {
    while (first < last) {
        const float pivot = twice_centre(tree, middle)[axis];
        int low = first, high = last;
        while (low <= high) {
            while (twice_centre(tree, low)[axis] < pivot) low++;
            while (twice_centre(tree, high)[axis] > pivot) high--;
            if (low > high) break;
            const int32_t item = tree->order[low];
            tree->order[low++] = tree->order[high];
            tree->order[high--] = item;
        }
        if (high < middle) first = low;
        if (middle < low) last = high;
    }
}

static int widest_axis(const box_tree *tree, int first, int count) {
    bounds centres = bounds_none();
    for (int place = first; place < first + count; place++) centres = bounds_with(centres, twice_centre(tree, place));
    const vec3 size = centres.high - centres.low;
    return size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
}

/* A node halves its items along the axis on which their centres spread most. A subtree of n items has 2 n − 1 nodes,
 * which gives the place of its second child, and its end. */
static void build_node(box_tree *tree, int node, int first, int count) {
    box_node *made = &tree->nodes[node];
    made->end = node + 2 * count - 1;
    ASSERT(count > 0 && made->end < 2 * tree->count);
    made->item = count == 1 ? tree->order[first] : -1;
    if (count == 1) {
        made->box = tree->boxes[made->item];
        return;
    }
    const int half = count / 2, second = node + 2 * half;
    select_middle(tree, first, first + count - 1, first + half, widest_axis(tree, first, count));
    build_node(tree, node + 1, first, half);
    build_node(tree, second, first + half, count - half);
    const bounds other = tree->nodes[second].box;
    made->box = bounds_with(bounds_with(tree->nodes[node + 1].box, other.low), other.high);
}

void box_tree_build(box_tree *tree) {
    if (tree->count > 0) build_node(tree, 0, 0, tree->count);
}

float box_tree_least_distance(const box_tree *tree, bounds box, float from, float within) {
    for (int at = 0; at < 2 * tree->count - 1;) {
        const box_node *node = &tree->nodes[at];
        const float distance = bounds_distance(box, node->box);
        at = distance < within ? at + 1 : node->end;
        if (node->item >= 0 && distance >= from) within = float_min(within, distance);
    }
    return within;
}

void box_search_descend(box_search *search) {
    const box_node *nodes = search->tree->nodes;
    const bounds box = search->box;
    ASSERT(nodes->end == 2 * search->tree->count - 1); /* it has been built */
    for (int at = 0, end = nodes->end; at < end;) {
        if (!bounds_overlap(nodes[at].box, box)) {
            at = nodes[at].end;
            continue;
        }
        const int32_t item = nodes[at++].item;
        if (item < 0) continue;
        if (search->count == BOX_SEARCH_MOST) {
            search->tries_all = true;
            return;
        }
        int place = search->count++; /* an insertion sort */
        for (; place > 0 && search->found[place - 1] > item; place--) search->found[place] = search->found[place - 1];
        search->found[place] = item;
    }
}
