#include "export/job.h"

#include <inttypes.h>

export_name export_name_of(const thing *item, const char *extension) {
    export_name name;
    snprintf(name.text, sizeof name.text, "%s_%05" PRId64 ".%s", item->label, item->changed, extension);
    return name;
}

drench_status export_each_thing(export_job *job, const char *extension, thing_writer *write, fault *why) {
    drench_status status = DRENCH_OK;
    for (int i = 0; status == DRENCH_OK && i < job->set.things.count; i++) {
        const thing *item = &job->set.things.at[i];
        if (item->changed != job->number) continue;
        status = sink_begin(job->sink, export_name_of(item, extension).text, SINK_SETTLED, why);
        if (status != DRENCH_OK) break;
        write(job, item, job->sink->stream);
        status = sink_finish(job->sink, why);
    }
    return status;
}

drench_status export_shape_things(export_job *job, fault *why) {
    drench_status status = stage_find_surface(&job->set, why);
    for (int i = 0; status == DRENCH_OK && i < job->set.things.count; i++) {
        thing *item = &job->set.things.at[i];
        if (item->kind != THING_OBSTACLE && !trimesh_find_normals(&item->shape))
            status = fault_no_memory(why, "normals");
    }
    return status;
}

void export_put_vectors(const vec3 *vectors, int count, FILE *out) {
    for (int i = 0; i < count; i++) fwrite(&vectors[i], sizeof(float), 3, out);
}

drench_status export_finish_spooled(export_job *job, fault *why) {
    drench_status status = spool_check(job->store, why);
    return status == DRENCH_OK ? sink_finish(job->sink, why) : status;
}
