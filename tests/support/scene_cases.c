#include "support/scene_cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
const char CASES_TARP[] = CASES_JSON({
    "domain": {"size": [1, 1, 1], "cell": 0.05},
    "time": {"duration": 2},
    "sources": {"tap": {"shape": {"type": "sphere", "center": [0.5, 0.75, 0.5], "radius": 0.05}, "rate": 0.004}},
    "cloths": {"tarp": {
        "shape": {"type": "sheet", "origin": [0.1, 0.5, 0.1], "u": [0.8, 0, 0], "v": [0, 0, 0.8], "resolution": [9, 9]},
        "pins": {"rim": {"at": ["border"]}}}}});

const char CASES_STRIP[] = CASES_JSON({
    "domain": {"size": [1, 0.5], "cell": 0.05},
    "time": {"duration": 0.1},
    "fills": {"drop": {"shape": {"type": "sphere", "center": [0.5, 0.4], "radius": 0.08}}},
    "cloths": {"band": {
        "shape": {"type": "strip", "points": [[0.1, 0.25], [0.9, 0.25]], "resolution": 9},
        "material": "rubber",
        "pins": {"left": {"at": ["start"]}}}}});

const char CASES_FULL[] = CASES_JSON({
    "$schema": "scene.schema.json", "version": 1, "name": "Bâche 防水布", "description": "everything",
    "metadata": {"b": [1, null, true, {"z": 0.1, "y": "é"}], "a": 1e-7},
    "domain": {"size": [2, 1, 1.5], "origin": [-1, 0, 0.5], "cell": 0.1, "open": ["y-", "z+"], "friction": 0.25},
    "time": {"duration": 1.5, "fps": 24},
    "gravity": [0.5, -3, 1], "seed": 9007199254740991,
    "air": {"density": 1.1, "wind": [1, 2, 3], "gusts": 0.3},
    "liquid": {"density": 900, "viscosity": 0.0015, "surface_tension": 0},
    "fills": {
        "pool": {"shape": {"type": "box", "min": [-2, 0, 0], "max": [0, 0.2, 1]}, "velocity": [0.1, 0.2, 0.3]},
        "Ball": {"shape": {"type": "sphere", "center": [0.5, 0.4, 1], "radius": 0.15, "description": "a drop"}}},
    "sources": {"hose": {
        "shape": {"type": "cylinder", "from": [0, 0.8, 1], "to": [0, 0.9, 1], "radius": 0.06},
        "rate": 0.002, "velocity": [0, -1, 0], "start": 0.25, "stop": 1, "pivot": [0, 1, 1],
        "motion": [{"time": 0.5}, {"time": 1, "offset": [0.3, 0, 0], "rotation": [0, 720, 0]}]}},
    "sinks": {"drain": {"shape": {"type": "box", "min": [0.8, 0, 0.5], "max": [1, 0.1, 0.7]}}},
    "obstacles": {}, "probes": {},
    "cloths": {"flag": {
        "shape": {"type": "sheet", "origin": [0, 0.5, 1], "u": [0.4, 0, 0], "v": [0, 0, 0.2], "resolution": [3, 2]},
        "material": {"preset": "rubber", "density": 0.3, "thickness": 0.002, "stretch": 1500, "shear": 60, "bend": 2e-5,
                     "max_strain": 0.4, "damping": 3, "friction": 0.7, "permittivity": 0, "leak_strain": 0.2,
                     "leak_permittivity": 0, "absorbency": 0, "wicking": 0},
        "wetness": 0, "prestrain": 0.02,
        "positions": [[0, 0.6, 1], [0.2, 0.6, 1], [0.4, 0.6, 1], [0, 0.6, 1.2], [0.2, 0.6, 1.2], [0.4, 0.6, 1.2]],
        "pins": {
            "c": {"region": {"type": "sphere", "center": [0.2, 0.6, 1], "radius": 0.01}},
            "b": {"vertices": [5, 2], "release": 0.75, "motion": [{"offset": [0, 0.01, 0]}], "pivot": [1, 2, 3]},
            "a": {"at": ["u-"]}}}},
    "solver": {"cfl": 2, "particles_per_cell": 12},
    "view": {"camera": {"position": [3, 2, 1], "target": [0, 0.5, 1]},
             "colors": {"liquid": "#3fa7d6", "cloth": "#FF8800", "background": "#000000"}}});

