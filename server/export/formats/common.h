/* What the writers of the formats share: names of files, and recognising the files of an earlier export. */
#ifndef EXPORT_FORMATS_COMMON_H
#define EXPORT_FORMATS_COMMON_H

#include "export/export_internal.h"

typedef struct {
    char text[NAME_SIZE + 64];
} export_name;

/* Such as "cloth_tarp_00003.ply", for the frame in which the thing last changed. */
export_name export_name_of(const thing *item, const char *extension);

/* The caller checks the stream. */
typedef void thing_writer(const exporter *self, const thing *item, FILE *out);

/* Writes a file for each thing that has changed in this frame. */
drench_status export_each_thing(exporter *self, const char *extension, thing_writer *write, fault *why);

/* Builds the isosurface of the liquid, and computes the normals of that and of each cloth. */
drench_status export_shape_things(exporter *self, fault *why);

/* Writes x, y and z of each as floats. */
void export_put_vectors(const vec3 *vectors, int count, FILE *out);

/* export_output_finish, for a file that has drawn on the spool. */
drench_status export_finish_spooled(exporter *self, fault *why);

/* The cloth's or the obstacle's name comes next. */
#define EXPORT_OBJ_START "# Drench: metres, Y up\no "

thing_writer export_put_obj;

/* A frame's number in a file's name, for fnmatch with FNM_EXTMATCH. */
#define EXPORT_NUMBER_PATTERN "[0-9][0-9][0-9][0-9]+([0-9])"

/* Whether it is a plain file with that text at that place. */
bool export_file_has(const char *folder, const char *name, long offset, const char *text);

/* The length of the thing's label in a name that export_name_of could give, or else 0. */
int export_label_length(const char *name, const char *extension);

/* Whether it has such a name and that start, and its thing has a file for frame 0. A copy of one frame that the user
 * keeps as cloth_shirt_best_00002.ply has none. */
bool export_is_thing_file(const char *folder, const char *name, const char *extension, const char *start);

#endif
