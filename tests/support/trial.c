#include "support/trial.h"

#include "scene/edit/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

trial trial_open_with(const char *text, const char *settings, const world_options *options) {
    trial run = {.parsed = cases_accept(text, settings)};
    fault why;
    if (world_create(scene_definition(run.parsed), options, &run.sim, &why) != DRENCH_OK) fail_msg("%s", why.message);
    run.tensors = calloc((size_t)world_tensor_count(run.sim), sizeof *run.tensors);
    assert_non_null(run.tensors);
    return run;
}

trial trial_open(const char *text, const char *settings) {
    return trial_open_with(text, settings, &(world_options){0});
}

trial trial_vary(const char *text, const char *format, ...) {
    char *settings;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&settings, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    trial run = trial_open(text, settings);
    free(settings);
    return run;
}

static void forget_tensors(trial *run) {
    for (int i = 0; i < world_tensor_count(run->sim); i++) {
        free(run->tensors[i]);
        run->tensors[i] = NULL;
    }
}

void trial_close(trial *run) {
    forget_tensors(run);
    free(run->tensors);
    world_destroy(run->sim);
    scene_destroy(run->parsed);
}

void trial_edit(trial *run, const char *patch) {
    scene *next;
    scene_report report = {0};
    if (scene_edit(run->parsed, patch, strlen(patch), NULL, &next, &report) != DRENCH_OK)
        fail_msg("%s: %s", report.errors[0].pointer, report.errors[0].detail);
    scene_report_clear(&report);
    forget_tensors(run);
    assert_int_equal(world_edit(run->sim, scene_definition(next), &(fault){0}), DRENCH_OK);
    scene_destroy(run->parsed);
    run->parsed = next;
}

void trial_restore(trial *run, const void *bytes, size_t size) {
    const char *text = scene_resolved_json(run->parsed);
    scene *again;
    scene_report report = {0};
    fault why;
    assert_int_equal(scene_parse_edited(text, strlen(text), NULL, &again, &report), DRENCH_OK);
    scene_report_clear(&report);
    forget_tensors(run);
    world_destroy(run->sim);
    scene_destroy(run->parsed);
    run->parsed = again;
    if (world_restore(scene_definition(again), &(world_options){0}, bytes, size, &run->sim, &why) != DRENCH_OK)
        fail_msg("%s", why.message);
}

void trial_reopen(trial *run) {
    void *bytes;
    size_t size;
    assert_int_equal(world_save(run->sim, &bytes, &size, &(fault){0}), DRENCH_OK);
    trial_restore(run, bytes, size);
    free(bytes);
}

static bool has_reached(const trial *run, double seconds) {
    return trial_stats(run).frame >= llround(seconds * world_definition(run->sim)->fps);
}

bool trial_advance(trial *run, fault *why) {
    forget_tensors(run);
    return world_advance(run->sim, why) == DRENCH_OK;
}

bool trial_before(trial *run, double seconds) {
    if (has_reached(run, seconds)) return false;
    fault why;
    if (!trial_advance(run, &why)) fail_msg("%s", why.message);
    return true;
}

void trial_run_to(trial *run, double seconds) {
    while (trial_before(run, seconds)) continue;
}

fault trial_failure(trial *run, double seconds) {
    fault why;
    do assert_false(has_reached(run, seconds));
    while (world_advance(run->sim, &why) == DRENCH_OK);
    return why;
}

static const void *tensor_at(trial *run, int index) {
    if (!run->tensors[index]) {
        run->tensors[index] = malloc(world_tensor_info(run->sim, index).bytes);
        assert_non_null(run->tensors[index]);
        world_tensor_read(run->sim, index, run->tensors[index]);
    }
    return run->tensors[index];
}

const void *trial_tensor(trial *run, const char *name, int *rows) {
    int index = 0;
    while (strcmp(world_tensor_info(run->sim, index).name, name) != 0)
        if (++index == world_tensor_count(run->sim)) fail_msg("there is no tensor %s", name);
    if (rows) *rows = (int)world_tensor_info(run->sim, index).shape[0];
    return tensor_at(run, index);
}

const void *trial_cloth_tensor(trial *run, int cloth_index, const char *kind, int *rows) {
    char name[TENSOR_NAME_SIZE];
    (void)snprintf(name, sizeof name, "cloths.%s.%s", world_definition(run->sim)->cloths[cloth_index].name, kind);
    return trial_tensor(run, name, rows);
}

/* FNV-1a. */
uint64_t trial_digest(trial *run) {
    uint64_t hash = 0xcbf29ce484222325;
    for (int index = 0; index < world_tensor_count(run->sim); index++) {
        const unsigned char *bytes = tensor_at(run, index);
        size_t size = world_tensor_info(run->sim, index).bytes;
        for (size_t i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 0x100000001b3;
    }
    return hash;
}

double trial_pin_load(const trial *run, int axis) {
    const world_def *def = world_definition(run->sim);
    double load = 0;
    for (int i = 0; i < def->cloth_count; i++)
        for (int pin = 0; pin < def->cloths[i].pin_count; pin++)
            load += world_pin_stats_of(run->sim, i, pin).force[axis];
    return load;
}

double trial_mean_pin_load(trial *run, int axis, double seconds) {
    double sum = 0, frames = 0;
    while (trial_before(run, seconds)) {
        sum += trial_pin_load(run, axis);
        frames++;
    }
    return sum / frames;
}

vectors trial_vectors(trial *run, const char *name) {
    vectors all = {0};
    all.at = trial_tensor(run, name, &all.count);
    return all;
}

double vectors_mean(vectors all, int axis) {
    double sum = 0;
    for (int i = 0; i < all.count; i++) sum += all.at[i][axis];
    return sum / all.count;
}

double vectors_least(vectors all, int axis) {
    float least = NAN;
    for (int i = 0; i < all.count; i++) least = fminf(least, all.at[i][axis]);
    return least;
}

double vectors_most(vectors all, int axis) {
    float most = NAN;
    for (int i = 0; i < all.count; i++) most = fmaxf(most, all.at[i][axis]);
    return most;
}

double vectors_rms(vectors all) {
    double sum = 0;
    for (int i = 0; i < all.count; i++)
        for (int axis = 0; axis < 3; axis++) sum += (double)all.at[i][axis] * all.at[i][axis];
    return sqrt(sum / all.count);
}

double trial_starting_mass(const trial *run) {
    const world_def *def = world_definition(run->sim);
    return trial_stats(run).initial * domain_depth(&def->domain) * def->liquid.density;
}

double trial_starting_speed(const trial *run) {
    const liquid_def *def = &world_definition(run->sim)->liquid;
    double speed = 0;
    for (int i = 0; i < def->fill_count; i++)
        speed = fmax(speed, sqrt(point_dot(def->fills[i].velocity, def->fills[i].velocity)));
    return speed;
}
