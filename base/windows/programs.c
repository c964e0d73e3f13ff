#include "base/programs.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"

/* PATHEXT also lists documents, such as .js, which only a shell can open. */
static bool has_program_ending(const char *path)
{
    static const char *const endings[] = {".com", ".exe", ".bat", ".cmd"};
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        if (kp_ends_with_folded(path, endings[i]))
            return true;
    return false;
}

static bool can_run(const char *path)
{
    return has_program_ending(path) && kp_look(path, NULL) == KP_FILE;
}

/* Takes the next item off a list such as PATH, in which quotes may hide a semicolon. */
static char *next_item(kp_arena *arena, const char **list)
{
    char *item = kp_arena_alloc(arena, strlen(*list) + 1, 1), *end = item;
    for (bool is_quoted = false; **list && (is_quoted || **list != ';'); ++*list) {
        if (**list == '"')
            is_quoted = !is_quoted;
        else
            *end++ = **list;
    }
    *list += **list == ';';
    return item;
}

static const char *with_ending(kp_arena *arena, const char *path)
{
    if (can_run(path))
        return path;
    const char *endings = getenv("PATHEXT");
    for (endings = endings && *endings ? endings : ".com;.exe;.bat;.cmd"; *endings;) {
        char *ending = next_item(arena, &endings);
        for (char *c = ending; *c; c++)
            *c = kp_lower(*c);
        const char *whole = kp_arena_format(arena, "%s%s", path, ending);
        if (can_run(whole))
            return whole;
    }
    return NULL;
}

/* Unlike cmd.exe, this does not look in the current folder unless PATH says so. */
const char *kp_find_program(kp_arena *arena, const char *name)
{
    name = kp_path_from_system(arena, name);
    if (strchr(name, '/'))
        return with_ending(arena, name);
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        const char *folder = kp_path_from_system(arena, next_item(arena, &folders));
        const char *path = *folder ? with_ending(arena, kp_path_join(arena, folder, name)) : NULL;
        if (path)
            return path;
    }
    return NULL;
}
