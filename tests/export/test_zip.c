/* Archives, as Python's zipfile reads them. */
#include "export/output/zip.h"
#include "support/workspace.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static fault why;
static const char ZEROS[1 << 20];

/* `check` is a Python expression of the ZipFile z. */
static void assert_zipfile_finds(const char *check) {
    const char *python = getenv("PYTHON");
    if (!python) python = "python3";
    pid_t child = fork();
    if (child == 0) {
        execlp(python, python, "-c", "import sys, zipfile; z = zipfile.ZipFile('a.zip'); assert eval(sys.argv[1])",
               check, NULL);
        _exit(1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static zip *begin(FILE *target, zip_manner manner) {
    zip *packer = NULL;
    assert_non_null(target);
    assert_int_equal(zip_create(target, manner, &packer, &why), DRENCH_OK);
    return packer;
}

static void finish(zip *packer, FILE *target) {
    assert_int_equal(zip_finish(packer, &why), DRENCH_OK);
    zip_destroy(packer);
    assert_int_equal(fclose(target), 0);
}

static void a_repeatable_one_has_these_very_bytes(void **state) {
    (void)state;
#define EXTRAS "UT\1\0\0ux\13\0\1\4\0\0\0\0\4\0\0\0\0"
#define CHECK "\x26\x39\xf4\xcb" /* 0xcbf43926, the CRC-32 of "123456789" */
    static const char EXPECTED[] =
        "PK\3\4\12\0\10\0\0\0\0\0!\0\0\0\0\0\11\0\0\0\11\0\0\0\1\0\24\0a" EXTRAS "123456789"
        "PK\7\10" CHECK "\11\0\0\0\11\0\0\0"
        "PK\1\2\12\3\12\0\10\0\0\0\0\0!\0" CHECK "\11\0\0\0\11\0\0\0\1\0\24\0"
        "\0\0\0\0\0\0\0\0\244\201\0\0\0\0a" EXTRAS "PK\5\6\0\0\0\0\1\0\1\0C\0\0\0L\0\0\0\0\0";
    FILE *target = fopen("a.zip", "w");
    zip *packer = begin(target, ZIP_REPEATABLE);
    fputs("123456789", zip_add(packer, "a", 9));
    finish(packer, target);
    size_t size = 0;
    char *bytes = workspace_read("a.zip", &size);
    assert_int_equal(size, sizeof EXPECTED - 1);
    assert_memory_equal(bytes, EXPECTED, size);
    free(bytes);
    assert_zipfile_finds("z.read('a') == b'123456789'");
}

/* Leaves a hole for each run of zeros, so that a large archive takes no disk. */
static ssize_t write_sparsely(void *file, const char *bytes, size_t size) {
    bool is_blank = size <= sizeof ZEROS && memcmp(bytes, ZEROS, size) == 0;
    bool is_done = is_blank ? fseeko(file, (off_t)size, SEEK_CUR) == 0 : fwrite(bytes, 1, size, file) == size;
    return is_done ? (ssize_t)size : 0;
}

static void sizes_and_offsets_may_pass_4_gib(void **state) {
    (void)state;
    enum { PIECES = 4097 };
    FILE *file = fopen("a.zip", "w"),
         *target = fopencookie(file, "w", (cookie_io_functions_t){.write = write_sparsely});
    zip *packer = begin(target, ZIP_REPEATABLE);
    FILE *out = zip_add(packer, "large", PIECES * (int64_t)sizeof ZEROS);
    for (int i = 0; i < PIECES; i++) fwrite(ZEROS, 1, sizeof ZEROS, out);
    fputs("end", zip_add(packer, "after", 3));
    finish(packer, target);
    assert_int_equal(fclose(file), 0);
    assert_zipfile_finds("z.getinfo('large').file_size == z.getinfo('large').compress_size == 4097 << 20 and "
                         "z.open('large').read(9) == bytes(9) and z.read('after') == b'end'");
}

static void a_download_may_have_over_65535_entries(void **state) {
    (void)state;
    FILE *target = fopen("a.zip", "w");
    zip *packer = begin(target, ZIP_DOWNLOAD);
    fwrite(ZEROS, 1, sizeof ZEROS, zip_add(packer, "zeros", ZIP_SIZE_UNKNOWN));
    zip_add(packer, "empty", ZIP_SIZE_UNKNOWN);
    for (int i = 0; i < 65536; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        fputs(name, zip_add(packer, name, ZIP_SIZE_UNKNOWN));
    }
    finish(packer, target);
    assert_zipfile_finds("len(z.namelist()) == 65538 and z.read('65535') == b'65535' and z.read('empty') == b'' and "
                         "z.read('zeros') == bytes(1 << 20) and z.getinfo('zeros').compress_size < 10000");
}

static void an_entry_that_is_cut_short_fails_the_archive(void **state) {
    (void)state;
    FILE *target = fopen("a.zip", "w");
    zip *packer = begin(target, ZIP_REPEATABLE);
    fputs("1234", zip_add(packer, "a", 9));
    assert_int_equal(zip_finish(packer, &why), DRENCH_IO);
    zip_destroy(packer);
    fclose(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_repeatable_one_has_these_very_bytes),
        workspace_test(sizes_and_offsets_may_pass_4_gib),
        workspace_test(a_download_may_have_over_65535_entries),
        workspace_test(an_entry_that_is_cut_short_fails_the_archive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
