/* The header of a PLY file. It lists elements, such as vertices and faces; how many of each the body has; and the
 * properties that each of them has there, in order. A property is a number, or a count and then that many numbers. */
#ifndef SCENE_MESH_PLY_HEADER_H
#define SCENE_MESH_PLY_HEADER_H

#include "scene/mesh/text.h"

#include <stdint.h>

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 1024 }; /* in the whole header */

typedef enum { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_format;

typedef struct {
    enum { PLY_UNSIGNED, PLY_SIGNED, PLY_FLOAT } kind;
    int bytes;
} ply_type;

/* What we take a property for. The first five are in the order of a vertex's numbers. */
typedef enum { PLY_X, PLY_Y, PLY_Z, PLY_U, PLY_V, PLY_CORNERS, PLY_CORNER_UVS, PLY_UNUSED } ply_role;

typedef struct {
    ply_role role;
    ply_type type;
    ply_type count_type; /* of a list; otherwise it has no bytes */
} ply_property;

typedef enum { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_OTHERS } ply_content;

typedef struct {
    mesh_word name;
    ply_content content;
    int64_t count;
    const ply_property *properties;
    int property_count;
    unsigned roles; /* a bit for each that it has */
} ply_element;

typedef struct {
    ply_format format;
    ply_element elements[PLY_MAX_ELEMENTS];
    ply_property properties[PLY_MAX_PROPERTIES];
    int element_count, property_count;
    const ply_element *vertices;
} ply_header;

static inline bool ply_element_has(const ply_element *element, ply_role role) { return element->roles >> role & 1U; }

/* `out` starts zeroed. On success the text is at the body's start, and there are vertices with an x, a y and a z. */
drench_status ply_header_read(mesh_text *text, ply_header *out);

#endif
