/* Every cut, flipped bit, failed allocation and failed read, on a pack, its patch and its
 * updates. */
#include "base/system.h"
#include "packager/live/log.h"
#include "packager/read/verify.h"
#include "tests/runtime/ledger.h"
#include "tests/runtime/tour.h"

#include <unistd.h>

enum { BASE, PATCH, FILE_COUNT };
enum { HANG_SECONDS = 600 };

static test_pack files[FILE_COUNT];

static int set_up(void **unused)
{
    alarm(HANG_SECONDS);
    pack_every_type(&files[BASE], &files[PATCH]);
    return 0;
}

static int tear_down(void **unused)
{
    test_pack_free(&files[PATCH]);
    test_pack_free(&files[BASE]);
    return 0;
}

/* Opens the base and mounts the patch if `top` is PATCH. Tours the pack if that went well. */
static kea_status visit(tour *log, size_t top, test_source source)
{
    ledger book = {0};
    kea_options options = ledger_options(&book);
    kea_pack *pack;
    kea_status status = test_pack_try_open(&files[BASE], source, &options, &pack);
    if (status == KEA_OK && top == PATCH)
        status = test_pack_mount(&files[PATCH], source, pack);
    log->count = 0;
    if (status == KEA_OK)
        tour_pack(log, pack);
    kea_close(pack);
    assert_int_equal(book.held, 0);
    return status;
}

/* The first function that succeeded with another answer than the sound pack's, or NULL. */
static const char *first_lie(const tour *log, const tour *truth, bool index_is_checked)
{
    for (size_t i = 0; i < log->count; i++) {
        const answer *got = &log->answers[i], *right = &truth->answers[i];
        if (got->status == KEA_OK && (index_is_checked || got->guard == FROM_RECORD) &&
            (right->status != KEA_OK || got->hash != right->hash))
            return got->function;
    }
    return NULL;
}

static bool verifies(size_t top)
{
    const char *paths[] = {files[BASE].path, files[PATCH].path};
    kp_diag diag = {0};
    kp_reader reader;
    bool ok =
        kp_reader_open_stack(&reader, &(kp_strings){paths, top + 1}, false, &diag) &&
        kp_verify_pack(&reader, &(kp_verify_options){.jobs = 1}, &(kp_verify_result){0}, &diag);
    assert_int_equal(ok, diag.errors == 0);
    kp_reader_close(&reader);
    kp_diag_free(&diag);
    return ok;
}

static void the_sample_has_what_the_other_tests_rely_on(void **unused)
{
    kea_pack *pack = test_pack_open(&files[BASE], FROM_MEMORY, NULL);
    size_t count;
    for (uint64_t type = KEA_TYPE_BITMAP; type <= KEA_TYPE_SSWM; type++) {
        const uint64_t id[2] = {0, type};
        assert_int_equal(kea_assets_of_type(pack, (const AssetTypeID *)id, NULL, 0, &count), 0);
        assert_int_not_equal(count, 0);
    }
    assert_int_equal(kea_asset_count(pack), KP_COUNT(every_name) - 2);
    kea_asset text = must_find(pack, "text");
    assert_true(text.stored_size < text.size);
    assert_asset_text(pack, "old", "removed");
    assert_int_equal(test_pack_mount(&files[PATCH], FROM_MEMORY, pack), KEA_OK);
    text = must_find(pack, "text");
    assert_true(text.file == PATCH && text.stored_size < text.size);
    assert_asset_text(pack, "new", "added");
    assert_int_equal(kea_find_name(pack, "old", &text), KEA_NOT_FOUND);
    kea_close(pack);
    assert_true(verifies(BASE) && verifies(PATCH));
}

static void flip(test_pack *file, int descriptor, size_t bit)
{
    file->bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
    assert_int_equal(kp_write_some_at(descriptor, bit / 8, &file->bytes[bit / 8], 1), 1);
}

/* One bit of each byte also goes the other ways in. They share all but a few lines with memory. */
static void flip_each_bit(size_t damaged)
{
    static tour truth[FILE_COUNT][SOURCE_COUNT], log;
    test_pack *file = &files[damaged];
    int descriptor = kp_open_descriptor(file->path, KP_OPEN_EXISTING);
    for (size_t top = damaged; top < FILE_COUNT; top++)
        for (test_source source = 0; source < SOURCE_COUNT; source++)
            assert_int_equal(visit(&truth[top][source], top, source), KEA_OK);
    for (size_t bit = 0; bit < file->size * 8; bit++) {
        flip(file, descriptor, bit);
        if (verifies(damaged))
            fail_msg("verify passes %s with bit %zu flipped", file->name, bit);
        for (size_t top = damaged; top < FILE_COUNT; top++)
            for (test_source source = 0; source < SOURCE_COUNT; source++) {
                if (bit % 8 != bit / 8 % 8 && (source != FROM_MEMORY || top != damaged))
                    continue;
                visit(&log, top, source);
                const char *lie =
                    first_lie(&log, &truth[top][source], top == PATCH || source == FROM_IO);
                if (lie)
                    fail_msg("%s is wrong with bit %zu of %s flipped", lie, bit, file->name);
            }
        flip(file, descriptor, bit);
    }
    kp_close_descriptor(descriptor);
    assert_true(verifies(damaged));
}

