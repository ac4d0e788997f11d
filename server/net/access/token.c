#include "net/access/token.h"

#include "record/disk/system_fault.h"
#include "record/disk/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libwebsockets.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool token_guard_file(int descriptor) {
    const mode_t others = S_IRWXG | S_IRWXO;
    struct stat found;
    return fstat(descriptor, &found) == 0 &&
           (!S_ISREG(found.st_mode) || !(found.st_mode & others) || fchmod(descriptor, found.st_mode & S_IRWXU) == 0);
}

static drench_status make_token(const char *path, char out[TOKEN_SIZE], fault *why) {
    uint64_t bits[3];
    if (getentropy(bits, sizeof bits) != 0) return system_fault(why, errno, "cannot make a token");
    (void)snprintf(out, TOKEN_SIZE, "%016" PRIx64 "%016" PRIx64 "%016" PRIx64, bits[0], bits[1], bits[2]);
    whole_file file;
    drench_status status = whole_file_begin(&file, path, why);
    if (status != DRENCH_OK) return status;
    if (token_guard_file(fileno(file.stream)))
        (void)fprintf(file.stream, "%s\n", out);
    else
        status = system_fault(why, errno, "cannot keep other users out of %s", path);
    return whole_file_settle(&file, status, why);
}

/* A restore from a backup, or a Kubernetes volume's fsGroup, can widen the file's mode. */
static drench_status read_token(int descriptor, const char *path, char out[TOKEN_SIZE], fault *why) {
    char text[2 * TOKEN_SIZE] = "";
    if (!token_guard_file(descriptor)) return system_fault(why, errno, "cannot keep other users out of %s", path);
    ssize_t length = read(descriptor, text, sizeof text - 1);
    if (length < 0) return system_fault(why, errno, "cannot read %s", path);
    if (strlen(text) == (size_t)length && token_accept(text, out, why) == DRENCH_OK) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "%s does not hold a token: delete it, and the daemon makes a new one", path);
}

drench_status token_keep(const char *path, char out[TOKEN_SIZE], fault *why) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT ? make_token(path, out, why) : system_fault(why, errno, "cannot read %s", path);
    drench_status status = read_token(descriptor, path, out, why);
    close(descriptor);
    return status;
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
