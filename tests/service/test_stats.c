/* GET /v1/sessions/ID/stats, for a run whose stats take many blocks to send. */
#include "record/recording/stats_csv.h"
#include "support/expect.h"
#include "support/service.h"

#include <stdlib.h>

enum { FRAMES = 2001 };

static const char SCENE[] =
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 2, \"fps\": 1000}}";

static const char *recording_of(const char *session_path) {
    return web_format("data/sessions/%s/recording.drench", strrchr(session_path, '/') + 1);
}

TEST(the_streamed_stats_are_those_of_the_recording) {
    const char *path = service_create(SCENE, "pace=fast&paused=true");
    web_expect(200, "POST", web_format("%s/step?frames=1500", path), NULL);
    web_expect(200, "PATCH", web_format("%s/scene", path),
               "{\"probes\": {\"late\": {\"type\": \"depth\", \"at\": [0.5, 0.5]}}}");
    web_expect(200, "POST", web_format("%s/resume", path), NULL);
    service_outcome(path);

    const web_answer *list = web_expect(200, "GET", web_format("%s/stats", path), NULL);
    assert_int_equal(cJSON_GetArraySize(list->json), FRAMES);
    int number = 0;
    for (const cJSON *row = list->json->child; row; row = row->next)
        assert_int_equal(cJSON_GetObjectItem(row, "frame")->valueint, number++);

    const web_answer *table = web_expect(200, "GET", web_format("%s/stats?format=csv", path), NULL);
    assert_string_equal(web_header(table, "Transfer-Encoding"), "chunked");
    assert_mentions(table->body, ",probes.late\n0,0,");
    assert_mentions(table->body, ",\n1501,");
    assert_mentions(table->body, ",0\n1502,");
    recording *file = NULL;
    fault why;
    FILE *out = fopen("stats.csv", "we");
    assert_int_equal(recording_open(recording_of(path), RECORDING_READ, &file, &why), DRENCH_OK);
    assert_int_equal(stats_csv_write(file, out, &why), DRENCH_OK);
    recording_close(file);
    fclose(out);
    char *wanted = workspace_read("stats.csv", NULL);
    assert_string_equal(table->body, wanted);
    free(wanted);
}

/* A row is mended from its frame, so the frame is damaged too. */
TEST(a_damaged_row_is_refused_or_breaks_the_transfer) {
    const char *path = service_create(SCENE, "pace=fast"), *table = web_format("%s/stats?format=csv", path);
    service_outcome(path);
    workspace_sql(recording_of(path), "UPDATE stats SET json = replace(json, ':1900,', ':71900,') WHERE frame = 1900");
    assert_mentions(web_expect(200, "GET", table, NULL)->body, "\n1900,1.9,");
    workspace_sql(recording_of(path), "UPDATE frames SET data = x'00' WHERE frame = 1900");
    const web_answer *list = web_ask("GET", web_format("%s/stats", path), "", NULL);
    assert_true(list->is_cut_off);
    assert_mentions(list->body, "{\"frame\":1000,");
    assert_null(strstr(list->body, "71900"));
    assert_mentions(web_expect(500, "GET", table, NULL)->body, "damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(the_streamed_stats_are_those_of_the_recording),
        service_test(a_damaged_row_is_refused_or_breaks_the_transfer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
