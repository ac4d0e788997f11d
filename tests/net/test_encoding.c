/* Compact frames, max_particles, and the sharing of an encoding among viewers. */
#include "net/stream/frame_reader.h"
#include "record/frame.h"
#include "support/expect.h"
#include "support/sample_sessions.h"
#include "support/tensor_view.h"

enum { COUNT = 5000 };

/* A particle's values follow from its id. */
static void particle_of(int64_t id, float position[3], float velocity[3]) {
    uint64_t seed = (uint64_t)id + 1;
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = axis == 2 ? 0 : (float)expect_random(&seed, -3, 5);
        velocity[axis] = (float)expect_random(&seed, -2, 2);
    }
}

/* Ids from `first` on, and a cloth of one triangle. */
static frame *full_frame(int64_t first, int count) {
    const frame_type f32 = FRAME_TYPES[TENSOR_F32];
    frame_part parts[] = {{"liquid.position", f32, .rows = count, .columns = 3},
                          {"liquid.velocity", f32, .rows = count, .columns = 3},
                          {"liquid.id", FRAME_TYPES[TENSOR_I64], .rows = count},
                          {"cloths.c.position", f32, .rows = 3, .columns = 3},
                          {"cloths.c.velocity", f32, .rows = 3, .columns = 3},
                          {"cloths.c.triangles", FRAME_TYPES[TENSOR_I32], .rows = 1, .columns = 3}};
    frame *made = frame_lay_out(&(frame_heading){7, 0.25, "full", "{\"frame\":7}"}, parts, 6);
    for (int i = 0; i < count; i++) {
        particle_of(first + i, (float *)parts[0].data + 3 * i, (float *)parts[1].data + 3 * i);
        ((int64_t *)parts[2].data)[i] = first + i;
    }
    for (int i = 0; i < 9; i++) ((float *)parts[3].data)[i] = ((float *)parts[4].data)[i] = (float)i;
    memcpy(parts[5].data, (int32_t[]){0, 2, 1}, sizeof(int32_t[3]));
    return made;
}

typedef struct {
    frame *whole;
    tensor_view view;
} encoded;

static encoded encode(int64_t first, int count, frame_form form) {
    frame *full = full_frame(first, count), *made = NULL;
    assert_int_equal(encoding_make(full, form, &made, &(fault){0}), DRENCH_OK);
    frame_release(full);
    return (encoded){made, tensor_view_of(frame_bytes(made), frame_size(made))};
}

static void discard(encoded done) {
    cJSON_Delete(done.view.header);
    frame_release(done.whole);
}

/* Decodes as api/stream.md says, to within half a step. */
static void expect_compact_particle(const tensor_view *view, int count, int row, int64_t id) {
    const float *low = tensor_view_data(view, "liquid.range", "F32", 2, 4), *high = low + 4;
    const uint16_t *place = tensor_view_data(view, "liquid.position", "U16", count, 3);
    const uint8_t *speed = tensor_view_data(view, "liquid.speed", "U8", count, 0);
    float position[3], velocity[3];
    particle_of(id, position, velocity);
    for (int axis = 0; axis < 3; axis++)
        expect_near(low[axis] + (high[axis] - low[axis]) * place[3 * row + axis] / 65535.0, position[axis],
                    0.52 * 8 / 65535);
    expect_near(speed[row], 255 * sqrtf(hypotf(hypotf(velocity[0], velocity[1]), velocity[2]) / high[3]), 0.501);
}

TEST(a_compact_particle_is_seven_bytes_and_decodes_closely) {
    encoded many = encode(0, COUNT, (frame_form){.compact = true}), none = encode(0, 0, (frame_form){.compact = true});
    for (int i = 0; i < COUNT; i++) expect_compact_particle(&many.view, COUNT, i, i);
    expect_between(frame_size(many.whole) - frame_size(none.whole), 7 * COUNT, 7 * COUNT + 64); /* longer offsets */
    assert_string_equal(tensor_view_metadata(&many.view, "encoding"), "compact");
    assert_string_equal(tensor_view_metadata(&many.view, "time"), "0.25");
    assert_string_equal(tensor_view_metadata(&many.view, "stats"), "{\"frame\":7}");
    expect_near(((const float *)tensor_view_data(&many.view, "cloths.c.position", "F32", 3, 3))[8], 8, 0);
    assert_false(cJSON_HasObjectItem(many.view.header, "cloths.c.velocity"));
    assert_true(encoding_has_triangles(many.whole));
    discard(many);
    discard(none);
    encoded later = encode(0, 1, (frame_form){.compact = true, .omits_triangles = true});
    assert_false(cJSON_HasObjectItem(later.view.header, "cloths.c.triangles") || encoding_has_triangles(later.whole));
    expect_compact_particle(&later.view, 1, 0, 0);
    discard(later);
}

