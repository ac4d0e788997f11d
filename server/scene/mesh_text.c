#include "scene/mesh_text.h"

#include "scene/mesh_file.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool ends_line(char c) { return c == '\n' || c == '\r'; }

/* Old programs end a file with Ctrl-Z. */
static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1A'; }

static const char *past_blanks(const mesh_text *text, const char *at) {
    while (at < text->end && is_blank(*at)) at++;
    return at;
}

static bool continues_line(const mesh_text *text, const char *at) {
    if (*at != '\\') return false;
    at = past_blanks(text, at + 1);
    return at == text->end || ends_line(*at);
}

void mesh_text_skip_line(mesh_text *text) {
    while (text->at < text->end && !ends_line(*text->at)) text->at++;
}

static void next_line(mesh_text *text) {
    mesh_text_skip_line(text);
    if (text->at == text->end) return;
    if (*text->at++ == '\r' && text->at < text->end && *text->at == '\n') text->at++;
    text->line += text->at < text->end;
}

mesh_word mesh_text_word(mesh_text *text) {
    while ((text->at = past_blanks(text, text->at)) < text->end && continues_line(text, text->at)) next_line(text);
    const char *start = text->at, *at = start;
    while (at < text->end && !is_blank(*at) && !ends_line(*at) && *at != '#' && !continues_line(text, at)) at++;
    text->at = at;
    return (mesh_word){start, at - start};
}

mesh_word mesh_text_statement(mesh_text *text) {
    for (;; next_line(text)) {
        mesh_word word = mesh_text_word(text);
        if (word.length > 0 || text->at == text->end) return word;
    }
}

drench_status mesh_text_refuse(const mesh_text *text, const char *format, ...) {
    char cause[FAULT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fault_set(text->why, DRENCH_INVALID, "line %d: %s", text->line, cause);
}

drench_status mesh_text_point(mesh_text *text, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        mesh_word word = mesh_text_word(text);
        point[axis] = mesh_word_number(word);
        if (word.length == 0) return mesh_text_refuse(text, "a vertex needs 3 numbers, and this has %d", axis);
        if (isnan(point[axis])) return mesh_text_refuse(text, "\"%s\" is not a number", mesh_word_quote(word).text);
        if (fabs(point[axis]) > MESH_FILE_MAX_COORDINATE)
            return mesh_text_refuse(text, "%s is beyond the limit of %g", mesh_word_quote(word).text,
                                    MESH_FILE_MAX_COORDINATE);
    }
    return DRENCH_OK;
}

bool mesh_word_is(mesh_word word, const char *keyword) {
    return word.length == strlen(keyword) && strncasecmp(word.at, keyword, word.length) == 0;
}

double mesh_word_number(mesh_word word) {
    char digits[128], *end;
    if (word.length == 0 || word.length >= sizeof digits) return NAN;
    for (size_t i = 0; i < word.length; i++) digits[i] = word.at[i] == ',' ? '.' : word.at[i];
    digits[word.length] = '\0';
    double value = strtod(digits, &end);
    return end == digits + word.length && !strpbrk(digits, "xXnN") ? value : NAN;
}

mesh_quote mesh_word_quote(mesh_word word) {
    mesh_quote quote = {{0}};
    size_t most = sizeof quote.text - sizeof "...";
    for (size_t i = 0; i < word.length && i < most; i++)
        quote.text[i] = word.at[i] >= ' ' && word.at[i] <= '~' ? word.at[i] : '?';
    if (word.length > most) memcpy(quote.text + most, "...", sizeof "...");
    return quote;
}
