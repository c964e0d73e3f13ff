#include "packager/cli/state_folder.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"

/* Ninja tidies paths as text, which misreads ".." after a link. Such a start is resolved here. */
static const char *tidy_folder(kp_arena *arena, const char *typed)
{
    char *path = kp_arena_format(arena, "%s/", typed);
    const char *rest = path;
    while (kp_starts_with(rest, "../"))
        rest += strlen("../");
    const char *end = NULL;
    for (; (rest = strstr(rest, "/../")); end = rest)
        rest += strlen("/..");
    const char *real =
        end ? kp_real_path(arena, kp_arena_slice(arena, path, (size_t)(end - path))) : NULL;
    if (real)
        path = kp_arena_format(arena, "%s%s", real, end);
    return kp_tidy_file_path(path) ? path : ".";
}

static bool holds_project(kp_cli *cli, const char *folder)
{
    const char *real = kp_real_path(&cli->arena, folder);
    const char *root = kp_real_path(&cli->arena, cli->location.root);
    return real && root && kp_path_below(real, root);
}

bool kp_choose_state_folder(kp_cli *cli)
{
    const char *typed = kp_option_value(cli, "-B");
    if (!typed)
        return true;
    const char *folder = tidy_folder(&cli->arena, typed);
    kp_file_kind kind = kp_look(folder, NULL);
    if (kind != KP_ABSENT && kind != KP_FOLDER) {
        kp_fail(&cli->diag, KP_NOWHERE, "-B names '%s', which is not a folder", typed);
        return kp_cure(&cli->diag, "name a folder, which need not exist yet");
    }
    /* Nothing in the state folder counts as a source or an asset, and any of it may be replaced. */
    if (holds_project(cli, folder)) {
        kp_fail(&cli->diag, KP_NOWHERE, "-B names '%s', which holds the project itself", typed);
        return kp_cure(&cli->diag, "give keapack a folder of its own, such as '%s'",
                       kp_path_join(&cli->arena, folder, "out"));
    }
    cli->location.state = folder;
    return true;
}
