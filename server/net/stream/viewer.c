#include "net/stream/viewer.h"

#include "net/http/document.h"
#include "net/http/session_json.h"

#include <stdlib.h>
#include <string.h>

typedef enum { BEFORE_HELLO, STREAMING, AFTER_END } viewer_phase;

struct viewer {
    session *watched;
    session_watcher placeholder, watcher; /* before it is started, and after */
    frame_reader *reader;                 /* NULL until started */
    viewer_phase phase;
    session_state announced;
    int64_t announced_edits;
    bool owes_frame; /* it has had a `scene` since its last frame, and a stream of edits must not crowd frames out */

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

static drench_status print_hello(session *watched, const session_status *status, const char *root, char **out,
                                 fault *why) {
    char *scene_json = NULL, *meshes = NULL;
    drench_status outcome = session_read_scene(watched, &scene_json, why);
    if (outcome == DRENCH_OK) outcome = session_read_meshes(watched, &meshes, why);
    if (outcome == DRENCH_OK) {
        cJSON *hello = cJSON_CreateObject();
        bool whole = cJSON_AddStringToObject(hello, "type", "hello") &&
                     document_add(hello, "session", session_json(session_manifest(watched), status, root)) &&
                     cJSON_AddRawToObject(hello, "scene", scene_json) &&
                     cJSON_AddRawToObject(hello, "obstacles", meshes);
        *out = print_event(document_finish(hello, whole));
    }
    free(scene_json);
    free(meshes);
    return outcome;
}

static void ignore_change(void *unused) { (void)unused; }

drench_status viewer_create(session *watched, const viewer_options *options, viewer **out, fault *why) {
    *out = NULL;
    viewer *self = malloc(sizeof *self);
    if (!self) return fault_no_memory(why, "a viewer");
    bool chose_start = options->from != SESSION_NEWEST;
    *self = (viewer){.watched = session_retain(watched),
                     .placeholder = {.changed = ignore_change},
                     .form = {.compact = options->compact, .max_particles = options->max_particles},
                     .every_frame = options->every_frame,
                     .insists = options->every_frame || (chose_start && session_manifest(watched)->recorded)};
    /* A session keeps its edited scene only while it is watched. The status comes before the scene, so that an edit
     * between the two is announced. */
    session_watch(watched, &self->placeholder);
    session_status status = session_status_of(watched, NULL);
    int64_t newest = status.frames > 0 ? status.frames - 1 : 0;
    self->announced = status.state;
    self->announced_edits = status.edits;
    self->next = chose_start ? options->from : newest;
    drench_status outcome = print_hello(watched, &status, options->root, &self->event, why);
    if (outcome == DRENCH_OK && !self->event) outcome = fault_no_memory(why, "a viewer");
    if (outcome == DRENCH_OK)
        *out = self;
    else
        viewer_destroy(self);
    return outcome;
}

void viewer_start(viewer *self, frame_reader *reader, void (*changed)(void *context), void *context) {
    self->reader = reader;
    self->watcher = (session_watcher){.changed = changed, .context = context};
    session_watch(self->watched, &self->watcher);
    session_unwatch(self->watched, &self->placeholder);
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
    session_unwatch(self->watched, self->reader ? &self->watcher : &self->placeholder);
    drop_message(self);
    session_release(self->watched);
    free(self);
}

static viewer_message text_message(viewer_message_kind kind, const char *text) {
    return (viewer_message){kind, text, strlen(text)};
}

/* Deletes `event`, which is NULL if memory ran out. */
static viewer_message send_event(viewer *self, cJSON *event) {
    self->event = print_event(event);
    return self->event ? text_message(VIEWER_EVENT, self->event) : text_message(VIEWER_BROKEN, "out of memory");
}

static viewer_message send_scene(viewer *self, const session_status *status) {
    self->announced_edits = status->edits;
    self->owes_frame = true;
    char *scene_json = session_edited_scene(self->watched);
    cJSON *event = cJSON_CreateObject();
    bool whole = scene_json && cJSON_AddStringToObject(event, "type", "scene") &&
                 document_add_number(event, "frame", (double)status->edit_frame) &&
                 cJSON_AddRawToObject(event, "scene", scene_json);
    free(scene_json);
    return send_event(self, document_finish(event, whole));
}

static viewer_message send_frame(viewer *self, frame *chosen) {
    self->sending = frame_retain(chosen);
    frame_reader_release(self->reader, self->sent);
    self->sent = self->order;
    self->order = NULL;
    self->fetched = NULL;
    self->owes_frame = false;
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
        return send_event(self, session_json_event("state", status));
    }
    bool is_deleted = status->state == SESSION_DELETED, is_behind = self->next < status->frames && !is_deleted;
    if (status->edits != self->announced_edits && !is_deleted && !(is_behind && self->owes_frame))
        return send_scene(self, status);
    if (is_behind) return next_frame(self, status, newest);
    if (!session_is_over(status->state)) return (viewer_message){.kind = VIEWER_WAIT};
    self->phase = AFTER_END;
    return send_event(self, session_json_event("end", status));
}

viewer_message viewer_next(viewer *self) {
    if (self->phase == BEFORE_HELLO) {
        self->phase = STREAMING;
        return text_message(VIEWER_EVENT, self->event);
    }
    drop_message(self);
    if (self->phase == AFTER_END) return (viewer_message){.kind = VIEWER_DONE};
    /* The order comes before the status, so that a read which failed because the session was deleted is seen as that.
     */
    collect(self);
    frame *newest = NULL;
    session_status status = session_status_of(self->watched, &newest);
    viewer_message message = choose(self, &status, newest);
    frame_release(newest);
    return message;
}
