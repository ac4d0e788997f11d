/* libdrench: simulates liquid and cloth acting on each other.
 *
 * A world is created from a scene's JSON, advanced a frame at a time, edited, saved and restored, and asked for the
 * current frame's statistics and tensors. One thread at a time may use a world; different worlds may be used at once.
 * Results do not depend on the number of threads, or on the program's locale. A pointer may be NULL only where that is
 * said. */
#ifndef DRENCH_DRENCH_H
#define DRENCH_DRENCH_H

#include <drench/status.h>
#include <drench/version.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define DRENCH_API __attribute__((visibility("default")))
#else
#define DRENCH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct drench_world drench_world;
typedef struct drench_report drench_report;
typedef struct drench_tensor drench_tensor;

/* The release of the library that is running, such as "0.1.0". DRENCH_VERSION is that of the headers. */
DRENCH_API const char *drench_version(void);

/* ---- Worlds ---- */

/* Builds a world at frame 0 from `length` bytes of JSON, which need no terminator and are not retained. `threads`
 * counts the caller, so 1 starts no thread; 0 means every core that the process may use, for which it reads the CPU
 * quota of its control groups. It opens no other file, and refuses a scene that names one.
 *
 * The caller owns *out, which is NULL on failure. Unless `report` is NULL, the caller also owns *report, whatever the
 * status: it has the warnings and, on failure, at least one error. *report is NULL only after DRENCH_NO_MEMORY. */
DRENCH_API drench_status drench_world_create(const char *json, size_t length, int threads, drench_world **out,
                                             drench_report **report);

/* The same, for a scene that may name mesh files. Relative paths start from `folder`, such as "."; with NULL this is
 * drench_world_create. A path may lead anywhere that the process can read, so use it only for scenes that you trust. */
DRENCH_API drench_status drench_world_create_in(const char *folder, const char *json, size_t length, int threads,
                                                drench_world **out, drench_report **report);

/* Accepts NULL. */
DRENCH_API void drench_world_destroy(drench_world *handle);

/* Advances to the next frame, past the scene's duration if asked. A world that fails stays failed: it has no
 * statistics or tensors any more, and drench_world_failure says why. */
DRENCH_API drench_status drench_world_advance(drench_world *handle);

/* Why the world has failed, in UTF-8; "" if it has not. The text belongs to the world. */
DRENCH_API const char *drench_world_failure(const drench_world *handle);

/* The number of the current frame; after a failure, of the last that was completed. */
DRENCH_API int64_t drench_world_frame(const drench_world *handle);

/* round(duration x fps), with ties to even, or -1 for a scene without a duration. */
DRENCH_API int64_t drench_world_last_frame(const drench_world *handle);

/* The current frame's statistics as JSON, which lasts until the world is changed or destroyed. *json is NULL on
 * failure. */
DRENCH_API drench_status drench_world_stats(drench_world *handle, const char **json);

/* ---- Edits and saved states ---- */

/* The resolved scene as JSON, with its edits so far. It lasts until the world is changed or destroyed. */
DRENCH_API const char *drench_world_scene(const drench_world *handle);

/* Applies a JSON Merge Patch to gravity, air, sources, sinks, probes, materials, motions and pins, from the next frame
 * on. It opens no file. A patch that is refused changes nothing, and `report` is as for drench_world_create; it is also
 * NULL if the world has failed, and its warnings are those that the edit brings. Read the current frame before an edit:
 * after one, only the next frame is defined. */
DRENCH_API drench_status drench_world_edit(drench_world *handle, const char *patch, size_t length,
                                           drench_report **report);

/* The whole world, with its scene and meshes, as bytes that last until it is changed or destroyed. *bytes is NULL on
 * failure. */
DRENCH_API drench_status drench_world_save(drench_world *handle, const void **bytes, size_t *size);

/* As drench_world_create, from saved bytes, which are not retained. The release that saved them goes on to the same
 * bits as the saved world would have, and any later one goes on from the same state. DRENCH_INVALID if they are
 * damaged. */
DRENCH_API drench_status drench_world_restore(const void *bytes, size_t size, int threads, drench_world **out,
                                              drench_report **report);

/* ---- The current frame's tensors. Each belongs to its world, and lasts until that is changed or destroyed. ---- */

/* Later releases may add types, and tensors: pass over those that you do not know. */
typedef enum drench_type {
    DRENCH_F32 = 1, /* float */
    DRENCH_I32 = 2, /* int32_t */
    DRENCH_I64 = 3  /* int64_t */
} drench_type;

DRENCH_API int drench_world_tensor_count(const drench_world *handle);

/* NULL unless `index` is from 0 to the count less 1. A tensor's index may differ between releases; its name does not.
 */
DRENCH_API const drench_tensor *drench_world_tensor(const drench_world *handle, int index);

/* By a name such as "liquid.position"; NULL if there is none. */
DRENCH_API const drench_tensor *drench_world_find_tensor(const drench_world *handle, const char *name);

DRENCH_API const char *drench_tensor_name(const drench_tensor *tensor);
DRENCH_API drench_type drench_tensor_type(const drench_tensor *tensor);
DRENCH_API int drench_tensor_rank(const drench_tensor *tensor);

/* The length of an axis; -1 unless `axis` is from 0 to the rank less 1. */
DRENCH_API int64_t drench_tensor_extent(const drench_tensor *tensor, int axis);

DRENCH_API size_t drench_tensor_bytes(const drench_tensor *tensor);

/* Copies the values, row by row, to `out`, which has room for `capacity` bytes and may be NULL if the tensor is empty.
 * DRENCH_NOT_FOUND if `tensor` is NULL; DRENCH_INVALID if `out` is too small, or not aligned for the type. */
DRENCH_API drench_status drench_tensor_read(const drench_tensor *tensor, void *out, size_t capacity);

/* ---- Reports. Each function takes NULL for an empty report. Text is UTF-8, and belongs to the report. ---- */

DRENCH_API void drench_report_destroy(drench_report *report);

DRENCH_API int drench_report_error_count(const drench_report *report);
DRENCH_API int drench_report_warning_count(const drench_report *report);

/* A problem's place in the scene as a JSON Pointer ("" for the whole of it), and what is wrong there. NULL unless
 * `index` is from 0 to the count less 1. The wording of a detail may differ between releases. */
DRENCH_API const char *drench_report_error_pointer(const drench_report *report, int index);
DRENCH_API const char *drench_report_error_detail(const drench_report *report, int index);
DRENCH_API const char *drench_report_warning_pointer(const drench_report *report, int index);
DRENCH_API const char *drench_report_warning_detail(const drench_report *report, int index);

/* The size of the run, and what each cloth will cost, as the JSON object that POST /v1/validate answers in `size`. NULL
 * unless the world was made. */
DRENCH_API const char *drench_report_size(const drench_report *report);

/* Where the text is broken, from 1 and in characters, after DRENCH_SYNTAX; otherwise 0. */
DRENCH_API int drench_report_line(const drench_report *report);
DRENCH_API int drench_report_column(const drench_report *report);

#ifdef __cplusplus
}
#endif

#endif
