#include "scene/edit/file_versions.h"

#include "base/format/hash.h"
#include "scene/json/json.h"
#include "scene/mesh/file.h"
#include "scene/reader/field.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { HASH_DIGITS = 16 };

/* What became of one of the patch's names. */
typedef struct {
    char *name;
    char *version; /* NULL unless the file has changed */
} verdict;

typedef struct {
    file_versions *brought;
    const scene_files *present, *of_run;
    findings *found;
    LIST(verdict) verdicts;
    size_t bytes; /* loaded so far */
} comparison;

typedef enum { NOT_HELD, HELD_SAME, HELD_OTHER } holding;

static void refuse(comparison *state, const char *name, const fault *why, const place *at) {
    if (why->status == DRENCH_NO_MEMORY)
        findings_out_of_memory(state->found);
    else
        findings_error(state->found, at, "\"%s\": %s", excerpt_of(name).text, why->message);
}

static holding look_in_run(comparison *state, const char *name, const attachment *file, const place *at) {
    attachment held = {0};
    fault why = {0};
    why.status = state->of_run->load(state->of_run->context, name, MESH_FILE_MAX_BYTES, &held, &why);
    bool same = why.status == DRENCH_OK && held.size == file->size && memcmp(held.bytes, file->bytes, held.size) == 0;
    free(held.bytes);
    if (why.status == DRENCH_OK) return same ? HELD_SAME : HELD_OTHER;
    if (why.status != DRENCH_NOT_FOUND) refuse(state, name, &why, at);
    return NOT_HELD;
}

/* Takes the file's bytes if the run lacks them. Returns the name of their version, or NULL if the plain one serves. */
static char *place_in_run(comparison *state, const char *name, attachment *file, const place *at) {
    char *version = NULL;
    holding held = look_in_run(state, name, file, at);
    /* This goes round again only if two versions have one hash. */
    for (uint64_t hash = hash_bytes(HASH_START, file->bytes, file->size); held == HELD_OTHER; hash++) {
        free(version);
        if (asprintf(&version, "%s@%0*" PRIx64, name, HASH_DIGITS, hash) < 0) {
            findings_out_of_memory(state->found);
            return NULL;
        }
        held = look_in_run(state, version, file, at);
    }
    if (held == HELD_SAME) return version;
    file->name = strdup(version ? version : name);
    if (file->name && list_push(state->brought, *file))
        *file = (attachment){0};
    else
        findings_out_of_memory(state->found);
    return version;
}

/* A file that is no longer there is left to the run's copy, or else to the reading of the scene, which says so. */
static char *compare(comparison *state, const char *name, const place *at) {
    attachment file = {0};
    fault why = {0};
    char *version = NULL;
    why.status = state->present->load(state->present->context, name, MESH_FILE_MAX_BYTES, &file, &why);
    if (why.status == DRENCH_OK && (state->bytes += file.size) > MESH_FILE_MAX_BYTES) {
        findings_error(state->found, at, "the edit's files come to more than the limit of %d MiB",
                       MESH_FILE_MAX_BYTES >> 20);
        state->found->closed = true;
    } else if (why.status == DRENCH_OK) {
        version = place_in_run(state, name, &file, at);
    } else if (why.status != DRENCH_NOT_FOUND) {
        refuse(state, name, &why, at);
    }
    free(file.name);
    free(file.bytes);
    return version;
}

/* A file is compared once, however many shapes name it. */
static const char *version_of(comparison *state, const char *name, const place *at) {
    for (int i = 0; i < state->verdicts.count; i++)
        if (strcmp(state->verdicts.at[i].name, name) == 0) return state->verdicts.at[i].version;
    const size_t bytes_before = state->bytes;
    char *version = compare(state, name, at);
    if (state->bytes == bytes_before && !version) return NULL; /* names of nothing must not make the list long */
    verdict made = {strdup(name), version};
    if (made.name && list_push(&state->verdicts, made)) return made.version;
    free(made.name);
    free(made.version);
    findings_out_of_memory(state->found);
    return NULL;
}

static void take(comparison *state, cJSON *name, bool is_live, const place *at) {
    const char *version = version_of(state, name->valuestring, at);
    if (version && !is_live)
        findings_warn(state->found, at,
                      "\"%s\" has changed, but this shape cannot once a run has begun, so it keeps the mesh that it "
                      "had: start a new run for the new one",
                      excerpt_of(name->valuestring).text);
    else if (version && !cJSON_SetValuestring(name, version))
        findings_out_of_memory(state->found);
}

/* A patch need not repeat a variant's type, so its key may be that of any choice. */
static const field *row_for(const field *row, const char *key) {
    if (row->type != FIELD_VARIANT) return field_inside(row, row->members, key);
    const field *inner = NULL;
    for (const field_choice *choice = row->choices; !inner && choice->name; choice++)
        inner = field_find(choice->members, key);
    return inner;
}

static void visit(comparison *state, const field *row, const cJSON *object, bool is_live, const place *at) {
    if (!cJSON_IsObject(object)) return;
    for (cJSON *member = object->child; member && !state->found->closed; member = member->next) {
        const field *inner = row_for(row, member->string);
        if (inner && field_names_file(inner) && cJSON_IsString(member))
            take(state, member, is_live, PLACE_KEY(at, member->string));
        else if (inner)
            visit(state, inner, member, is_live || inner->live, PLACE_KEY(at, member->string));
    }
}

void file_versions_take(file_versions *brought, cJSON *patch, const scene_files *present, const scene_files *of_run,
                        findings *found) {
    comparison state = {.brought = brought, .present = present, .of_run = of_run, .found = found};
    visit(&state, &FIELD_SCENE, patch, false, NULL);
    for (int i = 0; i < state.verdicts.count; i++) {
        free(state.verdicts.at[i].name);
        free(state.verdicts.at[i].version);
    }
    list_free(&state.verdicts);
}

void file_versions_free(file_versions *files) {
    for (int i = 0; i < files->count; i++) {
        free(files->at[i].name);
        free(files->at[i].bytes);
    }
    list_free(files);
}

size_t file_versions_plain_length(const char *name) {
    const char *mark = strrchr(name, '@');
    bool has_hash = mark && strlen(mark + 1) == HASH_DIGITS && strspn(mark + 1, "0123456789abcdef") == HASH_DIGITS;
    return has_hash ? (size_t)(mark - name) : strlen(name);
}
