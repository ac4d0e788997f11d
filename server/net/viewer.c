#include "net/viewer.h"

#include "net/document.h"
#include "net/session_json.h"

#include <stdlib.h>
#include <string.h>

typedef enum { BEFORE_HELLO, STREAMING, AFTER_END } viewer_stage;

struct viewer {
    session *watched;
    session_watcher watcher;
    frame_reader *reader; /* NULL until started */
    viewer_stage stage;
    session_state announced;

    int64_t next;       /* the lowest frame that it may yet get */
    bool every_frame;   /* it may skip none */
    bool insists;       /* it may not skip `next` */
    frame_form form;    /* of the next frame */
    frame_order *order; /* for a frame that must be read or encoded */
    frame *fetched;     /* what the order brought, not yet sent; borrowed from it */
    fault failure;      /* why it brought nothing */
    frame_order *sent;  /* the order before, kept so that a viewer which is a moment behind can share it */

    /* The message that is being sent. */
    char *event;
    frame *sending;
};

/* Deletes `event`. */
static char *print_event(cJSON *event) {
    char *text = cJSON_PrintUnformatted(event);
    cJSON_Delete(event);
    return text;
}

/* Only a scene that has a mesh is read again. One that this release cannot read can still be watched. */
static bool add_obstacle_meshes(cJSON *hello, const char *scene_json) {
    scene *parsed = NULL;
    scene_report report = {0};
    drench_status status = DRENCH_OK;
    if (strstr(scene_json, "\"type\":\"mesh\""))
        status = scene_parse(scene_json, strlen(scene_json), NULL, 0, &parsed, &report);
    char *meshes = parsed ? scene_obstacle_meshes_json(parsed) : strdup("{}");
    bool added = status != DRENCH_NO_MEMORY && meshes && cJSON_AddRawToObject(hello, "obstacles", meshes);
    free(meshes);
    scene_destroy(parsed);
    scene_report_clear(&report);
    return added;
}

static char *print_hello(session *watched, const session_status *status, const char *root, const char *scene_json) {
    cJSON *hello = cJSON_CreateObject();
    bool whole = cJSON_AddStringToObject(hello, "type", "hello") &&
                 document_add(hello, "session", session_json(session_manifest(watched), status, root)) &&
                 cJSON_AddRawToObject(hello, "scene", scene_json) && add_obstacle_meshes(hello, scene_json);
    return print_event(document_finish(hello, whole));
}

drench_status viewer_create(session *watched, const viewer_options *options, viewer **out, fault *why) {
    *out = NULL;
    char *scene_json = NULL;
    drench_status outcome = session_read_scene(watched, &scene_json, why);
    if (outcome != DRENCH_OK) return outcome;
    session_status status = session_status_of(watched, NULL);
    char *hello = print_hello(watched, &status, options->root, scene_json);
    free(scene_json);
    viewer *self = hello ? malloc(sizeof *self) : NULL;
    if (!self) {
        free(hello);
        return fault_no_memory(why, "a viewer");
    }
    int64_t newest = status.frames > 0 ? status.frames - 1 : 0;
    bool chose_start = options->from != SESSION_NEWEST;
    *self = (viewer){.watched = session_retain(watched),
                     .announced = status.state,
                     .next = chose_start ? options->from : newest,
                     .form = {.compact = options->compact, .max_particles = options->max_particles},
                     .every_frame = options->every_frame,
                     .insists = options->every_frame || (chose_start && session_manifest(watched)->recorded),
                     .event = hello};
    *out = self;
    return DRENCH_OK;
}

void viewer_start(viewer *self, frame_reader *reader, void (*changed)(void *context), void *context) {
    self->reader = reader;
    self->watcher = (session_watcher){.changed = changed, .context = context};
    session_watch(self->watched, &self->watcher);
}

static void drop_message(viewer *self) {
    free(self->event);
    frame_release(self->sending);
    self->event = NULL;
    self->sending = NULL;
}

void viewer_destroy(viewer *self) {
    if (!self) return;
    frame_reader_release(self->reader, self->order);
    frame_reader_release(self->reader, self->sent);
    if (self->reader) session_unwatch(self->watched, &self->watcher);
    drop_message(self);
    session_release(self->watched);
    free(self);
}

static viewer_message text_message(viewer_message_kind kind, const char *text) {
    return (viewer_message){kind, text, strlen(text)};
}

static viewer_message send_event(viewer *self, const char *type, const session_status *status) {
    self->event = print_event(session_json_event(type, status));
    return self->event ? text_message(VIEWER_EVENT, self->event) : text_message(VIEWER_BROKEN, "out of memory");
}

static viewer_message send_frame(viewer *self, frame *chosen) {
    self->sending = frame_retain(chosen);
    frame_reader_release(self->reader, self->sent);
    self->sent = self->order;
    self->order = NULL;
    self->fetched = NULL;
    self->next = frame_number(chosen) + 1;
    self->insists = self->every_frame;
    /* A frame that a job's `record` left without tensors has not brought them. */
    if (self->form.compact && !self->form.omits_triangles) self->form.omits_triangles = encoding_has_triangles(chosen);
    return (viewer_message){VIEWER_FRAME, frame_bytes(chosen), frame_size(chosen)};
}

static void collect(viewer *self) {
    if (self->order) frame_reader_collect(self->reader, self->order, &self->fetched, &self->failure);
}

/* For a viewer that is behind the session. */
static viewer_message next_frame(viewer *self, const session_status *status, frame *newest) {
    if (self->failure.status != DRENCH_OK) return text_message(VIEWER_BROKEN, self->failure.message);
    if (!self->order) {
        frame_wish wish = {self->watched, self->insists ? self->next : status->frames - 1, self->form, NULL};
        if (newest && frame_number(newest) == wish.number) wish.full = newest;
        if (wish.full && frame_form_equals(wish.form, (frame_form){0})) return send_frame(self, newest);
        self->order = frame_reader_order(self->reader, &wish, &self->watcher);
        if (!self->order) return text_message(VIEWER_BROKEN, "out of memory");
        collect(self);
    }
    return self->fetched ? send_frame(self, self->fetched) : (viewer_message){.kind = VIEWER_WAIT};
}

static viewer_message choose(viewer *self, const session_status *status, frame *newest) {
    if (status->state != self->announced) {
        self->announced = status->state;
        return send_event(self, "state", status);
    }
    if (self->next < status->frames && status->state != SESSION_DELETED) return next_frame(self, status, newest);
    if (!session_is_over(status->state)) return (viewer_message){.kind = VIEWER_WAIT};
    self->stage = AFTER_END;
    return send_event(self, "end", status);
}

viewer_message viewer_next(viewer *self) {
    if (self->stage == BEFORE_HELLO) {
        self->stage = STREAMING;
        return text_message(VIEWER_EVENT, self->event);
    }
    drop_message(self);
    if (self->stage == AFTER_END) return (viewer_message){.kind = VIEWER_DONE};
    /* The order comes before the status, so that a read which failed because the session was deleted is seen as that.
     */
    collect(self);
    frame *newest = NULL;
    session_status status = session_status_of(self->watched, &newest);
    viewer_message message = choose(self, &status, newest);
    frame_release(newest);
    return message;
}
