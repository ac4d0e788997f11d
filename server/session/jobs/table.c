#include "session/jobs/table.h"

#include "base/list.h"
#include "scene/json/json.h"

#include <string.h>

/* Well within what a spreadsheet opens: 16,384 columns, and 32,767 characters in a cell. */
enum { MAX_COLUMNS = 4000, MAX_CELL_BYTES = 4000, PATH_SIZE = 512 };

typedef struct {
    char *path;
    cJSON *value; /* in the current row, or NULL */
} column;

/* The columns of the parameters, or of the stats, in order of first appearance. */
typedef struct {
    LIST(column) columns;
    int expected; /* rows mostly list the same paths in the same order */
    bool closed;  /* the header is written */
    bool out_of_memory;
    cJSON *row;
} section;

static column *find_column(section *part, const char *path) {
    for (int tried = 0; tried < part->columns.count; tried++) {
        int at = (part->expected + tried) % part->columns.count;
        if (strcmp(part->columns.at[at].path, path) != 0) continue;
        part->expected = at + 1;
        return &part->columns.at[at];
    }
    if (part->closed || part->columns.count == MAX_COLUMNS) return NULL;
    column added = {.path = strdup(path)};
    if (added.path && list_push(&part->columns, added)) return &part->columns.at[part->columns.count - 1];
    free(added.path);
    part->out_of_memory = true;
    return NULL;
}

static bool is_vector(const cJSON *node) {
    int count = 0;
    for (const cJSON *item = node->child; item; item = item->next)
        if (!cJSON_IsNumber(item) || ++count > 3) return false;
    return cJSON_IsArray(node) && count >= 2;
}

/* `name` is that of the node's own key, after the first `length` bytes of `path`. */
static void take_cells(section *part, cJSON *node, const char *name, char path[PATH_SIZE], int length) {
    static const char *const AXES[] = {"x", "y", "z"};
    length += snprintf(path + length, (size_t)(PATH_SIZE - length), "%s%s", length ? "." : "", name);
    if (length >= PATH_SIZE) return;
    const char *dot = strrchr(name, '.'), *last = dot ? dot + 1 : name; /* a swept key is a whole path */
    bool is_size = strcmp(last, "resolution") == 0 || strcmp(last, "vertices") == 0;
    if (cJSON_IsObject(node) || (is_vector(node) && !is_size)) {
        int index = 0;
        for (cJSON *child = node->child; child; child = child->next)
            take_cells(part, child, cJSON_IsObject(node) ? child->string : AXES[index++ % 3], path, length);
        return;
    }
    column *cell = find_column(part, path);
    if (cell) cell->value = node;
}

/* Takes over `row`, which may be NULL. */
static void load_section(section *part, cJSON *row, const char *prefix) {
    for (int i = 0; i < part->columns.count; i++) part->columns.at[i].value = NULL;
    cJSON_Delete(part->row);
    part->row = row;
    char path[PATH_SIZE];
    if (row && cJSON_IsObject(row)) take_cells(part, row, prefix, path, 0);
}

/* Whether a cell that began here would be a formula. A spreadsheet may drop blanks and quotes first, and in East Asian
 * settings it takes the full-width signs too. */
static bool starts_formula(const char *text, const char *end) {
    static const char *const SIGNS[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    while (text < end && ((unsigned char)*text <= ' ' || *text == '"')) text++;
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++)
        if (text < end && strncmp(text, SIGNS[i], strlen(SIGNS[i])) == 0) return true;
    return false;
}

/* An apostrophe keeps a cell from being a formula. A reader that splits on semicolons or tabs heeds no quote in the
 * middle of a line, so for it a cell also begins after each of those, and after each line break. Tabs and line breaks
 * become spaces, and a semicolon is followed by an apostrophe where it needs one. */
static void write_text(const char *text, FILE *out) {
    static const char PLAIN[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-";
    size_t length = strnlen(text, MAX_CELL_BYTES);
    while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
    bool is_quoted = text[strspn(text, PLAIN)] != '\0';
    fputs(is_quoted ? ",\"" : ",", out);
    for (size_t i = 0; i < length; i++) {
        if ((i == 0 || text[i - 1] == ';') && starts_formula(text + i, text + length)) fputc('\'', out);
        if (text[i] == '"') fputc('"', out);
        fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], out);
    }
    fprintf(out, "%s%s", text[length] ? "..." : "", is_quoted ? "\"" : "");
}

static void write_cells(section *part, FILE *out) {
    for (int i = 0; i < part->columns.count; i++) {
        cJSON *value = part->columns.at[i].value;
        if (!value || cJSON_IsString(value)) {
            write_text(value ? value->valuestring : "", out);
        } else if (cJSON_IsNumber(value)) {
            fprintf(out, ",%s", decimal_of(value->valuedouble).text);
        } else {
            char *json = json_print(value, false);
            part->out_of_memory |= !json;
            write_text(json ? json : "", out);
            free(json);
        }
    }
}

static void write_names(section *part, FILE *out) {
    for (int i = 0; i < part->columns.count; i++) write_text(part->columns.at[i].path, out);
    part->closed = true;
}

static void free_section(section *part) {
    for (int i = 0; i < part->columns.count; i++) free(part->columns.at[i].path);
    list_free(&part->columns);
    cJSON_Delete(part->row);
}

typedef struct {
    const job *batch;
    job_row_reader *read;
    void *context;
    section parameters, stats;
} table;

static job_row load_row(table *sheet, int run) {
    job_row row = {0};
    sheet->read(sheet->context, run, &row);
    load_section(&sheet->parameters, job_parameters(sheet->batch, run), "scene");
    sheet->parameters.out_of_memory |= !sheet->parameters.row;
    json_flaw flaw = {0};
    load_section(&sheet->stats, row.stats ? json_read(row.stats, strlen(row.stats), &flaw) : NULL, "");
    sheet->stats.out_of_memory |= flaw.status == DRENCH_NO_MEMORY;
    free(row.stats);
    row.stats = NULL;
    return row;
}

drench_status job_table_write(const job *batch, job_row_reader *read, void *context, FILE *out, fault *why) {
    table sheet = {.batch = batch, .read = read, .context = context};
    for (int run = 0; run < job_run_count(batch); run++) load_row(&sheet, run);
    fputs("run,state,error", out);
    write_names(&sheet.parameters, out);
    write_names(&sheet.stats, out);
    fputc('\n', out);
    for (int run = 0; run < job_run_count(batch) && !ferror(out); run++) {
        job_row row = load_row(&sheet, run);
        fprintf(out, "%d,%s", run, row.state);
        write_text(row.error, out);
        write_cells(&sheet.parameters, out);
        write_cells(&sheet.stats, out);
        fputc('\n', out);
    }
    bool whole = !sheet.parameters.out_of_memory && !sheet.stats.out_of_memory;
    free_section(&sheet.parameters);
    free_section(&sheet.stats);
    return whole ? DRENCH_OK : fault_no_memory(why, "the table of runs");
}
