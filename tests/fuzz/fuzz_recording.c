/* Random bytes would get no further than SQLite and zstd, whose checks hide ours. So the input is a list of injuries to
 * a sound recording, most of them done before the part is stored. Each is a part's letter, a place (2 bytes), a length
 * (1 byte), and that many bytes to put there. A length of 0 cuts the part short. */
#include "fuzz/fuzz.h"

#include "base/format/snapshot.h"
#include "record/disk/folder.h"
#include "record/frame_view.h"
#include "record/recording/stats_csv.h"
#include "scene/edit/edit.h"
#include "session/producer/replay.h"

#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

static const char SCENE[] =
    "{\"domain\":{\"size\":[1,1,1],\"cell\":0.25},\"time\":{\"duration\":1},"
    "\"sources\":{\"s\":{\"shape\":{\"type\":\"sphere\",\"center\":[0.5,0.6,0.5],\"radius\":0.2},\"rate\":0.3}},"
    "\"obstacles\":{\"o\":{\"shape\":{\"type\":\"mesh\",\"file\":\"m\"}}},"
    "\"cloths\":{\"c\":{\"shape\":{\"type\":\"sheet\",\"origin\":[0.2,0.305,0.2],\"u\":[0.6,0,0],\"v\":[0,0,0.6],"
    "\"resolution\":[3,3]},\"material\":\"towel\",\"pins\":{\"p\":{\"at\":[\"u-\"]}}}}}";
static const char MESH[] = "v 0 0.3 0\nv 1 0.3 0\nv 0 0.3 1\nf 1 2 3\n";
static const char PATCH[] = "{\"cloths\":{\"c\":{\"pins\":{\"p\":{\"motion\":[{\"offset\":[0,0.1,0]}]}}}}}";

/* The last two are a cell of the database, whose place picks its column, and the file's own bytes. */
enum { SCENE_TEXT, MESH_FILE, EDIT, STATS, FRAME, SAVED_SCENE, STATE, PARTS, CELL = PARTS, FILE_BYTES, KINDS };
static const char LETTERS[KINDS + 1] = "smetfcwqb";

static const char *const COLUMNS[][2] = {
    {"run", "release"},       {"run", "scene"},
    {"run", "state"},         {"run", "error"},
    {"stats", "frame"},       {"stats", "json"},
    {"frames", "frame"},      {"frames", "size"},
    {"frames", "data"},       {"files", "name"},
    {"files", "size"},        {"files", "data"},
    {"course", "paused"},     {"course", "attempts"},
    {"course", "since"},      {"course", "every"},
    {"course", "tensors"},    {"edits", "number"},
    {"edits", "frame"},       {"edits", "patch"},
    {"checkpoints", "frame"}, {"checkpoints", "size"},
    {"checkpoints", "edits"}, {"checkpoints", "scene"},
    {"states", "frame"},      {"states", "start"},
    {"states", "size"},       {"states", "data"},
    {"run", "checksum"},      {"run", "source"},
    {"course", "rolling"},    {"stats", "checksum"},
    {"edits", "checksum"},    {"checkpoints", "checksum"},
    {"releases", "first"},    {"releases", "release"},
};

enum { HEAD_BYTES = 4, MOST_READ = 4 };

typedef struct {
    const uint8_t *at, *end;
} injuries;

typedef struct {
    size_t place, length;
    const uint8_t *bytes;
} injury;

static bool next_injury(injuries *list, int kind, injury *out) {
    while (list->end - list->at >= HEAD_BYTES && list->end - list->at >= HEAD_BYTES + list->at[3]) {
        const uint8_t *head = list->at;
        *out = (injury){(size_t)(head[1] | head[2] << 8), head[3], head + HEAD_BYTES};
        list->at += HEAD_BYTES + out->length;
        if (head[0] == (uint8_t)LETTERS[kind]) return true;
    }
    return false;
}

/* With a terminator after it. */
static attachment copy_of(const void *bytes, size_t size) {
    attachment copy = {.bytes = calloc(size + 1, 1), .size = size};
    require(copy.bytes);
    memcpy(copy.bytes, bytes, size);
    return copy;
}

