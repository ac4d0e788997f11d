#include "support/sample_jobs.h"

#include "support/workspace.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void sample_job_write(const char *path, const char *variation) {
    char *text = NULL;
    assert_true(
        asprintf(&text,
                 "{\"scene\": {\"domain\": {\"size\": [1, 1], \"cell\": 0.125},"
                 " \"time\": {\"duration\": 0.4, \"fps\": 10}, \"sources\": {\"tap\": {\"rate\": 0.1, \"start\": 0.15,"
                 " \"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.5], \"radius\": 0.2}}}}, %s}",
                 variation) > 0);
    workspace_write(path, text);
    free(text);
}

void sample_job_write_with_mesh(const char *path) {
    mkdir("meshes", 0777);
    workspace_copy(workspace_project_path("tests/fixtures/wedge.obj"), "meshes/wedge.obj");
    workspace_write(
        path, "{\"scene\": {\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.125},"
              " \"time\": {\"duration\": 0.2, \"fps\": 10},"
              " \"fills\": {\"pool\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [1, 0.25, 1]}}},"
              " \"obstacles\": {\"wedge\": {\"shape\": {\"type\": \"mesh\", \"file\": \"meshes/wedge.obj\"}}}},"
              " \"sweep\": {\"obstacles.wedge.shape.scale\": [0.5, 0.9]}}");
}

static void assert_same(const char *folder, const char *other, const char *file) {
    char first[128], second[128];
    snprintf(first, sizeof first, "%s/%s", folder, file);
    snprintf(second, sizeof second, "%s/%s", other, file);
    if (!workspace_same(first, second)) fail_msg("%s differs from %s", first, second);
}

void sample_job_compare(const char *folder, const char *other, int runs) {
    assert_same(folder, other, "runs.csv");
    for (int run = 0; run < runs; run++) {
        char file[64];
        snprintf(file, sizeof file, "%d/stats.csv", run);
        assert_same(folder, other, file);
        snprintf(file, sizeof file, "%d/safetensors", run);
        char frames[128];
        snprintf(frames, sizeof frames, "%s/%s", folder, file);
        snprintf(file, sizeof file, "%d/safetensors/frame_%05d.safetensors", run, workspace_count(frames) - 1);
        assert_same(folder, other, file);
    }
}
