/* What a workspace keeps from one request to the next, and what it lets go. */
#include "base/clock.h"
#include "tests/workspace/project.h"

#include <pthread.h>
#include <unistd.h>

#define PROJECT                                                                                    \
    "project { name = 'game', allow_missing = '*.gone' }\n"                                        \
    "scanner('*.level', function(text, asset)\n"                                                   \
    "  while text == 'loop' do local _ = {} end\n"                                                 \
    "  for name in text:gmatch '[%a.%d]+%.%a+' do asset:needs(name) end\n"                         \
    "end)\n"                                                                                       \
    "sku 'all' { code = false, keep = 'main.level' }\n"

static void begin(fixture *f)
{
    assert_int_equal(enter_scratch_folder(NULL), 0);
    save(ROOT "/keapack.lua", PROJECT);
    save(ASSETS "main.level", "b.level");
    save(ASSETS "b.level", "c.txt");
    save(ASSETS "c.txt", "c");
    save(ASSETS "d.txt", "d");
    /* Lua that was written in the very tick in which it is read would be read again. */
    kp_wait_past_recent_writes();
    open_at(f, ROOT "/build", 2);
}

/* The names that ship, each followed by a space; or else the first error. */
static void assert_plan(fixture *f, const char *expected)
{
    kp_diag diag = {0};
    kp_buffer got = {0};
    tell(f);
    const kp_plan *plan = kp_workspace_plan(&f->workspace, "all", NULL, &diag);
    for (uint32_t i = 0; plan && i < plan->catalog->assets.count; i++)
        if (kp_ships(plan, i))
            kp_append_format(&got, "%s ", plan->catalog->assets.items[i].name);
    if (!plan)
        kp_append_string(&got, diag.messages.items[0].cause);
    kp_end_workspace_request(&f->workspace);
    const char *text = kp_buffer_text(&got);
    if (plan ? !kp_equal(text, expected) : !strstr(text, expected))
        fail_msg("expected '%s', but got '%s'", expected, text);
    kp_buffer_free(&got);
    kp_diag_free(&diag);
}

static uint32_t handle_of(const fixture *f, const char *name)
{
    const kp_catalog *catalog = &f->workspace.catalog;
    return catalog->assets.items[kp_find_asset(catalog, name)].source->handle;
}

static void an_edit_scans_only_what_it_touches(void **state)
{
    fixture f = {0};
    kp_diag diag = {0};
    begin(&f);
    assert_plan(&f, "b.level c.txt main.level ");
    const kp_node *nodes = kp_workspace_plan(&f.workspace, "all", NULL, &diag)->graph.nodes;
    put(&f, ASSETS "b.level", "d.txt");
    put(&f, ASSETS "b.level~", "a backup");
    tell(&f);
    assert_ptr_equal(kp_workspace_plan(&f.workspace, "all", NULL, &diag)->graph.nodes, nodes);
    assert_int_equal(kp_work_of(f.workspace.runner)->counts[KP_SCANNING], 1);
    assert_plan(&f, "b.level d.txt main.level ");
    close_fixture(&f);
}

static void a_new_file_changes_no_handle(void **state)
{
    fixture f = {0};
    begin(&f);
    assert_plan(&f, "b.level c.txt main.level ");
    uint32_t before = handle_of(&f, "c.txt");
    put(&f, ASSETS "a.txt", "a");
    put(&f, ASSETS "b.level", "a.txt");
    assert_plan(&f, "a.txt b.level main.level ");
    assert_int_equal(handle_of(&f, "c.txt"), before);
    close_fixture(&f);
}

#ifdef _WIN32
NOT_ON_WINDOWS(an_edit_shows_under_every_name_of_a_file, "Wine makes no symbolic links")
#else
static void an_edit_shows_under_every_name_of_a_file(void **state)
{
    fixture f = {0};
    begin(&f);
    save(ROOT "/outside", "c.txt");
    assert_int_equal(unlink(ASSETS "b.level"), 0);
    assert_int_equal(symlink("../outside", ASSETS "b.level"), 0);
    assert_int_equal(symlink("b.level", ASSETS "other.level"), 0);
    assert_plan(&f, "b.level c.txt main.level ");
    const char *paths[] = {ROOT "/outside", ASSETS "other.level"};
    for (size_t i = 0; i < KP_COUNT(paths); i++) {
        FILE *file = fopen(touch(&f, paths[i]), "w");
        assert_non_null(file);
        fputs(i ? "c.txt" : "d.txt", file);
        fclose(file);
        assert_plan(&f, i ? "b.level c.txt main.level " : "b.level d.txt main.level ");
    }
    close_fixture(&f);
}
#endif

static void a_runaway_scanner_fails_only_its_request(void **state)
{
    fixture f = {0};
    setenv("KEAPACK_LUA_SECONDS", "0.3", 1);
    begin(&f);
    assert_plan(&f, "b.level c.txt main.level ");
    put(&f, ASSETS "b.level", "loop");
    assert_plan(&f, "processor time");
    put(&f, ASSETS "b.level", "d.txt");
    assert_plan(&f, "b.level d.txt main.level ");
    unsetenv("KEAPACK_LUA_SECONDS");
    close_fixture(&f);
}

static void *cancel_soon(void *f)
{
    usleep(100000);
    ((fixture *)f)->cancelled = true;
    return NULL;
}

