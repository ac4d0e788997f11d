/* A recording as files for other programs (docs/exports.md). Every format reads the frames once, in order, and holds
 * one at a time. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/output/output.h"
#include "record/recording/recording.h"

/* One export in progress, of one recording in one format. */
typedef struct exporter exporter;

typedef drench_status export_step(exporter *self, fault *why);

typedef struct {
    const char *name;
    const char *files;   /* a shell pattern for what it writes */
    const char *growing; /* one for the files that change as the run gets longer, or NULL */
    /* Whether an export of some run wrote that file, to judge by its name and its first bytes. NULL for a format whose
     * files have the same names in every run. The Python client has the same rules. */
    bool (*wrote)(const char *folder, const char *name);
    /* Whether a file under a name that it needs is the mesh that the user made, which nothing may replace; or NULL. */
    bool (*is_source)(const char *folder, const char *name);
    unsigned things; /* the kinds in export/shape_set.h that it holds; 0 for a format of plain tensors */
    export_step *begin, *add_frame, *end; /* `begin` sees the first frame; it and `end` may be NULL */
    /* For a format that can follow a run as it goes, since it needs nothing but the frame; otherwise NULL. */
    drench_status (*write_frame)(export_output *output, const frame *next, fault *why);
} export_format;

enum { EXPORT_FORMAT_COUNT = 7 };

#define EXPORT_FORMAT_NAMES "safetensors, npz, vtk, usd, ply, obj or pc2"

extern const export_format *const EXPORT_FORMATS[EXPORT_FORMAT_COUNT];

/* The format whose name is the first `length` bytes of `name`. DRENCH_INVALID if there is none. */
drench_status export_format_find(const char *name, size_t length, const export_format **out, fault *why);

/* DRENCH_INVALID if a run of this scene, recorded by that plan, would have nothing for the format. */
drench_status export_check_run(const export_format *format, const world_def *def, const record_plan *plan, fault *why);

/* Gets ready to export the frames that `file`, which is borrowed, has now. DRENCH_INVALID if it has nothing for the
 * format. *out is NULL on failure. */
drench_status export_open(const export_format *format, recording *file, exporter **out, fault *why);

/* Accepts NULL. */
void export_close(exporter *self);

/* Whether it has a scratch file, which grows with each frame. */
bool export_has_scratch(const exporter *self);

typedef struct {
    bool (*carry_on)(void *context, int64_t done, int64_t total); /* before each frame; false gives DRENCH_CANCELLED */
    void *context;
} export_watcher;

/* Call it once for each exporter. */
drench_status export_write(exporter *self, export_output *output, export_watcher watcher, fault *why);

typedef struct {
    int64_t frames;      /* that were written */
    const char *lacking; /* a tensor for want of which something was left out, or "" */
} export_outcome;

/* After export_write. A damaged frame does not keep the others back, but makes this answer DRENCH_INVALID. */
drench_status export_outcome_of(const exporter *self, export_outcome *out, fault *why);

#endif