const char CASES_VESSELS[] = CASES_JSON({
    "domain": {"size": [1, 1, 1], "cell": 0.05},
    "liquid": {"viscosity": 10, "surface_tension": 0.07},
    "obstacles": {
        "wedge": {"shape": {"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
                            "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2]],
                            "scale": 0.3, "rotation": [0, 30, 0], "offset": [0.22, 0, 0.5]}},
        "paddle": {"shape": {"type": "box", "min": [0.1, 0, 0], "max": [0.2, 1, 1]}, "friction": 0.25,
                   "pivot": [0, 0, 0], "motion": [{"time": 1, "offset": [0.1, 0, 0]}]}},
    "probes": {
        "deep": {"type": "depth", "at": [0.3, 0, 0.3]},
        "floor": {"type": "pressure", "at": [0.8, 0.05, 0.5]},
        "held": {"type": "volume", "shape": {"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
                                             "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]}}}});
/* clang-format on */

drench_status cases_parse(const char *text, const char *settings, scene **out, scene_report *report) {
    const char *list[16] = {0};
    int count = 0;
    char *copy = settings ? strdup(settings) : NULL, *rest = copy;
    while (rest && count < (int)CASES_COUNT(list)) list[count++] = strsep(&rest, ";");
    assert_null(rest); /* or there are too many settings */
    drench_status status = scene_parse(text, strlen(text), list, count, out, report);
    free(copy);
    return status;
}

static void fail_with(const scene_report *report, const char *settings) {
    for (int i = 0; i < report->error_count; i++)
        print_message("error at %s: %s\n", report->errors[i].pointer, report->errors[i].detail);
    for (int i = 0; i < report->warning_count; i++)
        print_message("warning at %s: %s\n", report->warnings[i].pointer, report->warnings[i].detail);
    fail_msg("not as expected with %.200s", settings ? settings : "no settings");
}

scene *cases_accept(const char *text, const char *settings) {
    scene *parsed = NULL;
    scene_report report = {0};
    if (cases_parse(text, settings, &parsed, &report) != DRENCH_OK) fail_with(&report, settings);
    scene_report_clear(&report);
    return parsed;
}

static void expect(const char *text, const cases_problem *wanted, int errors, int warnings) {
    scene *parsed = NULL;
    scene_report report = {0};
    drench_status status = cases_parse(text, wanted->settings, &parsed, &report);
    const scene_problem *got = errors ? report.errors : report.warnings;
    bool right = status == (errors ? DRENCH_INVALID : DRENCH_OK) && (parsed == NULL) == (errors > 0) &&
                 report.error_count == errors && (errors || report.warning_count == warnings);
    if (right && wanted->pointer)
        right = strcmp(got->pointer, wanted->pointer) == 0 && strstr(got->detail, wanted->words);
    if (!right) fail_with(&report, wanted->settings);
    scene_destroy(parsed);
    scene_report_clear(&report);
}

void cases_expect_errors(const char *text, const cases_problem *cases, size_t count) {
    for (size_t i = 0; i < count; i++) expect(text, &cases[i], 1, 0);
}

void cases_expect_warnings(const char *text, const cases_problem *cases, size_t count) {
    for (size_t i = 0; i < count; i++) expect(text, &cases[i], 0, 1);
}

void cases_expect_clean(const char *text, const char *const *settings, size_t count) {
    for (size_t i = 0; i < count; i++) expect(text, &(cases_problem){.settings = settings[i]}, 0, 0);
}

char *cases_repeat(const char *head, const char *before, const char *after, int count, const char *tail) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    fputs(head, out);
    for (int i = 0; i < count; i++) {
        if (i > 0) fputc(',', out);
        fputs(before, out);
        if (after) fprintf(out, "%d%s", i, after);
    }
    fputs(tail, out);
    assert_int_equal(fclose(out), 0);
    return text;
}

char *cases_stack(int sheets) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs("{\"domain\":{\"size\":[1,1,1],\"cell\":0.1},\"time\":{\"duration\":0.2},\"cloths\":{", out);
    for (int i = 0; i < sheets; i++)
        fprintf(out,
                "%s\"c%d\":{\"material\":\"cotton\",\"shape\":{\"type\":\"sheet\",\"origin\":[0.1,%g,0.1],"
                "\"u\":[0.8,0,0],\"v\":[0,0,0.8],\"resolution\":[8,8]}}",
                i > 0 ? "," : "", i, 0.02 + 0.003 * i);
    fputs("}}", out);
    fclose(out);
    return text;
}
