/* What the commands that take a scene share: reading it, reporting on it, and their common flags. */
#ifndef CLI_SCENE_INPUT_H
#define CLI_SCENE_INPUT_H

#include "cli/limit_flags.h"
#include "scene/scene.h"

#define SET_FLAG                                                                      \
    {                                                                                 \
        .name = "--set", .value = "PATH=JSON", .repeats = true,                       \
        .help = "change a value of the scene, as in time.duration=2; may be repeated" \
    }

#define THREADS_FLAG                                                                      \
    {                                                                                     \
        .name = "--threads", .value = "N", .variable = "DRENCH_THREADS", .fallback = "0", \
        .help = "threads to simulate on, or 0 for one on each core"                       \
    }

/* Reads the scene that the operand names, with --set applied and within SCENE_LIMIT_FLAGS, and prints its errors and
 * warnings. Returns an exit status; the caller destroys *out, which is NULL on failure. A file that is not on the disk
 * comes from `spare`, unless that is NULL. */
int scene_input_read(const cli_arguments *arguments, const scene_files *spare, scene **out);

typedef int scene_simulator(const cli_arguments *arguments, const scene *parsed, pool *workers);

/* Reads a scene that must have a duration, starts --threads workers, and returns the exit status of `simulate`. */
int scene_input_simulate(const cli_arguments *arguments, const scene_files *spare, scene_simulator *simulate);

#endif
