/* Usage: digest FRAMES SCENE
 * Prints a hash of each frame's tensors and statistics. It needs only the library, so it can be built for another
 * processor. Half way, it goes on from a saved state. */
#include <drench/drench.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 2 };

static void require(drench_status status, const char *what) {
    if (status == DRENCH_OK) return;
    fprintf(stderr, "digest: cannot %s\n", what);
    exit(1);
}

/* 64-bit FNV-1a. */
static uint64_t hash_of(const void *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static void print_frame(drench_world *world) {
    const char *stats;
    require(drench_world_stats(world, &stats), "read the statistics");
    printf("%" PRId64 " stats %016" PRIx64 "\n", drench_world_frame(world), hash_of(stats, strlen(stats)));
    for (int i = 0; i < drench_world_tensor_count(world); i++) {
        const drench_tensor *tensor = drench_world_tensor(world, i);
        const size_t size = drench_tensor_bytes(tensor);
        void *values = malloc(size + 1);
        require(values ? drench_tensor_read(tensor, values, size) : DRENCH_NO_MEMORY, "read a tensor");
        printf("%" PRId64 " %s %016" PRIx64 "\n", drench_world_frame(world), drench_tensor_name(tensor),
               hash_of(values, size));
        free(values);
    }
}

static drench_world *open_scene(const char *path) {
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t room = 0;
    const ssize_t length = file ? getdelim(&text, &room, '\0', file) : -1;
    drench_world *world = NULL;
    require(length > 0 ? drench_world_create(text, (size_t)length, THREADS, &world, NULL) : DRENCH_NOT_FOUND,
            "read the scene");
    fclose(file);
    free(text);
    return world;
}

static drench_world *reopen(drench_world *world) {
    const void *saved;
    size_t size;
    drench_world *restored;
    require(drench_world_save(world, &saved, &size), "save");
    require(drench_world_restore(saved, size, THREADS, &restored, NULL), "restore");
    drench_world_destroy(world);
    return restored;
}

int main(int argc, char **argv) {
    require(argc == 3 ? DRENCH_OK : DRENCH_INVALID, "run without FRAMES and SCENE");
    const long frames = strtol(argv[1], NULL, 10);
    drench_world *world = open_scene(argv[2]);
    print_frame(world);
    for (long frame = 0; frame < frames; frame++) {
        if (frame == frames / 2) world = reopen(world);
        require(drench_world_advance(world), "advance");
        print_frame(world);
    }
    drench_world_destroy(world);
    return 0;
}
