/* What a publisher does beside following edits: checks, other writers, stacks, kills and limits. */
#include "tests/live/game.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

#define PACK "out/game.kea"
#define LOG PACK KEA_LOG_SUFFIX

static const char lua[] =
    "project { name = 'game' }\n"
    "scanner('*.level', function(text, asset)\n"
    "  for name in text:gmatch 'needs (%S+)' do asset:needs(name) end\n"
    "end)\n"
    "local all = { 'start.level', 'de/**' }\n"
    "sku 'plain' { code = false, keep = all, exclude = 'secret' }\n"
    "sku 'small' { code = false, keep = all, compression = 'none', budget = '6 kB' }\n"
    "sku 'parts' { code = false, keep = { 'start.level' }, compression = 'none',\n"
    "  split = { de = 'de/**', size = '4 kB' } }\n"
    "sku 'extra' { code = false, keep = { 'b', 'secret' }, any_base = true, base = { '../base.kea' "
    "} }\n"
    "import '*.tga' { type = 'bitmap' }\n"
    "atlas 'one' { from = optional '1*.tga', size = 16 }\n"
    "atlas 'two' { from = optional '2*.tga', size = 16 }\n"
    "sku 'many' { code = false, keep = '**' }\n";

typedef struct session {
    fixture f;
    kp_pack_request request;
    kp_publisher *publisher;
    kea_pack *game;
} session;

/* Returns how many bytes it wrote. */
static json_int_t must_publish(session *s)
{
    kp_diag diag = {0};
    json_t *report = publish(&s->f, s->publisher, &diag);
    if (!report)
        fail_msg("%s", diag.messages.items->cause);
    json_int_t bytes = json_integer_value(json_object_get(report, "bytes"));
    json_decref(report);
    kp_diag_free(&diag);
    return bytes;
}

static void must_fail(fixture *f, kp_publisher *publisher, const char *words)
{
    kp_diag diag = {0};
    assert_null(publish(f, publisher, &diag));
    assert_non_null(strstr(diag.messages.items[diag.messages.count - 1].cause, words));
    kp_diag_free(&diag);
}

static void must_pack(const char *sku, const char *path)
{
    kp_diag diag = {0};
    assert_true(pack_afresh(&(kp_pack_request){sku, .path = path}, "cold", &diag));
    kp_diag_free(&diag);
}

static void make_project(session *s)
{
    assert_int_equal(enter_scratch_folder(NULL), 0);
    put(&s->f, ROOT "/keapack.lua", lua);
    put(&s->f, ASSETS "start.level", "needs a needs b");
    put(&s->f, ASSETS "a", "a");
    put(&s->f, ASSETS "b", "b");
    put(&s->f, ASSETS "secret", "secret");
    put(&s->f, ASSETS "de/hello", "hallo");
    put_image(&s->f, ASSETS "spare.tga", 4, 0);
}

static void start(session *s, kp_pack_request request)
{
    s->request = request;
    s->request.path = PACK;
    open_at(&s->f, "warm", 1);
    s->publisher = kp_open_publisher(&s->f.workspace, &s->request);
    must_publish(s);
}

static void begin(session *s, kp_pack_request request)
{
    make_project(s);
    start(s, request);
    assert_int_equal(kea_open(PACK, NULL, &s->game), KEA_OK);
    assert_int_equal(kea_refresh(s->game, NULL), KEA_OK);
}

static void end(session *s)
{
    kea_close(s->game);
    kp_close_publisher(s->publisher);
    close_fixture(&s->f);
}

static void assert_fresh(session *s)
{
    must_pack(s->request.sku, "fresh.kea");
    sight expected = look_at_file("fresh.kea");
    refresh_to(s->game, &expected);
}

static void assert_unchanged(session *s)
{
    sight expected = look_at(s->game);
    refresh_to(s->game, &expected);
}

static void edit(session *s, const char *path, const char *text)
{
    put(&s->f, path, text);
    must_publish(s);
}

static const char *repeated(session *s, char letter, size_t count)
{
    return memset(kp_arena_alloc(&s->f.arena, count + 1, 1), letter, count);
}

static void only_a_refresh_reads_the_updates(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    sight packed = look_at_file(PACK);
    edit(&s, ASSETS "a", "new");
    sight opened = look_at_file(PACK);
    assert_memory_equal(&opened, &packed, sizeof packed);
    assert_fresh(&s);
    put(&s.f, ASSETS "a", "new");
    assert_int_equal(must_publish(&s), 0);
    end(&s);
}

