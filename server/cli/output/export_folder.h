/* A folder that takes an export. Its files of one format are always those of one run: the new ones wait under hidden
 * names until all are written, and then take the place of the old ones. */
#ifndef CLI_OUTPUT_EXPORT_FOLDER_H
#define CLI_OUTPUT_EXPORT_FOLDER_H

#include "base/list.h"
#include "export/export.h"

/* What is done about files that hold other data, and about those that are left from another run. */
typedef enum {
    EXPORT_REFUSE,  /* either is DRENCH_INVALID */
    EXPORT_REPLACE, /* the first are replaced, and the second removed */
    /* In a run's own folder. Its growing files go by the list of written files. Frames that were exported as the run
     * went, but that a crash kept from the recording, are removed. Any other file that holds other data is kept, and
     * those of another run are refused. */
    EXPORT_UPDATE,
    EXPORT_ADOPT /* changes nothing but the list of written files: see written_files_adopt */
} export_policy;

typedef struct {
    char *name;
    bool is_exported;
} export_found;

/* Set the first four, and zero the rest. The caller has locked the folder. Call export_folder_close whatever happens.
 */
typedef struct {
    const char *path;
    const export_format *format;
    export_policy policy;
    const char *written_root; /* for the last two policies */

    LIST(export_found) found; /* what it held at first, by name */
    LIST(char *) waiting;     /* the names that have a closed draft */
    bool replaces;            /* one of those is to take the place of other data */
    int kept;                 /* files that hold other data, and stay */
    char first_kept[NAME_MAX + 1];
} export_folder;

/* Gives the output that writes into it. */
drench_status export_folder_open(export_folder *folder, export_output *out, fault *why);

/* `has_gaps` is whether damaged frames were left out. */
drench_status export_folder_commit(export_folder *folder, bool has_gaps, fault *why);

/* Discards what was not committed. */
void export_folder_close(export_folder *folder);

/* An output for the next frames of a run whose earlier ones have been committed. Each file appears at once, unless
 * one with other data has its name. */
export_output export_folder_following(const char *path);

#endif
