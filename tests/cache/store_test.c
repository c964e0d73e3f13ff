/* The cache's store, through cache.h. Two kp_caches on one folder exclude each other as two
 * processes do, so only the tests of kills and races need to fork. */
#include "base/output.h"
#include "base/table.h"
#include "base/threads.h"
#include "base/tree.h"
#include "packager/cache/cache.h"
#include "tests/support/unit.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

#define NO_LIMIT UINT64_MAX

static char folder[4096];
static _Thread_local kp_diag diag;

static kp_cache *reopen(void)
{
    return kp_open_cache(folder, false, NULL);
}

static kp_cache *open_new(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/storeXXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    return reopen();
}

static void finish(kp_cache *cache, uint64_t limit)
{
    assert_true(kp_finish_cache_request(cache, limit, &diag));
}

static kp_digest key_of(uint64_t n)
{
    return kp_digest_of(&n, sizeof n);
}

/* Item `n` has a version as its note, and a blob that follows from both. */
static kp_buffer blob_of(uint64_t n, uint64_t version, size_t size)
{
    kp_buffer blob = {0};
    for (uint64_t seed = n * 1000 + version; blob.size < size;)
        kp_append(&blob, &(uint64_t){next_random(&seed)}, sizeof seed);
    kp_truncate(&blob, size);
    return blob;
}

static bool add(kp_cache *cache, uint64_t n, uint64_t version, size_t size)
{
    kp_buffer blob = blob_of(n, version, size);
    kp_cache_entry entry = {key_of(n), &version, sizeof version, blob.data, blob.size};
    bool ok = kp_cache_add(cache, &entry, 1, &diag);
    kp_buffer_free(&blob);
    return ok;
}

/* 0 if the item is absent or lost. Wrong bytes end the process, on whatever thread. */
static uint64_t version_of(kp_cache *cache, uint64_t n)
{
    uint32_t item = kp_cache_find(cache, key_of(n));
    kp_buffer got = {0};
    uint64_t version = 0;
    if (item != KP_NONE && kp_read_blob(cache, item, &got)) {
        kp_cached cached = kp_cache_at(cache, item);
        memcpy(&version, cached.note, sizeof version);
        kp_buffer blob = blob_of(n, version, cached.blob_size);
        if (got.size != blob.size || memcmp(got.data, kp_buffer_text(&blob), got.size) != 0)
            abort();
        kp_buffer_free(&blob);
    }
    kp_buffer_free(&got);
    return version;
}

static bool list_file(void *paths, const kp_tree_entry *entry)
{
    if (strstr(entry->leaf, ".keacache"))
        kp_pool_add(paths, entry->leaf, strlen(entry->leaf));
    return false;
}

static kp_pool list_files(void)
{
    kp_pool leaves = {0};
    assert_true(kp_walk_tree(folder, list_file, &leaves, &diag));
    return leaves;
}

static size_t count_files(void)
{
    kp_pool leaves = list_files();
    size_t count = leaves.strings.count;
    kp_pool_free(&leaves);
    return count;
}

static bool collect(void *buffer, const void *bytes, size_t size, kp_diag *unused)
{
    (void)unused;
    kp_append(buffer, bytes, size);
    return true;
}

static void check_blobs_in_parts(kp_cache *cache)
{
    kp_buffer blob = blob_of(0, 1, 900000), got = {0};
    kp_cache_entry entries[] = {{key_of(0), &(uint64_t){1}, 8, blob.data + 700000, 100000},
                                {key_of(1)},
                                {key_of(2), .blob = blob.data + 800000, .blob_size = 100000}};
    assert_true(add(cache, 3, 1, 10) && kp_append_blob(cache, blob.data + 1, 800000, &diag));
    kp_drop_blob(cache);
    assert_true(kp_append_blob(cache, blob.data, 699990, &diag) &&
                kp_cache_leave(cache, key_of(4), &(uint64_t){1}, 8, &diag) &&
                kp_append_blob(cache, blob.data + 699990, 10, &diag) &&
                kp_cache_add(cache, entries, 3, &diag));
    uint32_t items[] = {entries[0].item, entries[1].item, entries[2].item};
    assert_true(kp_stream_blobs(cache, &(kp_indices){items, 3}, 2, collect, &got, &diag));
    assert_int_equal(got.size, blob.size);
    assert_memory_equal(got.data, blob.data, blob.size);
    assert_true(version_of(cache, 0) && version_of(cache, 3) && !version_of(cache, 4));
    finish(cache, NO_LIMIT);
    assert_true(version_of(cache, 0));
    kp_close_cache(cache);
    kp_buffer_free(&blob);
    kp_buffer_free(&got);
}

