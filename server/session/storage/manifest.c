#include "session/storage/manifest.h"
#include "scene/json/json.h"

#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

const char *const SESSION_PACES[] = {[PACE_REALTIME] = "realtime", [PACE_FAST] = "fast", NULL};

static const char DIGITS[] = "0123456789abcdef";

const char *manifest_after_id(const char *text) {
    return strspn(text, DIGITS) == SESSION_ID_LENGTH ? text + SESSION_ID_LENGTH : NULL;
}

bool manifest_is_id(const char *text) {
    const char *rest = manifest_after_id(text);
    return rest && !*rest;
}

int64_t manifest_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Fills `size` bytes with random digits and a terminator. */
static drench_status draw_digits(char *out, size_t size, fault *why) {
    if (getentropy(out, size) != 0) return fault_set(why, DRENCH_IO, "cannot draw an id: %s", strerror(errno));
    for (size_t i = 0; i < size; i++) out[i] = DIGITS[out[i] & 15];
    out[size - 1] = '\0';
    return DRENCH_OK;
}

drench_status manifest_draw_key(manifest *about, fault *why) {
    return draw_digits(about->embed_key, sizeof about->embed_key, why);
}

static drench_status give_identity(manifest *out, const char *name, fault *why) {
    out->created_ms = manifest_now_ms();
    out->name = strdup(name ? name : "");
    drench_status status = out->name ? draw_digits(out->id, sizeof out->id, why) : fault_no_memory(why, "a session");
    return status == DRENCH_OK ? manifest_draw_key(out, why) : status;
}

drench_status manifest_make(manifest *out, const scene *parsed, const session_options *options, fault *why) {
    *out = (manifest){.pace = options->pace,
                      .recorded = options->recorded,
                      .rolling = options->rolling,
                      .fps = scene_definition(parsed)->fps,
                      .last_frame = scene_last_frame(parsed),
                      .memory_bytes = world_def_estimate(scene_definition(parsed)).memory_bytes};
    drench_status status = give_identity(out, scene_name(parsed), why);
    if (options->id) (void)snprintf(out->id, sizeof out->id, "%s", options->id);
    if (options->job) (void)snprintf(out->job, sizeof out->job, "%s", options->job);
    return status;
}

drench_status manifest_fork(manifest *out, const manifest *parent, fault *why) {
    *out = *parent;
    out->job[0] = '\0';
    return give_identity(out, parent->name, why);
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
        add_number(stored, "last_frame", (double)about->last_frame) &&
        add_number(stored, "memory_bytes", about->memory_bytes) &&
        cJSON_AddStringToObject(stored, "embed_key", about->embed_key) &&
        (!about->rolling || cJSON_AddTrueToObject(stored, "rolling")) &&
        (!*about->job || cJSON_AddStringToObject(stored, "job", about->job)))
        return stored;
    cJSON_Delete(stored);
    return NULL;
}

/* A missing key gives NaN, which is in no range. */
static bool read_number(const cJSON *stored, const char *key, double low, double high, double *out) {
    *out = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(stored, key));
    return *out >= low && *out <= high;
}

/* Leaves `out` alone if the key is missing. */
static void read_word(const cJSON *stored, const char *key, char *out, size_t size) {
    const char *word = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(stored, key));
    if (word) (void)snprintf(out, size, "%s", word);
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
    out->rolling = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(stored, "rolling"));
    out->recorded = !out->rolling;
    out->created_ms = (int64_t)created_ms;
    out->fps = fps;
    out->last_frame = (int64_t)last_frame;
    if (!read_number(stored, "memory_bytes", 0, DBL_MAX, &out->memory_bytes)) out->memory_bytes = 0;
    read_word(stored, "embed_key", out->embed_key, sizeof out->embed_key);
    read_word(stored, "job", out->job, sizeof out->job);
    return DRENCH_OK;
}
