#include "base/format/json_parse.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* Every parse, even one that succeeds, writes the global that cJSON_GetErrorPtr reads. Two at once are a data race. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

static cJSON *parse(const char *text, size_t length, const char **end, bool whole) {
    pthread_mutex_lock(&parser_lock);
    cJSON *tree = cJSON_ParseWithLengthOpts(text, length, end, whole);
    pthread_mutex_unlock(&parser_lock);
    return tree;
}

cJSON *json_parse(const char *text) { return text ? parse(text, strlen(text) + 1, NULL, true) : NULL; }

cJSON *json_parse_first(const char *text, size_t length, const char **end) { return parse(text, length, end, false); }
