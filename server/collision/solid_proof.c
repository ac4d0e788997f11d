/* The proof that a face of cloth did not enter an obstacle. */
#include "collision/meeting.h"

static double lowest(const double (*corners)[3], feature part, const double normal[3]) {
    double least = INFINITY;
    for (int i = 0; i < part.count; i++) least = double_min(least, point_dot(corners[part.corner[i]], normal));
    return least;
}

static void report_crossing(meeting *meet, feature face, const convex_separation *gap) {
    crossing hit = {.normal = pose_turn(&meet->body->end, gap->normal),
                    .parting = REPAIRED_GAP * meet->shape->gap,
                    .obstacle = meet->obstacle};
    hit.weights = meeting_name_vertices(meet, face, gap->weights, hit.vertex);
    hit.needed = hit.parting - (float)feature_height(meet->end, face, gap);
    for (int i = 0; i < face.count; i++)
        hit.needed += hit.weights[i] * vec3_dot(meet->set->vertices.at[hit.vertex[i]].move, hit.normal);
    meet->found->out_of_memory |= !list_push(&meet->found->crossings, hit);
}

/* Conservative advancement, as in probes.wide.c. A face that the obstacle carries along is clear. */
void meeting_prove_face(meeting *meet, const convex_piece *piece, feature face) {
    const double unit = meet->shape->gap;
    double time = 0, moved = 0;
    for (int i = 0; i < face.count; i++)
        moved = double_max(moved, point_distance(meet->start[face.corner[i]], meet->end[face.corner[i]]));
    if (moved < 2 * meet->set->unit) return;
    convex_separation gap = meeting_measure(meet, piece, face, 0);
    for (int round = 0; round < MOST_ADVANCES && gap.distance >= BLOCKED * unit; round++) {
        double room_at_end = lowest(meet->end, face, gap.normal) - point_dot(gap.point, gap.normal);
        if (room_at_end > LEAST_AT_END * unit) return;
        if (time == 1) break;
        double spare = gap.distance - LEAST_ON_WAY * unit;
        time = 1 - (1 - time) * (1 - spare / double_max(gap.distance - room_at_end, spare));
        gap = meeting_measure(meet, piece, face, time);
    }
    report_crossing(meet, face, &gap);
}
