#include "cli/input/scene_input.h"

#include "cli/terminal/message.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    char *at;
    size_t length;
} input_text;

/* A scene from a pipe has no folder of its own. */
static void note_folder(const char *path, scene_input *source) {
    struct stat found;
    if (stat(path, &found) == 0 && S_ISREG(found.st_mode))
        snprintf(source->folder, sizeof source->folder, "%.*s", (int)(basename(path) - path), path);
}

static drench_status load_file(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const scene_input *source = context;
    drench_status status = scene_load_from_folder(source->folder, name, most, out, why);
    if (status != DRENCH_NOT_FOUND || !source->past) return status;
    fault ignored; /* that the file is missing is the cause to tell */
    const scene_files *spare = &source->past->spare;
    if (spare->load(spare->context, name, most, out, &ignored) != DRENCH_OK) return status;
    message_line(stderr, "%s is gone: using the recording's copy", name);
    return DRENCH_OK;
}

/* Reads one byte past the limit at most. Pages that the text does not reach are never touched, and cost nothing. */
static int read_source(const char *path, scene_input *source, input_text *text) {
    bool is_piped = strcmp(path, "-") == 0;
    source->name = is_piped ? "<stdin>" : path;
    text->at = malloc(SCENE_MAX_BYTES + 1);
    if (!text->at) return cli_fail(CLI_FAILED, "out of memory for the scene");
    FILE *in = is_piped ? stdin : fopen(path, "re");
    if (!in) return cli_fail(CLI_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    if (!is_piped) note_folder(path, source);
    text->length = fread(text->at, 1, SCENE_MAX_BYTES + 1, in);
    int cause = ferror(in) ? errno : 0;
    if (!is_piped) fclose(in);
    if (cause) return cli_fail(CLI_BAD_INPUT, "cannot read %s: %s", source->name, strerror(cause));
    if (text->length > SCENE_MAX_BYTES)
        return cli_fail(CLI_BAD_INPUT, "%s is over the limit of %d MiB for a scene", source->name,
                        SCENE_MAX_BYTES >> 20);
    static const char SQLITE_MAGIC[] = "SQLite format 3";
    if (text->length >= sizeof SQLITE_MAGIC && memcmp(text->at, SQLITE_MAGIC, sizeof SQLITE_MAGIC) == 0)
        return cli_fail(CLI_BAD_INPUT, "%s is not a scene: if it is a recording, use `drench export`", source->name);
    return CLI_DONE;
}

static void print_problems(const char *name, const char *kind, const scene_problem *problems, int count) {
    for (const scene_problem *problem = problems; count > 0; count--, problem++)
        message_line(stderr, "%s: %s: %s%s%s", name, kind, problem->pointer, *problem->pointer ? ": " : "",
                     problem->detail);
}

int scene_input_print_report(const scene_input *source, drench_status status, const scene_report *report) {
    if (status == DRENCH_NO_MEMORY) return cli_fail(CLI_FAILED, "out of memory for the scene");
    if (status == DRENCH_SYNTAX && report->line > 0) {
        message_line(stderr, "%s:%d:%d: error: %s", source->name, report->line, report->column,
                     report->errors[0].detail);
        return CLI_BAD_INPUT;
    }
    print_problems(source->name, "error", report->errors, report->error_count);
    print_problems(source->name, "warning", report->warnings, report->warning_count);
    return status == DRENCH_OK ? CLI_DONE : CLI_BAD_INPUT;
}

int scene_input_read(const cli_arguments *arguments, const scene_past *past, scene_input *out) {
    *out = (scene_input){.past = past, .files = {load_file, out, &out->limits}};
    if (!limit_flags_read_scene(arguments, &out->limits)) return CLI_BAD_INPUT;
    input_text text = {0};
    int exit_status = read_source(cli_operand(arguments), out, &text);
    if (exit_status == CLI_DONE) {
        int count = 0;
        const char *const *settings = cli_values(arguments, "--set", &count);
        scene_report report = {0};
        drench_status status = job_recognize(text.at, text.length)
                                   ? job_parse(text.at, text.length, settings, count, &out->batch, &report)
                                   : (past && past->is_inherited ? scene_parse_accepted : scene_parse_with)(
                                         text.at, text.length, settings, count, &out->files, &out->parsed, &report);
        exit_status = scene_input_print_report(out, status, &report);
        scene_report_clear(&report);
    }
    free(text.at);
    return exit_status;
}

void scene_input_clear(scene_input *input) {
    scene_destroy(input->parsed);
    job_destroy(input->batch);
}

const char *scene_input_out(const cli_arguments *arguments, char path[PATH_MAX]) {
    const char *out = cli_value(arguments, "--out"), *name = basename(cli_operand(arguments));
    if (out) return out;
    if (strcmp(name, "-") == 0 || name[0] == '.') name = "scene";
    const char *extension = strrchr(name, '.');
    snprintf(path, PATH_MAX, "out/%.*s", (int)(extension ? (size_t)(extension - name) : strlen(name)), name);
    return path;
}

int scene_input_need_duration(const scene *parsed) {
    if (scene_last_frame(parsed) >= 0) return CLI_DONE;
    return cli_fail(CLI_BAD_INPUT, "the scene has no time.duration: add one, or --set time.duration=SECONDS");
}

static int simulate_scene(const cli_arguments *arguments, const scene *parsed, int threads, scene_simulator *simulate) {
    pool *workers = NULL;
    fault why;
    int exit_status = scene_input_need_duration(parsed);
    if (exit_status != CLI_DONE) return exit_status;
    if (pool_create(threads, &workers, &why) != DRENCH_OK) return cli_fail_with(&why);
    exit_status = simulate(arguments, parsed, workers);
    pool_destroy(workers);
    return exit_status;
}

int scene_input_simulate(const cli_arguments *arguments, const scene_past *past, scene_simulator *simulate,
                         job_simulator *simulate_job) {
    int threads = 0;
    if (!cli_integer(arguments, "--threads", 0, POOL_MAX_THREADS, &threads)) return CLI_BAD_INPUT;
    scene_input input;
    int exit_status = scene_input_read(arguments, past, &input);
    if (input.parsed)
        exit_status = simulate_scene(arguments, input.parsed, threads, simulate);
    else if (input.batch && simulate_job)
        exit_status = simulate_job(arguments, &input, threads);
    else if (input.batch)
        exit_status = cli_fail(CLI_BAD_INPUT, "%s is a job, and this command takes one scene", input.name);
    scene_input_clear(&input);
    return exit_status;
}
