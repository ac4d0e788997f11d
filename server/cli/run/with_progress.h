/* One run into one folder, with its progress and its outcome shown. */
#ifndef CLI_RUN_WITH_PROGRESS_H
#define CLI_RUN_WITH_PROGRESS_H

#include "cli/run/scene.h"

/* Uses callbacks of its own, and returns the exit status. *was_whole tells whether the folder held all of the run. */
int run_with_progress(const run_request *given, bool *was_whole);

#endif
