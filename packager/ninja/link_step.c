#include "packager/ninja/link_step.h"

#include "base/output.h"
#include "base/process.h"
#include "base/text.h"
#include "packager/ninja/products.h"

static bool remove_all(const kp_strings *files, kp_diag *diag)
{
    bool ok = true;
    KP_EACH (file, files)
        ok &= kp_remove_file(*file, diag);
    return ok;
}

/* Copies words up to the next KP_THEN_OPTION, and returns how many it has passed. */
static size_t take_group(size_t count, char **words, kp_strings *group)
{
    size_t at = 0;
    for (; at < count && !kp_equal(words[at], KP_THEN_OPTION); at++)
        KP_PUSH(group, words[at]);
    return at + 1;
}

static bool run_commands(size_t count, char **words, kp_diag *diag)
{
    bool ok = true;
    for (size_t at = 0; ok && at < count;) {
        kp_strings command = {0};
        at += take_group(count - at, words + at, &command);
        KP_PUSH(&command, NULL);
        int status = 0;
        ok = command.count == 1 || (kp_run_program(command.items, &status, diag) && status == 0);
        free(command.items);
    }
    return ok;
}

bool kp_run_link_step(size_t count, char **words, kp_diag *diag)
{
    kp_strings files = {0};
    size_t at = take_group(count, words, &files);
    bool ok = files.count > 0 && at < count;
    if (!ok) {
        kp_fail(diag, KP_NOWHERE, KP_LINK_OPTION " is only for the steps of 'keapack build'");
    } else if (!remove_all(&files, diag) || !kp_claim_products(&files, diag)) {
        ok = false;
    } else if (!run_commands(count - at, words + at, diag)) {
        remove_all(&files, diag);
        ok = false;
    }
    free(files.items);
    return ok;
}
