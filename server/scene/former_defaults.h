/* The defaults and preset values that earlier releases had. They tell a value that a stored scene got by default from
 * one that its user wrote, and has since taken out. */
#ifndef SCENE_FORMER_DEFAULTS_H
#define SCENE_FORMER_DEFAULTS_H

typedef struct {
    const char *group; /* the name of a field_group; NULL ends a list of them */
    const char *key;
    const char *json;   /* as a resolved scene has it, so a vector has a row for 2D too */
    const char *preset; /* that a material had it from, or NULL */
} former_default;

/* Those of a release that may differ from this one's: all its others are the same. NULL if it is not known. */
const former_default *former_defaults_of(const char *release);

#endif
