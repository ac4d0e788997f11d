/* The files that clients upload for their scenes to name, in the data folder's "assets". For any thread. */
#ifndef SESSION_ASSETS_H
#define SESSION_ASSETS_H

#include "session/registry.h"

enum { ASSET_NAME_SIZE = 128, ASSET_TAG_SIZE = 64 };

typedef struct assets assets;
typedef struct asset_draft asset_draft;

typedef struct {
    char name[ASSET_NAME_SIZE];
    int64_t size, modified;   /* bytes; seconds since 1970 */
    char tag[ASSET_TAG_SIZE]; /* differs after each upload, and lasts across restarts */
} asset_info;

/* What must be true of an asset for it to be replaced or deleted. No other change comes between the test and the deed.
 * If it is false, the answer is DRENCH_CANCELLED. */
typedef struct {
    bool (*holds)(const void *context, const asset_info *present); /* `present` is NULL if there is no such asset */
    const void *context;
} asset_condition;

/* `owner` has the data folder open, and is borrowed: assets count against its limit on disk. Clears away the uploads
 * that a crash cut short. *out is NULL on failure. */
drench_status assets_open(const char *data_folder, registry *owner, assets **out, fault *why);

/* Accepts NULL. */
void assets_close(assets *store);

/* ---- A name that an asset cannot have gets DRENCH_INVALID, and one that none has DRENCH_NOT_FOUND. ---- */

/* The caller closes *descriptor, whose bytes stay the same even if the asset is replaced or deleted. */
drench_status assets_read(const assets *store, const char *name, int *descriptor, asset_info *info, fault *why);

drench_status assets_delete(assets *store, const char *name, asset_condition condition, fault *why);

/* The first `limit` assets whose names sort after `after`. *count gets their number, or `limit` + 1 if more follow. */
drench_status assets_list(const assets *store, const char *after, asset_info *page, int limit, int *count, fault *why);

/* Its context is the store. */
scene_loader assets_load;

/* ---- An upload, which appears whole or not at all. One thread at a time. ---- */

/* `expected` is its size, or 0 if that is not known. Each of these answers DRENCH_NO_MEMORY if the limit on disk leaves
 * no room. Follow success with asset_draft_destroy. */
drench_status asset_draft_begin(assets *store, const char *name, size_t expected, asset_draft **out, fault *why);

/* Tests the condition now, to spare an upload that is bound to fail, and again in asset_draft_publish. */
drench_status asset_draft_require(asset_draft *draft, asset_condition condition, fault *why);

drench_status asset_draft_append(asset_draft *draft, const void *bytes, size_t size, fault *why);

/* Gives the draft its name, in place of any asset that had it. It then outlasts a power cut. DRENCH_INVALID if
 * it is empty. */
drench_status asset_draft_publish(asset_draft *draft, asset_info *info, bool *replaced, fault *why);

/* Accepts NULL. */
void asset_draft_destroy(asset_draft *draft);

#endif
