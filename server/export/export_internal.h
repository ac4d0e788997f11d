/* An export in progress, as the writer of a format sees it. */
#ifndef EXPORT_EXPORT_INTERNAL_H
#define EXPORT_EXPORT_INTERNAL_H

#include "export/export.h"
#include "export/output/spool.h"
#include "export/shape_set.h"
#include "scene/scene.h"

typedef struct {
    frame *bytes;
    frame_view view;
} export_frame;

struct exporter {
    const export_format *format;
    recording *file;
    int64_t stored; /* frames in it */
    int every;      /* from one frame that has tensors to the next */
    scene *parsed;  /* NULL for a format of plain tensors */

    export_frame first, later;
    const export_frame *now; /* one of those */
    int64_t number, written; /* the frame's, or at the end the last one's; and how many came before */
    shape_set set;

    export_output *output;
    spool *store; /* for a format that wants one */
    int damaged;
    fault first_damage;
};

extern const export_format EXPORT_SAFETENSORS, EXPORT_NPZ, EXPORT_VTK, EXPORT_USD, EXPORT_PLY, EXPORT_OBJ, EXPORT_PC2;

#endif
