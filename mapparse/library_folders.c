#include "mapparse/library_folders.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

static const char *const lib_values[] = {"lib",
                                         "lib64",
                                         "lib32",
                                         "libx32",
                                         "lib/x86_64-linux-gnu",
                                         "lib/i386-linux-gnu",
                                         "lib/aarch64-linux-gnu",
                                         "lib/arm-linux-gnueabihf",
                                         "lib/riscv64-linux-gnu",
                                         "lib/powerpc64le-linux-gnu"};
static const char *const platforms[] = {"x86_64",  "haswell", "xeon_phi", "i686",   "i586",
                                        "aarch64", "v7l",     "v8l",      "power9", "power10"};

/* 0 unless `text` starts with the token. */
static size_t token_length(const char *text, const char *token)
{
    if (*text != '$')
        return 0;
    bool is_braced = text[1] == '{';
    if (!kp_starts_with(text + 1 + is_braced, token))
        return 0;
    size_t length = 1 + is_braced + strlen(token);
    if (is_braced)
        return text[length] == '}' ? length + 1 : 0;
    return kp_is_alphanumeric(text[length]) || text[length] == '_' ? 0 : length;
}

const char *kp_replace_token(kp_arena *arena, const char *text, const char *token,
                             const char *value)
{
    kp_buffer out = {0};
    bool found = false;
    for (const char *at = text; *at;) {
        size_t length = token_length(at, token);
        kp_append(&out, length ? value : at, length ? strlen(value) : 1);
        at += length ? length : 1;
        found |= length > 0;
    }
    const char *result = found ? kp_arena_string(arena, kp_buffer_text(&out)) : text;
    kp_buffer_free(&out);
    return result;
}

void kp_expand_loader_tokens(kp_arena *arena, const char *path, kp_strings *paths)
{
    for (size_t i = 0; i < KP_COUNT(lib_values); i++) {
        const char *with_lib = kp_replace_token(arena, path, "LIB", lib_values[i]);
        for (size_t j = 0; j < KP_COUNT(platforms); j++) {
            const char *whole = kp_replace_token(arena, with_lib, "PLATFORM", platforms[j]);
            KP_PUSH(paths, whole);
            if (whole == with_lib)
                break;
        }
        if (with_lib == path)
            break;
    }
}

typedef struct listing {
    kp_arena *arena;
    const char *root;
    bool is_deep; /* two levels are listed rather than one */
    kp_strings *folders;
} listing;

static bool note_folder(void *context, const kp_tree_entry *entry)
{
    listing *l = context;
    if (entry->kind == KP_FOLDER)
        KP_PUSH(l->folders, kp_arena_format(l->arena, "%s/%s", l->root, entry->path));
    return l->is_deep && !strchr(entry->path, '/');
}

/* A folder that cannot be listed has no library that the loader could use. */
static void add_subfolders(listing l)
{
    kp_diag ignored = {0};
    size_t first = l.folders->count;
    kp_walk_tree(l.root, note_folder, &l, &ignored);
    if (l.folders->count > first)
        kp_sort(l.folders->items + first, l.folders->count - first, sizeof *l.folders->items,
                kp_compare_strings);
    kp_diag_free(&ignored);
}

static void add_with_subfolders(kp_arena *arena, const char *folder, const char *name,
                                kp_strings *folders)
{
    const char *path = kp_path_join(arena, folder, name);
    if (kp_look(path, NULL) != KP_FOLDER)
        return;
    KP_PUSH(folders, path);
    add_subfolders((listing){arena, path, true, folders});
}

/* Before version 2.37, glibc also looked in "tls" and in folders named after the platform. */
void kp_add_processor_folders(kp_arena *arena, const char *folder, kp_strings *folders)
{
    add_with_subfolders(arena, folder, "glibc-hwcaps", folders);
    add_with_subfolders(arena, folder, "tls", folders);
    for (size_t i = 0; i < KP_COUNT(platforms); i++)
        add_with_subfolders(arena, folder, platforms[i], folders);
}

void kp_add_launch_folders(kp_arena *arena, const char *folder, kp_strings *folders)
{
    static const char *const names[] = {"lib", "lib64", "lib32", "libs", "bin", "Frameworks"};
    const char *parent = kp_path_folder(arena, folder);
    bool is_system = kp_is_root(parent) || kp_equal(parent, "/usr") || !*parent;
    add_subfolders((listing){arena, folder, false, folders});
    if (!is_system)
        KP_PUSH(folders, parent);
    for (size_t i = 0; i < KP_COUNT(names); i++) {
        add_with_subfolders(arena, folder, names[i], folders);
        if (!is_system)
            add_with_subfolders(arena, parent, names[i], folders);
    }
}

/* Without the quotes that Windows allows, and with `/` between its parts and after the last. */
static const char *windows_folder(kp_arena *arena, const char *text, size_t length)
{
    char *folder = kp_arena_alloc(arena, length + 2, 1), *end = folder;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '"')
            *end++ = (char)(text[i] == '\\' ? '/' : text[i]);
    if (end > folder && end[-1] != '/')
        *end++ = '/';
    *end = '\0';
    return folder;
}

/* Windows' own libraries are many and large, and hold no ID. */
static void add_windows_folders(kp_arena *arena, const char *list, const char *system,
                                kp_strings *folders)
{
    system = windows_folder(arena, system, strlen(system));
    for (size_t length; list && *(list += strspn(list, ";")); list += length) {
        bool is_quoted = false;
        for (length = 0; list[length] && (is_quoted || list[length] != ';'); length++)
            is_quoted ^= list[length] == '"';
        const char *folder = windows_folder(arena, list, length);
        size_t size = strlen(folder), shared = size < strlen(system) ? size : strlen(system);
        if (size > 0 && !kp_equal_folded(kp_arena_slice(arena, folder, shared), system))
            KP_PUSH(folders, folder);
    }
}

static void add_posix_folders(kp_arena *arena, const char *list, kp_strings *folders)
{
    for (size_t length; list && *(list += strspn(list, ":;")); list += length) {
        length = strcspn(list, ":;");
        KP_PUSH(folders, kp_arena_slice(arena, list, length));
    }
}

/* Only Windows sets SystemRoot. There a DLL is sought on PATH, and a colon belongs to a drive. */
void kp_add_environment_folders(kp_arena *arena, kp_strings *folders)
{
    static const char *const variables[] = {"KEAPACK_LIBRARY_PATH", "LD_LIBRARY_PATH",
                                            "DYLD_LIBRARY_PATH"};
    const char *system = getenv("SystemRoot");
    bool is_windows = system && *system;
    for (size_t i = 0; i < KP_COUNT(variables); i++) {
        if (is_windows)
            add_windows_folders(arena, getenv(variables[i]), system, folders);
        else
            add_posix_folders(arena, getenv(variables[i]), folders);
    }
    if (is_windows)
        add_windows_folders(arena, getenv("PATH"), system, folders);
}
