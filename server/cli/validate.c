#include "cli/message.h"
#include "cli/scene_input.h"

#include <inttypes.h>
#include <math.h>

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

static int validate(const cli_arguments *arguments) {
    scene *parsed = NULL;
    int exit_status = scene_input_read(arguments, NULL, &parsed);
    if (parsed) print_size(parsed);
    scene_destroy(parsed);
    return exit_status;
}

static const cli_flag FLAGS[] = {SET_FLAG, {0}};

const cli_command validate_command = {
    .name = "validate",
    .operand = "SCENE",
    .summary = "Check a scene, and estimate the size of its run",
    .details = "SCENE is a JSON file, or - for standard input.\n",
    .flags = FLAGS,
    .run = validate,
};
