/* Each cloth as an OBJ, and a PC2 point cache that moves its vertices. */
#include "export/formats/common.h"

#include <string.h>

typedef struct {
    char signature[12];
    int32_t version, points;
    float first_frame, frames_a_sample;
    int32_t samples;
} cache_head;

static drench_status begin_file(exporter *self, const thing *cloth, const char *extension, fault *why) {
    export_name name;
    snprintf(name.text, sizeof name.text, "%s.%s", cloth->name, extension);
    return export_output_begin(self->output, name.text, why);
}

static int64_t samples_of(exporter *self, int cloth) {
    return spool_size(self->store, cloth) / (self->set.things.at[cloth].shape.points.count * (int64_t)sizeof(float[3]));
}

/* Blender drops a vertex that nothing uses, and the cache would then not fit. So each such one gets a line, which no
 * renderer draws. False if memory ran out. */
static bool tether_unused(const trimesh *shape, FILE *out) {
    bool *used = calloc((size_t)shape->points.count, sizeof *used);
    if (!used) return false;
    for (int i = 0; i < 3 * shape->faces.count; i++) used[shape->faces.at[i / 3].corner[i % 3]] = true;
    for (int i = 0; i < shape->points.count; i++)
        if (!used[i]) fprintf(out, "l %d %d\n", i + 1, shape->faces.at->corner[0] + 1);
    free(used);
    return true;
}

/* Cloth i's samples are the spool's strand i, and its OBJ is this one. */
static int mesh_strand(const exporter *self, int cloth) { return self->set.things.count + cloth; }

static drench_status begin(exporter *self, fault *why) {
    drench_status status = spool_create(self->output->folder, 2 * self->set.things.count, &self->store, why);
    for (int i = 0; status == DRENCH_OK && i < self->set.things.count; i++) {
        FILE *out = spool_to(self->store, mesh_strand(self, i));
        export_put_obj(self, &self->set.things.at[i], out);
        if (!tether_unused(&self->set.things.at[i].shape, out)) status = fault_no_memory(why, "a mesh");
    }
    return status;
}

/* Samples are evenly spaced. So a frame also stands in for damaged ones before it, and one out of step is left out. */
static drench_status add_frame(exporter *self, fault *why) {
    (void)why;
    for (int i = 0; i < self->set.things.count; i++) {
        const trimesh *shape = &self->set.things.at[i].shape;
        for (int64_t sample = samples_of(self, i); sample <= self->number / self->every; sample++)
            export_put_vectors(shape->points.at, shape->points.count, spool_to(self->store, i));
    }
    return DRENCH_OK;
}

static drench_status end(exporter *self, fault *why) {
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < self->set.things.count; i++) {
        const thing *cloth = &self->set.things.at[i];
        cache_head head = {
            "POINTCACHE2", 1, cloth->shape.points.count, 0, (float)self->every, (int32_t)samples_of(self, i)};
        status = begin_file(self, cloth, "obj", why);
        if (status != DRENCH_OK) break;
        spool_copy(self->store, mesh_strand(self, i), self->output->stream);
        status = export_finish_spooled(self, why);
        if (status == DRENCH_OK) status = begin_file(self, cloth, "pc2", why);
        if (status != DRENCH_OK) break;
        fwrite(&head, sizeof head, 1, self->output->stream);
        spool_copy(self->store, i, self->output->stream);
        status = export_finish_spooled(self, why);
    }
    return status;
}

/* A cache has no mark of its own, so it is known by the OBJ beside it, which names its cloth. */
static bool wrote(const char *folder, const char *name) {
    const char *extension = strchr(name, '.');
    if (!extension || extension - name >= NAME_SIZE) return false;
    int length = (int)(extension - name);
    export_name obj, cache, start;
    snprintf(obj.text, sizeof obj.text, "%.*s.obj", length, name);
    snprintf(cache.text, sizeof cache.text, "%.*s.pc2", length, name);
    snprintf(start.text, sizeof start.text, EXPORT_OBJ_START "%.*s\n", length, name);
    return (strcmp(name, obj.text) == 0 || strcmp(name, cache.text) == 0) &&
           export_file_has(folder, obj.text, 0, start.text) && export_file_has(folder, cache.text, 0, "POINTCACHE2");
}

/* A cloth is often named after the file that its mesh is from. */
static bool is_source(const char *folder, const char *name) {
    return strcmp(strrchr(name, '.'), ".obj") == 0 && !export_file_has(folder, name, 0, EXPORT_OBJ_START);
}

const export_format EXPORT_PC2 = {.name = "pc2",
                                  .files = "*.pc2",
                                  .growing = "*.pc2",
                                  .wrote = wrote,
                                  .is_source = is_source,
                                  .things = THING_CLOTH,
                                  .begin = begin,
                                  .add_frame = add_frame,
                                  .end = end};
