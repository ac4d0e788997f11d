/* Secrets that a request must show: the daemon's token, and a session's embed key. No message here repeats one. */
#ifndef NET_ACCESS_TOKEN_H
#define NET_ACCESS_TOKEN_H

#include "net/http/http.h"

enum { TOKEN_SIZE = 512 };

/* Copies a token as a user gave it, less the white space around it. DRENCH_INVALID if no header could carry it. */
drench_status token_accept(const char *given, char out[TOKEN_SIZE], fault *why);

/* Reads the token from that file or, if there is none, stores 192 random bits there. Only its owner may read the file.
 * The caller holds the lock on its folder. */
drench_status token_keep(const char *path, char out[TOKEN_SIZE], fault *why);

/* Takes away all access to an open file but its owner's. False, with errno, if it cannot. */
bool token_guard_file(int descriptor);

/* Its time does not depend on where the two differ. Nothing matches an empty secret. */
bool token_matches(const char *secret, const char *shown, size_t length);

typedef enum { TOKEN_ABSENT, TOKEN_WRONG, TOKEN_RIGHT } token_verdict;

/* Looks in the Authorization header or, without one, among the subprotocols, which is all that a browser's WebSocket
 * lets a script set. */
token_verdict token_judge(const char *secret, const http_request *request);

#endif
