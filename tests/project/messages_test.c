/* Runs the projects in cases/, which blank lines separate, and then their scanners and tag
 * functions. A line that ends in "--> TEXT" must get a message that holds TEXT, and no other line
 * may get one. Messages read "error: CAUSE; CURE". A project declaration is added where a case
 * has none. */
#include "base/files.h"
#include "base/text.h"
#include "packager/project/scripts.h"
#include "tests/project/scratch.h"

static void load_and_scan(const char *setting, kp_diag *diag)
{
    kp_project *project = kp_load_project(KP_HERE, &(kp_strings){&setting, setting != NULL}, diag);
    kp_script_input input = {"a.level", "assets/a.level", "mesh b\r\n", 8};
    kp_arena arena = {0};
    kp_references references = {0};
    kp_tag_list tags = {0};
    assert_int_equal(project == NULL, diag->errors > 0);
    for (size_t i = 0; project && i < project->scanners.count; i++)
        kp_run_scanner(project, (kp_script_runner){0}, i, &input, &arena, &references, diag);
    for (size_t i = 0; project && i < project->rules.count; i++)
        if (project->rules.items[i].has_tag_function)
            kp_run_tag_function(project, (kp_script_runner){0}, i, &input, &arena, &tags, diag);
    free(references.items);
    free(tags.items);
    kp_arena_free(&arena);
    kp_free_project(project);
}

static const char *messages_at(kp_diag *diag, const char *file, uint32_t line)
{
    const char *text = "";
    KP_EACH (message, &diag->messages)
        if (message->place.line == line && kp_equal(message->place.file, file))
            text = kp_arena_format(&diag->arena, "%s%s: %s; %s\n", text,
                                   message->is_error ? "error" : "warning", message->cause,
                                   message->cure ? message->cure : "");
    return text;
}

static bool behaves_as_marked(char *source)
{
    kp_diag diag = {0};
    const char *ending = strstr(source, "project") ? "" : "\nproject { name = 'game' }";
    save(KP_PROJECT_FILE, kp_arena_format(&diag.arena, "%s%s", source, ending));
    load_and_scan(NULL, &diag);
    bool agrees = true;
    size_t marks = 0;
    for (uint32_t number = 1; source; number++) {
        const char *line = strsep(&source, "\n"), *mark = strstr(line, "--> ");
        const char *got = messages_at(&diag, KP_PROJECT_FILE, number);
        marks += mark != NULL;
        if (mark ? !strstr(got, mark + 4) : *got != '\0') {
            fprintf(stderr, "%s\n    got %s\n", line, got);
            agrees = false;
        }
    }
    if (marks != diag.messages.count) {
        KP_EACH (message, &diag.messages)
            fprintf(stderr, "among all, line %u: %s\n", message->place.line, message->cause);
        agrees = false;
    }
    kp_diag_free(&diag);
    return agrees;
}

static void run_cases(const char *name)
{
    kp_diag diag = {0};
    kp_buffer file = {0};
    const char *root = getenv("KEAPACK_ROOT");
    assert_non_null(root);
    const char *path = kp_arena_format(&diag.arena, "%s/tests/project/cases/%s", root, name);
    assert_true(kp_read_file(path, NULL, &file, &diag));
    size_t failures = 0;
    for (char *next = file.data; next;) {
        char *source = next;
        next = strstr(source, "\n\n");
        if (next) {
            *next = '\0';
            next += 2;
        }
        failures += !behaves_as_marked(source);
    }
    kp_buffer_free(&file);
    kp_diag_free(&diag);
    assert_int_equal(failures, 0);
}

static void reports_slips_at_their_lines(void **unused)
{
    run_cases("slips.txt");
}

static void keeps_lua_repeatable(void **unused)
{
    run_cases("sandbox.txt");
}

static void checks_scanners(void **unused)
{
    run_cases("scanners.txt");
}

