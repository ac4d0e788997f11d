/* What the commands that take a scene share: reading it, reporting on it, and their common flags. */
#ifndef CLI_INPUT_SCENE_INPUT_H
#define CLI_INPUT_SCENE_INPUT_H

#include "cli/input/limit_flags.h"
#include "scene/jobs/job.h"

#include <limits.h>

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

/* What the output folder has of an earlier run. */
typedef struct {
    scene_files spare; /* for a file that is not on the disk */
    bool is_inherited; /* another release began it, so the scene is not held to the refusals of this one */
} scene_past;

/* It points into itself, so it is never copied. */
typedef struct {
    const char *name; /* for messages */
    scene *parsed;    /* one of these two, or after a failure neither */
    job *batch;
    scene_files files;
    scene_limits limits;
    char folder[PATH_MAX]; /* that its files are in; "" for the working folder */
    const scene_past *past;
} scene_input;

/* Reads the scene or job that the operand names, with --set applied, and prints its errors and warnings. Returns an
 * exit status; follow any with scene_input_clear. `past` may be NULL. */
int scene_input_read(const cli_arguments *arguments, const scene_past *past, scene_input *out);

void scene_input_clear(scene_input *input);

/* --out, or else out/NAME for NAME.json, which is written in `path`. */
const char *scene_input_out(const cli_arguments *arguments, char path[PATH_MAX]);

/* Each of these two prints what is wrong, and returns an exit status. */
int scene_input_print_report(const scene_input *source, drench_status status, const scene_report *report);
int scene_input_need_duration(const scene *parsed);

typedef int scene_simulator(const cli_arguments *arguments, const scene *parsed, pool *workers);
typedef int job_simulator(const cli_arguments *arguments, const scene_input *input, int threads);

/* Reads a scene that must have a duration, starts --threads workers, and returns the exit status of `simulate`. A job
 * goes to `simulate_job`, or is refused if that is NULL. */
int scene_input_simulate(const cli_arguments *arguments, const scene_past *past, scene_simulator *simulate,
                         job_simulator *simulate_job);

#endif
