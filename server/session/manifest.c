#include "session/manifest.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

const char *const SESSION_PACES[] = {[PACE_REALTIME] = "realtime", [PACE_FAST] = "fast", NULL};

drench_status manifest_make(manifest *out, const scene *parsed, session_pace pace, bool recorded, fault *why) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *out = (manifest){.name = strdup(scene_name(parsed)),
                      .created_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000,
                      .pace = pace,
                      .recorded = recorded,
                      .fps = scene_definition(parsed)->fps,
                      .last_frame = scene_last_frame(parsed)};
    uint64_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0) return fault_set(why, DRENCH_IO, "cannot draw an id: %s", strerror(errno));
    (void)snprintf(out->id, sizeof out->id, "%012" PRIx64, bits >> 16);
    return out->name ? DRENCH_OK : fault_no_memory(why, "a session");
}

void manifest_clear(manifest *about) {
    free(about->name);
    about->name = NULL;
}

static bool add_number(cJSON *object, const char *key, double value) {
    cJSON *number = scene_json_number(value);
    return cJSON_AddItemToObjectCS(object, key, number);
}

cJSON *manifest_to_json(const manifest *about) {
    cJSON *stored = cJSON_CreateObject();
    if (cJSON_AddStringToObject(stored, "name", about->name) &&
        cJSON_AddStringToObject(stored, "pace", SESSION_PACES[about->pace]) &&
        add_number(stored, "created_ms", (double)about->created_ms) && add_number(stored, "fps", about->fps) &&
        add_number(stored, "last_frame", (double)about->last_frame))
        return stored;
    cJSON_Delete(stored);
    return NULL;
}

/* A missing key gives NaN, which is in no range. */
static bool read_number(const cJSON *stored, const char *key, double low, double high, double *out) {
    *out = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(stored, key));
    return *out >= low && *out <= high;
}

drench_status manifest_from_json(manifest *out, const cJSON *stored, fault *why) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(stored, "name"));
    const char *pace = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(stored, "pace"));
    double created_ms, fps, last_frame;
    if (!name || !pace || !read_number(stored, "created_ms", 0, 0x1p53, &created_ms) ||
        !read_number(stored, "fps", DBL_TRUE_MIN, DBL_MAX, &fps) ||
        !read_number(stored, "last_frame", -1, 0x1p53, &last_frame))
        return fault_set(why, DRENCH_INVALID, "the session.json of session %s is damaged", out->id);
    out->name = strdup(name);
    if (!out->name) return fault_no_memory(why, "a session");
    out->pace = strcmp(pace, SESSION_PACES[PACE_FAST]) == 0 ? PACE_FAST : PACE_REALTIME;
    out->created_ms = (int64_t)created_ms;
    out->fps = fps;
    out->last_frame = (int64_t)last_frame;
    return DRENCH_OK;
}