static void injure(attachment *part, int kind, injuries list) {
    for (injury next; next_injury(&list, kind, &next);) {
        size_t place = next.place % part->size, room = part->size - place;
        memcpy(part->bytes + place, next.bytes, next.length < room ? next.length : room);
        if (next.length == 0) part->bytes[part->size = place + 1] = '\0';
    }
}

static void make_sound_parts(attachment parts[PARTS]) {
    parts[MESH_FILE] = copy_of(MESH, sizeof MESH - 1);
    parts[EDIT] = copy_of(PATCH, sizeof PATCH - 1);
    const scene_files files = {.load = fuzz_load_file, .context = &parts[MESH_FILE]};
    scene *first = NULL, *edited = NULL;
    scene_report report = {0};
    require(scene_parse_with(SCENE, sizeof SCENE - 1, NULL, 0, &files, &first, &report) == DRENCH_OK);
    require(scene_edit(first, PATCH, sizeof PATCH - 1, &files, &edited, &report) == DRENCH_OK);
    parts[SCENE_TEXT] = copy_of(scene_resolved_json(first), strlen(scene_resolved_json(first)));
    parts[SAVED_SCENE] = copy_of(scene_resolved_json(edited), strlen(scene_resolved_json(edited)));
    world *sim = NULL;
    frame *made = NULL;
    void *state = NULL;
    size_t size = 0;
    fault why;
    require(world_create(scene_definition(first), &(world_options){0}, &sim, &why) == DRENCH_OK);
    require(world_edit(sim, scene_definition(edited), &why) == DRENCH_OK && world_advance(sim, &why) == DRENCH_OK);
    char *stats = scene_stats_json(sim);
    require(frame_capture(sim, stats, &made, &why) == DRENCH_OK && world_save(sim, &state, &size, &why) == DRENCH_OK);
    parts[STATS] = (attachment){.bytes = stats, .size = strlen(stats)};
    parts[FRAME] = copy_of(frame_bytes(made), frame_size(made));
    parts[STATE] = copy_of(state, size);
    free(state);
    frame_release(made);
    world_destroy(sim);
    scene_report_clear(&report);
    scene_destroy(first);
    scene_destroy(edited);
}

static void store(const char *path, attachment parts[PARTS]) {
    parts[MESH_FILE].name = (char *)"m";
    const recording_start start = {.scene_json = parts[SCENE_TEXT].bytes, .files = &parts[MESH_FILE], .file_count = 1};
    recording *file = NULL;
    fault why;
    require(recording_begin(path, &start, &file, &why) == DRENCH_OK);
    frame *frames[2];
    for (int i = 0; i < 2; i++) {
        unsigned char *bytes = NULL;
        require(frames[i] = frame_allocate(i, parts[STATS].bytes, parts[FRAME].size, &bytes));
        memcpy(bytes, parts[FRAME].bytes, parts[FRAME].size);
    }
    if (parts[STATE].size >= sizeof(uint64_t)) snapshot_seal(parts[STATE].bytes, parts[STATE].size);
    const recording_batch batch = {.frames = frames,
                                   .frame_count = 2,
                                   .edit = {0, parts[EDIT].bytes},
                                   .saved = {1, 1, parts[SAVED_SCENE].bytes, parts[STATE].bytes, parts[STATE].size}};
    require(recording_store(file, &batch, &why) == DRENCH_OK);
    for (int i = 0; i < 2; i++) frame_release(frames[i]);
    recording_close(file);
}

/* Up to 8 bytes are a number, and more are text. A change that SQLite refuses is no injury. */
static void injure_cells(const char *path, injuries list) {
    sqlite3 *db = NULL;
    for (injury next; next_injury(&list, CELL, &next);) {
        require(db || sqlite3_open(path, &db) == SQLITE_OK);
        const char *const *column = COLUMNS[next.place % (sizeof COLUMNS / sizeof *COLUMNS)];
        int64_t number = 0;
        if (next.length <= sizeof number) memcpy(&number, next.bytes, next.length);
        char *value = next.length > sizeof number ? sqlite3_mprintf("%.*Q", (int)next.length, next.bytes) : NULL;
        char *sql = value ? sqlite3_mprintf("UPDATE OR REPLACE %s SET %s = %s", column[0], column[1], value)
                          : sqlite3_mprintf("UPDATE OR REPLACE %s SET %s = %lld", column[0], column[1], number);
        sqlite3_exec(db, sql, NULL, NULL, NULL);
        sqlite3_free(sql);
        sqlite3_free(value);
    }
    sqlite3_close(db);
}