static void what_pack_refuses_is_not_published(void **unused)
{
    static const struct {
        kp_pack_request request;
        const char *level, *cause;
    } cases[] = {{{"plain"}, "needs secret", "barred"},
                 {{"plain"}, "needs nothing", "needs 'nothing'"},
                 {{"plain", .is_strict = true}, "needs A", "--strict"}};
    for (size_t i = 0; i < KP_COUNT(cases); i++) {
        session s = {0};
        begin(&s, cases[i].request);
        put(&s.f, ASSETS "b", "edited meanwhile");
        put(&s.f, ASSETS "start.level", cases[i].level);
        must_fail(&s.f, s.publisher, cases[i].cause);
        must_fail(&s.f, s.publisher, cases[i].cause);
        assert_unchanged(&s);
        edit(&s, ASSETS "start.level", "needs b");
        assert_fresh(&s);
        end(&s);
    }
}

static void a_budget_holds_however_slowly_the_pack_grows(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"small"});
    for (size_t size = 500; size < 6000; size += 500) {
        kp_diag got = {0}, expected = {0};
        put(&s.f, ASSETS "a", repeated(&s, 'a', size));
        json_decref(publish(&s.f, s.publisher, &got));
        pack_afresh(&(kp_pack_request){"small", .path = "fresh.kea"}, "cold", &expected);
        assert_int_equal(got.errors, expected.errors);
        assert_int_equal(got.errors, size > 4500);
        kp_diag_free(&got);
        kp_diag_free(&expected);
    }
    end(&s);
}

static void a_second_publisher_is_refused(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    kp_publisher *second = kp_open_publisher(&s.f.workspace, &s.request);
    must_fail(&s.f, second, "another keapack");
    edit(&s, ASSETS "a", "new");
    assert_fresh(&s);
    kp_close_publisher(s.publisher);
    s.publisher = second;
    edit(&s, ASSETS "a", "a");
    assert_fresh(&s);
    end(&s);
}

static void a_pack_takes_the_place_of_the_updates(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    const char *texts[] = {"a", "edited", "other"}; /* as packed, as published, and neither */
    for (size_t i = 0; i < KP_COUNT(texts); i++) {
        edit(&s, ASSETS "a", "edited");
        assert_fresh(&s);
        put(&s.f, ASSETS "a", texts[i]);
        must_pack("plain", PACK);
        assert_int_equal(kp_look(LOG, NULL), KP_ABSENT);
        assert_fresh(&s);
        edit(&s, ASSETS "b", texts[i]);
        assert_fresh(&s);
    }
    end(&s);
}

static void updates_for_another_pack_are_ignored(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    edit(&s, ASSETS "a", "edited");
    assert_fresh(&s);
    put(&s.f, ASSETS "a", "later");
    must_pack("many", "other.kea");
    sight expected = look_at_file("other.kea");
    assert_int_equal(rename("other.kea", PACK), 0);
    for (int calls = 0; calls < 16; calls++)
        assert_int_equal(kea_refresh(s.game, NULL), KEA_OK);
    refresh_to(s.game, &expected);
    end(&s);
}

static void a_cleaned_folder_loses_nothing(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    edit(&s, ASSETS "a", "edited");
    assert_fresh(&s);
    assert_int_equal(rename("out", "gone"), 0);
    assert_int_equal(rename("warm", "gone/warm"), 0);
    assert_unchanged(&s);
    edit(&s, ASSETS "b", "edited");
    assert_fresh(&s);
    end(&s);
}

static sight look_at_stack(const char *base, const char *mounted)
{
    kea_pack *pack;
    assert_int_equal(kea_open(base, NULL, &pack), KEA_OK);
    if (kp_look(mounted, NULL) == KP_FILE)
        assert_int_equal(kea_mount(pack, mounted), KEA_OK);
    sight seen = look_at(pack);
    kea_close(pack);
    return seen;
}

static void volumes_and_parts_come_and_go(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"parts"});
    const char *levels[] = {"needs de/hello needs a needs b", "needs a", "needs de/hello needs b"};
    edit(&s, ASSETS "start.level", levels[0]);
    assert_int_equal(kea_refresh(s.game, NULL), KEA_OK);
    assert_int_equal(kea_mount(s.game, "out/game.de.kea"), KEA_OK);
    for (size_t i = 0; i < KP_COUNT(levels); i++) {
        put(&s.f, ASSETS "a", repeated(&s, (char)('a' + i), 2000));
        put(&s.f, ASSETS "b", repeated(&s, (char)('A' + i), 2000));
        edit(&s, ASSETS "start.level", levels[i]);
        must_pack("parts", "fresh.kea");
        assert_int_equal(kp_look("out/game.2.kea", NULL), i == 0 ? KP_FILE : KP_ABSENT);
        sight expected = look_at_stack("fresh.kea", "fresh.de.kea");
        refresh_to(s.game, &expected);
    }
    end(&s);
}

