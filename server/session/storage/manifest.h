/* What is fixed when a session is made: enough to list it without reading its scene. */
#ifndef SESSION_STORAGE_MANIFEST_H
#define SESSION_STORAGE_MANIFEST_H

#include "base/format/record_plan.h"
#include "scene/scene.h"

enum { SESSION_ID_LENGTH = 12, SESSION_ID_SIZE = SESSION_ID_LENGTH + 1, EMBED_KEY_SIZE = 33, SESSION_JOB_SIZE = 33 };

typedef enum { PACE_REALTIME, PACE_FAST } session_pace;

/* By session_pace, and then NULL. */
extern const char *const SESSION_PACES[];

typedef struct {
    char id[SESSION_ID_SIZE]; /* lowercase hexadecimal */
    char *name;               /* owned */
    int64_t created_ms;       /* since 1970 */
    session_pace pace;
    bool recorded; /* every frame is kept */
    bool rolling;  /* only its scene and latest state are. With neither, it lives in memory. */
    double fps;
    int64_t last_frame;             /* -1 without a duration */
    double memory_bytes;            /* that its run is expected to need; 0 if that is not known */
    char embed_key[EMBED_KEY_SIZE]; /* lets its holder watch: 128 random bits, in hexadecimal */
    char job[SESSION_JOB_SIZE];     /* the id of the job that it is a run of, or "" */
} manifest;

typedef struct {
    session_pace pace;
    bool recorded, rolling, paused;
    const char *id;          /* NULL for a random one */
    const char *job;         /* or NULL */
    const record_plan *plan; /* NULL to record everything */
} session_options;

/* What follows the id of a session or a job at the start of `text`; NULL if there is none. */
const char *manifest_after_id(const char *text);

bool manifest_is_id(const char *text);

/* For a `created_ms`. */
int64_t manifest_now_ms(void);

/* For a new session. Follow each of these three, whatever it answers, with manifest_clear. */
drench_status manifest_make(manifest *out, const scene *parsed, const session_options *options, fault *why);

/* For a fork, which has an id and a key of its own, and no job. */
drench_status manifest_fork(manifest *out, const manifest *parent, fault *why);

/* For a stored session, whose `id` is already in *out. A failure leaves *out as it was. */
drench_status manifest_from_json(manifest *out, const cJSON *stored, fault *why);

drench_status manifest_draw_key(manifest *about, fault *why);

void manifest_clear(manifest *about);

/* The caller deletes it. NULL if memory ran out. */
cJSON *manifest_to_json(const manifest *about);

#endif