static void cancelling_fails_only_its_request(void **state)
{
    fixture f = {0};
    pthread_t thread;
    begin(&f);
    put(&f, ASSETS "b.level", "loop");
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &f), 0);
    assert_plan(&f, "cancelled");
    pthread_join(thread, NULL);
    put(&f, ASSETS "b.level", "d.txt");
    assert_plan(&f, "cancelled");
    f.cancelled = false;
    assert_plan(&f, "b.level d.txt main.level ");
    kp_buffer bytes = pack(&f, "all");
    assert_true(is_pack(&bytes));
    kp_buffer_free(&bytes);
    close_fixture(&f);
}

#ifdef _WIN32
NOT_ON_WINDOWS(a_cooker_that_stops_spoils_no_later_request, "its cooker is sh")
#else
static void a_cooker_that_stops_spoils_no_later_request(void **state)
{
    fixture f = {0};
    pthread_t thread;
    begin(&f);
    put(&f, ROOT "/keapack.lua",
        PROJECT "cooker 'c' { run = { 'sh', '-c', 'sh $0 > $1', '{in}', '{out}' } }\n"
                "import 'b.level' { cook = 'c' }");
    put(&f, ASSETS "b.level", "echo c.txt");
    assert_plan(&f, "b.level c.txt main.level ");
    put(&f, ASSETS "b.level", "echo c.txt; sleep 60");
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &f), 0);
    assert_plan(&f, "cancelled");
    pthread_join(thread, NULL);
    f.cancelled = false;
    put(&f, ASSETS "b.level", "echo c.txt; exit 1");
    assert_plan(&f, "cannot cook");
    assert_plan(&f, "cannot cook");
    put(&f, ASSETS "b.level", "echo d.txt");
    assert_plan(&f, "b.level d.txt main.level ");
    close_fixture(&f);
}
#endif

static void broken_lua_fails_until_it_is_mended(void **state)
{
    fixture f = {0};
    begin(&f);
    put(&f, ROOT "/keapack.lua", PROJECT "require 'more'");
    assert_plan(&f, "more");
    put(&f, ROOT "/more.lua", "import 'c.txt' { needs = 'd.txt' }");
    assert_plan(&f, "b.level c.txt d.txt main.level ");
    close_fixture(&f);
}

/* Every update has new bytes, and some have a new name, new Lua, a new record or a pack. */
static void update(fixture *f, unsigned n)
{
    const char *name = kp_arena_format(&f->arena, "n%u.txt", n / 10);
    if (n % 10 == 0) {
        unlink(touch(f, kp_arena_format(&f->arena, ASSETS "n%u.txt", n / 10 - 1)));
        put(f, kp_arena_format(&f->arena, ASSETS "%s", name), name);
    }
    if (n % 50 == 1)
        put(f, ROOT "/keapack.lua", kp_arena_format(&f->arena, "%s-- %u", PROJECT, n));
    if (n % 50 == 2)
        put(f, ROOT "/assets.kesa", kp_arena_format(&f->arena, "asset c.txt tag:n=%u\n", n));
    put(f, ASSETS "b.level", kp_arena_format(&f->arena, "%s x%u.gone", name, n));
    char expected[64];
    snprintf(expected, sizeof expected, "b.level main.level %s ", name);
    assert_plan(f, expected);
    if (n % 5 == 0) {
        kp_buffer bytes = pack(f, "all");
        assert_true(is_pack(&bytes));
        kp_buffer_free(&bytes);
    }
}

static void an_edit_cannot_build_in_what_is_barred(void **state)
{
#define MAP "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>"
    fixture f = {0};
    begin(&f);
    put(&f, ROOT "/keapack.lua",
        PROJECT "import '*.tmx' { type = 'sswm' }\n"
                "sku 'demo' { code = false, keep = 'a.tmx', exclude = 'boss.tx' }\n");
    put(&f, ASSETS "boss.tx", "<template><object name='boss'/></template>");
    kp_wait_past_recent_writes();
    for (unsigned n = 0; n < 4; n++) {
        put(&f, ASSETS "a.tmx",
            n % 2 ? MAP "<objectgroup><object id='1' template='boss.tx'/></objectgroup></map>"
                  : MAP "</map>");
        tell(&f);
        kp_buffer got = pack(&f, "demo");
        assert_true(n % 2 ? strstr(got.data, "is built from 'boss.tx'") != NULL : is_pack(&got));
        kp_buffer_free(&got);
    }
    close_fixture(&f);
}

static void memory_is_flat_over_1000_updates(void **state)
{
    enum { UPDATES = 1000, SPELL = 300 };
    fixture f = {0};
    size_t early = 0, late = 0;
    begin(&f);
    for (unsigned n = 0; n < UPDATES; n++) {
        update(&f, n);
        size_t *peak = n < SPELL ? &early : &late;
        *peak = BYTES_IN_USE > *peak ? BYTES_IN_USE : *peak;
    }
    /* That allows less than 24 bytes for each of the later updates. */
    assert_in_range(late, 1, early + 16384);
    close_fixture(&f);
}

RUN_TESTS(TEST(an_edit_scans_only_what_it_touches), TEST(a_new_file_changes_no_handle),
          TEST(an_edit_shows_under_every_name_of_a_file),
          TEST(a_runaway_scanner_fails_only_its_request), TEST(cancelling_fails_only_its_request),
          TEST(a_cooker_that_stops_spoils_no_later_request),
          TEST(broken_lua_fails_until_it_is_mended), TEST(an_edit_cannot_build_in_what_is_barred),
          TEST(memory_is_flat_over_1000_updates))