static void a_patch_is_packed_anew(void **unused)
{
    session s = {0};
    const char *base = "base.kea";
    make_project(&s);
    must_pack("plain", base);
    start(&s, (kp_pack_request){"plain", .bases = {&base, 1}});
    assert_int_equal(kea_open(base, NULL, &s.game), KEA_OK);
    assert_int_equal(kea_mount(s.game, PACK), KEA_OK);
    edit(&s, ASSETS "a", "edited");
    assert_fresh(&s);
    edit(&s, ASSETS "start.level", "needs b");
    assert_fresh(&s);
    assert_int_equal(must_publish(&s), 0);
    end(&s);
}

static void a_mounted_addon_wins_over_the_updates(void **unused)
{
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    must_pack("plain", "base.kea");
    put(&s.f, ASSETS "b", "the add-on's");
    must_pack("extra", "extra.kea");
    const char *texts[] = {"before the mount", "after it"};
    for (size_t i = 0; i < KP_COUNT(texts); i++) {
        put(&s.f, ASSETS "a", texts[i]);
        edit(&s, ASSETS "b", texts[i]);
        if (i == 0) {
            assert_fresh(&s);
            assert_int_equal(kea_mount(s.game, "extra.kea"), KEA_OK);
        }
        must_pack("plain", "fresh.kea");
        sight expected = look_at_stack("fresh.kea", "extra.kea");
        refresh_to(s.game, &expected);
    }
    end(&s);
}

/* Pages come and go, and equal images share a place. The updates are started anew on the way. */
static void atlases_follow_their_images(void **unused)
{
    static const char *const names[] = {"1a.tga", "1b.tga", "1c.tga", "2a.tga", "2b.tga"};
    session s = {0};
    uint64_t seed = 1;
    make_project(&s);
    for (size_t i = 0; i < KP_COUNT(names); i++)
        put_image(&s.f, kp_arena_format(&s.f.arena, ASSETS "%s", names[i]), 8, 0);
    start(&s, (kp_pack_request){"plain"});
    assert_int_equal(kea_open(PACK, NULL, &s.game), KEA_OK);
    for (unsigned step = 0; step < 90; step++) {
        uint64_t dice = next_random(&seed);
        kp_buffer level = {0};
        kp_append_format(&level, "%u", step);
        for (size_t i = 0; i < KP_COUNT(names); i++)
            if (dice >> 2 * i & 3)
                kp_append_format(&level, " needs %s", names[i]);
        put_image(&s.f, kp_arena_format(&s.f.arena, ASSETS "%s", names[step % KP_COUNT(names)]),
                  dice >> 10 & 1 ? 8 : 14, dice >> 11 & 1);
        edit(&s, step % 3 ? ASSETS "de/hello" : ASSETS "start.level", level.data);
        kp_buffer_free(&level);
        if (step % 3 == 1)
            assert_fresh(&s);
    }
    end(&s);
}

static void many_changes_make_a_new_pack(void **unused)
{
    enum { MANY = 1100 };
    session s = {0};
    size_t changed;
    kp_stamp log;
    begin(&s, (kp_pack_request){"many"});
    for (unsigned i = 0; i < MANY; i++)
        assert_int_equal(link(ASSETS "a", touch(&s.f, kp_arena_format(&s.f.arena, ASSETS "%u", i))),
                         0);
    must_publish(&s);
    assert_int_equal(kp_look(LOG, &log), KP_FILE);
    assert_true(log.size < 1000);
    assert_int_equal(kea_refresh(s.game, &changed), KEA_OK);
    assert_int_equal(changed, MANY);
    end(&s);
}

#ifdef _WIN32
NOT_ON_WINDOWS(a_killed_publisher_leaves_the_game_whole, "it forks")
#else
/* Both assets always have the same text. Now and then the pack is written anew. */
static void publish_for_ever(session *s, int ready)
{
    alarm(60); /* in case the test fails before it kills this */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    start(s, (kp_pack_request){"plain"});
    assert_int_equal(write(ready, "", 1), 1);
    for (unsigned n = 0;; n++) {
        const char *text = kp_arena_format(&s->f.arena, "%d %u", getpid(), n);
        if (n % 3 == 2)
            unlink(PACK);
        put(&s->f, ASSETS "a", text);
        edit(s, ASSETS "b", text);
    }
}

