/* What is fixed when a session is made: enough to list it without reading its scene. */
#ifndef SESSION_MANIFEST_H
#define SESSION_MANIFEST_H

#include "scene/scene.h"

enum { SESSION_ID_LENGTH = 12, SESSION_ID_SIZE = SESSION_ID_LENGTH + 1 };

typedef enum { PACE_REALTIME, PACE_FAST } session_pace;

/* By session_pace, and then NULL. */
extern const char *const SESSION_PACES[];

typedef struct {
    char id[SESSION_ID_SIZE]; /* lowercase hexadecimal */
    char *name;               /* owned */
    int64_t created_ms;       /* since 1970 */
    session_pace pace;
    bool recorded;
    double fps;
    int64_t last_frame; /* -1 without a duration */
} manifest;

/* For a new session, under a random id. Follow each of these two, whatever it answers, with manifest_clear. */
drench_status manifest_make(manifest *out, const scene *parsed, session_pace pace, bool recorded, fault *why);

/* For a stored session, whose `id` is already in *out. A failure leaves *out as it was. */
drench_status manifest_from_json(manifest *out, const cJSON *stored, fault *why);

void manifest_clear(manifest *about);

/* The caller deletes it. NULL if memory ran out. */
cJSON *manifest_to_json(const manifest *about);

#endif
