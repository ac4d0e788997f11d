/* Collision detection for all surfaces: between deformable ones, within each, and between those and rigid ones. The
 * walls are not here: they are bounds on each node's coordinates (node_limits).
 *
 * An interval goes like this:
 *
 *     detector_begin_interval    poses the rigid surfaces
 *                                (the caller moves the nodes, under `narrow.contacts`)
 *     detector_detect            finds the impacts on the nodes' straight paths, and new contacts at their ends
 *                                (if there are impacts: detector_rewind, to begin again; or else the caller corrects
 *                                the paths, and detector_detect_corrected tests those, until there are none)
 *     detector_end_interval
 *
 * Reads: the solids' surfaces, and the positions of their nodes. Writes: only itself. It knows no masses, velocities,
 * pins or loads. All that it keeps between frames is a warm start, without which it begins as in a new scene. */
#ifndef COLLISION_DETECTOR_DETECTOR_H
#define COLLISION_DETECTOR_DETECTOR_H

#include "collision/broad/broad_phase.h"
#include "collision/narrow/narrow_phase.h"

/* The caller reads `swept`, `rigids` and the results in `narrow`. It writes only the contacts' `force` and `gap`, and
 * the ends of the paths that it corrects. */
typedef struct {
    swept_mesh swept;
    swept_rigids rigids;
    pair_cache cache;
    tangle_set tangles;
    broad_phase broad;
    narrow_phase narrow;
} collision_detector;

/* For solids that are where they belong at `time`. `solids` is borrowed, and has at least one that is deformable. False
 * if memory ran out. Free the detector either way. */
bool detector_init(collision_detector *detector, const solid_set *solids, double time);
void detector_free(collision_detector *detector);

/* After an edit that has changed the material of a deformable surface, or the clearance. */
void detector_take_materials(collision_detector *detector);

/* Between frames. */
void detector_serialize(collision_detector *detector, snapshot *state);

/* Before the intervals of a step of `dt` seconds. The first time, it finds the contacts that the scene starts with. */
drench_status detector_begin_step(collision_detector *detector, float dt, const compute *cpu, fault *why);

/* For an interval that ends at `time`. */
void detector_begin_interval(collision_detector *detector, double time);

/* Ends each path where its node is now, and finds the impacts and the contacts. */
drench_status detector_detect(collision_detector *detector, const compute *cpu, fault *why);

/* Finds them again, after some ends have been changed with swept_mesh_set_end. */
drench_status detector_detect_corrected(collision_detector *detector, path_corrections corrections, const compute *cpu,
                                        fault *why);

/* Goes back to the start of an interval that began at `time` and took `span` seconds. The contacts are found again
 * there, for the motion that is now known. False if memory ran out. */
bool detector_rewind(collision_detector *detector, double time, float span, const compute *cpu);

/* False if memory ran out. */
bool detector_end_interval(collision_detector *detector, float span);

#endif
