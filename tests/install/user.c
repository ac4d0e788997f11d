/* A user's program: it runs a scene through the installed library, and prints the version and the last frame. */
#include <drench/drench.h>

#include <stdio.h>

/* The library has functions of these names inside it, which must not clash with a user's. */
int world_create(void);
int pool_create(void);
int world_create(void) { return 1; }
int pool_create(void) { return 1; }

int main(void) {
    static const char scene[] =
        "{\"domain\": {\"size\": [1, 1], \"cell\": 0.1}, \"time\": {\"duration\": 0.1},"
        " \"fills\": {\"drop\": {\"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.5], \"radius\": 0.2}}}}";
    drench_world *world;
    drench_status status = drench_world_create(scene, sizeof scene - 1, 2, &world, NULL);
    while (status == DRENCH_OK && drench_world_frame(world) < drench_world_last_frame(world))
        status = drench_world_advance(world);
    if (status == DRENCH_OK) printf("%s %d\n", drench_version(), (int)drench_world_frame(world));
    drench_world_destroy(world);
    return status == DRENCH_OK ? 0 : 1;
}
