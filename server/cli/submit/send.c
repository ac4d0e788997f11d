#include "cli/submit/submission.h"

#include "cli/input/digest.h"
#include "cli/terminal/message.h"
#include "scene/json/json.h"
#include "scene/mesh/file.h"

#include <stdlib.h>
#include <string.h>

/* The check kept only the file's digest, since all of a job's files may not fit in memory. */
static drench_status put_file(const submission *order, const char *name, const char *path, fault *why) {
    const scene_input *input = order->input;
    attachment file = {0};
    drench_status status = input->batch
                               ? job_load_file(input->batch, &input->files, name, MESH_FILE_MAX_BYTES, &file, why)
                               : input->files.load(input->files.context, name, MESH_FILE_MAX_BYTES, &file, why);
    if (status != DRENCH_NO_MEMORY && (status != DRENCH_OK || !digest_matches(order->survey.digests, name, &file)))
        status = fault_set(why, DRENCH_INVALID, "%s has changed since it was checked", name);
    if (status == DRENCH_OK) {
        message_line(stderr, "uploading %s (%zu bytes)", name, file.size);
        remote_request put = {
            .method = "PUT", .path = path, .body = file.bytes, .size = file.size, .is_creation = true};
        status = remote_ask(order->server, &put, why);
        if (put.status == 412) status = DRENCH_OK; /* another client has just sent the same bytes */
        cJSON_Delete(put.answer);
    }
    free(file.bytes);
    return status;
}

/* An asset is named after its bytes, so that two people's towel.obj cannot clash, and neither is sent twice. */
static drench_status upload_all(const submission *order, fault *why) {
    drench_status status = DRENCH_OK;
    for (const cJSON *file = order->survey.digests->child; status == DRENCH_OK && file; file = file->next) {
        char path[64];
        snprintf(path, sizeof path, "v1/assets/%s", file->valuestring);
        remote_request look = {.method = "HEAD", .path = path};
        status = remote_ask(order->server, &look, why);
        cJSON_Delete(look.answer);
        if (status == DRENCH_NOT_FOUND) status = put_file(order, file->string, path, why);
    }
    return status;
}

/* The caller frees the text; NULL if memory ran out. */
static char *print_job(const scene_input *input, const cJSON *digests) {
    cJSON *tree = json_parse(input->batch ? job_json(input->batch) : "{\"runs\": [{}]}");
    bool ok = true;
    if (input->parsed) json_add(tree, "scene", cJSON_CreateRaw(scene_resolved_json(input->parsed)), &ok);
    cJSON_DeleteItemFromObjectCaseSensitive(tree, "files");
    json_add(tree, "files", cJSON_Duplicate(digests, true), &ok);
    char *text = ok ? json_print(tree, false) : NULL;
    cJSON_Delete(tree);
    return text;
}

/* Ids go into paths, so they must be what they should be. */
static bool take_id(const cJSON *given, char out[SESSION_ID_SIZE]) {
    const char *id = cJSON_GetStringValue(given);
    if (!id || !manifest_is_id(id)) return false;
    memcpy(out, id, SESSION_ID_SIZE);
    return true;
}

static drench_status take_ids(submission *order, const cJSON *answer, fault *why) {
    const cJSON *sessions = json_member(answer, "sessions");
    order->sessions = calloc((size_t)order->runs, sizeof *order->sessions);
    if (!order->sessions) return fault_no_memory(why, "the job");
    bool is_sound = take_id(json_member(answer, "id"), order->id) && cJSON_GetArraySize(sessions) == order->runs;
    int run = 0;
    for (const cJSON *id = is_sound ? sessions->child : NULL; id && is_sound; id = id->next)
        is_sound = take_id(id, order->sessions[run++]);
    if (is_sound) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "%s does not answer as a Drench daemon does", remote_root(order->server));
}

static void print_mistakes(const scene_input *input, const cJSON *answer) {
    const cJSON *errors = json_member(answer, "errors");
    for (const cJSON *error = errors ? errors->child : NULL; error; error = error->next) {
        const char *pointer = cJSON_GetStringValue(json_member(error, "pointer"));
        const char *detail = cJSON_GetStringValue(json_member(error, "detail"));
        if (!pointer || !detail) continue;
        if (input->parsed && strncmp(pointer, "/scene", 6) == 0) pointer += 6;
        message_line(stderr, "%s: error: %s%s%s", input->name, pointer, *pointer ? ": " : "", detail);
    }
}

drench_status submission_send(submission *order, fault *why) {
    /* Once it has answered, the daemon is waited for, even if it goes away in the middle of the next request. */
    remote_request greeting = {.method = "HEAD", .path = "healthz"};
    drench_status status = remote_ask(order->server, &greeting, why);
    if (status != DRENCH_OK) return status;
    status = upload_all(order, why);
    if (status == DRENCH_OK && order->survey.was_slow) message_line(stderr, "the daemon now checks the job too");
    char *text = print_job(order->input, order->survey.digests);
    if (status == DRENCH_OK && !text) status = fault_no_memory(why, "the job");
    remote_request post = {
        .method = "POST", .path = "v1/jobs?reuse=true", .body = text, .size = text ? strlen(text) : 0};
    if (status == DRENCH_OK) status = remote_ask(order->server, &post, why);
    if (status == DRENCH_OK) status = take_ids(order, post.answer, why);
    if (status == DRENCH_OK && post.status == 200) message_line(stderr, "the daemon has this job already");
    print_mistakes(order->input, post.answer);
    cJSON_Delete(post.answer);
    free(text);
    return status;
}
