#include "scene/library/library_internal.h"

#include <stdlib.h>

void drench_report_destroy(drench_report *report) {
    if (report) scene_report_clear(&report->problems);
    if (report) cJSON_free(report->size);
    free(report);
}

int drench_report_error_count(const drench_report *report) { return report ? report->problems.error_count : 0; }

int drench_report_warning_count(const drench_report *report) { return report ? report->problems.warning_count : 0; }

static scene_problem error_at(const drench_report *report, int index) {
    return index >= 0 && index < drench_report_error_count(report) ? report->problems.errors[index]
                                                                   : (scene_problem){0};
}

static scene_problem warning_at(const drench_report *report, int index) {
    return index >= 0 && index < drench_report_warning_count(report) ? report->problems.warnings[index]
                                                                     : (scene_problem){0};
}

const char *drench_report_error_pointer(const drench_report *report, int index) {
    return error_at(report, index).pointer;
}

const char *drench_report_error_detail(const drench_report *report, int index) {
    return error_at(report, index).detail;
}

const char *drench_report_warning_pointer(const drench_report *report, int index) {
    return warning_at(report, index).pointer;
}

const char *drench_report_warning_detail(const drench_report *report, int index) {
    return warning_at(report, index).detail;
}

const char *drench_report_size(const drench_report *report) { return report ? report->size : NULL; }

int drench_report_line(const drench_report *report) { return report ? report->problems.line : 0; }

int drench_report_column(const drench_report *report) { return report ? report->problems.column : 0; }
