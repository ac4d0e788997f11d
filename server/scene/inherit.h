/* A run that another release began goes on under the scene that it stored, with that release's defaults. This judges
 * whether a user's scene still asks for that run. */
#ifndef SCENE_INHERIT_H
#define SCENE_INHERIT_H

#include "scene/former_defaults.h"
#include "scene/scene.h"

typedef struct {
    char *json; /* the stored text, with nothing changed but its duration */
    scene *parsed;

    /* It is the same run if none of these is set. */
    char *difference;         /* a JSON Pointer to the first */
    const char *wrong_preset; /* that is a material which names the wanted preset, but has the values of this one */
    bool has_other_files;
} inherited_scene;

/* `wanted` is new or accepted. It asks for the stored run if its duration is no shorter, it has the same things and
 * files, all that is written in it agrees, and each stored value that it leaves out was a default. Where `defaults` is
 * NULL, any number may have been one. Fails as scene_parse does if the stored scene cannot be read. Follow it with
 * inherited_scene_clear, whatever the status. */
drench_status scene_inherit(const char *stored, const scene_files *files, const former_default *defaults,
                            const scene *wanted, inherited_scene *out);

void inherited_scene_clear(inherited_scene *found);

#endif
