/* Secrets that a request must show: the daemon's token, and a session's embed key. No message here repeats one. */
#ifndef NET_TOKEN_H
#define NET_TOKEN_H

#include "net/http.h"

enum { TOKEN_SIZE = 512 };

/* Copies a token as a user gave it, less the white space around it. DRENCH_INVALID if no header could carry it. */
drench_status token_accept(const char *given, char out[TOKEN_SIZE], fault *why);

/* 192 random bits. */
drench_status token_make(char out[TOKEN_SIZE], fault *why);

/* Its time does not depend on where the two differ. Nothing matches an empty secret. */
bool token_matches(const char *secret, const char *shown, size_t length);

typedef enum { TOKEN_ABSENT, TOKEN_WRONG, TOKEN_RIGHT } token_verdict;

/* Looks in the Authorization header or, without one, among the subprotocols, which is all that a browser's WebSocket
 * lets a script set. */
token_verdict token_judge(const char *secret, const http_request *request);

#endif
