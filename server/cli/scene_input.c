#include "cli/scene_input.h"

#include "cli/message.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name; /* for messages */
    char *text;
    size_t length;
    char folder[PATH_MAX]; /* that its files are in; "" for the working folder */
    const scene_files *spare;
} scene_source;

/* A scene from a pipe has no folder of its own. */
static void note_folder(const char *path, scene_source *source) {
    struct stat found;
    if (stat(path, &found) == 0 && S_ISREG(found.st_mode))
        snprintf(source->folder, sizeof source->folder, "%.*s", (int)(basename(path) - path), path);
}

static drench_status load_file(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const scene_source *source = context;
    drench_status status = scene_load_from_folder(source->folder, name, most, out, why);
    if (status != DRENCH_NOT_FOUND || !source->spare) return status;
    fault ignored; /* that the file is missing is the cause to tell */
    if (source->spare->load(source->spare->context, name, most, out, &ignored) != DRENCH_OK) return status;
    message_line(stderr, "%s is gone: using the recording's copy", name);
    return DRENCH_OK;
}

/* Reads one byte past the limit at most. Pages that the text does not reach are never touched, and cost nothing. */
static int read_source(const char *path, scene_source *source) {
    bool is_piped = strcmp(path, "-") == 0;
    source->name = is_piped ? "<stdin>" : path;
    source->text = malloc(SCENE_MAX_BYTES + 1);
    if (!source->text) return cli_fail(CLI_FAILED, "out of memory for the scene");
    FILE *in = is_piped ? stdin : fopen(path, "re");
    if (!in) return cli_fail(CLI_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    if (!is_piped) note_folder(path, source);
    source->length = fread(source->text, 1, SCENE_MAX_BYTES + 1, in);
    int cause = ferror(in) ? errno : 0;
    if (!is_piped) fclose(in);
    if (cause) return cli_fail(CLI_BAD_INPUT, "cannot read %s: %s", source->name, strerror(cause));
    if (source->length > SCENE_MAX_BYTES)
        return cli_fail(CLI_BAD_INPUT, "%s is over the limit of %d MiB for a scene", source->name,
                        SCENE_MAX_BYTES >> 20);
    return CLI_DONE;
}

static bool has_error_at(const scene_report *report, const char *pointer) {
    for (int i = 0; i < report->error_count; i++)
        if (strcmp(report->errors[i].pointer, pointer) == 0) return true;
    return false;
}

static void print_problems(const char *name, const char *kind, const scene_problem *problems, int count) {
    for (const scene_problem *problem = problems; count > 0; count--, problem++)
        message_line(stderr, "%s: %s: %s%s%s", name, kind, problem->pointer, *problem->pointer ? ": " : "",
                     problem->detail);
}

static int print_report(const scene_source *source, drench_status status, const scene_report *report) {
    static const char SQLITE_MAGIC[] = "SQLite format 3";
    if (status == DRENCH_NO_MEMORY) return cli_fail(CLI_FAILED, "out of memory for the scene");
    if (source->length >= sizeof SQLITE_MAGIC && memcmp(source->text, SQLITE_MAGIC, sizeof SQLITE_MAGIC) == 0)
        return cli_fail(CLI_BAD_INPUT, "%s is not a scene: if it is a recording, use `drench export`", source->name);
    if (has_error_at(report, "/scene") && (has_error_at(report, "/sweep") || has_error_at(report, "/runs")))
        return cli_fail(CLI_BAD_INPUT, "%s is a job, and jobs are not in this release: run its scene with --set",
                        source->name);
    if (status == DRENCH_SYNTAX && report->line > 0) {
        message_line(stderr, "%s:%d:%d: error: %s", source->name, report->line, report->column,
                     report->errors[0].detail);
        return CLI_BAD_INPUT;
    }
    print_problems(source->name, "error", report->errors, report->error_count);
    print_problems(source->name, "warning", report->warnings, report->warning_count);
    return status == DRENCH_OK ? CLI_DONE : CLI_BAD_INPUT;
}

int scene_input_read(const cli_arguments *arguments, const scene_files *spare, scene **out) {
    *out = NULL;
    scene_source source = {.spare = spare};
    scene_limits limits;
    if (!limit_flags_read_scene(arguments, &limits)) return CLI_BAD_INPUT;
    int exit_status = read_source(cli_operand(arguments), &source);
    if (exit_status == CLI_DONE) {
        int setting_count = 0;
        const char *const *settings = cli_values(arguments, "--set", &setting_count);
        scene_report report = {0};
        const scene_files files = {load_file, &source, &limits};
        drench_status status =
            scene_parse_with(source.text, source.length, settings, setting_count, &files, out, &report);
        exit_status = print_report(&source, status, &report);
        scene_report_clear(&report);
    }
    free(source.text);
    return exit_status;
}

int scene_input_simulate(const cli_arguments *arguments, const scene_files *spare, scene_simulator *simulate) {
    int threads = 0;
    if (!cli_integer(arguments, "--threads", 0, POOL_MAX_THREADS, &threads)) return CLI_BAD_INPUT;
    scene *parsed = NULL;
    int exit_status = scene_input_read(arguments, spare, &parsed);
    if (exit_status != CLI_DONE) return exit_status;
    pool *workers = NULL;
    fault why;
    if (scene_last_frame(parsed) < 0)
        exit_status =
            cli_fail(CLI_BAD_INPUT, "the scene has no time.duration: add one, or --set time.duration=SECONDS");
    else if (pool_create(threads, &workers, &why) != DRENCH_OK)
        exit_status = cli_fail_with(&why);
    else
        exit_status = simulate(arguments, parsed, workers);
    pool_destroy(workers);
    scene_destroy(parsed);
    return exit_status;
}
