/* The table that describes a scene. Reading, checking, suggestions, the resolved scene, the JSON Schema and the
 * reference page all follow from its rows, which are in scene/fields.c. */
#ifndef SCENE_READER_FIELD_H
#define SCENE_READER_FIELD_H

#include "scene/json/findings.h"

#include <cjson/cJSON.h>
#include <stddef.h>
#include <string.h>

/* Each with what it is stored as. */
typedef enum {
    FIELD_NUMBER,   /* double */
    FIELD_INTEGER,  /* int */
    FIELD_LONG,     /* int64_t */
    FIELD_PAIR,     /* double[2], from [warp, weft], or from one number for both */
    FIELD_VECTOR,   /* double[3], from a number for each dimension */
    FIELD_ROTATION, /* double[3], from a vector, or from one angle about z in 2D */
    FIELD_BOOLEAN,  /* bool */
    FIELD_OVERRIDE, /* not stored: true, false, or FIELD_AUTO, which is the same as leaving it out */
    FIELD_TEXT,     /* not stored */
    FIELD_COLOR,    /* not stored */
    FIELD_ANY,      /* not stored */
    FIELD_CHOICE,   /* not stored: one of `choices` */
    FIELD_FLAGS,    /* unsigned: a list of `choices`, with their values or-ed */
    FIELD_OBJECT,   /* the struct that `members` are stored in */
    FIELD_VARIANT,  /* the same, but "type" picks the members from `choices`, and its value is stored too */
    FIELD_LIST,     /* a pointer to each `item` in turn; or, with a fixed `length`, the items themselves */
    FIELD_NAMED,    /* a pointer to each `item`, sorted by name; an item starts with its name */
} field_type;

typedef struct field field;
typedef struct reading reading;

/* Checks what no one row can, once `node` has been read into `target`. Parts of it may have been refused. */
typedef void field_rule(reading *state, cJSON *node, void *target, const place *at);

/* A default that follows from the rows before it; NAN if those were refused. */
typedef double field_derivation(const cJSON *object, const char *key);

/* Whether such a default has a warp and a weft. If so they are put in `out`, and the derivation gives their mean. */
typedef bool field_pair_derivation(const cJSON *object, const char *key, double out[2]);

/* The keys of an object. */
typedef struct {
    const char *name;      /* in the schema and the reference */
    const field *fields;   /* ends with a row that has no key */
    size_t size;           /* of the struct, where it is the item of a list */
    const char *shorthand; /* a string in the object's place is the value of this key */
    field_rule *rule;
} field_group;

typedef struct {
    const char *key;
    double value;      /* the warp's, if it has a weft */
    const char *basis; /* where the figure comes from */
    double weft;       /* 0 if the one value holds in both directions */
    double former;     /* what release 0.4.0 gave, and wrote into its resolved scenes; 0 if that is the same */
    bool is_newer;     /* release 0.4.0 had no such key, so its resolved scenes lack it */
    bool was_zero;     /* and it ran them as with the value 0, which is not this one */
} preset_value;

typedef struct {
    const char *name; /* NULL ends a list of them */
    unsigned value;
    int only_in;                /* 2 or 3 dimensions; 0 for both */
    const field_group *members; /* of a variant */
    const preset_value *preset; /* of a material; ends with a row that has no key */
    const char *about;          /* of a material */
} field_choice;

/* Where a value is stored in its object's struct. A row without one is checked and kept, but not stored. */
#define FIELD_AT(type, member) (offsetof(type, member) + 1)
#define FIELD_IN_PLACE 1 /* for an object whose members are stored in its parent's struct */

struct field {
    const char *key;
    const char *unit;
    const char *about;
    double min, max; /* of a number, or of each one in a vector; of the number of items in a list */

    /* When the key is absent, the first of these that is set applies. */
    const char *fallback_2d, *fallback; /* JSON; a vector loses its z in 2D */
    field_pair_derivation *derive_pair; /* only beside `derive`, and not for cloth that has no weave */
    field_derivation *derive;
    double absent;          /* stored, but left out of the resolved scene */
    const char *if_omitted; /* `derive` or `absent` in words */

    const field_group *members;
    const field_choice *choices;
    const field *item;
    field_rule *rule;
    size_t at, count_at;
    size_t type_offset; /* of a variant's type in its struct */
    field_type type;
    int length;
    bool above_min; /* `min` itself is out of range */
    bool required;
    bool alternative; /* an object has exactly one of the keys so marked */
    bool live;        /* an edit may change it, and all inside it */
};

/* The scene itself, stored in a world_def. */
extern const field FIELD_SCENE;

/* The last key of every object. */
extern const field FIELD_DESCRIPTION;

#define FIELD_AUTO "auto"

static inline bool field_is_auto(const cJSON *node) {
    return cJSON_IsString(node) && strcmp(node->valuestring, FIELD_AUTO) == 0;
}

/* The key that picks a variant's members. */
#define FIELD_VARIANT_KEY "type"

/* NULL if there is none of that name. */
const field *field_find(const field_group *group, const char *key);
const field_choice *field_find_choice(const field_choice *choices, const char *name);

/* The keys of an object in this row's place. NULL if `row` is, or has none, or the object has no known "type". */
const field_group *field_group_of(const field *row, const cJSON *object);

/* The row for a key of an object in this row's place, whose group is as field_group_of gives it; or NULL. */
const field *field_inside(const field *row, const field_group *group, const char *key);

/* Whether the row's value is the name of a file. */
bool field_names_file(const field *row);

/* The fixed default of a row, for the caller to delete. NULL if it has none, or if memory ran out. */
cJSON *field_fallback(const field *row, int dimensions);

/* `dimensions` is 0 for any. */
bool field_choice_fits(const field_choice *choice, int dimensions);

typedef struct {
    char text[320];
} phrase;

/* A row's range in words, such as "from 0 to 1000 m/s". */
phrase field_range(const field *row);

/* The choices that this release accepts in so many dimensions (0 for any), such as "box, sphere, cylinder". */
phrase field_choice_names(const field_choice *choices, int dimensions);

/* The keys of a group, or only its alternatives. */
phrase field_keys(const field_group *group, bool alternatives);

/* What to try in place of an unknown key or choice. */
phrase field_suggest_key(const field_group *group, const char *key);
phrase field_suggest_choice(const field_choice *choices, int dimensions, const char *name);

#endif
