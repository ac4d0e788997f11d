#include "export/formats/common.h"

#include "record/disk/folder.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

export_name export_name_of(const thing *item, const char *extension) {
    export_name name;
    snprintf(name.text, sizeof name.text, "%s_%05" PRId64 ".%s", item->label, item->changed, extension);
    return name;
}

bool export_file_has(const char *folder, const char *name, long offset, const char *text) {
    char path[PATH_MAX];
    struct stat found;
    if (folder_join(path, folder, name, &(fault){0}) != DRENCH_OK || lstat(path, &found) != 0) return false;
    FILE *in = S_ISREG(found.st_mode) ? fopen(path, "re") : NULL;
    if (!in) return false;
    if (fseek(in, offset, SEEK_SET) == 0)
        while (*text && fgetc(in) == (unsigned char)*text) text++;
    fclose(in);
    return *text == '\0';
}

int export_label_length(const char *name, const char *extension) {
    char pattern[128];
    snprintf(pattern, sizeof pattern, "@(liquid|cloth_?*|obstacle_?*)_" EXPORT_NUMBER_PATTERN ".%s", extension);
    const bool fits = fnmatch(pattern, name, FNM_EXTMATCH) == 0 && !strchr(name, ' ');
    return fits && strlen(name) < sizeof(export_name) ? (int)(strrchr(name, '_') - name) : 0;
}

/* The first file may still be a draft, of the export that is asking. */
bool export_is_thing_file(const char *folder, const char *name, const char *extension, const char *start) {
    const int length = export_label_length(name, extension);
    if (length == 0 || !export_file_has(folder, name, 0, start)) return false;
    export_name first;
    snprintf(first.text, sizeof first.text, "%.*s_00000.%s", length, name, extension);
    return export_file_has(folder, first.text, 0, start) ||
           export_file_has(folder, whole_file_draft_of(first.text).text, 0, start);
}

drench_status export_each_thing(exporter *self, const char *extension, thing_writer *write, fault *why) {
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < self->set.things.count; i++) {
        const thing *item = &self->set.things.at[i];
        if (item->changed != self->number) continue;
        status = export_output_begin(self->output, export_name_of(item, extension).text, why);
        if (status != DRENCH_OK) break;
        write(self, item, self->output->stream);
        status = export_output_finish(self->output, why);
    }
    return status;
}

drench_status export_shape_things(exporter *self, fault *why) {
    drench_status status = shape_set_build_isosurface(&self->set, why);
    for (int i = 0; status == DRENCH_OK && i < self->set.things.count; i++) {
        thing *item = &self->set.things.at[i];
        if (item->kind != THING_OBSTACLE && !trimesh_find_normals(&item->shape))
            status = fault_no_memory(why, "normals");
    }
    return status;
}

void export_put_vectors(const vec3 *vectors, int count, FILE *out) {
    for (int i = 0; i < count; i++) fwrite(&vectors[i], sizeof(float), 3, out);
}

drench_status export_finish_spooled(exporter *self, fault *why) {
    drench_status status = spool_check(self->store, why);
    return status == DRENCH_OK ? export_output_finish(self->output, why) : status;
}
