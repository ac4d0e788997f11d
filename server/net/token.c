#include "net/token.h"

#include <errno.h>
#include <libwebsockets.h>
#include <string.h>
#include <sys/random.h>

static const char SPACE[] = " \t\r\n", SCHEME[] = "Bearer ", PROTOCOL_PREFIX[] = "bearer.";

drench_status token_accept(const char *given, char out[TOKEN_SIZE], fault *why) {
    const char *start = given + strspn(given, SPACE), *end = start;
    while (*end > ' ' && *end <= '~') end++;
    if (end == start || end - start >= TOKEN_SIZE || end[strspn(end, SPACE)] != '\0')
        return fault_set(why, DRENCH_INVALID,
                         "the token (--token, DRENCH_TOKEN) must be 1 to %d ASCII letters, digits and signs, without "
                         "spaces",
                         TOKEN_SIZE - 1);
    (void)snprintf(out, TOKEN_SIZE, "%.*s", (int)(end - start), start);
    return DRENCH_OK;
}

drench_status token_make(char out[TOKEN_SIZE], fault *why) {
    unsigned char bits[24];
    if (getrandom(bits, sizeof bits, 0) != sizeof bits)
        return fault_set(why, DRENCH_IO, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof bits; i++) (void)snprintf(out + 2 * i, 3, "%02x", bits[i]);
    return DRENCH_OK;
}

bool token_matches(const char *secret, const char *shown, size_t length) {
    char padded[2][2 * TOKEN_SIZE] = {0};
    if (length == 0 || length >= sizeof *padded) return false;
    (void)snprintf(padded[0], sizeof *padded, "%s", secret);
    memcpy(padded[1], shown, length);
    return lws_timingsafe_bcmp(padded[0], padded[1], sizeof *padded) == 0;
}

/* A subprotocol may not hold every sign that a token may, so it carries the token in base64url, without padding. */
static bool protocol_matches(const char *secret, const char *shown, size_t length) {
    char encoded[2 * TOKEN_SIZE] = "";
    lws_b64_encode_string_url(secret, (int)strlen(secret), encoded, sizeof encoded);
    *strchrnul(encoded, '=') = '\0';
    return token_matches(encoded, shown, length);
}

token_verdict token_judge(const char *secret, const http_request *request) {
    const char *shown = request->authorization;
    if (shown && strncasecmp(shown, SCHEME, strlen(SCHEME)) == 0) {
        shown += strlen(SCHEME) + strspn(shown + strlen(SCHEME), " ");
        size_t length = strlen(shown);
        while (length > 0 && strchr(SPACE, shown[length - 1])) length--;
        return token_matches(secret, shown, length) ? TOKEN_RIGHT : TOKEN_WRONG;
    }
    shown = request->websocket_protocol ? strstr(request->websocket_protocol, PROTOCOL_PREFIX) : NULL;
    if (!shown) return TOKEN_ABSENT;
    shown += strlen(PROTOCOL_PREFIX);
    return protocol_matches(secret, shown, strcspn(shown, ", \t")) ? TOKEN_RIGHT : TOKEN_WRONG;
}