static void expect_message(const char *setting, const char *file, uint32_t line, const char *part)
{
    kp_diag diag = {0};
    load_and_scan(setting, &diag);
    const char *got = messages_at(&diag, file, line);
    if (!strstr(got, part))
        fail_msg("expected '%s' at %s:%u, got '%s'", part, file, line, got);
    kp_diag_free(&diag);
}

static void reports_variables_that_are_misspelt_or_unread(void **unused)
{
    save(KP_PROJECT_FILE, "project { name = vars.NAME }");
    expect_message("NAEM=x", KP_PROJECT_FILE, 1, "vars.NAME is not set; did you mean 'NAEM'?");
    save(KP_PROJECT_FILE, "project { name = var('NAME', 'g') }");
    expect_message("NAEM=x", KP_PROJECT_FILE, 0,
                   "warning: nothing reads -D NAEM; did you mean 'NAME'?");

    save(KP_PROJECT_FILE, "project { name = 'g' } scanner('*', function() return vars.LATE end)");
    kp_diag diag = {0};
    load_and_scan("LATE=x", &diag);
    assert_int_equal(diag.messages.count, 0);
}

static void places_slips_in_required_files(void **unused)
{
    save("lists/init.lua", "return {\n  'a',\n  5,\n}");
    save(KP_PROJECT_FILE, "project { name = 'g', ignore = require 'lists' }");
    expect_message(NULL, "lists/init.lua", 3, "not the number 5");
    save("lists/init.lua", "\nrequire 'lists'");
    expect_message(NULL, "lists/init.lua", 2, "required again");
    save("lists/init.lua", "\n\nreturn }");
    expect_message(NULL, "lists/init.lua", 3, "near '}'");
    save_bytes("lists/init.lua", "\x1bLuaT\0\x19\x93", 8);
    expect_message(NULL, "lists/init.lua", 0, "not a text file");

    save("lists/init.lua", "return {}");
    save(KP_PROJECT_FILE, "project { name = 'g' }\nscanner('*', function() require 'lists' end)");
    expect_message(NULL, KP_PROJECT_FILE, 2, "require it at the top");
    save(KP_PROJECT_FILE, "project { name = 'g' } require 'lists'\n"
                          "scanner('*', function() print(#require 'lists') end)");
    expect_message(NULL, KP_PROJECT_FILE, 2, "print: 0");
    save(KP_PROJECT_FILE, "");
    expect_message(NULL, KP_PROJECT_FILE, 0, "no project declaration");
}

static void reads_the_file_however_it_was_saved(void **unused)
{
    static const char latin[] = "project { name = 'g' }\r\n-- note\r\nprint '\xe9'";
    save(KP_PROJECT_FILE, latin);
    expect_message(NULL, KP_PROJECT_FILE, 3, "print: \xc3\xa9;");
    save(KP_PROJECT_FILE, "\xef\xbb\xbf#!keapack\nproject { name = 'g' }\nprint '\xc3\xa9' --");
    expect_message(NULL, KP_PROJECT_FILE, 3, "print: \xc3\xa9;");
    char wide[2 * sizeof latin] = "\xff\xfe";
    for (size_t at = 0; latin[at]; at++)
        wide[2 + 2 * at] = latin[at];
    save_bytes(KP_PROJECT_FILE, wide, sizeof wide);
    expect_message(NULL, KP_PROJECT_FILE, 3, "print: \xc3\xa9;");
}

#define IN_FOLDER(test) cmocka_unit_test_setup(test, enter_scratch_folder)

RUN_TESTS(IN_FOLDER(reports_slips_at_their_lines), IN_FOLDER(keeps_lua_repeatable),
          IN_FOLDER(checks_scanners), IN_FOLDER(reports_variables_that_are_misspelt_or_unread),
          IN_FOLDER(places_slips_in_required_files), IN_FOLDER(reads_the_file_however_it_was_saved))
