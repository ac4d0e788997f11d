/* The flags that limit a scene's size, which every command that reads a scene takes, and sizes in bytes. */
#ifndef CLI_INPUT_LIMIT_FLAGS_H
#define CLI_INPUT_LIMIT_FLAGS_H

#include "cli/terminal/command.h"
#include "scene/host/limits.h"

#define LIMIT_FLAG(flag, shown, env, usual, text) \
    { .name = (flag), .value = (shown), .variable = (env), .fallback = (usual), .help = (text) }

#define SCENE_LIMIT_FLAGS                                                                                      \
    LIMIT_FLAG("--max-cells", "N", "DRENCH_MAX_CELLS", "1073741824", "the most cells in a domain"),            \
        LIMIT_FLAG("--max-particles", "N", "DRENCH_MAX_PARTICLES", "50000000", "the most particles in a run"), \
        LIMIT_FLAG("--max-cloth-vertices", "N", "DRENCH_MAX_CLOTH_VERTICES", "1000000",                        \
                   "the most vertices in a scene's cloths"),                                                   \
        LIMIT_FLAG("--max-nesting", "N", "DRENCH_MAX_NESTING", "64", "the deepest nesting of a scene's JSON")

/* These print why and return false if a value is wrong. */
bool limit_flags_read_scene(const cli_arguments *arguments, scene_limits *out);

/* A number, and perhaps a unit such as MB or GiB, from 1 byte to `most`. Leaves *out alone if there is no value. */
bool limit_flags_read_bytes(const cli_arguments *arguments, const char *flag, double most, double *out);

#endif
