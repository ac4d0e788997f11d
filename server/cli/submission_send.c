#include "cli/submission.h"

#include "cli/message.h"
#include "scene/json.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

enum { DIGEST_BYTES = 20, DIGEST_DIGITS = 2 * DIGEST_BYTES };

static const char ASSETS[] = "v1/assets/";

/* An asset is named after its bytes, so that two people's towel.obj cannot clash, and neither is sent twice. */
static drench_status upload(const submission *order, const attachment *file, cJSON *assets, fault *why) {
    unsigned char digest[DIGEST_BYTES];
    lws_SHA1((const unsigned char *)file->bytes, file->size, digest);
    char path[sizeof ASSETS + DIGEST_DIGITS], *name = stpcpy(path, ASSETS);
    for (size_t i = 0; i < DIGEST_BYTES; i++) snprintf(name + 2 * i, 3, "%02x", digest[i]);
    remote_request look = {.method = "HEAD", .path = path};
    remote_request put = {.method = "PUT", .path = path, .body = file->bytes, .size = file->size};
    drench_status status = remote_ask(order->server, &look, why);
    if (status == DRENCH_NOT_FOUND) {
        message_line(stderr, "uploading %s (%zu bytes)", file->name, file->size);
        status = remote_ask(order->server, &put, why);
    }
    cJSON_Delete(look.answer);
    cJSON_Delete(put.answer);
    if (status != DRENCH_OK) return status;
    return cJSON_AddStringToObject(assets, file->name, name) ? DRENCH_OK : fault_no_memory(why, "the job");
}

static drench_status upload_files(const submission *order, const scene *parsed, cJSON *assets, fault *why) {
    int count = 0;
    const attachment *files = scene_attachments(parsed, &count);
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < count; i++)
        if (!json_member(assets, files[i].name)) status = upload(order, &files[i], assets, why);
    return status;
}

static drench_status upload_all(const submission *order, cJSON *assets, fault *why) {
    const scene_input *input = order->input;
    if (input->parsed) return upload_files(order, input->parsed, assets, why);
    drench_status status = DRENCH_OK;
    for (int run = 0; status == DRENCH_OK && run < order->runs; run++) {
        scene *parsed = NULL;
        status = remote_pause(order->server, 0, why);
        if (status == DRENCH_OK) status = job_scene(input->batch, run, &input->files, &parsed, why);
        if (status == DRENCH_OK) status = upload_files(order, parsed, assets, why);
        scene_destroy(parsed);
    }
    return status;
}

/* Takes over `assets`. The caller frees the text; NULL if memory ran out. */
static char *print_job(const scene_input *input, cJSON *assets) {
    cJSON *tree = json_literal(input->batch ? job_json(input->batch) : "{\"runs\": [{}]}");
    bool ok = true;
    if (input->parsed) json_add(tree, "scene", cJSON_CreateRaw(scene_resolved_json(input->parsed)), &ok);
    cJSON_DeleteItemFromObjectCaseSensitive(tree, "files");
    json_add(tree, "files", assets, &ok);
    char *text = ok ? json_print(tree, false) : NULL;
    cJSON_Delete(tree);
    return text;
}

/* Ids go into paths, so they must be what they should be. */
static bool take_id(const cJSON *given, char out[SESSION_ID_SIZE]) {
    const char *id = cJSON_GetStringValue(given);
    if (!id || strspn(id, "0123456789abcdef") != SESSION_ID_LENGTH || id[SESSION_ID_LENGTH]) return false;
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
    cJSON *assets = cJSON_CreateObject();
    status = assets ? upload_all(order, assets, why) : fault_no_memory(why, "the job");
    char *text = print_job(order->input, assets);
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
