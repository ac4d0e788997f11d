#include "scene/text_encoding.h"

#include <string.h>

text_encoding text_encoding_of(const char *bytes, size_t length) {
    if (length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) return (text_encoding){.mark_bytes = 3};
    /* Our formats start with ASCII, so wide text with no mark has a zero in its first two bytes (RFC 4627, part 3). */
    return (text_encoding){.is_wide = length >= 2 && (!bytes[0] || !bytes[1] || memcmp(bytes, "\xFF\xFE", 2) == 0 ||
                                                      memcmp(bytes, "\xFE\xFF", 2) == 0)};
}
