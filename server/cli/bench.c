#include "base/clock.h"
#include "cli/input/scene_input.h"
#include "cli/terminal/progress.h"

#include <drench/version.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* From /proc, since getrusage counts the memory of the program that started this one too. */
static long long peak_memory_bytes(void) {
    static const char LABEL[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status) return 0;
    long long kibibytes = 0;
    char line[256];
    while (fgets(line, sizeof line, status))
        if (strncmp(line, LABEL, strlen(LABEL)) == 0) kibibytes = strtoll(line + strlen(LABEL), NULL, 10);
    fclose(status);
    return 1024 * kibibytes;
}

static void print_count(const char *key, int64_t value) { printf("  \"%s\": %" PRId64 ",\n", key, value); }

static void print_numbers(const char *key, const double *values, int count) {
    printf("\"%s\": %s", key, count > 1 ? "[" : "");
    for (int i = 0; i < count; i++) printf("%s%.9g", i > 0 ? ", " : "", values[i]);
    printf("%s", count > 1 ? "]" : "");
}

static void print_ledger(const world_ledger *ledger) {
    static const struct {
        const char *key;
        ledger_item item;
        int count;
    } ENTRIES[] = {
        {"free_volume", LEDGER_FREE_VOLUME, 1},
        {"absorbed_volume", LEDGER_ABSORBED_VOLUME, 1},
        {"liquid_momentum", LEDGER_LIQUID_MOMENTUM, 3},
        {"solid_momentum", LEDGER_SOLID_MOMENTUM, 3},
        {"support_impulse", LEDGER_SUPPORT_IMPULSE, 3},
        {"liquid_kinetic", LEDGER_LIQUID_KINETIC, 1},
        {"solid_kinetic", LEDGER_SOLID_KINETIC, 1},
        {"potential", LEDGER_POTENTIAL, 1},
        {"elastic", LEDGER_ELASTIC, 1},
        {"trapped_air", LEDGER_TRAPPED_AIR, 1},
    };
    printf("  \"ledger\": {\n    ");
    print_numbers("gravity_impulse", ledger->gravity_impulse, 3);
    for (int stage = 0; stage < WORLD_STAGES; stage++) {
        printf(",\n    \"%s\": {", world_stage_name(stage));
        for (size_t i = 0; i < sizeof ENTRIES / sizeof *ENTRIES; i++) {
            printf("%s", i > 0 ? ", " : "");
            print_numbers(ENTRIES[i].key, &ledger->change[stage][ENTRIES[i].item], ENTRIES[i].count);
        }
        printf("}");
    }
    printf("\n  },\n");
}

static void print_figures(const world *sim, int threads, double setup_seconds, double wall_seconds) {
    world_stats end = world_stats_of(sim);
    world_profile profile = world_profile_of(sim);
    printf("{\n  \"release\": \"%s\",\n  \"kernels\": \"%s\",\n", DRENCH_VERSION, profile.kernels);
    print_count("threads", threads);
    printf("  \"wall_seconds\": %.6f,\n  \"simulated_seconds\": %.15g,\n", wall_seconds, end.time);
    print_count("steps", profile.steps);
    print_count("particles", end.particles);
    print_count("particle_steps", profile.particle_steps);
    print_count("particle_steps_per_second", (int64_t)((double)profile.particle_steps / wall_seconds));
    print_count("pressure_iterations", profile.pressure_iterations);
    print_count("shift_iterations", profile.shift_iterations);
    print_count("viscosity_iterations", profile.viscosity_iterations);
    print_count("cloth_substeps", profile.cloth.substeps);
    print_count("cloth_intervals", profile.cloth.intervals);
    print_count("cloth_searches", profile.cloth.broad_builds);
    print_count("cloth_contacts", profile.cloth.contacts);
    print_count("cloth_retakes", profile.cloth.rewinds);
    print_count("cloth_repairs", profile.cloth.corrections);
    print_count("cloth_zones", profile.cloth.zones);
    print_count("pinched_particles", profile.pinched_particles);
    print_count("counted_memory_bytes", (int64_t)profile.most_bytes);
    print_count("peak_memory_bytes", peak_memory_bytes());
    if (world_ledger_of(sim)) print_ledger(world_ledger_of(sim));
    printf("  \"phases\": {\n    \"setup\": %.6f", setup_seconds);
    for (int stage = 0; stage < WORLD_STAGES; stage++)
        printf(",\n    \"%s\": %.6f", world_stage_name(stage), profile.stage_seconds[stage]);
    printf("\n  }\n}\n");
}

static int time_scene(const cli_arguments *arguments, const scene *parsed, pool *workers) {
    world_options options = {.workers = workers,
                             .baseline_kernels = cli_value(arguments, "--baseline") != NULL,
                             .particle_limit_name = LIMITS_PARTICLES_FLAG};
    world *sim = NULL;
    fault why;
    double began = clock_seconds();
    if (world_create(scene_definition(parsed), &options, &sim, &why) != DRENCH_OK) return cli_fail_with(&why);
    double setup_seconds = clock_seconds() - began;

    int64_t frames = scene_last_frame(parsed) + 1;
    progress meter = progress_begin(stderr, "simulating", 1, frames, clock_seconds());
    drench_status status = DRENCH_OK;
    for (int64_t number = 1; status == DRENCH_OK && number < frames; number++) {
        status = world_advance(sim, &why);
        progress_report(&meter, number + 1, clock_seconds());
    }
    progress_end(&meter);
    if (status == DRENCH_OK) print_figures(sim, pool_threads(workers), setup_seconds, clock_seconds() - began);
    world_destroy(sim);
    return status == DRENCH_OK ? CLI_DONE : cli_fail(CLI_FAILED, "the run failed: %s", why.message);
}

static int bench(const cli_arguments *arguments) { return scene_input_simulate(arguments, NULL, time_scene, NULL); }

static const cli_flag FLAGS[] = {
    SET_FLAG,     SCENE_LIMIT_FLAGS,
    THREADS_FLAG, {.name = "--baseline", .help = "use the baseline kernels, even where the processor has AVX2"},
    {0},
};

const cli_command bench_command = {
    .name = "bench",
    .operand = "SCENE",
    .summary = "Time a scene, recording nothing, and print the figures as JSON",
    .details = "SCENE is a JSON file, or - for standard input. It needs a time.duration.\n",
    .flags = FLAGS,
    .run = bench,
};
