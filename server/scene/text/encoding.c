#include "scene/text/encoding.h"

#include <string.h>

text_encoding text_encoding_of(const char *bytes, size_t length) {
    if (length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) return (text_encoding){.mark_bytes = 3};
    if (length < 2) return (text_encoding){0};
    /* Our formats start with ASCII, so wide text with no mark has a zero in its first two bytes, and not four zeros. */
    const bool is_marked = memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0;
    const bool is_blank = length >= 4 && memcmp(bytes, "\0\0\0\0", 4) == 0;
    return (text_encoding){.is_wide = is_marked || ((!bytes[0] || !bytes[1]) && !is_blank)};
}
