/* The files that `drench run` and `drench submit` write again as a run grows, such as stats.csv and run.usda. A hidden
 * file in the output folder lists each one's size and CRC-32 as it was written, so that a file which the user has
 * changed since is never replaced.
 * `root` is that folder, in which the caller has the only right to write. `path` is made from it with folder_join. */
#ifndef CLI_OUTPUT_WRITTEN_FILES_H
#define CLI_OUTPUT_WRITTEN_FILES_H

#include "base/fault.h"

#include <stdbool.h>

#define WRITTEN_FILES_NAME ".drench-written"

/* Whether it has listed any version of that file. */
bool written_files_lists(const char *root, const char *path);

/* Whether there is no such file, or it is as it was written. */
bool written_files_may_replace(const char *root, const char *path);

/* Publishes the closed draft of `path` (record/disk/whole_file.h). If the user has changed the file, it stays, with a
 * line on standard error; the draft is then NAME.new.EXTENSION, unless it is the very version that the user changed. */
drench_status written_files_publish(const char *root, const char *path, fault *why);

/* For a file that may be ours though it is not listed, as one from an earlier release is. The closed draft is what the
 * recording gives for it now, before it grows: that is listed as written, and discarded. With `may_lag`, a file that is
 * only the start of the draft counts as ours too. */
drench_status written_files_adopt(const char *root, const char *path, bool may_lag, fault *why);

#endif
