/* Obstacles' meshes as JSON, for viewers. It is printed straight out, since a tree would cost ten times the text. */
#include "scene/scene.h"
#include "scene/text/c_locale.h"

#include <stdio.h>
#include <stdlib.h>

/* Nine digits are all that a viewer's 32-bit floats can hold. */
static void print_mesh(FILE *out, const mesh_arrays *given) {
    fputs("{\"vertices\":[", out);
    for (const double *at = given->vertices; at < given->vertices + 3 * given->vertex_count; at += 3)
        fprintf(out, "%s[%.9g,%.9g,%.9g]", at > given->vertices ? "," : "", at[0], at[1], at[2]);
    fputs("],\"triangles\":[", out);
    for (const int32_t *at = given->triangles; at < given->triangles + 3 * given->triangle_count; at += 3)
        fprintf(out, "%s[%d,%d,%d]", at > given->triangles ? "," : "", at[0], at[1], at[2]);
    fputs("]}", out);
}

char *scene_obstacle_meshes_json(const scene *parsed) {
    const world_def *def = scene_definition(parsed);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return NULL;
    locale_t before = c_locale_enter();
    fputc('{', out);
    for (int i = 0, printed = 0; i < def->obstacle_count; i++) {
        if (def->obstacles[i].shape.type != VOLUME_MESH) continue;
        fprintf(out, "%s\"%s\":", printed++ ? "," : "", def->obstacles[i].name);
        print_mesh(out, mesh_given(def->obstacles[i].shape.mesh));
    }
    bool whole = fputc('}', out) != EOF && !ferror(out);
    c_locale_restore(before);
    if (fclose(out) == 0 && whole) return text;
    free(text);
    return NULL;
}
