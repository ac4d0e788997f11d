#include "scene/json/lint.h"

#include "scene/text/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef enum { WANT_VALUE, WANT_KEY, WANT_COLON, WANT_COMMA, WANT_END } expectation;

typedef struct {
    const char *at;
    const char *comma; /* the token before, if it was a comma */
    expectation want;
    char closers[JSON_MAX_DEPTH];
    int depth, values;
    bool past_limit;
} cursor;

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

json_flaw json_lint_encoding(const char *text, size_t length) {
    if (text_encoding_of(text, length).is_wide) return (json_flaw){DRENCH_SYNTAX, TEXT_ENCODING_WIDE, 0};
    iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
    if ((intptr_t)converter == -1) return (json_flaw){.status = DRENCH_NO_MEMORY};
    char *in = (char *)text, scratch[4096];
    size_t left = length;
    bool more = true;
    while (more) {
        char *out = scratch;
        size_t room = sizeof scratch;
        more = iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == E2BIG;
    }
    iconv_close(converter);
    if (left == 0) return (json_flaw){.status = DRENCH_OK};
    return (json_flaw){DRENCH_SYNTAX, "the text is not UTF-8 (it may be Windows-1252 or Latin-1): save it as UTF-8",
                       length - left};
}

/* What people type, or their editors put in, that JSON has no place for. NULL if this is none of them. */
static const char *known_habit(const char *at) {
    static const char COMMENT[] = "JSON has no comments: put notes in a \"description\"";
    static const char CURLY[] = "these are curly quotes, as a word processor makes: JSON needs straight ones (\")";
    static const char SPACE[] = "this is a no-break or invisible space: JSON needs a plain one";
    static const char DASH[] = "this is a typographic dash: JSON needs a plain minus sign (-)";
    static const char NOT_FINITE[] = "JSON has no NaN or Infinity: give a finite number, or leave the key out";
    static const char CAPITAL[] = "JSON spells these true, false and null";
    static const struct {
        const char *start, *cause;
    } HABITS[] = {
        {"//", COMMENT},
        {"/*", COMMENT},
        {"#", COMMENT},
        {"'", "JSON needs double quotes (\"), not single ones"},
        {"\u201C", CURLY},
        {"\u201D", CURLY},
        {"\u201E", CURLY},
        {"\u2018", CURLY},
        {"\u2019", CURLY},
        {"\u00A0", SPACE},
        {"\u202F", SPACE},
        {"\u200B", SPACE},
        {"\u3000", SPACE},
        {"\uFEFF", SPACE},
        {"\u2212", DASH},
        {"\u2013", DASH},
        {"NaN", NOT_FINITE},
        {"Infinity", NOT_FINITE},
        {"-Infinity", NOT_FINITE},
        {"True", CAPITAL},
        {"False", CAPITAL},
        {"None", CAPITAL},
        {"(", "a JSON list has square brackets"},
        {"```", "this is a Markdown code fence: keep only what is inside it"},
    };
    for (size_t i = 0; i < sizeof HABITS / sizeof *HABITS; i++)
        if (starts_with(at, HABITS[i].start)) return HABITS[i].cause;
    return NULL;
}

/* Each `pass_` function moves past what it is named for and returns NULL, or stops at a flaw and returns its cause. */

static const char *pass_escape(cursor *c) {
    if (c->at[1] && strchr("\"\\/bfnrt", c->at[1])) {
        c->at += 2;
        return NULL;
    }
    if (c->at[1] != 'u' || strspn(c->at + 2, DIGITS "abcdefABCDEF") < 4)
        return "this is not a JSON escape: write a backslash as \\\\";
    if (starts_with(c->at, "\\u0000")) return "a string may not hold \\u0000";
    c->at += 6;
    return NULL;
}

static const char *pass_string(cursor *c) {
    const char *start = c->at++;
    while (*c->at != '"') {
        if (*c->at == '\0' || *c->at == '\n' || *c->at == '\r') {
            c->at = start;
            return "this string has no closing straight quote (\") on its line; write a line break as \\n";
        }
        if (*c->at == '\\') {
            const char *cause = pass_escape(c);
            if (cause) return cause;
        } else {
            c->at++;
        }
    }
    c->at++;
    return NULL;
}

static const char *pass_number(cursor *c) {
    const char *digits = c->at + (*c->at == '-');
    if (*c->at == '+' || *c->at == '.') return "a JSON number starts with a digit or a minus sign, as 0.5 does";
    if (digits[0] == '0' && is_digit(digits[1]))
        return "a JSON number has no leading zero, no thousands separator, and a point for its decimals";
    char *end = NULL;
    (void)strtod(c->at, &end);
    if (end == c->at || end > c->at + strspn(c->at, DIGITS "+-.eE"))
        return known_habit(c->at) ? known_habit(c->at) : "this is not a JSON number";
    c->at = end;
    return NULL;
}