static void assert_whole(kea_pack *game)
{
    void *texts[2];
    kea_asset asset;
    assert_int_equal(kea_refresh(game, NULL), KEA_OK);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(kea_find_name(game, i ? "a" : "b", &asset), KEA_OK);
        assert_int_equal(kea_load(game, &asset, &texts[i]), KEA_OK);
    }
    assert_string_equal(texts[0], texts[1]);
    kea_free(game, texts[0]);
    kea_free(game, texts[1]);
}

static void a_killed_publisher_leaves_the_game_whole(void **unused)
{
    session s = {0};
    uint64_t seed = 1;
    make_project(&s);
    for (int kills = 0, ready[2]; kills < 8; kills++) {
        save(ASSETS "a", "same");
        save(ASSETS "b", "same");
        assert_int_equal(pipe(ready), 0);
        pid_t child = fork();
        if (child == 0)
            publish_for_ever(&s, ready[1]);
        close(ready[1]);
        assert_int_equal(read(ready[0], &(char){0}, 1), 1);
        close(ready[0]);
        if (!s.game)
            assert_int_equal(kea_open(PACK, NULL, &s.game), KEA_OK);
        for (uint64_t frames = next_random(&seed) % 400; frames > 0; frames--) {
            assert_whole(s.game);
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        }
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        assert_whole(s.game);
    }
    start(&s, (kp_pack_request){"plain"});
    assert_fresh(&s);
    end(&s);
}
#endif

static void *allocate_and_remove_pack(void *countdown, size_t size)
{
    if (--*(int *)countdown == 0)
        unlink(PACK);
    return malloc(size);
}

static void release_memory(void *unused, void *memory)
{
    free(memory);
}

static void a_pack_may_go_during_a_refresh(void **unused)
{
    session s = {0};
    make_project(&s);
    start(&s, (kp_pack_request){"plain"});
    int countdown = 0;
    kea_options options = {sizeof options, &countdown, allocate_and_remove_pack, release_memory};
    assert_int_equal(kea_open(PACK, &options, &s.game), KEA_OK);
    for (int n = 1; countdown <= 0; n++) {
        unlink(PACK);
        edit(&s, ASSETS "a", kp_arena_format(&s.f.arena, "%d", n));
        countdown = n;
        assert_int_equal(kea_refresh(s.game, NULL), KEA_OK);
    }
    countdown = 0;
    assert_fresh(&s);
    end(&s);
}

static size_t peak_over(session *s, unsigned first, unsigned count)
{
    size_t peak = 0;
    for (unsigned n = first; n < first + count; n++) {
        const char *text = kp_arena_format(&s->f.arena, "needs %c %u", "ab"[n / 2 % 2], n);
        edit(s, n % 2 ? ASSETS "start.level" : ASSETS "de/hello", text);
        size_t changed;
        assert_int_equal(kea_refresh(s->game, &changed), KEA_OK);
        assert_int_not_equal(changed, 0);
        kp_stamp log;
        assert_int_equal(kp_look(LOG, &log), KP_FILE);
        assert_true(log.size < 100000);
        peak = BYTES_IN_USE > peak ? BYTES_IN_USE : peak;
    }
    return peak;
}

/* Each half spans a clearing of the cache's memory. KEAPACK_EDITS asks for a longer run. */
static void neither_side_grows(void **unused)
{
    const char *wanted = getenv("KEAPACK_EDITS");
    unsigned half = wanted ? (unsigned)strtoul(wanted, NULL, 10) / 2 : 600;
    session s = {0};
    begin(&s, (kp_pack_request){"plain"});
    size_t early = peak_over(&s, 0, half), late = peak_over(&s, half, half);
    assert_in_range(late, 1, early + 100000);
    assert_fresh(&s);
    end(&s);
}

RUN_TESTS(TEST(only_a_refresh_reads_the_updates), TEST(what_pack_refuses_is_not_published),
          TEST(a_budget_holds_however_slowly_the_pack_grows), TEST(a_second_publisher_is_refused),
          TEST(a_pack_takes_the_place_of_the_updates), TEST(updates_for_another_pack_are_ignored),
          TEST(a_cleaned_folder_loses_nothing), TEST(volumes_and_parts_come_and_go),
          TEST(a_patch_is_packed_anew), TEST(a_mounted_addon_wins_over_the_updates),
          TEST(atlases_follow_their_images), TEST(many_changes_make_a_new_pack),
          TEST(a_killed_publisher_leaves_the_game_whole), TEST(a_pack_may_go_during_a_refresh),
          TEST(neither_side_grows))
