/* The text of a mesh file, as statements of words. A statement ends with its line (LF, CRLF or CR), unless that ends
 * in a backslash. # starts a comment. */
#ifndef SCENE_MESH_TEXT_H
#define SCENE_MESH_TEXT_H

#include "base/fault.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *at, *end;
    int line;               /* of `at`, from 1 */
    bool hash_ends_numbers; /* so -1.#IND is -1 and a comment */
    fault *why;
} mesh_text;

typedef struct {
    const char *at;
    size_t length; /* 0 if there is no word */
} mesh_word;

/* The first word of the next line that has one. */
mesh_word mesh_text_statement(mesh_text *text);

/* Goes to the start of that word. False if there is none. */
bool mesh_text_seek_statement(mesh_text *text);

/* The next word of this statement. */
mesh_word mesh_text_word(mesh_text *text);

/* Passes over the rest of the line, whatever it holds: a name may end in a backslash. */
void mesh_text_skip_line(mesh_text *text);

/* Reads three coordinates. */
drench_status mesh_text_point(mesh_text *text, double point[3]);

/* DRENCH_INVALID, with the line before the cause. */
drench_status mesh_text_refuse(const mesh_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

drench_status mesh_text_refuse_number(const mesh_text *text, mesh_word word);

/* In either case. `keyword` is in lower case. */
bool mesh_word_is(mesh_word word, const char *keyword);
bool mesh_word_starts_with(mesh_word word, const char *keyword);

/* With a decimal point or comma. NAN if the word is no number. */
double mesh_word_number(mesh_word word);

/* The same, for a word that must be digits alone. */
double mesh_word_count(mesh_word word);

/* A word made fit for a message: short, and in ASCII. */
typedef struct {
    char text[44];
} mesh_quote;

mesh_quote mesh_word_quote(mesh_word word);

#endif
