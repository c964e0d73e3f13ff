/* Loads a project from a scratch folder, and calls its scanners. */
#pragma once

#include "base/text.h"
#include "packager/project/scripts.h"
#include "tests/project/scratch.h"

static inline kp_project *load_from(const char *root, kp_diag *diag)
{
    kp_project *project = kp_load_project((kp_location){root, KP_BUILD_FOLDER}, NULL, diag);
    if (!project)
        fail_msg("%u: %s", diag->messages.items[0].place.line, diag->messages.items[0].cause);
    return project;
}

/* A project whose scanner runs `body`, and needs what that returns. All is on the first line. */
static inline kp_project *load_scanner(const char *fields, const char *before, const char *body)
{
    kp_diag diag = {0};
    save(KP_PROJECT_FILE,
         kp_arena_format(&diag.arena,
                         "project { name = 'g', %s } %s local function body(text, asset) %s end "
                         "scanner('*', function(text, asset) "
                         "asset:needs(tostring((body(text, asset)))) end)",
                         fields, before, body));
    kp_project *project = load_from(".", &diag);
    kp_diag_free(&diag);
    return project;
}

typedef struct call_result {
    kp_script_outcome outcome;
    size_t references, messages;
    char text[200]; /* the first name needed, or else the first message */
} call_result;

static inline call_result call_with(const kp_project *project, kp_script_runner runner,
                                    size_t scanner, const kp_script_input *input)
{
    kp_diag diag = {0};
    kp_references found = {0};
    call_result result = {
        kp_run_scanner(project, runner, scanner, input, &diag.arena, &found, &diag)};
    result.references = found.count;
    result.messages = diag.messages.count;
    snprintf(result.text, sizeof result.text, "%s",
             found.count       ? found.items[0].names.items[0]
             : result.messages ? diag.messages.items[0].cause
                               : "");
    free(found.items);
    kp_diag_free(&diag);
    return result;
}

static inline call_result call(const kp_project *project, unsigned worker, const char *text)
{
    kp_script_input input = {"a", "assets/a", text, strlen(text)};
    return call_with(project, (kp_script_runner){worker}, 0, &input);
}

static inline void expect_done(call_result result, const char *needed)
{
    assert_string_equal(result.text, needed);
    assert_int_equal(result.outcome, KP_SCRIPT_DONE);
    assert_int_equal(result.messages, 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup(test, enter_scratch_folder)
