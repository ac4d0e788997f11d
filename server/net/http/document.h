/* Building JSON in a chain of && that ends in document_finish. Each call accepts NULL for what could not be allocated.
 */
#ifndef NET_HTTP_DOCUMENT_H
#define NET_HTTP_DOCUMENT_H

#include <cjson/cJSON.h>
#include <stdbool.h>

/* Takes over `item`. `key` is NULL for an array. */
bool document_add(cJSON *parent, const char *key, cJSON *item);

bool document_add_number(cJSON *object, const char *key, double value);

/* The formatted text may hold any bytes: those that are not UTF-8 become '?'. */
bool document_add_text(cJSON *object, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Returns `value` if it is `whole`; otherwise deletes it and returns NULL. */
cJSON *document_finish(cJSON *value, bool whole);

/* Turns each byte that is not part of a UTF-8 character into '?'. A browser drops a stream that sends one. */
void document_mend_text(char *text);

#endif
