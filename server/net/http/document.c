#include "net/http/document.h"

#include "scene/json/json.h"
#include "scene/json/lint.h"
#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool document_add(cJSON *parent, const char *key, cJSON *item) {
    bool added = key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item);
    if (!added) cJSON_Delete(item);
    return added;
}

bool document_add_number(cJSON *object, const char *key, double value) {
    return document_add(object, key, scene_json_number(value));
}

bool document_add_text(cJSON *object, const char *key, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return false;
    document_mend_text(text);
    bool added = cJSON_AddStringToObject(object, key, text);
    free(text);
    return added;
}

cJSON *document_finish(cJSON *value, bool whole) {
    if (whole) return value;
    cJSON_Delete(value);
    return NULL;
}

void document_mend_text(char *text) {
    for (;;) {
        json_flaw flaw = json_lint_encoding(text, strlen(text));
        if (flaw.status != DRENCH_SYNTAX) return;
        text += flaw.offset;
        *text++ = '?';
    }
}
