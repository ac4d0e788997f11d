/* The shapes of one frame of a recording, as triangle meshes. Each is a `thing`: the liquid, a cloth or an obstacle.
 * What never changes comes from the scene, so a cloth needs no tensor but its position. Lengths are in metres. */
#ifndef EXPORT_SHAPE_SET_H
#define EXPORT_SHAPE_SET_H

#include "export/mesh/isosurface.h"
#include "record/frame_view.h"

/* Bits, so that a format can name those that it holds. */
typedef enum { THING_LIQUID = 1, THING_CLOTH = 2, THING_OBSTACLE = 4, THING_ANY = 7 } thing_kind;

typedef struct {
    float u, v;
} thing_uv;

typedef struct {
    thing_kind kind;
    const char *name;
    char label[NAME_SIZE + 16];    /* for files, as in "cloth_tarp" */
    char prefix[TENSOR_NAME_SIZE]; /* of its tensors, as in "cloths.tarp." */
    const volume *solid;           /* an obstacle's */
    int64_t changed;               /* the last frame in which it changed; only an obstacle can stay the same */
    pose at;                       /* an obstacle's, from where it started */
    trimesh shape;                 /* as it is now; the liquid's is empty until shape_set_build_isosurface */
    trimesh start;                 /* an obstacle's */
    LIST(thing_uv) uvs;            /* none; or one for each point, and then more for the corners on a seam */
    LIST(trimesh_face) uv_faces;
    const float *wetness; /* one for each point, or NULL */
} thing;

/* Start one zeroed, and call shape_set_free whatever happens. */
typedef struct {
    const world_def *def;
    LIST(thing) things;
    char lacking[TENSOR_NAME_SIZE]; /* a tensor for want of which a thing was left out, or "" */
    const frame_view *view;
    occluders solids;
    isosurface_builder *builder;
} shape_set;

/* Finds the things of those kinds that the first frame shows. `def` is borrowed. */
drench_status shape_set_build(shape_set *set, const world_def *def, unsigned kinds, const frame_view *first,
                              fault *why);

void shape_set_free(shape_set *set);

/* Puts each thing where the frame has it. `view` is borrowed. DRENCH_INVALID if the frame does not fit the scene. */
drench_status shape_set_load_frame(shape_set *set, const frame_view *view, int64_t number, fault *why);

/* Gives the liquid, if there is any, the shape that it has in that frame. */
drench_status shape_set_build_isosurface(shape_set *set, fault *why);

/* The thing's tensor of that name in that frame, if it has floats in so many columns (0 for rank 1); or NULL. */
const frame_tensor *shape_set_floats(const shape_set *set, const thing *item, const char *name, int columns);

#endif
