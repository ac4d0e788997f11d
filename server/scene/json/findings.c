#include "scene/json/findings.h"

#include "base/format/hash.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool write_pointer(FILE *out, const place *at) {
    if (!at) return true;
    if (!write_pointer(out, at->parent) || fputc('/', out) < 0) return false;
    if (!at->key) return fprintf(out, "%d", at->index) >= 0;
    for (const char *c = at->key; *c; c++)
        if ((*c == '~' ? fputs("~0", out) : *c == '/' ? fputs("~1", out) : fputc(*c, out)) < 0) return false;
    return true;
}

char *findings_pointer(const place *at) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return NULL;
    bool written = write_pointer(out, at);
    if (fclose(out) == 0 && written) return text;
    free(text);
    return NULL;
}

/* Both of its texts are NULL if memory ran out. */
__attribute__((format(printf, 3, 0))) static scene_problem describe(findings *found, const place *at,
                                                                    const char *format, va_list arguments) {
    scene_problem problem = {.pointer = findings_pointer(at)};
    if (problem.pointer && vasprintf(&problem.detail, format, arguments) >= 0) return problem;
    free(problem.pointer);
    findings_out_of_memory(found);
    return (scene_problem){0};
}

static void free_problem(scene_problem problem) {
    free(problem.pointer);
    free(problem.detail);
}

static void add(findings *found, scene_problem **list, int *count, scene_problem problem) {
    if (!*list) *list = calloc(FINDINGS_MAX + 1, sizeof **list);
    if (*list && problem.pointer) {
        (*list)[(*count)++] = problem;
        return;
    }
    free_problem(problem);
    findings_out_of_memory(found);
}

void findings_error(findings *found, const place *at, const char *format, ...) {
    if (found->closed) return;
    scene_report *report = found->report;
    found->closed = report->error_count == FINDINGS_MAX;
    va_list arguments;
    va_start(arguments, format);
    add(found, &report->errors, &report->error_count,
        found->closed ? describe(found, NULL, "there are more mistakes: fix these first", arguments)
                      : describe(found, at, format, arguments));
    va_end(arguments);
}

static int by_value(const void *first, const void *second) {
    const uint64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

void warning_set_sort(warning_set *warnings) {
    if (warnings->count > 0) qsort(warnings->at, (size_t)warnings->count, sizeof *warnings->at, by_value);
}

static bool is_among(const warning_set *warnings, uint64_t hash) {
    return warnings && warnings->count > 0 &&
           bsearch(&hash, warnings->at, (size_t)warnings->count, sizeof hash, by_value);
}

void findings_warn(findings *found, const place *at, const char *format, ...) {
    if (found->closed) return;
    va_list arguments;
    va_start(arguments, format);
    scene_problem problem = describe(found, at, format, arguments);
    va_end(arguments);
    if (!problem.pointer) return;
    uint64_t hash = hash_bytes(HASH_START, problem.pointer, strlen(problem.pointer) + 1);
    hash = hash_bytes(hash, problem.detail, strlen(problem.detail));
    if (found->raised && !list_push(found->raised, hash)) findings_out_of_memory(found);
    scene_report *report = found->report;
    if (report->warning_count == FINDINGS_MAX || is_among(found->known, hash))
        free_problem(problem);
    else
        add(found, &report->warnings, &report->warning_count, problem);
}

static bool leads_to(const char *outer, const char *inner) {
    size_t length = strlen(outer);
    return strncmp(outer, inner, length) == 0 && (inner[length] == '\0' || inner[length] == '/');
}

bool findings_sound(findings *found, const place *at) {
    if (found->closed) return false;
    if (found->report->error_count == 0) return true;
    char *pointer = findings_pointer(at);
    if (!pointer) findings_out_of_memory(found);
    bool sound = pointer != NULL;
    for (int i = 0; sound && i < found->report->error_count; i++) {
        const char *other = found->report->errors[i].pointer;
        sound = !leads_to(pointer, other) && !leads_to(other, pointer);
    }
    free(pointer);
    return sound;
}

drench_status findings_status(const findings *found) {
    if (found->out_of_memory) return DRENCH_NO_MEMORY;
    if (found->report->line > 0) return DRENCH_SYNTAX;
    return found->report->error_count > 0 ? DRENCH_INVALID : DRENCH_OK;
}

excerpt excerpt_of(const char *text) {
    excerpt result = {{0}};
    size_t room = sizeof result.text - sizeof "...", length = strnlen(text, room);
    while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
    for (size_t i = 0; i < length; i++)
        result.text[i] = (char)((unsigned char)text[i] < ' ' || text[i] == 0x7F ? '?' : text[i]);
    if (text[length]) memcpy(result.text + length, "...", sizeof "...");
    return result;
}

static void free_problems(scene_problem *list, int count) {
    for (int i = 0; i < count; i++) free_problem(list[i]);
    free(list);
}

void scene_report_clear(scene_report *report) {
    free_problems(report->errors, report->error_count);
    free_problems(report->warnings, report->warning_count);
    *report = (scene_report){0};
}
