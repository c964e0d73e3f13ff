/* Which files a link reads because its flags name them. */
#include "base/files.h"
#include "base/text.h"
#include "packager/ninja/toolchain.h"
#include "packager/ninja/words.h"

static void add_if_file(kp_strings *files, const char *path)
{
    if (kp_look(path, NULL) == KP_FILE)
        KP_PUSH(files, path);
}

static void add_libraries_in(kp_arena *arena, kp_strings *files, const char *folder,
                             const kp_strings *flags)
{
    KP_EACH (flag, flags) {
        if (kp_starts_with(*flag, "-l:")) {
            add_if_file(files, kp_arena_format(arena, "%s/%s", folder, *flag + 3));
        } else if (kp_starts_with(*flag, "-l")) {
            add_if_file(files, kp_arena_format(arena, "%s/lib%s.a", folder, *flag + 2));
            add_if_file(files, kp_arena_format(arena, "%s/lib%s.so", folder, *flag + 2));
        }
    }
}

/* Whether the word after `option` is something other than a file that the link reads. */
static bool takes_other_value(const char *option)
{
    return kp_is_among(option, "-Map --Map -map -o -soname --soname -h --out-implib"
                               " --dependency-file -z -u -e");
}

/* The file that an option such as --version-script=FILE has the link read, or "". */
static const char *file_in_option(const char *option)
{
    static const char *const starts[] = {
        "-script=", "-version-script=", "-dynamic-list=", "-export-dynamic-symbol-list=", "-T"};
    option += kp_starts_with(option, "--");
    for (size_t i = 0; i < KP_COUNT(starts); i++)
        if (kp_starts_with(option, starts[i]))
            return option + strlen(starts[i]);
    return "";
}

kp_strings kp_linked_files(kp_arena *arena, const kp_strings *driver_flags)
{
    const kp_strings words = kp_linker_words(arena, driver_flags), *flags = &words;
    kp_strings files = {0};
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (kp_equal(flag, "-L") && i + 1 < flags->count)
            add_libraries_in(arena, &files, flags->items[++i], flags);
        else if (kp_starts_with(flag, "-L"))
            add_libraries_in(arena, &files, flag + 2, flags);
        else if (takes_other_value(flag))
            i++;
        else
            add_if_file(&files, flag[0] == '-' ? file_in_option(flag) : kp_skip(flag, "@"));
    }
    return kp_settled(arena, files);
}
