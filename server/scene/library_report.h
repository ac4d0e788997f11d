/* The public report, as the library's own files see it. */
#ifndef SCENE_LIBRARY_REPORT_H
#define SCENE_LIBRARY_REPORT_H

#include "scene/scene.h"

#include <drench/drench.h>

struct drench_report {
    scene_report problems;
    char *size; /* JSON, or NULL */
};

#endif
