/* The one way into cJSON's parser, for the layers above the engine. Any thread may call it. */
#ifndef BASE_FORMAT_JSON_PARSE_H
#define BASE_FORMAT_JSON_PARSE_H

#include <cjson/cJSON.h>

/* A tree of a terminated text that is one JSON value and nothing else. NULL if it is not, if `text` is NULL, or if
 * memory ran out. It is for what the program wrote: text from a user goes through scene/json/json.h, which says what is
 * wrong with it. */
cJSON *json_parse(const char *text);

/* A tree of the first value in `length` bytes, which need no terminator; or NULL. Unless `end` is NULL, *end is where
 * the parser stopped. */
cJSON *json_parse_first(const char *text, size_t length, const char **end);

#endif