static void no_flipped_bit_of_a_pack_passes(void **unused)
{
    flip_each_bit(BASE);
}

static void no_flipped_bit_of_a_patch_passes(void **unused)
{
    flip_each_bit(PATCH);
}

static void no_cut_passes(void **unused)
{
    static tour log;
    for (size_t top = 0; top < FILE_COUNT; top++) {
        test_pack *file = &files[top], whole = *file;
        while (file->size--) {
            /* A copy of just that size, so that ASan sees a read past the cut. */
            file->bytes = memcpy(malloc(file->size + !file->size), whole.bytes, file->size);
            assert_int_equal(truncate(file->path, (off_t)file->size), 0);
            assert_false(verifies(top));
            for (test_source source = 0; source < SOURCE_COUNT; source++)
                assert_int_equal(visit(&log, top, source),
                                 file->size < KEA_MAGIC_SIZE ? KEA_NOT_A_PACK : KEA_DAMAGED);
            free(file->bytes);
        }
        *file = whole;
        put_file(file, file->name, file->bytes, file->size);
    }
}

typedef struct stream {
    kea_io whole;
    size_t *reads, failing; /* which read fails, counting from 1 */
    size_t closes;
} stream;

static kea_status read_stream(void *context, uint64_t offset, void *buffer, size_t length)
{
    stream *from = context;
    if (++*from->reads != from->failing)
        return from->whole.read(from->whole.context, offset, buffer, length);
    memset(buffer, 0xa5, length);
    return KEA_IO_ERROR;
}

static void close_stream(void *context)
{
    ((stream *)context)->closes++;
}

/* Tours the base, then the stack. A failure to open or mount is counted, and tried again. */
static size_t tour_despite(tour logs[FILE_COUNT], ledger *book, size_t *reads, size_t failing_read,
                           kea_status failure)
{
    kea_options options = ledger_options(book);
    stream streams[FILE_COUNT];
    kea_pack *pack = NULL;
    size_t failures = 0;
    for (size_t top = 0; top < FILE_COUNT; top++) {
        streams[top] = (stream){test_pack_io(&files[top]), reads, failing_read};
        kea_io io = {files[top].size, &streams[top], read_stream, close_stream};
        kea_status status;
        while ((status = top ? kea_mount_io(pack, &io) : kea_open_io(&io, &options, &pack))) {
            assert_int_equal(status, failure);
            assert_int_equal(++failures, 1);
        }
        logs[top].count = 0;
        tour_pack(&logs[top], pack);
    }
    kea_close(pack);
    assert_int_equal(book->held, 0);
    assert_true(streams[BASE].closes == 1 && streams[PATCH].closes == 1);
    return failures;
}

/* Exactly one call reports the failure, and every other answers as ever. */
static void fail_in_turn(kea_status failure)
{
    static tour truth[FILE_COUNT], logs[FILE_COUNT];
    ledger clean = {0};
    size_t clean_reads = 0;
    tour_despite(truth, &clean, &clean_reads, 0, failure);
    size_t turns = failure == KEA_IO_ERROR ? clean_reads : clean.allocations;
    assert_true(turns > KP_COUNT(every_name));
    for (size_t turn = 1; turn <= turns; turn++) {
        ledger book = {.failing = failure == KEA_IO_ERROR ? 0 : turn};
        size_t reads = 0;
        size_t failures = tour_despite(logs, &book, &reads, book.failing ? 0 : turn, failure);
        for (size_t top = 0; top < FILE_COUNT; top++) {
            assert_null(first_lie(&logs[top], &truth[top], true));
            for (size_t i = 0; i < logs[top].count; i++)
                if (logs[top].answers[i].status != truth[top].answers[i].status) {
                    assert_int_equal(logs[top].answers[i].status, failure);
                    failures++;
                }
        }
        assert_int_equal(failures, 1);
    }
}

static void each_allocation_can_fail(void **unused)
{
    fail_in_turn(KEA_OUT_OF_MEMORY);
}

static void each_read_can_fail(void **unused)
{
    fail_in_turn(KEA_IO_ERROR);
}

/* The patch as the base's updates, `count` times over. */
static kp_buffer updates_of(uint64_t series, size_t count)
{
    kp_buffer log = {0};
    while (count--) {
        kp_fill_frame(kp_append_zeros(&log, KEA_FRAME_SIZE), series,
                      kp_load_digest(files[BASE].bytes + KEA_HEADER_FINGERPRINT),
                      files[PATCH].bytes, files[PATCH].size);
        kp_append(&log, files[PATCH].bytes, files[PATCH].size);
    }
    return log;
}

