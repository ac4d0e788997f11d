/* An export in progress, as the writer of a format sees it. */
#ifndef EXPORT_JOB_H
#define EXPORT_JOB_H

#include "export/export.h"
#include "export/spool.h"
#include "export/stage.h"
#include "scene/scene.h"

typedef struct {
    frame *bytes;
    frame_view view;
} export_frame;

struct export_job {
    const export_format *format;
    recording *file;
    int64_t stored; /* frames in it */
    int every;      /* from one frame that has tensors to the next */
    scene *parsed;  /* NULL for a format of plain tensors */

    export_frame first, later;
    const export_frame *now; /* one of those */
    int64_t number, written; /* the frame's, or at the end the last one's; and how many came before */
    stage set;

    export_sink *sink;
    spool *store; /* for a format that wants one */
    int damaged;
    fault first_damage;
};

extern const export_format EXPORT_SAFETENSORS, EXPORT_NPZ, EXPORT_VTK, EXPORT_USD, EXPORT_PLY, EXPORT_OBJ, EXPORT_PC2;

typedef struct {
    char text[NAME_SIZE + 64];
} export_name;

/* Such as "cloth_tarp_00003.ply", for the frame in which the thing last changed. */
export_name export_name_of(const thing *item, const char *extension);

/* The caller checks the stream. */
typedef void thing_writer(const export_job *job, const thing *item, FILE *out);

/* Writes a file for each thing that has changed in this frame. */
drench_status export_each_thing(export_job *job, const char *extension, thing_writer *write, fault *why);

/* Gives the liquid its surface, and it and each cloth their normals. */
drench_status export_shape_things(export_job *job, fault *why);

/* Writes x, y and z of each as floats. */
void export_put_vectors(const vec3 *vectors, int count, FILE *out);

/* sink_finish, for a file that has drawn on the spool. */
drench_status export_finish_spooled(export_job *job, fault *why);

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
