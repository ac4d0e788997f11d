#include "collision/broad/broad_phase.h"

/* A longer reach means fewer builds, and more pairs to cull in each interval. */

/* In edges: the reach of a node at rest. Tuned by eye. */
static const float LEAST_REACH = 0.1F;

/* In edges: the most that still keeps a flat surface's own patches off the list. Tuned by eye. */
static const float GREATEST_REACH = 0.35F;

/* The most intervals of its present motion that a node's reach allows for. Tuned by eye. */
static const float MOST_INTERVALS_A_LIST = 16;

/* The fewest, which overrides GREATEST_REACH: the two that broad_phase_is_valid asks for, and a margin for rounding. */
static const float FEWEST_INTERVALS_A_LIST = 2.1F;

bool broad_phase_init(broad_phase *broad, const swept_mesh *swept) {
    *broad = (broad_phase){0};
    if (!list_renew(&broad->anchors, swept->nodes.count) || !list_renew(&broad->reaches, swept->nodes.count))
        return false;
    for (int node = 0; node < swept->nodes.count; node++) broad->anchors.at[node] = swept->nodes.at[node].start;
    broad_phase_expire(broad);
    return true;
}

void broad_phase_free(broad_phase *broad) {
    list_free(&broad->anchors);
    list_free(&broad->reaches);
    pair_finder_free(&broad->finder);
}

void broad_phase_expire(broad_phase *broad) {
    for (int node = 0; node < broad->reaches.count; node++) broad->reaches.at[node] = 0;
}

bool broad_phase_is_valid(const broad_phase *broad, const swept_mesh *swept) {
    const swept_node *paths = swept->nodes.at;
    const quad_int *anchors = broad->anchors.at;
    const int count = swept->nodes.count;
    /* How far the anchors move in this interval, and how far they have moved since the build. */
    vec3 anchors_move = {0}, anchors_offset = {0};
    if (broad->follows_mean) {
        for (int node = 0; node < count; node++) {
            anchors_move += paths[node].move;
            anchors_offset += swept_mesh_metres(swept, paths[node].end - anchors[node]);
        }
        anchors_move /= (float)count;
        anchors_offset /= (float)count;
    }
    for (int node = 0; node < count; node++) {
        const vec3 now = swept_mesh_metres(swept, paths[node].end - anchors[node]) - anchors_offset;
        const vec3 next = now + (paths[node].move - anchors_move);
        const float reach = broad->reaches.at[node];
        if (float_max(vec3_dot(now, now), vec3_dot(next, next)) >= reach * reach) return false;
    }
    return true;
}

/* Whether the nodes move less in all when a move that is common to them is taken off. */
static bool move_together(const swept_mesh *swept, vec3 common) {
    float absolute = 0, relative = 0;
    for (const swept_node *path = swept->nodes.at; path < swept->nodes.at + swept->nodes.count; path++) {
        absolute += vec3_length(path->move);
        relative += vec3_length(path->move - common);
    }
    return relative < absolute;
}

/* Every node's reach allows for the same number of intervals: as many as the fastest node's can. */
static void set_anchors(broad_phase *broad, const swept_mesh *swept) {
    const vec3 mean = swept_mesh_mean_move(swept);
    broad->follows_mean = move_together(swept, mean);
    const vec3 anchors_move = broad->follows_mean ? mean : vec3_all(0);
    float *moved = broad->reaches.at; /* m in this interval; each is kept here until its reach replaces it */
    float intervals = MOST_INTERVALS_A_LIST;
    for (int node = 0; node < swept->nodes.count; node++) {
        const float greatest = GREATEST_REACH * swept_mesh_surface(swept, node)->deformable.edge;
        moved[node] = vec3_length(swept->nodes.at[node].move - anchors_move);
        if (intervals * moved[node] > greatest) intervals = greatest / moved[node];
    }
    for (int node = 0; node < swept->nodes.count; node++) {
        const float edge = swept_mesh_surface(swept, node)->deformable.edge;
        const float reach = float_min(LEAST_REACH * edge + intervals * moved[node], GREATEST_REACH * edge);
        broad->reaches.at[node] = float_max(reach, FEWEST_INTERVALS_A_LIST * moved[node]);
        broad->anchors.at[node] = swept->nodes.at[node].start;
    }
}

drench_status broad_phase_build(broad_phase *broad, const swept_mesh *swept, pair_cache *cache, const compute *cpu,
                                fault *why) {
    set_anchors(broad, swept);
    if (!pair_finder_prepare(&broad->finder, swept, broad->reaches.at, cpu)) return fault_no_memory(why, "contacts");
    if (broad->builds++ == 0) {
        const drench_status status = pair_finder_list_adjacent(&broad->finder, swept, cache, cpu, why);
        if (status != DRENCH_OK) return status;
    }
    return pair_finder_list_others(&broad->finder, swept, cache, cpu, why);
}