static void put_updates(const void *bytes, size_t size)
{
    put_file(&files[BASE], "base.kea" KEA_LOG_SUFFIX, bytes, size);
}

/* Either all of the patch is taken in, or none. */
static kea_status refresh_with(const void *bytes, size_t size)
{
    kea_pack *pack = test_pack_open(&files[BASE], FROM_FILE, NULL);
    size_t changed;
    put_updates(bytes, size);
    kea_status status = kea_refresh(pack, &changed);
    assert_int_equal(changed, status == KEA_OK ? 4 : 0);
    assert_asset_text(pack, changed ? "new" : "old", changed ? "added" : "removed");
    kea_close(pack);
    return status;
}

static void no_flipped_bit_of_an_update_passes(void **unused)
{
    kp_buffer log = updates_of(1, 1);
    for (size_t at = 0; at < log.size; at++) {
        log.data[at] = (char)(log.data[at] ^ 1 << at % 8);
        assert_int_equal(refresh_with(log.data, log.size), KEA_DAMAGED);
        log.data[at] = (char)(log.data[at] ^ 1 << at % 8);
    }
    kp_buffer_free(&log);
}

/* Only the first update is sure to be whole. A later one may be on its way. */
static void a_cut_update_is_left_for_later(void **unused)
{
    kp_buffer log = updates_of(1, 2);
    for (size_t size = 0; size <= log.size; size++)
        assert_int_equal(refresh_with(log.data, size), size < log.size / 2 ? KEA_DAMAGED : KEA_OK);
    kp_buffer_free(&log);
}

/* Makes each allocation fail in turn, until the refresh needs no more. */
static void refresh_despite_failures(kea_pack *pack, ledger *book, size_t expected)
{
    static tour before, after;
    size_t changed, turn = 0;
    before.count = 0;
    tour_pack(&before, pack);
    for (;;) {
        book->failing = book->allocations + ++turn;
        kea_status status = kea_refresh(pack, &changed);
        book->failing = 0;
        if (status == KEA_OK)
            break;
        assert_int_equal(status, KEA_OUT_OF_MEMORY);
        after.count = 0;
        tour_pack(&after, pack);
        assert_memory_equal(after.answers, before.answers, before.count * sizeof(answer));
    }
    assert_int_equal(changed, expected);
}

static void each_allocation_of_a_refresh_can_fail(void **unused)
{
    ledger book = {0};
    kea_options options = ledger_options(&book);
    kea_pack *pack = test_pack_open(&files[BASE], FROM_FILE, &options);
    const size_t series[] = {1, 1, 2}, counts[] = {1, 2, 1}, changes[] = {4, 0, 0};
    for (size_t i = 0; i < KP_COUNT(series); i++) {
        kp_buffer log = updates_of(series[i], counts[i]);
        put_updates(log.data, log.size);
        refresh_despite_failures(pack, &book, changes[i]);
        kp_buffer_free(&log);
    }
    pack_sku(&files[BASE], "base"); /* with the patch's two edits, and without its swap */
    refresh_despite_failures(pack, &book, 2);
    kea_close(pack);
    assert_int_equal(book.held, 0);
}

/* An add-on that takes any base is still mounted once its base has been built anew. */
static void each_allocation_of_mounting_again_can_fail(void **unused)
{
    pack_sku(&files[BASE], "base");
    pack_sku(&files[PATCH], "extra");
    for (test_source source = 0; source < SOURCE_COUNT; source++) {
        ledger book = {0};
        kea_options options = ledger_options(&book);
        kea_pack *pack = test_pack_open(&files[BASE], FROM_FILE, &options);
        assert_int_equal(test_pack_mount(&files[PATCH], source, pack), KEA_OK);
        put_file(&files[BASE], "assets/old", "edited", 1 + source);
        pack_sku(&files[BASE], "base");
        refresh_despite_failures(pack, &book, 1);
        assert_asset_text(pack, "new", "added");
        kea_close(pack);
        assert_int_equal(book.held, 0);
    }
}

#define ON_SAMPLE(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

RUN_TESTS(ON_SAMPLE(the_sample_has_what_the_other_tests_rely_on),
          ON_SAMPLE(no_flipped_bit_of_a_pack_passes), ON_SAMPLE(no_flipped_bit_of_a_patch_passes),
          ON_SAMPLE(no_cut_passes), ON_SAMPLE(each_allocation_can_fail),
          ON_SAMPLE(each_read_can_fail), ON_SAMPLE(no_flipped_bit_of_an_update_passes),
          ON_SAMPLE(a_cut_update_is_left_for_later),
          ON_SAMPLE(each_allocation_of_a_refresh_can_fail),
          ON_SAMPLE(each_allocation_of_mounting_again_can_fail))
