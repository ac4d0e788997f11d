#include "net/http/conditions.h"

#include <string.h>
#include <time.h>

typedef struct {
    const char *text; /* between the quotes */
    size_t length;
    bool is_weak;
} entity_tag;

/* Takes "tag" or W/"tag" from the front of a list. False at the list's end, where **list is NUL, or at a mistake. */
static bool take_tag(const char **list, entity_tag *out) {
    *list += strspn(*list, ", \t");
    out->is_weak = strncmp(*list, "W/", 2) == 0;
    const char *opening = *list + (out->is_weak ? 2 : 0), *closing = *opening == '"' ? strchr(opening + 1, '"') : NULL;
    if (!closing) return false;
    out->text = opening + 1;
    out->length = (size_t)(closing - out->text);
    *list = closing + 1;
    return true;
}

static bool is_star(const char *list) { return list[0] == '*' && list[1 + strspn(list + 1, " \t")] == '\0'; }

static bool is_sound(const char *list) {
    if (!list || is_star(list)) return true;
    int count = 0;
    for (entity_tag tag; take_tag(&list, &tag);) count++;
    return count > 0 && *list == '\0';
}

bool conditions_are_sound(const http_request *request, http_reply *refusal) {
    if (is_sound(request->if_match) && is_sound(request->if_none_match)) return true;
    *refusal = http_problem(400, "%s takes * or an ETag, with its double quotes",
                            is_sound(request->if_match) ? "If-None-Match" : "If-Match");
    return false;
}

static bool matches(const char *list, conditions_target target, bool accepts_weak) {
    if (is_star(list)) return target.exists;
    for (entity_tag tag; target.tag && take_tag(&list, &tag);)
        if ((accepts_weak || !tag.is_weak) && tag.length == strlen(target.tag) &&
            memcmp(tag.text, target.tag, tag.length) == 0)
            return true;
    return false;
}

/* Section 5.6.7 gives a date three forms, and section 13.1.4 says to ignore one that has none of them. */
static bool is_modified_since(const char *date, conditions_target target) {
    static const char *const FORMS[] = {HTTP_DATE_FORMAT, "%A, %d-%b-%y %T GMT", "%a %b %d %T %Y"};
    for (size_t i = 0; date && target.modified && i < sizeof FORMS / sizeof *FORMS; i++) {
        struct tm parts = {0};
        if (strptime(date, FORMS[i], &parts)) return target.modified > timegm(&parts);
    }
    return false;
}

/* In the order of section 13.2.2. */
conditions_verdict conditions_judge(const http_request *request, conditions_target target) {
    if (request->if_match ? !matches(request->if_match, target, false)
                          : is_modified_since(request->if_unmodified_since, target))
        return CONDITIONS_CHANGED;
    return request->if_none_match && matches(request->if_none_match, target, true) ? CONDITIONS_ALREADY_THERE
                                                                                   : CONDITIONS_HOLD;
}
