#include "record/recording/stats_csv.h"

#include "base/format/decimal.h"
#include "base/format/json_parse.h"
#include "base/list.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { PATH_SIZE = 256, MAX_COLUMNS = 1 << 16 };

/* Nothing that needs quotes, and with a letter first, nothing that a spreadsheet would take for a formula. */
static const char KEY_ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

typedef struct {
    char path[PATH_SIZE];
    double value; /* in the current frame; NAN if it has none */
} column;

struct stats_csv {
    recording *file;
    char *surveyed;       /* the last stats that the survey parsed; or NULL */
    bool has_header;      /* so that no column can be added */
    LIST(column) columns; /* in order of first appearance */
    int expected;         /* the column after the last one found: frames mostly list the same stats in the same order */
    char path[PATH_SIZE];
};

static column *find_column(stats_csv *sheet) {
    for (int tried = 0; tried < sheet->columns.count; tried++) {
        int at = (sheet->expected + tried) % sheet->columns.count;
        if (strcmp(sheet->columns.at[at].path, sheet->path) != 0) continue;
        sheet->expected = at + 1;
        return &sheet->columns.at[at];
    }
    return NULL;
}

/* Sets the column that has the current path, adding it if it is new. */
static drench_status set_cell(stats_csv *sheet, double value) {
    column *cell = find_column(sheet);
    if (!cell) {
        if (sheet->has_header) return DRENCH_INVALID;
        if (sheet->columns.count == MAX_COLUMNS) return DRENCH_FAILED;
        if (!list_push(&sheet->columns, (column){0})) return DRENCH_NO_MEMORY;
        cell = &sheet->columns.at[sheet->columns.count - 1];
        memcpy(cell->path, sheet->path, PATH_SIZE);
    }
    cell->value = value;
    return DRENCH_OK;
}

/* Sets a cell for each number in `node`, whose path is the first `length` bytes of sheet->path. */
static drench_status take_numbers(stats_csv *sheet, const cJSON *node, int length) {
    static const char *const AXES[] = {"x", "y", "z"};
    if (cJSON_IsNumber(node)) return isfinite(node->valuedouble) ? set_cell(sheet, node->valuedouble) : DRENCH_INVALID;
    int index = 0;
    for (const cJSON *child = node->child; child; child = child->next, index++) {
        if (!child->string && index >= 3) return DRENCH_INVALID;
        const char *key = child->string ? child->string : AXES[index];
        if (key[strspn(key, KEY_ALPHABET)] != '\0' || (length == 0 && !isalpha((unsigned char)key[0])))
            return DRENCH_INVALID;
        int end = length + snprintf(sheet->path + length, (size_t)(PATH_SIZE - length), "%s%s", length ? "." : "", key);
        drench_status status = end < PATH_SIZE ? take_numbers(sheet, child, end) : DRENCH_INVALID;
        if (status != DRENCH_OK) return status;
    }
    return DRENCH_OK;
}

static drench_status load_row(stats_csv *sheet, const char *text, int64_t number, fault *why) {
    cJSON *stats = json_parse(text);
    for (int i = 0; i < sheet->columns.count; i++) sheet->columns.at[i].value = NAN;
    drench_status status = cJSON_IsObject(stats) ? take_numbers(sheet, stats, 0) : DRENCH_INVALID;
    cJSON_Delete(stats);
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "the table of stats");
    if (status == DRENCH_FAILED) return fault_set(why, status, "the stats need more than %d columns", MAX_COLUMNS);
    if (status != DRENCH_OK)
        return fault_set(why, status, "the recorded stats of frame %" PRId64 " are damaged", number);
    return DRENCH_OK;
}

static bool is_in_number(char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || c == 'e'; }

/* Whether two JSON texts differ only in their numbers, and so have the same columns. */
static bool has_same_shape(const char *one, const char *other) {
    for (bool is_in_string = false;; one++, other++) {
        if (!is_in_string && is_in_number(*one) && is_in_number(*other)) {
            while (is_in_number(*one)) one++;
            while (is_in_number(*other)) other++;
        }
        if (*one != *other) return false;
        if (*one == '\0') return true;
        is_in_string ^= *one == '"';
    }
}

stats_csv *stats_csv_create(recording *file) {
    stats_csv *sheet = calloc(1, sizeof *sheet);
    if (sheet) sheet->file = file;
    return sheet;
}

void stats_csv_destroy(stats_csv *sheet) {
    if (!sheet) return;
    free(sheet->surveyed);
    list_free(&sheet->columns);
    free(sheet);
}

/* A run's stats change their shape only now and then, as at an edit, so few frames need to be checked and parsed. */
drench_status stats_csv_survey(stats_csv *sheet, int64_t number, fault *why) {
    char *text = NULL;
    drench_status status = recording_peek_stats(sheet->file, number, &text, why);
    bool is_known = status == DRENCH_OK && text && sheet->surveyed && has_same_shape(sheet->surveyed, text);
    free(text);
    if (is_known) return DRENCH_OK;
    status = recording_read_stats(sheet->file, number, &text, why);
    if (status != DRENCH_OK) return status;
    free(sheet->surveyed);
    sheet->surveyed = text;
    return load_row(sheet, text, number, why);
}

void stats_csv_write_header(stats_csv *sheet, FILE *out) {
    sheet->has_header = true;
    for (int i = 0; i < sheet->columns.count; i++)
        fprintf(out, "%s%c", sheet->columns.at[i].path, i + 1 < sheet->columns.count ? ',' : '\n');
}

drench_status stats_csv_write_row(stats_csv *sheet, int64_t number, FILE *out, fault *why) {
    char *text = NULL;
    drench_status status = recording_read_stats(sheet->file, number, &text, why);
    if (status != DRENCH_OK) return status;
    status = load_row(sheet, text, number, why);
    free(text);
    for (int i = 0; status == DRENCH_OK && i < sheet->columns.count; i++) {
        if (!isnan(sheet->columns.at[i].value)) fputs(decimal_of(sheet->columns.at[i].value).text, out);
        fputc(i + 1 < sheet->columns.count ? ',' : '\n', out);
    }
    return status;
}

/* Two passes, so that a stat that only some frames have gets a column, in memory that does not grow with the run. */
drench_status stats_csv_write(recording *file, FILE *out, fault *why) {
    int64_t frames = recording_progress_of(file).frames;
    stats_csv *sheet = stats_csv_create(file);
    if (!sheet) return fault_no_memory(why, "the table of stats");
    drench_status status = DRENCH_OK;
    for (int64_t number = 0; status == DRENCH_OK && number < frames; number++)
        status = stats_csv_survey(sheet, number, why);
    if (status == DRENCH_OK) stats_csv_write_header(sheet, out);
    for (int64_t number = 0; status == DRENCH_OK && number < frames && !ferror(out); number++)
        status = stats_csv_write_row(sheet, number, out, why);
    stats_csv_destroy(sheet);
    return status;
}
