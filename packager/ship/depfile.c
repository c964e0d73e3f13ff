#include "packager/ship/depfile.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/plan/sources.h"

/* Stands for a path that Make and Ninja cannot both read. No file has this name, so the step then
 * always runs. */
static const char unnameable[] = "keapack-input-with-an-unusual-name";

/* Make and Ninja both take a drive's colon as it is. */
static size_t drive_length(const char *path)
{
    return path[0] != '/' && kp_is_absolute(path) ? strlen("C:") : 0;
}

static bool is_nameable(const char *path)
{
    for (path += drive_length(path); *path; path++)
        if (!kp_is_alphanumeric(*path) && (unsigned char)*path < 0x80 &&
            !strchr(" #$+,/_.~{}@!-", *path))
            return false;
    return true;
}

static void append_escaped(kp_buffer *out, const char *path)
{
    kp_append(out, path, drive_length(path));
    for (path += drive_length(path); *path; path++) {
        if (*path == ' ' || *path == '#' || *path == ':')
            kp_append_char(out, '\\');
        else if (*path == '$')
            kp_append_char(out, '$');
        kp_append_char(out, *path);
    }
}

static void add_all(kp_strings *inputs, const kp_strings *paths)
{
    KP_EACH (path, paths)
        if (!kp_equal(*path, "-"))
            KP_PUSH(inputs, *path);
}

bool kp_write_depfile(const char *path, const char *target, const kp_plan *plan,
                      const kp_link *link, const kp_strings *bases, kp_diag *diag)
{
    if (strpbrk(target, "\n\r\t\\")) {
        kp_fail(diag, KP_IN(path), "a depfile cannot name the pack '%s'", target);
        return kp_cure(diag, "choose a path with no backslash, tab or line break");
    }
    kp_strings inputs = {0};
    add_all(&inputs, &plan->project->lua_files);
    kp_arena arena = {0};
    const char *records[] = {KP_KESA_FILE, KP_KET_FILE};
    for (size_t i = 0; i < KP_COUNT(records); i++) {
        records[i] = kp_path_join(&arena, plan->project->location.root, records[i]);
        if (kp_look(records[i], NULL) == KP_FILE)
            KP_PUSH(&inputs, records[i]);
    }
    for (size_t i = 0; plan->toolbox->tools && i < plan->project->cookers.count; i++) {
        add_all(&inputs, &plan->toolbox->tools[i].files);
        add_all(&inputs, &plan->toolbox->tools[i].folders);
    }
    add_all(&inputs, &link->maps);
    add_all(&inputs, &link->executables);
    add_all(&inputs, bases); /* each changes whenever one of its parts or volumes does */
    KP_EACH (addon, &plan->sku->supports)
        KP_PUSH(&inputs, addon->path);
    KP_EACH (trace, &plan->sku->order)
        KP_PUSH(&inputs, trace->path);
    add_all(&inputs, &plan->catalog->sources->folders);
    bool *used = kp_alloc(plan->catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    for (uint32_t i = 0; i < plan->catalog->assets.count; i++)
        if (used[i] || kp_was_read(plan->catalog, i))
            KP_PUSH(&inputs, plan->catalog->assets.items[i].path);
    free(used);

    /* Absolute, because the build system may run in another folder than the project's. */
    const char *here = kp_real_path(&arena, ".");
    KP_EACH (input, &inputs) {
        const char *absolute = kp_path_join(&arena, here ? here : ".", *input);
        *input = is_nameable(absolute) ? absolute : unnameable;
    }
    KP_SORT_UNIQUE(&inputs, kp_compare_strings);

    kp_buffer text = {0};
    append_escaped(&text, target);
    kp_append_char(&text, ':');
    KP_EACH (input, &inputs) {
        kp_append_string(&text, " \\\n  ");
        append_escaped(&text, *input);
    }
    kp_append_char(&text, '\n');
    KP_EACH (input, &inputs) { /* an empty rule lets Make go on once the file is deleted */
        append_escaped(&text, *input);
        kp_append_string(&text, ":\n");
    }
    bool ok = kp_write_file(path, text.data, text.size, diag);
    kp_buffer_free(&text);
    kp_arena_free(&arena);
    free(inputs.items);
    return ok;
}
