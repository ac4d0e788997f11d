/* NumPy's archive: a zip with one array in each entry, in version 1.0 of the format in numpy.lib.format. */
#include "export/formats/common.h"

#include <inttypes.h>
#include <string.h>

/* The first frame's tensors have the strands after these. */
enum { FRAME_STRAND, TIME_STRAND, OFFSETS_STRAND, OWN_STRANDS };

static bool is_by_particle(const tensor_info *info) { return strncmp(info->name, "liquid.", strlen("liquid.")) == 0; }

static int64_t row_bytes(const tensor_info *info) {
    return (info->rank == 2 ? info->shape[1] : 1) * (int64_t)FRAME_TYPES[info->type].width;
}

/* Of all the frames so far; -1 if the liquid was not recorded. */
static int64_t particle_rows(const exporter *self) {
    for (int i = 0; i < self->first.view.tensors.count; i++) {
        const tensor_info *info = &self->first.view.tensors.at[i].info;
        if (is_by_particle(info)) return spool_size(self->store, OWN_STRANDS + i) / row_bytes(info);
    }
    return -1;
}

static void add_offset(exporter *self) {
    int64_t rows = particle_rows(self);
    if (rows >= 0) fwrite(&rows, sizeof rows, 1, spool_to(self->store, OFFSETS_STRAND));
}

static drench_status begin(exporter *self, fault *why) {
    drench_status status =
        spool_create(self->output->folder, OWN_STRANDS + self->first.view.tensors.count, &self->store, why);
    if (status == DRENCH_OK) add_offset(self);
    return status;
}

static bool is_like(const frame_tensor *tensor, const tensor_info *first) {
    return tensor && tensor->info.type == first->type && tensor->info.shape[1] == first->shape[1] &&
           (is_by_particle(first) || tensor->info.shape[0] == first->shape[0]);
}

static drench_status add_frame(exporter *self, fault *why) {
    for (int i = 0; i < self->first.view.tensors.count; i++) {
        const tensor_info *first = &self->first.view.tensors.at[i].info;
        const frame_tensor *tensor = frame_view_find(&self->now->view, first->name);
        if (!is_like(tensor, first))
            return fault_set(why, DRENCH_INVALID, "in frame %" PRId64 ", %s is not as it was in the first",
                             self->number, first->name);
        fwrite(tensor->data, 1, tensor->info.bytes, spool_to(self->store, OWN_STRANDS + i));
    }
    fwrite(&self->number, sizeof self->number, 1, spool_to(self->store, FRAME_STRAND));
    fwrite(&self->now->view.time, sizeof(double), 1, spool_to(self->store, TIME_STRAND));
    add_offset(self);
    return DRENCH_OK;
}

typedef struct {
    const char *name, *type;
    int64_t shape[3]; /* one that is negative is no axis */
} array_head;

static void add_array(exporter *self, zip *packer, int strand, array_head head) {
    enum { HEAD_SIZE = 128, PREAMBLE_SIZE = 10 }; /* the data start at a multiple of 64 */
    char name[TENSOR_NAME_SIZE + 8], text[HEAD_SIZE];
    int length = snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (", head.type);
    for (int axis = 0; axis < 3; axis++)
        if (head.shape[axis] >= 0)
            length += snprintf(text + length, sizeof text - (size_t)length, "%" PRId64 ",", head.shape[axis]);
    snprintf(name, sizeof name, "%s.npy", head.name);
    FILE *out = zip_add(packer, name, HEAD_SIZE + spool_size(self->store, strand));
    fprintf(out, "\x93NUMPY%c%c%c%c%s%-*s\n", 1, 0, HEAD_SIZE - PREAMBLE_SIZE, 0, text,
            HEAD_SIZE - PREAMBLE_SIZE - length - 1, ")}");
    spool_copy(self->store, strand, out);
}

static void add_arrays(exporter *self, zip *packer) {
    static const char *const TYPES[] = {[TENSOR_F32] = "<f4", [TENSOR_I32] = "<i4", [TENSOR_I64] = "<i8"};
    add_array(self, packer, FRAME_STRAND, (array_head){"frame", "<i8", {self->written, -1, -1}});
    add_array(self, packer, TIME_STRAND, (array_head){"time", "<f8", {self->written, -1, -1}});
    if (particle_rows(self) >= 0)
        add_array(self, packer, OFFSETS_STRAND, (array_head){"liquid.offsets", "<i8", {self->written + 1, -1, -1}});
    for (int i = 0; i < self->first.view.tensors.count; i++) {
        const tensor_info *info = &self->first.view.tensors.at[i].info;
        array_head head = {
            info->name, TYPES[info->type], {self->written, info->shape[0], info->rank == 2 ? info->shape[1] : -1}};
        if (is_by_particle(info)) {
            head.shape[0] = -1;
            head.shape[1] = spool_size(self->store, OWN_STRANDS + i) / row_bytes(info);
        }
        add_array(self, packer, OWN_STRANDS + i, head);
    }
}

static drench_status end(exporter *self, fault *why) {
    zip *packer = NULL;
    drench_status status = export_output_begin(self->output, "run.npz", why);
    if (status == DRENCH_OK) status = zip_create(self->output->stream, ZIP_REPEATABLE, &packer, why);
    if (status != DRENCH_OK) return status;
    add_arrays(self, packer);
    status = zip_finish(packer, why);
    zip_destroy(packer);
    /* Where the spool or the file is the cause of the zip's failure, its own message is the better one. */
    if (spool_check(self->store, why) != DRENCH_OK) return why->status;
    return status == DRENCH_OK || ferror(self->output->stream) ? export_output_finish(self->output, why) : status;
}

const export_format EXPORT_NPZ = {
    .name = "npz", .files = "run.npz", .growing = "run.npz", .begin = begin, .add_frame = add_frame, .end = end};
