/* Sound scenes to start from, and checks of what scene_parse makes of changes to them. */
#ifndef SUPPORT_SCENE_CASES_H
#define SUPPORT_SCENE_CASES_H

#include "scene/scene.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define CASES_COUNT(array) (sizeof(array) / sizeof *(array))

/* JSON written as C tokens, which spares the escapes. */
#define CASES_JSON(...) #__VA_ARGS__

extern const char CASES_TARP[];    /* 3D: the source "tap" over the sheet "tarp", with the pin "rim" */
extern const char CASES_STRIP[];   /* 2D: the fill "drop" over the strip "band", with the pin "left" */
extern const char CASES_FULL[];    /* 3D, with every key that this release accepts there, but those below */
extern const char CASES_VESSELS[]; /* 3D, with obstacles, probes and meshes */

/* `settings` is NULL, or any number of PATH=JSON with a ; between each two. */
drench_status cases_parse(const char *text, const char *settings, scene **out, scene_report *report);

/* Fails the test unless the scene is accepted. The caller destroys it. */
scene *cases_accept(const char *text, const char *settings);

typedef struct {
    const char *settings, *pointer;
    const char *words; /* part of the detail */
} cases_problem;

/* Each change must give exactly that error, or exactly that warning and no error. */
void cases_expect_errors(const char *text, const cases_problem *cases, size_t count);
void cases_expect_warnings(const char *text, const cases_problem *cases, size_t count);

/* Each change must give neither. */
void cases_expect_clean(const char *text, const char *const *settings, size_t count);

#define EXPECT(kind, text, ...) \
    cases_expect_##kind(text, (const cases_problem[]){__VA_ARGS__}, CASES_COUNT(((const cases_problem[]){__VA_ARGS__})))
#define EXPECT_CLEAN(text, ...) \
    cases_expect_clean(text, (const char *[]){__VA_ARGS__}, CASES_COUNT(((const char *[]){__VA_ARGS__})))

#define BOX(low, high) "{\"type\":\"box\",\"min\":[" low "],\"max\":[" high "]}"
#define ROD(from, to) "{\"type\":\"cylinder\",\"from\":[" from "],\"to\":[" to "],\"radius\":0.1}"

/* `head`, then `count` items with commas between, then `tail`. An item is `before`, its number if `after` is not NULL,
 * and `after`. The caller frees it. */
char *cases_repeat(const char *head, const char *before, const char *after, int count, const char *tail);

/* 0.2 s of sheets that start 3 mm apart, and so have far more contacts than their estimate. The caller frees it. */
char *cases_stack(int sheets);

#endif