static void blobs_come_back_from_the_disk_and_from_memory(void **state)
{
    (void)state;
    check_blobs_in_parts(kp_open_cache(NULL, false, NULL));
    check_blobs_in_parts(open_new());
    kp_cache *cache = kp_open_cache(folder, true, NULL);
    assert_true(version_of(cache, 0) && version_of(cache, 4));
    assert_true(kp_begin_work(cache, 1, &diag) && add(cache, 0, 2, 50) &&
                kp_end_work(cache, 1, &diag));
    finish(cache, 0);
    assert_int_equal(version_of(cache, 0), 2);
    kp_close_cache(cache);
    cache = reopen();
    assert_int_equal(version_of(cache, 0), 1);
    assert_int_equal(count_files(), 1);
    kp_close_cache(cache);
}

static atomic_bool is_cancelled;

static void cancel(void)
{
    is_cancelled = true;
}

static void a_subject_excludes_only_other_processes(void **state)
{
    (void)state;
    kp_cache *first = open_new(), *second = kp_open_cache(folder, false, cancel);
    bool has_begun;
    assert_true(kp_begin_work(first, 7, &diag) && kp_begin_work(first, 7, &diag));
    assert_true(add(first, 1, 1, 100) && kp_end_work(first, 7, &diag));
    kp_cache_watch_cancel(second, (kp_progress){.cancelled = &is_cancelled});
    assert_false(kp_begin_work(second, 7, &diag));
    assert_string_equal(diag.messages.items[0].cause, "the request was cancelled");
    kp_diag_free(&diag);
    assert_true(kp_try_begin_work(second, 8, &has_begun, &diag) && has_begun);
    assert_true(version_of(second, 1) && kp_end_work(second, 8, &diag));

    /* Clearing spares the file that is being written. */
    finish(second, 0);
    assert_true(add(first, 2, 1, 100) && kp_end_work(first, 7, &diag) && add(first, 3, 1, 100));
    finish(first, NO_LIMIT);
    assert_true(kp_begin_work(second, 7, &diag));
    assert_true(version_of(second, 1) && version_of(second, 2) && version_of(second, 3));
    finish(second, 0);
    assert_int_equal(count_files(), 0);
    assert_true(!version_of(first, 1) && add(first, 1, 2, 100) && version_of(first, 1) == 2);
    kp_close_cache(first);
    kp_close_cache(second);
}

enum { SUBJECTS = 150, ITEMS_IN_SUBJECT = 8 };

static bool work_on(void *cache, size_t turn, unsigned worker)
{
    uint64_t subject = turn / 2;
    bool ok = kp_begin_work(cache, subject, &diag);
    for (uint64_t n = subject * ITEMS_IN_SUBJECT; ok && n < (subject + 1) * ITEMS_IN_SUBJECT; n++) {
        ok = version_of(cache, n) || (add(cache, n, 1 + worker, n) && version_of(cache, n));
        kp_cache_retire(cache, key_of(n / 2).low);
    }
    return ok && kp_end_work(cache, subject, &diag);
}

static void threads_add_and_read_at_once(void **state)
{
    (void)state;
    kp_cache *cache = open_new();
    assert_true(kp_for_each(2 * SUBJECTS, 4, work_on, cache));
    kp_close_cache(cache);
    cache = reopen();
    for (uint64_t n = 0; n < SUBJECTS * ITEMS_IN_SUBJECT; n++)
        assert_true(version_of(cache, n));
    assert_int_equal(count_files(), 1);
    kp_close_cache(cache);
}

