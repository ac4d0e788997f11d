/* The errors and warnings that reading a scene has found, as its caller gets them. */
#ifndef SCENE_JSON_REPORT_H
#define SCENE_JSON_REPORT_H

typedef struct {
    char *pointer; /* a JSON Pointer to the place; "" for the whole scene */
    char *detail;  /* valid UTF-8 */
} scene_problem;

/* What was wrong with a scene. Start it zeroed, and clear it afterwards whatever the status. */
typedef struct {
    scene_problem *errors, *warnings;
    int error_count, warning_count;
    int line, column; /* from 1, after DRENCH_SYNTAX */
} scene_report;

void scene_report_clear(scene_report *report);

#endif
