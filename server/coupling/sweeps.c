/* The cloth's triangles as they move through a step, in bins that are kept for as long as it hardly moves. */
#include "coupling/coupling.h"

static const float LEEWAY = 0.06F; /* cells */

typedef struct {
    const coupling *link;
    bool as_binned;
} sweeping;

static void sweep_triangles(void *context, int begin, int end) {
    const sweeping *pass = context;
    const coupling *link = pass->link;
    for (int index = begin; index < end; index++) {
        const coupled_triangle *shape = &link->triangles.at[index];
        vec3 from[3], to[3];
        UNROLLED for (int corner = 0; corner < 3; corner++) {
            const coupled_vertex *vertex = &link->vertices.at[shape->vertex[corner]];
            const vec3 lifted = {0, 0, shape->z[corner], 0};
            from[corner] = (pass->as_binned ? vertex->binned[0] : vertex->start) + lifted;
            to[corner] = (pass->as_binned ? vertex->binned[1] : vertex->end) + lifted;
        }
        link->sweeps.at[index] = triangle_sweep(from, to, COUPLING_SKIN);
    }
}

static bool is_by_path(const vec3 path[2], vec3 point) {
    const vec3 along = path[1] - path[0], offset = point - path[0];
    const vec3 away = offset - along * float_clamp(vec3_dot(offset, along) / (vec3_dot(along, along) + 1e-20F), 0, 1);
    return vec3_dot(away, away) < LEEWAY * LEEWAY;
}

/* A triangle was binned in a convex region round its corners' paths, so it stays in that while they stay by those. */
static bool bins_hold(const coupling *link) {
    bool hold = link->has_bins;
    for (const coupled_vertex *vertex = link->vertices.at; hold && vertex < link->vertices.at + link->vertices.count;
         vertex++)
        hold = is_by_path(vertex->binned, vertex->start) && is_by_path(vertex->binned, vertex->end);
    return hold;
}

bool coupling_make_bins(coupling *link, const compute *cpu) {
    link->has_bins = true;
    link->bins.leeway = LEEWAY;
    return pool_try_for(cpu->workers, link->sweeps.count, COUPLING_TRIANGLE_GRAIN, sweep_triangles,
                        &(sweeping){link, true}) &&
           bins_build(&link->bins, link->sweeps.at, link->sweeps.count, COUPLING_SKIN);
}

bool coupling_bin(coupling *link, const compute *cpu) {
    if (bins_hold(link))
        return pool_try_for(cpu->workers, link->sweeps.count, COUPLING_TRIANGLE_GRAIN, sweep_triangles,
                            &(sweeping){link, false});
    for (int i = 0; i < link->vertices.count; i++) {
        link->vertices.at[i].binned[0] = link->vertices.at[i].start;
        link->vertices.at[i].binned[1] = link->vertices.at[i].end;
    }
    return coupling_make_bins(link, cpu);
}
