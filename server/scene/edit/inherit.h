/* Resuming a run that another release began. Such a run keeps the scene that it stored, with that release's defaults.
 * This module judges whether the scene that a user gives now still describes that run. */
#ifndef SCENE_EDIT_INHERIT_H
#define SCENE_EDIT_INHERIT_H

#include "scene/scene.h"

/* The defaults and preset values that earlier releases had. They tell a value that a stored scene got by default from
 * one that its user wrote, and has since taken out. */
typedef struct {
    const char *group; /* the name of a field_group; NULL ends a list of them */
    const char *key;
    const char *json;   /* as a resolved scene has it, so a vector has a row for 2D too */
    const char *preset; /* that a material had it from, or NULL */
} former_default;

/* Those of a release that may differ from this one's: all its others are the same. NULL if it is not known. */
const former_default *former_defaults_of(const char *release);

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
 * NULL, any number or pair may have been one. Fails as scene_parse does if the stored scene cannot be read. Follow it
 * with inherited_scene_clear, whatever the status. */
drench_status scene_inherit(const char *stored, const scene_files *files, const former_default *defaults,
                            const scene *wanted, inherited_scene *out);

void inherited_scene_clear(inherited_scene *found);

#endif
