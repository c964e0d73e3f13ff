/* Which files a link reads because its flags name them. */
#include "base/capture.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/path.h"
#include "base/quoting.h"
#include "base/text.h"
#include "packager/ninja/toolchain.h"
#include "packager/ninja/words.h"

static void add_if_file(kp_strings *files, const char *path)
{
    if (kp_look(path, NULL) == KP_FILE)
        KP_PUSH(files, path);
}

/* Every file that -lNAME can mean, to any linker. */
static void add_library(kp_arena *arena, kp_strings *files, const char *folder, const char *name)
{
    static const char *const forms[][2] = {
        {"lib", ".a"},   {"lib", ".so"},  {"lib", ".dll.a"}, {"", ".dll.a"},    {"", ".lib"},
        {"lib", ".lib"}, {"lib", ".dll"}, {"", ".dll"},      {"lib", ".dylib"}, {"lib", ".tbd"}};
    if (*name == ':')
        add_if_file(files, kp_arena_format(arena, "%s/%s", folder, name + 1));
    for (size_t i = 0; *name != ':' && i < KP_COUNT(forms); i++)
        add_if_file(files,
                    kp_arena_format(arena, "%s/%s%s%s", folder, forms[i][0], name, forms[i][1]));
}

static void add_libraries_in(kp_arena *arena, kp_strings *files, const char *folder,
                             const kp_strings *flags)
{
    KP_EACH (flag, flags) {
        if (kp_starts_with(*flag, "--library="))
            add_library(arena, files, folder, kp_skip(*flag, "--library="));
        else if (kp_starts_with(*flag, "-l"))
            add_library(arena, files, folder, *flag + 2);
        else if (kp_ends_with_folded(*flag, ".lib")) /* link.exe seeks these too */
            add_if_file(files, kp_arena_format(arena, "%s/%s", folder, *flag));
    }
}

/* The folder that an option such as -LFOLDER has the link search, or NULL. */
static const char *folder_in_option(const char *option)
{
    static const char *const starts[] = {
        "--library-path=", "/libpath:", "/LIBPATH:", "-libpath:", "-LIBPATH:", "-L"};
    for (size_t i = 0; i < KP_COUNT(starts); i++)
        if (kp_starts_with(option, starts[i]))
            return option + strlen(starts[i]);
    return NULL;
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
    static const char *const for_link_exe[] = {"def:", "wholearchive:", "order:@"};
    for (size_t i = 0; (*option == '/' || *option == '-') && i < KP_COUNT(for_link_exe); i++)
        if (kp_compare_folded(option + 1, for_link_exe[i], strlen(for_link_exe[i])) == 0)
            return option + 1 + strlen(for_link_exe[i]);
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
        if (kp_is_among(flag, "-L --library-path") && i + 1 < flags->count)
            add_libraries_in(arena, &files, flags->items[++i], flags);
        else if (folder_in_option(flag))
            add_libraries_in(arena, &files, folder_in_option(flag), flags);
        else if (takes_other_value(flag))
            i++;
        else
            add_if_file(&files, flag[0] == '-' || *file_in_option(flag) ? file_in_option(flag)
                                                                        : kp_skip(flag, "@"));
    }
    return kp_settled(arena, files);
}

static void add_split(kp_arena *arena, kp_strings *words, const char *text, const char *separators)
{
    for (size_t length; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        KP_PUSH(words, kp_arena_slice(arena, text, length));
    }
}

/* A thin archive has a line "PATH/" for each member. No NUL comes after its symbol table. */
static void add_members(kp_arena *arena, kp_strings *words, const char *path, const kp_buffer *file)
{
    const char *table = file->data + file->size;
    while (table > file->data && table[-1])
        table--;
    kp_strings lines = {0};
    add_split(arena, &lines,
              kp_arena_slice(arena, table, (size_t)(file->data + file->size - table)), "\n");
    KP_EACH (line, &lines)
        if (kp_ends_with_folded(*line, "/"))
            KP_PUSH(words, kp_path_join(arena, kp_path_folder(arena, path),
                                        kp_arena_slice(arena, *line, strlen(*line) - 1)));
    free(lines.items);
}

/* Thin archives, linker scripts and response files name further inputs. */
static void add_words_in(kp_arena *arena, kp_strings *words, const char *path)
{
    static const char thin[] = "!<thin>\n";
    char head[KP_TEXT_SAMPLE];
    size_t size = 0;
    kp_diag ignored = {0};
    kp_input input;
    if (kp_input_open(&input, path, &ignored))
        kp_input_read(&input, head, sizeof head, &size, &ignored);
    kp_input_close(&input);
    bool is_thin = size >= strlen(thin) && memcmp(head, thin, strlen(thin)) == 0;
    kp_buffer file = {0};
    if (is_thin && kp_read_file(path, NULL, &file, &ignored))
        add_members(arena, words, path, &file);
    else if (size && kp_looks_like_text(head, size) && kp_read_file(path, NULL, &file, &ignored))
        add_split(arena, words, kp_buffer_text(&file), " \t\r\n(),\"'");
    kp_buffer_free(&file);
    kp_diag_free(&ignored);
}

kp_strings kp_all_linked_files(kp_arena *arena, const kp_strings *driver_flags)
{
    enum { DEEPEST = 3 };
    kp_strings words = {0}, read = {0}, files = kp_linked_files(arena, driver_flags);
    kp_add_all(&words, *driver_flags);
    for (size_t depth = 0, before = 0; depth < DEEPEST && before != words.count; depth++) {
        before = words.count;
        KP_EACH (file, &files) {
            if (kp_equal(kp_path_extension(*file), ".o") || kp_strings_have(&read, *file))
                continue;
            KP_PUSH(&read, *file);
            add_words_in(arena, &words, *file);
        }
        if (before != words.count)
            files = kp_linked_files(arena, &words);
    }
    free(words.items);
    free(read.items);
    return files;
}

static void add_compiler_folders(kp_arena *arena, kp_strings *folders, const kp_target *target)
{
    KP_PUSH(folders, "/usr/local/lib"); /* GNU ld searches it, though no compiler lists it */
    kp_strings question = {0};
    kp_add_all(&question, target->driver);
    KP_PUSH(&question, "-print-search-dirs");
    KP_SETTLE(arena, &question);
    const char *answer = kp_capture(arena, &question);
    const char *listed = answer ? strstr(answer, "libraries: =") : NULL;
    const char *own = getenv("LIBRARY_PATH");
    add_split(arena, folders, own ? own : "", kp_folder_separator);
    add_split(arena, folders, listed ? kp_skip(listed, "libraries: =") : "",
              kp_arena_format(arena, "%s\r\n", kp_folder_separator));
}

kp_strings kp_default_library_flags(kp_arena *arena, const kp_target *target)
{
    kp_strings folders = {0};
    const char *for_link_exe = getenv("LIB");
    if (target->platform == KP_FOR_CL)
        add_split(arena, &folders, for_link_exe ? for_link_exe : "", ";");
    else if (target->platform != KP_FOR_EMSCRIPTEN) /* its libraries change only with it */
        add_compiler_folders(arena, &folders, target);
    KP_EACH (folder, &folders)
        *folder = kp_arena_format(arena, "-L%s", *folder);
    return kp_settled(arena, folders);
}
