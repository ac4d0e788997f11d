#include "fuzz/fuzz.h"

#include "scene/json/json.h"
#include "scene/reader/field.h"

#include <math.h>
#include <string.h>

static void check_problems(const scene_problem *problems, int count) {
    for (int i = 0; i < count; i++) {
        const char *pointer = problems[i].pointer, *detail = problems[i].detail;
        require(pointer[0] == '\0' || pointer[0] == '/');
        require(json_lint_encoding(pointer, strlen(pointer)).status == DRENCH_OK);
        require(detail[0] != '\0' && json_lint_encoding(detail, strlen(detail)).status == DRENCH_OK);
    }
}

void fuzz_check_report(drench_status status, scene_report *report) {
    require(status == DRENCH_OK || status == DRENCH_SYNTAX || status == DRENCH_INVALID);
    require((status == DRENCH_OK) == (report->error_count == 0));
    check_problems(report->errors, report->error_count);
    check_problems(report->warnings, report->warning_count);
    scene_report_clear(report);
}

/* Read as a stored scene, one that leaves "solid" to its default would be taken for an earlier release's. */
static char *with_solid_stated(char *written, const char *resolved) {
    cJSON *tree = written ? json_read(written, strlen(written), &(json_flaw){0}) : NULL, *full = json_parse(resolved);
    const cJSON *one = NULL;
    cJSON_ArrayForEach(one, json_member(full, "obstacles")) {
        cJSON *own = json_member(json_member(tree, "obstacles"), one->string);
        if (field_is_auto(json_member(one, "solid")) && !json_member(own, "solid"))
            cJSON_AddStringToObject(own, "solid", FIELD_AUTO);
    }
    char *text = tree ? json_print(tree, false) : NULL;
    cJSON_Delete(tree);
    cJSON_Delete(full);
    free(written);
    return text;
}

static void check_written(const char *source, const char *resolved) {
    char *written = with_solid_stated(scene_as_written(source, resolved), resolved);
    scene *again = NULL;
    scene_report report = {0};
    require(written && scene_parse_edited(written, strlen(written), NULL, &again, &report) == DRENCH_OK);
    require(strcmp(scene_resolved_json(again), resolved) == 0);
    scene_report_clear(&report);
    scene_destroy(again);
    free(written);
}

void fuzz_check_written(const scene *parsed) {
    check_written(scene_source_json(parsed), scene_resolved_json(parsed));
    check_written(NULL, scene_resolved_json(parsed));
}

bool fuzz_is_small(const scene *parsed) {
    world_size size = world_def_estimate(scene_definition(parsed));
    return size.cells <= 5000 && size.starting_particles <= 2000 && size.cloth_vertices <= 200;
}

void fuzz_check_world(world *sim) {
    char *stats = scene_stats_json(sim);
    require(stats && !strstr(stats, ":null") && !strstr(stats, "[null") && !strstr(stats, ",null"));
    free(stats);
    for (int i = 0; i < world_tensor_count(sim); i++) {
        tensor_info info = world_tensor_info(sim, i);
        float *values = malloc(info.bytes + 1);
        require(values);
        world_tensor_read(sim, i, values);
        for (size_t k = 0; info.type == TENSOR_F32 && k < info.bytes / sizeof *values; k++)
            require(isfinite(values[k]));
        free(values);
    }
}

drench_status fuzz_load_file(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    (void)name, (void)most, (void)why;
    const attachment *input = context;
    out->bytes = malloc(input->size);
    require(out->bytes);
    out->size = input->size;
    memcpy(out->bytes, input->bytes, input->size);
    return DRENCH_OK;
}