TEST(max_particles_gives_that_many_whole_rows_in_either_encoding) {
    const int sizes[] = {1, 2, 300, COUNT - 1, COUNT};
    for (int k = 0; k < 5; k++) {
        int most = sizes[k];
        encoded full = encode(0, COUNT, (frame_form){.max_particles = most});
        encoded compact = encode(0, COUNT, (frame_form){.compact = true, .max_particles = most});
        const int64_t *ids = tensor_view_data(&full.view, "liquid.id", "I64", most, 0);
        const float *velocities = tensor_view_data(&full.view, "liquid.velocity", "F32", most, 3);
        double mean = 0;
        for (int i = 0; i < most; i++) {
            float position[3], velocity[3];
            particle_of(ids[i], position, velocity);
            assert_true(i == 0 || ids[i] > ids[i - 1]);
            assert_memory_equal(velocities + 3 * i, velocity, sizeof velocity);
            expect_compact_particle(&compact.view, most, i, ids[i]);
            mean += (double)ids[i] / most;
        }
        expect_near(mean, COUNT / 2.0, 4 * COUNT / sqrt(12 * most)); /* four standard errors of an even spread */
        discard(full);
        discard(compact);
    }
}

/* A tenth of the liquid drains and as much is poured, so nine tenths of the chosen should stay. */
TEST(the_same_particles_are_chosen_as_others_come_and_go) {
    enum { MOST = 500 };
    encoded before = encode(0, COUNT, (frame_form){.max_particles = MOST});
    encoded after = encode(COUNT / 10, COUNT, (frame_form){.max_particles = MOST});
    const int64_t *old = tensor_view_data(&before.view, "liquid.id", "I64", MOST, 0);
    const int64_t *new = tensor_view_data(&after.view, "liquid.id", "I64", MOST, 0);
    int stayed = 0;
    for (int i = 0; i < MOST; i++)
        for (int k = 0; k < MOST; k++) stayed += old[i] == new[k];
    expect_between(stayed, 0.84 * MOST, 0.94 * MOST);
    discard(before);
    discard(after);
}

static void ignore(void *unused) { (void)unused; }

static frame *await_order(frame_reader *reader, const frame_order *order) {
    frame *result = NULL;
    eventually(frame_reader_collect(reader, order, &result, &(fault){0}));
    assert_non_null(result);
    return result;
}

TEST(equal_orders_share_one_encoding) {
    registry *all = sample_registry(NULL);
    session *source = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    sample_outcome(source);
    frame_reader *reader = NULL;
    assert_int_equal(frame_reader_start(&reader, &(fault){0}), DRENCH_OK);
    const session_watcher watcher = {.changed = ignore};
    const frame_wish wish = {source, 3, {.compact = true}, NULL}, other = {source, 3, {.max_particles = 5}, NULL};
    frame_order *first = frame_reader_order(reader, &wish, &watcher),
                *second = frame_reader_order(reader, &wish, &watcher);
    frame_order *different = frame_reader_order(reader, &other, &watcher);
    frame_reader_release(reader, first);
    const frame *shared = await_order(reader, second);
    frame_order *late = frame_reader_order(reader, &wish, &watcher);
    assert_ptr_equal(await_order(reader, late), shared);
    assert_ptr_not_equal(await_order(reader, different), shared);
    frame_reader_release(reader, second);
    frame_reader_release(reader, late);
    frame_reader_release(reader, different);
    frame_reader_destroy(reader);
    session_release(source);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compact_particle_is_seven_bytes_and_decodes_closely),
        cmocka_unit_test(max_particles_gives_that_many_whole_rows_in_either_encoding),
        cmocka_unit_test(the_same_particles_are_chosen_as_others_come_and_go),
        workspace_test(equal_orders_share_one_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