static void injure_file(const char *path, injuries list) {
    FILE *file = fopen(path, "r+e");
    require(file);
    for (injury next; next_injury(&list, FILE_BYTES, &next);) {
        require(fseek(file, (long)next.place, SEEK_SET) == 0);
        require(fwrite(next.bytes, 1, next.length, file) == next.length);
        if (next.length == 0) require(ftruncate(fileno(file), (off_t)next.place) == 0);
    }
    fclose(file);
}

static void read_frames(recording *file) {
    fault why;
    frame_view view = {0};
    int64_t count = recording_progress_of(file).frames;
    for (int64_t number = 0; number < count && number < MOST_READ; number++) {
        frame *found = NULL;
        if (recording_read_frame(file, number, &found, &why) == DRENCH_OK &&
            frame_view_read(&view, found, &why) == DRENCH_OK)
            for (const frame_tensor *tensor = view.tensors.at; tensor < view.tensors.at + view.tensors.count; tensor++)
                free(copy_of(tensor->data, tensor->info.bytes).bytes);
        frame_release(found);
    }
    frame_view_free(&view);
    FILE *nowhere = fopen("/dev/null", "we");
    require(nowhere);
    stats_csv_write(file, nowhere, &why);
    fclose(nowhere);
}

static void read_edits(recording *file) {
    fault why;
    scene *first = NULL, *next = NULL;
    recording_edit edit = {0};
    if (replay_scene_at(file, &(checkpoint){0}, &first, &why) == DRENCH_OK &&
        recording_read_edit(file, 1, &edit, &why) == DRENCH_OK)
        replay_edit(file, first, &edit, &next, &why);
    free(edit.patch);
    scene_destroy(first);
    scene_destroy(next);
}

/* Whether the world came back. */
static bool read_checkpoint(recording *file) {
    fault why;
    checkpoint saved = {0};
    scene *parsed = NULL;
    world *sim = NULL;
    bool is_restored =
        recording_read_checkpoint(file, INT64_MAX, CHECKPOINT_WHOLE, &saved, &why) == DRENCH_OK && saved.state &&
        replay_scene_at(file, &saved, &parsed, &why) == DRENCH_OK && fuzz_is_small(parsed) &&
        world_restore(scene_definition(parsed), &(world_options){0}, saved.state, saved.size, &sim, &why) == DRENCH_OK;
    world_destroy(sim);
    scene_destroy(parsed);
    checkpoint_clear(&saved);
    return is_restored;
}

int fuzz_recording(const uint8_t *data, size_t size) {
    static attachment sound[PARTS];
    if (!sound[STATE].bytes) make_sound_parts(sound);
    const injuries list = {data, data + size};
    attachment parts[PARTS];
    for (int kind = 0; kind < PARTS; kind++) {
        parts[kind] = copy_of(sound[kind].bytes, sound[kind].size);
        injure(&parts[kind], kind, list);
    }
    char folder[] = "/dev/shm/drench-fuzz-XXXXXX", path[sizeof folder + 2]; /* where syncing costs nothing */
    require(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/r", folder);
    store(path, parts);
    for (int kind = 0; kind < PARTS; kind++) free(parts[kind].bytes);
    injure_cells(path, list);
    injure_file(path, list);
    recording *file = NULL;
    fault why;
    bool is_restored = false;
    if (recording_open(path, RECORDING_READ, &file, &why) == DRENCH_OK) {
        read_frames(file);
        read_edits(file);
        is_restored = read_checkpoint(file);
    }
    require(is_restored || size >= HEAD_BYTES);
    recording_close(file);
    folder_remove(folder, &why);
    return 0;
}
