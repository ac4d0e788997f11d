#include "scene/mesh/text.h"

#include "scene/mesh/contents.h"
#include "scene/text/encoding.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool ends_line(char c) { return c == '\n' || c == '\r'; }

/* The spaces that a word processor, a web page or a keyboard's layout puts in, as UTF-8; and then the no-break space of
 * Latin-1. Files that were joined together may have a byte-order mark anywhere. */
static size_t wide_blank_bytes(const char *at, size_t left) {
    static const char *const BLANKS[] = {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009",
                                         "\u200B", "\u202F", "\u3000", "\xA0"};
    for (size_t i = 0; i < sizeof BLANKS / sizeof *BLANKS; i++)
        if (left >= strlen(BLANKS[i]) && memcmp(at, BLANKS[i], strlen(BLANKS[i])) == 0) return strlen(BLANKS[i]);
    return text_encoding_of(at, left).mark_bytes;
}

/* 0 if there is no blank here. DOS ends a file with Ctrl-Z. */
static size_t blank_bytes(const mesh_text *text, const char *at) {
    if (at == text->end) return 0;
    if ((unsigned char)*at >= 0x80) return wide_blank_bytes(at, (size_t)(text->end - at));
    return *at == ' ' || *at == '\t' || *at == '\f' || *at == '\v' || *at == '\x1A';
}

static const char *past_blanks(const mesh_text *text, const char *at) {
    for (size_t bytes; (bytes = blank_bytes(text, at)) > 0;) at += bytes;
    return at;
}

static size_t count_digits(const char *at, const char *end) {
    size_t count = 0;
    while (at + count < end && at[count] >= '0' && at[count] <= '9') count++;
    return count;
}

/* Some languages group thousands with a no-break space. Taken for a blank it would silently make two numbers of one, so
 * where it might be that, it stays in the word, which is then no number. `at` is a blank, after the word so far. */
static bool may_group_thousands(const mesh_text *text, const char *start, const char *at) {
    if ((unsigned char)*at < 0x80) return false;
    start += *start == '-';
    const size_t before = count_digits(start, at);
    return before >= 1 && before <= 3 && start + before == at &&
           count_digits(at + blank_bytes(text, at), text->end) == 3;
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

/* Microsoft's C library has printed NaN and infinity as words such as -1.#IND. */
static bool starts_comment(const mesh_text *text, const char *word, const char *at) {
    return *at == '#' && (text->hash_ends_numbers || !(at - word >= 2 && memcmp(at - 2, "1.", 2) == 0));
}

mesh_word mesh_text_word(mesh_text *text) {
    while ((text->at = past_blanks(text, text->at)) < text->end && continues_line(text, text->at)) next_line(text);
    const char *start = text->at, *at = start;
    while (at < text->end && !ends_line(*at) && !starts_comment(text, start, at) && !continues_line(text, at)) {
        const size_t blank = *at > ' ' && *at <= '~' ? 0 : blank_bytes(text, at);
        if (blank > 0 && !may_group_thousands(text, start, at)) break;
        at += blank > 0 ? blank : 1;
    }
    text->at = at;
    return (mesh_word){start, at - start};
}

mesh_word mesh_text_statement(mesh_text *text) {
    for (;; next_line(text)) {
        mesh_word word = mesh_text_word(text);
        if (word.length > 0 || text->at == text->end) return word;
    }
}

bool mesh_text_seek_statement(mesh_text *text) {
    const mesh_word first = mesh_text_statement(text);
    text->at = first.at;
    return first.length > 0;
}

drench_status mesh_text_refuse(const mesh_text *text, const char *format, ...) {
    char cause[FAULT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fault_set(text->why, DRENCH_INVALID, "line %d: %s", text->line, cause);
}

drench_status mesh_text_refuse_number(const mesh_text *text, mesh_word word) {
    bool is_ascii = true;
    for (size_t i = 0; i < word.length; i++) is_ascii &= (unsigned char)word.at[i] < 0x80;
    return mesh_text_refuse(text, "\"%s\" is not a number%s", mesh_word_quote(word).text,
                            is_ascii ? "" : ": it has a character such as a typographic minus or a no-break space");
}

drench_status mesh_text_point(mesh_text *text, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        mesh_word word = mesh_text_word(text);
        point[axis] = mesh_word_number(word);
        if (word.length == 0) return mesh_text_refuse(text, "a vertex needs 3 numbers, and this has %d", axis);
        if (isnan(point[axis])) return mesh_text_refuse_number(text, word);
        if (fabs(point[axis]) > MESH_FILE_MAX_COORDINATE)
            return mesh_text_refuse(text, "%s is beyond the limit of %g", mesh_word_quote(word).text,
                                    MESH_FILE_MAX_COORDINATE);
    }
    return DRENCH_OK;
}

bool mesh_word_is(mesh_word word, const char *keyword) {
    return word.length == strlen(keyword) && strncasecmp(word.at, keyword, word.length) == 0;
}

bool mesh_word_starts_with(mesh_word word, const char *keyword) {
    return word.length >= strlen(keyword) && strncasecmp(word.at, keyword, strlen(keyword)) == 0;
}

double mesh_word_count(mesh_word word) {
    return count_digits(word.at, word.at + word.length) == word.length ? mesh_word_number(word) : NAN;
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
