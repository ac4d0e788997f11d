/* The pairs of patches that may touch. The list holds while each vertex stays within its reach of where it was at the
 * search (Verlet 1967). Cloth that falls as a whole takes those places along. */
#include "collision/search.h"

/* A vertex's reach, in edges: the least, and the most that still keeps a flat cloth's own patches off the list. */
static const float LEAST_REACH = 0.1F, GREATEST_REACH = 0.35F;

/* Within those, it is enough for as many intervals as the fastest vertex's is, and no more than this. It is never less
 * than the interval in hand needs, with the next. */
static const float MOST_INTERVALS = 16, FEWEST_INTERVALS = 2.1F;

/* The mean of the vertices' moves, and of how far they have come since the search. Zero unless `drifting`. */
static void find_drift(const collision *set, bool drifting, vec3 *move, vec3 *strayed) {
    *move = *strayed = vec3_all(0);
    if (!drifting) return;
    for (const moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        *move += vertex->move;
        *strayed += collision_metres(set, vertex->end - vertex->anchor);
    }
    *move /= (float)set->vertices.count;
    *strayed /= (float)set->vertices.count;
}

bool search_holds(const collision *set) {
    vec3 mean_move, mean_strayed;
    find_drift(set, set->drifting, &mean_move, &mean_strayed);
    for (const moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        vec3 now = collision_metres(set, vertex->end - vertex->anchor) - mean_strayed;
        vec3 soon = now + (vertex->move - mean_move);
        if (float_max(vec3_dot(now, now), vec3_dot(soon, soon)) >= vertex->reach * vertex->reach) return false;
    }
    return true;
}

/* Chooses the frame in which the vertices move less, and returns that frame's move. */
static vec3 choose_frame(collision *set) {
    vec3 mean, unused;
    find_drift(set, true, &mean, &unused);
    float from_rest = 0, from_mean = 0;
    for (const moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        from_rest += vec3_length(vertex->move);
        from_mean += vec3_length(vertex->move - mean);
    }
    set->drifting = from_mean < from_rest;
    return set->drifting ? mean : vec3_all(0);
}

static void set_reaches(collision *set) {
    moving_vertex *const first = set->vertices.at, *const last = first + set->vertices.count;
    const vec3 frame = choose_frame(set);
    float intervals = MOST_INTERVALS;
    for (moving_vertex *vertex = first; vertex < last; vertex++) {
        const float greatest = GREATEST_REACH * set->cloths[vertex->cloth].surface.deformable.edge;
        vertex->reach = vec3_length(vertex->move - frame);
        if (intervals * vertex->reach > greatest) intervals = greatest / vertex->reach;
    }
    for (moving_vertex *vertex = first; vertex < last; vertex++) {
        const float edge = set->cloths[vertex->cloth].surface.deformable.edge, moved = vertex->reach;
        vertex->anchor = vertex->start;
        vertex->reach = float_max(float_min(LEAST_REACH * edge + intervals * moved, GREATEST_REACH * edge),
                                  FEWEST_INTERVALS * moved);
    }
}

/* Appends to the pairs, in order of their first patch. */
static drench_status append_pairs(searching *search, const compute *cpu, fault *why) {
    collision *set = search->set;
    if (!findings_renew(set, pool_chunks(set->blocks.count, BLOCK_GRAIN))) return fault_no_memory(why, "contacts");
    kernel_for(cpu, set->blocks.count, BLOCK_GRAIN, search_list_pairs, search);
    if (host_has_stopped()) return host_check(why);
    if (search->listed > search_most_pairs(set))
        return fault_set(why, DRENCH_FAILED,
                         "too many triangles of cloth are in one place: over %lld pairs of them may touch",
                         (long long)search_most_pairs(set));
    for (const findings *found = set->chunks.at; found < set->chunks.at + set->chunks.count; found++) {
        if (found->out_of_memory || !list_reserve(&set->pairs, set->pairs.count + found->pairs.count))
            return fault_no_memory(why, "contacts");
        for (int i = 0; i < found->pairs.count; i++) set->pairs.at[set->pairs.count++] = found->pairs.at[i];
    }
    return DRENCH_OK;
}

static bool set_old_pairs_aside(collision *set) {
    int count = set->pairs.count - set->joined_pairs;
    if (!list_renew(&set->old_pairs, count) || !list_renew(&set->first_pair, set->patches.count + 1)) return false;
    set->pairs.count = set->joined_pairs;
    for (int index = 0, i = 0; index <= set->patches.count; index++) {
        set->first_pair.at[index] = i;
        for (; i < count && set->pairs.at[set->joined_pairs + i].patch[0] == index; i++)
            set->old_pairs.at[i] = set->pairs.at[set->joined_pairs + i];
    }
    return true;
}

drench_status search_pairs(collision *set, const compute *cpu, fault *why) {
    set_reaches(set);
    const int blocks = pool_chunks(set->patches.count, LANES);
    if (!list_renew(&set->blocks, blocks) || !list_renew(&set->balls, blocks)) return fault_no_memory(why, "contacts");
    kernel_for(cpu, blocks, 2 * BLOCK_GRAIN, search_measure_blocks, &(searching){.set = set});
    if (!ball_grid_build(&set->grid, set->balls.at, set->balls.count)) return fault_no_memory(why, "contacts");
    if (set->counts.searches++ == 0) {
        drench_status status = append_pairs(&(searching){.set = set, .joined = true}, cpu, why);
        if (status != DRENCH_OK) return status;
        set->joined_pairs = set->pairs.count;
    }
    if (!set_old_pairs_aside(set)) return fault_no_memory(why, "contacts");
    drench_status status = append_pairs(&(searching){.set = set}, cpu, why);
    if (status == DRENCH_OK && set->counts.searches == 1 && !tangles_find(set)) return fault_no_memory(why, "contacts");
    return status;
}