static const char *past_limit(cursor *c, const char *cause) {
    c->past_limit = true;
    return cause;
}

static void end_value(cursor *c) { c->want = c->depth > 0 ? WANT_COMMA : WANT_END; }

static void begin_entry(cursor *c) { c->want = c->closers[c->depth - 1] == '}' ? WANT_KEY : WANT_VALUE; }

static void skip_space(cursor *c) {
    while (*c->at == ' ' || *c->at == '\n' || *c->at == '\r' || *c->at == '\t') c->at++;
}

static const char *pass_closer(cursor *c) {
    c->at++;
    c->depth--;
    end_value(c);
    return NULL;
}

static const char *pass_opener(cursor *c) {
    if (c->depth == JSON_MAX_DEPTH) return past_limit(c, "lists and objects are nested more than 64 deep");
    c->closers[c->depth++] = *c->at++ == '{' ? '}' : ']';
    begin_entry(c);
    skip_space(c);
    return *c->at == c->closers[c->depth - 1] ? pass_closer(c) : NULL;
}

static const char *pass_value(cursor *c) {
    if (++c->values > JSON_MAX_VALUES) return past_limit(c, "there are more than 5000000 values");
    if (*c->at == '{' || *c->at == '[') return pass_opener(c);
    end_value(c);
    if (*c->at == '"') return pass_string(c);
    if (strchr(DIGITS "+-.", *c->at)) return pass_number(c);
    size_t word = strspn(c->at, LETTERS);
    if (word == 4 ? starts_with(c->at, "true") || starts_with(c->at, "null")
                  : word == 5 && starts_with(c->at, "false")) {
        c->at += word;
        return NULL;
    }
    if (known_habit(c->at)) return known_habit(c->at);
    if (c->depth == 0) return "this is not JSON text (to send a file with curl, put @ before its name)";
    return word > 0 ? "text needs double quotes around it" : "a value is missing here";
}

static const char *pass_key(cursor *c) {
    const char *start = c->at;
    if (*start != '"') {
        if (known_habit(start)) return known_habit(start);
        if (is_digit(*start) && c->comma == start - 1) return "a JSON number has a decimal point, and no commas in it";
        return "a key in double quotes is needed here";
    }
    const char *cause = pass_string(c);
    c->want = WANT_COLON;
    if (cause || c->at - start <= JSON_MAX_KEY_BYTES + 2) return cause;
    c->at = start;
    return past_limit(c, "a key is longer than 256 bytes");
}

static const char *pass_separator(cursor *c) {
    if (c->want == WANT_COLON && *c->at == ':') {
        c->at++;
        c->want = WANT_VALUE;
        return NULL;
    }
    if (c->want == WANT_COMMA && *c->at == ',') {
        c->at++;
        begin_entry(c);
        return NULL;
    }
    if (c->want == WANT_COMMA && *c->at == c->closers[c->depth - 1]) return pass_closer(c);
    if (known_habit(c->at)) return known_habit(c->at);
    if (c->want == WANT_END) return "there is more text after the JSON has ended";
    if (c->want == WANT_COLON) return "a colon is needed after the key";
    if (strchr(LETTERS "*/%", *c->at))
        return "a value stands alone, without units or arithmetic; or a comma is missing";
    return c->closers[c->depth - 1] == '}' ? "a comma or } is needed here" : "a comma or ] is needed here";
}

static const char *pass_token(cursor *c) {
    const char *token = c->at, *cause = NULL;
    if (c->comma && (*token == '}' || *token == ']')) {
        c->at = c->comma;
        return "JSON allows no trailing comma: remove this one";
    }
    if (c->want == WANT_VALUE)
        cause = pass_value(c);
    else
        cause = c->want == WANT_KEY ? pass_key(c) : pass_separator(c);
    c->comma = *token == ',' ? token : NULL;
    return cause;
}

static const char *pass_text(cursor *c) {
    for (skip_space(c); *c->at; skip_space(c)) {
        const char *cause = pass_token(c);
        if (cause) return cause;
    }
    if (c->values == 0) return "the text is empty";
    if (c->want == WANT_END) return NULL;
    return c->closers[c->depth - 1] == '}' ? "the text ends early: a } is missing"
                                           : "the text ends early: a ] is missing";
}

json_flaw json_lint(const char *text, size_t length) {
    json_flaw flaw = json_lint_encoding(text, length);
    if (flaw.status != DRENCH_OK) return flaw;
    if (strlen(text) < length) return (json_flaw){DRENCH_SYNTAX, "there is a zero byte in the text", strlen(text)};
    cursor c = {.at = text, .want = WANT_VALUE};
    const char *cause = pass_text(&c);
    if (!cause) return flaw;
    return (json_flaw){c.past_limit ? DRENCH_INVALID : DRENCH_SYNTAX, cause, (size_t)(c.at - text)};
}
