#include "cli/message.h"
#include "cli/scene_input.h"
#include "scene/size.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void print_size(const scene *parsed) {
    const world_def *def = scene_definition(parsed);
    world_size size = world_def_estimate(def);
    message_line(stdout, "valid%s%s", *scene_name(parsed) ? ": " : "", scene_name(parsed));
    if (scene_last_frame(parsed) >= 0)
        printf("  frames          %" PRId64 " (%g s at %g fps)\n", scene_last_frame(parsed) + 1, def->duration,
               def->fps);
    else
        printf("  frames          no end (%g fps)\n", def->fps);
    printf("  cells           %.0f\n", size.cells);
    printf("  particles       about %.0f at the start", size.starting_particles);
    if (size.particles > size.starting_particles) printf(", up to %.0f", size.particles);
    printf("\n  cloth vertices  %.0f\n", size.cloth_vertices);
    printf("  memory          about %.0f MB\n", ceil(size.memory_bytes / 1e6));
}

static bool print_cloth(const cloth_def *def) {
    cloth_cost cost;
    if (!cloth_cost_of(def, &cost)) return false;
    printf("  cloth %s\n", def->name);
    printf("    vertices      %.0f\n", cost.vertices);
    printf("    substeps      %.0f a simulated second, and up to %.0f at its max_strain\n", cost.substeps,
           cost.substeps_at_limit);
    printf(
        "    work          %.3g million vertex substeps a simulated second: about %.2g s of one core, before contact\n",
        cost.work / 1e6, cost.core_seconds);
    const size_advice advice = size_advise(def, &cost);
    for (int i = 0; i < advice.count; i++) printf("    %-14s%s\n", i ? "or" : "to halve it", advice.lines[i]);
    return true;
}

static int validate(const cli_arguments *arguments) {
    scene *parsed = NULL;
    int exit_status = scene_input_read(arguments, NULL, &parsed);
    if (parsed) print_size(parsed);
    for (int i = 0; parsed && exit_status == 0 && i < scene_definition(parsed)->cloth_count; i++)
        if (!print_cloth(&scene_definition(parsed)->cloths[i])) {
            message_line(stderr, "drench: out of memory for the cloth");
            exit_status = EXIT_FAILURE;
        }
    scene_destroy(parsed);
    return exit_status;
}

static const cli_flag FLAGS[] = {SET_FLAG, SCENE_LIMIT_FLAGS, {0}};

const cli_command validate_command = {
    .name = "validate",
    .operand = "SCENE",
    .summary = "Check a scene, and estimate the size of its run",
    .details = "SCENE is a JSON file, or - for standard input.\n",
    .flags = FLAGS,
    .run = validate,
};
