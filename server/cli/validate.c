#include "cli/input/scene_input.h"
#include "cli/jobs/survey.h"
#include "cli/terminal/message.h"
#include "scene/output/size.h"
#include "scene/rules/cloth_advice.h"

#include <inttypes.h>
#include <math.h>

static void print_size(world_size size) {
    printf("  cells           %.0f\n", size.cells);
    printf("  particles       about %.0f at the start", size.starting_particles);
    if (size.particles > size.starting_particles) printf(", up to %.0f", size.particles);
    printf("\n  cloth vertices  %.0f\n", size.cloth_vertices);
    printf("  memory          about %.0f MB\n", ceil(size.memory_bytes / 1e6));
}

static bool print_cloth(const cloth_def *def, double blow) {
    cloth_cost cost;
    if (!cloth_cost_of(def, blow, &cost)) return false;
    printf("  cloth %s\n", def->name);
    printf("    vertices      %.0f\n", cost.vertices);
    printf("    substeps      %.0f a simulated second, and up to %.0f at its max_strain\n", cost.substeps,
           cost.substeps_at_limit);
    printf(
        "    work          %.3g million vertex substeps a simulated second: about %.2g s of one core, before contact\n",
        cost.work / 1e6, cost.core_seconds);
    const cloth_advice advice = cloth_advise(def, &cost);
    for (int i = 0; i < advice.count; i++) printf("    %-14s%s\n", i ? "or" : "to halve it", advice.lines[i]);
    return true;
}

static int describe_scene(const scene *parsed) {
    const world_def *def = scene_definition(parsed);
    message_line(stdout, "valid%s%s", *scene_name(parsed) ? ": " : "", scene_name(parsed));
    if (scene_last_frame(parsed) >= 0)
        printf("  frames          %" PRId64 " (%g s at %g fps)\n", scene_last_frame(parsed) + 1, def->duration,
               def->fps);
    else
        printf("  frames          no end (%g fps)\n", def->fps);
    print_size(world_def_estimate(def));
    for (int i = 0; i < def->cloth_count; i++)
        if (!print_cloth(&def->cloths[i], world_def_liquid_blow(def)))
            return cli_fail(CLI_FAILED, "out of memory for the cloth");
    return CLI_DONE;
}

static int describe_job(const scene_input *input) {
    job_survey survey = {.input = input};
    int exit_status = job_survey_take(&survey);
    cJSON_Delete(survey.digests);
    const job_summary summary = survey.summary;
    if (exit_status != CLI_DONE) return exit_status;
    message_line(stdout, "valid job%s%s", *job_name(input->batch) ? ": " : "", job_name(input->batch));
    printf("  runs            %d\n", job_run_count(input->batch));
    printf("  frames          %" PRId64 " in all\n", summary.frames);
    printf("the most in one run:\n");
    print_size(summary.largest);
    return CLI_DONE;
}

static int validate(const cli_arguments *arguments) {
    scene_input input;
    int exit_status = scene_input_read(arguments, NULL, &input);
    if (input.parsed) exit_status = describe_scene(input.parsed);
    if (input.batch) exit_status = describe_job(&input);
    scene_input_clear(&input);
    return exit_status;
}

static const cli_flag FLAGS[] = {SET_FLAG, SCENE_LIMIT_FLAGS, {0}};

const cli_command validate_command = {
    .name = "validate",
    .operand = "SCENE|JOB",
    .summary = "Check a scene or a job, and estimate its size",
    .details = "SCENE or JOB is a JSON file, or - for standard input.\n",
    .flags = FLAGS,
    .run = validate,
};
