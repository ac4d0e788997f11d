#include "support/mesh_reading.h"

#include "support/expect.h"

#include <string.h>

drench_status read_copy(const char *bytes, size_t length, mesh_file *file, fault *why) {
    char *copy = malloc(length + (length == 0));
    assert_non_null(copy);
    drench_status status = mesh_file_read(memcpy(copy, bytes, length), length, file, why);
    free(copy);
    return status;
}

mesh_file read_good(const char *bytes, size_t length) {
    mesh_file file;
    fault why;
    if (read_copy(bytes, length, &file, &why) != DRENCH_OK) fail_msg("%.200s: %s", bytes, why.message);
    return file;
}
