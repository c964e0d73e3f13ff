/* Projects at any root, their workers, and calls that have to be stopped. */
#include "base/threads.h"
#include "tests/project/calls.h"

static void loads_two_projects_from_their_roots(void **unused)
{
    const char *source = "project { name = require 'name', assets = { 'art', '/srv/art' } }\n"
                         "sku 'patch' { base = 'old.kea' }\n"
                         "scanner('*', function(_, asset) asset:needs(require 'name') end)";
    save("one/keapack.lua", source);
    save("one/name/init.lua", "print 'hello' return 'first'");
    save("two/keapack.lua", source);
    save("two/name.lua", "return 'second'");
    kp_diag diag = {0};
    kp_project *one = load_from("one", &diag), *two = load_from("two", &diag);
    assert_string_equal(diag.messages.items[0].place.file, "one/name/init.lua");
    assert_string_equal(one->scanners.items[0].place.file, "one/keapack.lua");
    assert_string_equal(one->folders.items[0].dir, "one/art");
    assert_string_equal(one->folders.items[1].dir, "/srv/art");
    assert_string_equal(one->skus.items[0].base.items[0].path, "one/old.kea");
    assert_string_equal(one->lua_files.items[1], "one/name/init.lua");
    assert_int_equal(one->lua_sought.count, 1);
    assert_string_equal(one->lua_sought.items[0], "one/name.lua");
    assert_int_equal(two->lua_sought.count, 0);

    /* Later interpreters run the bytes that were first read, and print nothing. */
    save("one/keapack.lua", "error 'changed'");
    save("one/name.lua", "return 'new'");
    for (unsigned worker = 0; worker < 2; worker++) {
        expect_done(call(one, worker, ""), "first");
        expect_done(call(two, worker, ""), "second");
    }
    kp_free_project(one);
    kp_free_project(two);
    kp_diag_free(&diag);
}

static void has_one_digest_at_any_root(void **unused)
{
    save("keapack.lua", "project { name = 'g' }");
    save("copy/keapack.lua", "project { name = 'g' }");
    kp_diag diag = {0};
    kp_project *here = load_from(".", &diag), *there = load_from("copy", &diag);
    assert_true(kp_same_digest(here->lua_digest, there->lua_digest));
    kp_free_project(here);
    kp_free_project(there);
}

static void expect_stopped(call_result result, const char *cause)
{
    if (result.outcome != KP_SCRIPT_STOPPED || !strstr(result.text, cause))
        fail_msg("%d: %s", result.outcome, result.text);
    assert_int_equal(result.messages, 1);
}

#define QUICK "lua_seconds = 0.1"
#define SMALL "lua_memory = '8 MB'"
#define RUNS_ITS_INPUT "return load('local asset = ... ' .. text)(asset)"

static void works_again_after_a_runaway(void **unused)
{
    static const struct {
        const char *limit, *code, *cause;
    } runaways[] = {
        {QUICK, "while true do pcall(function() while true do end end) end", "0.1 s"},
        {QUICK, "string.find(('a'):rep(5000), ('a-'):rep(20) .. 'b')", "0.1 s"},
        {QUICK, "coroutine.wrap(function() while true do local _ = { {} } end end)()", "0.1 s"},
        {QUICK, "while true do parse_json '[[1], {}]' parse_xml '<a' end", "0.1 s"},
        {SMALL, "pcall(string.rep, 'x', 1 << 30)", "of memory"},
        {SMALL, "parse_json('[' .. ('[],'):rep(200000) .. '1]')", "of memory"},
    };
    for (size_t i = 0; i < KP_COUNT(runaways); i++) {
        unsigned worker = i % 2 ? KP_IN_ORDER : 0;
        kp_project *project = load_scanner(runaways[i].limit, "", RUNS_ITS_INPUT);
        expect_stopped(call(project, worker, runaways[i].code), runaways[i].cause);
        expect_done(call(project, worker, "return 'fine'"), "fine");
        kp_free_project(project);
    }
}

static kp_strings slow_names(void *names, const char *name)
{
    return *(kp_strings *)names;
}

static void stops_a_regular_expression(void **unused)
{
    kp_project *project = load_scanner(QUICK, "", "");
    const char *world = "{ \"type\": \"world\", \"patterns\": [{ \"regexp\": \"(a|aa)+$\" }] }";
    kp_strings names = {0};
    for (int i = 0; i < 100000; i++)
        KP_PUSH(&names, "aaaaaaaaaaaaaaaaaaaaaaaaab");
    kp_script_files files = {&names, .neighbours = slow_names};
    kp_script_input input = {"a.world", "a.world", world, strlen(world), .files = &files};
    expect_stopped(call_with(project, (kp_script_runner){0}, KP_STOCK_SCANNERS, &input), "0.1 s");
    free(names.items);
    kp_free_project(project);
}

static void fails_to_load_a_runaway(void **unused)
{
    save("game/keapack.lua", "project { name = 'g', " QUICK " } while true do end");
    kp_diag diag = {0};
    assert_null(kp_load_project((kp_location){"game", KP_BUILD_FOLDER}, NULL, &diag));
    assert_string_equal(diag.messages.items[0].place.file, "game/keapack.lua");
    assert_non_null(strstr(diag.messages.items[0].cause, "the project's Lua is past the limit"));
    kp_diag_free(&diag);
}

static const char *cancel(void *flag, const char *from, const char *written)
{
    atomic_store((atomic_bool *)flag, true);
    return NULL;
}

static void stops_when_cancelled(void **unused)
{
    kp_project *project = load_scanner("", "", RUNS_ITS_INPUT);
    atomic_bool cancelled = false;
    kp_script_files files = {&cancelled, cancel};
    const char *text = "asset:find 'x' while true do end";
    kp_script_input input = {"a", "assets/a", text, strlen(text), .files = &files};
    kp_script_runner runner = {0, {.cancelled = &cancelled}};
    expect_stopped(call_with(project, runner, 0, &input), "cancelled");
    expect_done(call(project, 0, "return 'fine'"), "fine");
    kp_free_project(project);
}

enum { ITEMS = 2000, RUNAWAY = 10, STATEFUL_EVERY = 500 };

static bool check_item(void *project, size_t item, unsigned worker)
{
    if (item == RUNAWAY)
        return call(project, worker, "while true do end").outcome == KP_SCRIPT_STOPPED;
    if (item % STATEFUL_EVERY == 0)
        return call(project, worker, "math.pi = 3").outcome == KP_SCRIPT_KEEPS_STATE;
    char text[64];
    snprintf(text, sizeof text, "return math.pi > 3 and %zu", item);
    call_result result = call(project, worker, text);
    return result.outcome == KP_SCRIPT_DONE && strtoul(result.text, NULL, 10) == item;
}

static void workers_do_not_disturb_one_another(void **unused)
{
    kp_project *project = load_scanner("lua_seconds = 0.3", "", RUNS_ITS_INPUT);
    assert_true(kp_for_each(ITEMS, 4, check_item, project));
    kp_free_project(project);
}

RUN_TESTS(IN_FOLDER(loads_two_projects_from_their_roots), IN_FOLDER(has_one_digest_at_any_root),
          IN_FOLDER(works_again_after_a_runaway), IN_FOLDER(stops_a_regular_expression),
          IN_FOLDER(fails_to_load_a_runaway), IN_FOLDER(stops_when_cancelled),
          IN_FOLDER(workers_do_not_disturb_one_another))