#ifdef _WIN32
NOT_ON_WINDOWS(processes_do_each_subject_once, "it forks")
NOT_ON_WINDOWS(a_killed_process_blocks_nothing, "it forks")
#else
static void processes_do_each_subject_once(void **state)
{
    (void)state;
    enum { PROCESSES = 3 };
    kp_close_cache(open_new());
    for (size_t i = 0; i < PROCESSES; i++) {
        if (fork() != 0)
            continue;
        kp_cache *cache = reopen();
        bool ok = true;
        for (size_t turn = 0; ok && turn < SUBJECTS; turn++)
            ok = work_on(cache, (turn + i * 5) % SUBJECTS * 2, 0);
        _exit(!ok || !kp_finish_cache_request(cache, NO_LIMIT, &diag));
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
    kp_cache *cache = reopen();
    assert_int_equal(kp_measure_cache(cache).items, SUBJECTS * ITEMS_IN_SUBJECT);
    assert_in_range(count_files(), 1, PROCESSES);
    kp_close_cache(cache);
}

static void a_killed_process_blocks_nothing(void **state)
{
    (void)state;
    kp_cache *cache = open_new();
    if (fork() == 0) {
        if (work_on(cache, 0, 0) && kp_begin_work(cache, 1, &diag))
            add(cache, 8, 1, 100000);
        raise(SIGKILL);
    }
    wait(NULL);
    assert_int_equal(count_files(), 2);
    assert_true(kp_begin_work(cache, 1, &diag));
    assert_int_equal(kp_cache_find(cache, key_of(8)), KP_NONE);
    assert_int_equal(count_files(), 0);
    kp_close_cache(cache);
}
#endif

/* False once `at` is past the end. */
static bool damage(bool is_journal, size_t at)
{
    kp_pool leaves = list_files();
    kp_buffer file = {0};
    KP_EACH (leaf, &leaves.strings) {
        const char *path = kp_arena_format(&leaves.arena, "%s/%s", folder, *leaf);
        if (!strstr(*leaf, "journal") == is_journal || !kp_read_file(path, NULL, &file, &diag) ||
            at >= file.size)
            continue;
        file.data[at] ^= 0x40;
        assert_true(kp_write_file(path, file.data, file.size, &diag));
    }
    bool is_damaged = at < file.size;
    kp_buffer_free(&file);
    kp_pool_free(&leaves);
    return is_damaged;
}

static void any_byte_may_be_damaged(void **state)
{
    (void)state;
    kp_close_cache(open_new());
    for (int is_journal = 0; is_journal < 2; is_journal++) {
        for (size_t at = 0, is_damaged = true; is_damaged; at++) {
            kp_cache *writer = reopen();
            assert_true(kp_begin_work(writer, 0, &diag) && add(writer, 1, 1, 20) &&
                        kp_end_work(writer, 0, &diag));
            assert_true(is_journal || kp_save_cache(writer, &diag));
            is_damaged = damage(is_journal, at);
            kp_cache *reader = reopen();
            assert_true(kp_begin_work(reader, 0, &diag));
            assert_int_equal(version_of(reader, 1), !is_damaged);
            assert_int_equal(kp_cache_find(reader, key_of(1)) == KP_NONE, is_damaged);
            kp_close_cache(writer);
            finish(reader, 0);
            assert_int_equal(count_files(), 0);
            kp_close_cache(reader);
        }
    }
}

static void joining_keeps_the_newest_of_each_key(void **state)
{
    (void)state;
    kp_cache *cache = open_new();
    assert_true(add(cache, 0, 1, 10) && add(cache, 1, 1, 10) && kp_save_cache(cache, &diag));
    assert_true(kp_cache_leave(cache, key_of(0), &(uint64_t){2}, 8, &diag) &&
                add(cache, 2, 1, 1 << 20) && kp_save_cache(cache, &diag));
    for (uint64_t version = 1; version < 40; version++)
        assert_true(add(cache, 3, version, 10) && kp_save_cache(cache, &diag));
    uint32_t item = kp_cache_find(cache, key_of(1));
    finish(cache, NO_LIMIT);
    assert_int_equal(count_files(), 2);
    assert_int_equal(kp_cache_generation(cache), 0);
    assert_true(kp_cache_holds(cache, item) && version_of(cache, 1));
    kp_close_cache(cache);
    cache = reopen();
    assert_int_equal(version_of(cache, 0), 2);
    assert_int_equal(version_of(cache, 3), 39);
    kp_close_cache(cache);
}

static void many_requests_leave_little_memory_and_few_files(void **state)
{
    (void)state;
    enum { REQUESTS = ROUNDS(10000), KEPT = 100, EACH = 2 };
    kp_cache *cache = open_new();
    for (uint64_t n = 0; n < KEPT; n++)
        assert_true(add(cache, n, 1, 100));
    for (uint64_t n = KEPT; n < KEPT + REQUESTS * EACH; n += EACH) {
        for (uint64_t i = n; i < n + EACH; i++) {
            assert_true(add(cache, i, 1, 400));
            kp_cache_retire(cache, key_of(i).low);
        }
        finish(cache, NO_LIMIT);
        assert_in_range(kp_measure_cache(cache).memory, 1, 1 << 19);
        assert_in_range(kp_measure_cache(cache).files, 1, 45);
    }
    assert_in_range(kp_cache_generation(cache), 1, REQUESTS / 100);
    for (uint64_t n = 0; n < KEPT; n++)
        assert_true(version_of(cache, n));
    kp_close_cache(cache);
    cache = reopen();
    assert_int_equal(kp_measure_cache(cache).items, KEPT + REQUESTS * EACH);
    assert_in_range(count_files(), 1, 45);
    kp_close_cache(cache);
}

RUN_TESTS(TEST(blobs_come_back_from_the_disk_and_from_memory),
          TEST(a_subject_excludes_only_other_processes), TEST(threads_add_and_read_at_once),
          TEST(processes_do_each_subject_once), TEST(a_killed_process_blocks_nothing),
          TEST(any_byte_may_be_damaged), TEST(joining_keeps_the_newest_of_each_key),
          TEST(many_requests_leave_little_memory_and_few_files))
