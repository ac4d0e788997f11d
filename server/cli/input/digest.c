#include "cli/input/digest.h"

#include "scene/json/json.h"

#include <libwebsockets.h>
#include <string.h>

enum { DIGEST_BYTES = 20 };

typedef struct {
    char text[2 * DIGEST_BYTES + 1];
} digest;

static digest digest_of(const attachment *file) {
    unsigned char bits[DIGEST_BYTES];
    lws_SHA1((const unsigned char *)file->bytes, file->size, bits);
    digest out;
    for (size_t i = 0; i < DIGEST_BYTES; i++) snprintf(out.text + 2 * i, 3, "%02x", bits[i]);
    return out;
}

drench_status digest_add_files(cJSON *digests, const scene *parsed, fault *why) {
    int count = 0;
    const attachment *files = scene_attachments(parsed, &count);
    for (int i = 0; i < count; i++)
        if (!json_member(digests, files[i].name) &&
            !cJSON_AddStringToObject(digests, files[i].name, digest_of(&files[i]).text))
            return fault_no_memory(why, "the job");
    return DRENCH_OK;
}

bool digest_matches(const cJSON *digests, const char *name, const attachment *file) {
    const char *known = cJSON_GetStringValue(json_member(digests, name));
    return known && strcmp(known, digest_of(file).text) == 0;
}
