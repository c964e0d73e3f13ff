/* What a keapack.lua turns into. Its slips are in cases/. */
#include "packager/project/scripts.h"

#include "base/text.h"
#include "runtime/kea.h"
#include "tests/project/scratch.h"

static kp_diag diag;
static kp_arena arena;
static kp_project *project;

static void reload(const char *setting)
{
    kp_free_project(project);
    project = kp_load_project(KP_HERE, &(kp_strings){&setting, setting != NULL}, &diag);
    if (!project)
        fail_msg("%u: %s", diag.messages.items[0].place.line, diag.messages.items[0].cause);
}

static void load(const char *source)
{
    save(KP_PROJECT_FILE, source);
    reload(NULL);
}

static int clean_up(void **unused)
{
    kp_free_project(project);
    project = NULL;
    kp_diag_free(&diag);
    kp_arena_free(&arena);
    return 0;
}

static const char *joined(kp_strings strings)
{
    const char *text = "";
    KP_EACH (item, &strings)
        text = kp_arena_format(&arena, "%s%s;", text, *item);
    return text;
}

static const char *shown(kp_selection selection)
{
    const char *text = "";
    KP_EACH (selector, &selection)
        text = kp_arena_format(&arena, "%s%s%s@%u;", text, selector->optional ? "?" : "",
                               selector->text, selector->place.line);
    return text;
}

static void fills_in_defaults(void **unused)
{
    load("project { name = 'g' } sku 'a' {}");
    assert_string_equal(project->folders.items[0].dir, "assets");
    assert_string_equal(project->folders.items[0].at, "");
    assert_string_equal(project->prefix, "FILE_");
    assert_string_equal(project->type_prefix, "ASSETTYPE_");
    const kp_sku *sku = kp_find_sku(project, "a", &diag);
    assert_true(sku->code && sku->names && !sku->allow_unstripped && !sku->cc);
    assert_int_equal(sku->compression, KP_ZLIB);
    assert_null(kp_find_sku(project, "A", &diag));
    assert_string_equal(diag.messages.items[0].cure, "did you mean 'a'?");
}

static void folds_game_and_parents_into_a_sku(void **unused)
{
    load("project { name = 'g' }\n"
         "sku 'child' { inherits = 'base', omit = '!l/1/**', defines = 'C', names = true,\n"
         "  only = { lang = 'de' }, cc = 'clang' }\n"
         "sku 'base' { compression = 'zstd', names = false, defines = { 'B' }, omit = {\n"
         "  'l/**',\n"
         "  optional { kind = { 'x', 2 }, type = 'sound' },\n"
         "}, only = { lang = 'en', hd = 0 } }\n"
         "game { defines = 'A=1', cc = 'gcc', sources = './src/*.c' }");
    const kp_sku *child = &project->skus.items[0], *base = &project->skus.items[1];
    assert_string_equal(shown(child->omit),
                        "l/**@5;?{ kind = { \"x\", \"2\" }, type = \"sound\" }@6;!l/1/**@2;");
    assert_int_equal(child->omit.items[1].type, KEA_TYPE_SOUND);
    assert_true(child->omit.items[2].takes_back);
    assert_true(kp_glob_matches(child->omit.items[2].glob, "l/1/a", NULL));
    assert_string_equal(joined(child->defines), "A=1;B;C;");
    assert_string_equal(joined(base->defines), "A=1;B;");
    assert_string_equal(shown(child->sources), "src/*.c@8;");
    assert_int_equal(child->only.count, 2);
    assert_string_equal(joined(child->only.items[0].values), "0;");
    assert_string_equal(joined(child->only.items[1].values), "de;");
    assert_string_equal(child->cc, "clang");
    assert_string_equal(base->cc, "gcc");
    assert_true(child->names && !base->names && child->compression == KP_ZSTD);
}

static void cleans_names_and_splits_needs(void **unused)
{
    load(
        "project { name = 'g', assets = { 'a/', { dir = '..\\\\art', at = '/e\\u{301}\\\\x' } } }\n"
        "import '/UI\\\\e\\u{301}*' { type = 'text', ids = false, weak = 'w',\n"
        "  needs = { 'a{*}', 'p/*', '!p/x' }, tags = { k = { 'e\\u{301}', '\\u{e9}', 4 / 2 } } }");
    assert_string_equal(project->folders.items[0].dir, "a");
    assert_string_equal(project->folders.items[1].dir, "../art");
    assert_string_equal(project->folders.items[1].at, "\xc3\xa9/x/");
    const kp_rule *rule = project->rules.items;
    assert_string_equal(shown(rule->selection), "UI/\xc3\xa9*@2;");
    assert_true(rule->type == KEA_TYPE_TEXT && rule->ids == KP_OFF && rule->scan == KP_UNSET);
    assert_string_equal(joined(rule->tags.items[0].values), "\xc3\xa9;2;");
    const kp_reference *references = rule->references.items;
    assert_int_equal(rule->references.count, 3);
    assert_string_equal(joined(references[0].names), "a*;");
    assert_string_equal(shown(references[1].selection), "p/*@3;!p/x@3;");
    assert_true(references[0].kind == KP_NEEDS && references[1].kind == KP_NEEDS_ALL &&
                references[2].kind == KP_WEAK);
}

static void runs_scanners_and_tag_functions(void **unused)
{
    load("project { name = 'g' }\n"
         "scanner('*', function(text, asset)\n"
         "  asset:needs(text, 7) asset:weak { asset.name, '*' .. #asset.bytes }\n"
         "  asset:needs_all { kind = 'z' }\n"
         "end)\n"
         "import '*' { tags = function(text) return { n = #text, no = nil, none = {} } end }");
    kp_script_input input = {"n", "assets/n",
                             "\xff\xfe"
                             "a\0\\\0\xe9\0",
                             8};
    kp_script_runner runner = {0};
    kp_references found = {0};
    if (kp_run_scanner(project, runner, 0, &input, &arena, &found, &diag) != KP_SCRIPT_DONE)
        fail_msg("%s", diag.messages.items[0].cause);
    assert_int_equal(found.count, 3);
    assert_string_equal(joined(found.items[0].names), "a/\xc3\xa9;");
    assert_true(found.items[0].place.line == 7 && !found.items[0].place.file);
    assert_string_equal(joined(found.items[1].names), "n;*8;");
    assert_true(found.items[1].kind == KP_WEAK && found.items[2].kind == KP_NEEDS_ALL);

    /* A failure adds nothing, and leaves the next call unharmed. */
    input = (kp_script_input){"b", "assets/b", "\0\1\r\n\2", 5};
    assert_int_equal(kp_run_scanner(project, runner, 0, &input, &arena, &found, &diag),
                     KP_SCRIPT_FAILED);
    assert_int_equal(found.count, 3);
    kp_tag_list tags = {0};
    assert_true(project->rules.items[0].has_tag_function);
    assert_int_equal(kp_run_tag_function(project, runner, 0, &input, &arena, &tags, &diag),
                     KP_SCRIPT_DONE);
    assert_int_equal(tags.count, 1);
    assert_string_equal(joined(tags.items[0].values), "5;");
    free(found.items);
    free(tags.items);
}

static void digests_every_file_and_variable(void **unused)
{
    save("tools/name.lua", "return var('NAME', 'one')");
    load("project { name = require 'tools.name' } require 'tools/name'");
    assert_string_equal(joined(project->lua_files), "keapack.lua;tools/name.lua;");
    kp_digest first = project->digest;
    reload(NULL);
    assert_true(kp_same_digest(first, project->digest));
    reload("NAME=a=b");
    assert_string_equal(project->name, "a=b");
    assert_false(kp_same_digest(first, project->digest));
    save("tools/name.lua", "return var('NAME', 'two')");
    reload(NULL);
    assert_false(kp_same_digest(first, project->digest));
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_scratch_folder, clean_up)

RUN_TESTS(IN_FOLDER(fills_in_defaults), IN_FOLDER(folds_game_and_parents_into_a_sku),
          IN_FOLDER(cleans_names_and_splits_needs), IN_FOLDER(runs_scanners_and_tag_functions),
          IN_FOLDER(digests_every_file_and_variable))
