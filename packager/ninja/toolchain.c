#include "packager/ninja/toolchain.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/ninja/sources.h"

/* Flags that a compiler complains of in the other language, without their "no-" or "error=". */
static const char c_only[] =
    " Wabsolute-value Wbad-function-cast Wc++-compat Wc90-c99-compat Wc99-c11-compat"
    " Wdeclaration-after-statement Wdesignated-init Wdiscarded-array-qualifiers"
    " Wdiscarded-qualifiers Wduplicate-decl-specifier Wimplicit Wimplicit-function-declaration"
    " Wimplicit-int Wincompatible-pointer-types Wint-conversion Wjump-misses-init"
    " Wmissing-parameter-type Wmissing-prototypes Wnested-externs Wold-style-declaration"
    " Wold-style-definition Woverride-init Wpointer-sign Wpointer-to-int-cast Wstrict-prototypes"
    " Wtraditional Wtraditional-conversion Wunsuffixed-float-constants"
    " Werror-implicit-function-declaration fgnu89-inline fplan9-extensions ";
static const char cxx_only[] =
    " Wc++11-compat Wc++14-compat Wc++17-compat Wc++20-compat Wcatch-value Wclass-memaccess"
    " Wconversion-null Wctor-dtor-privacy Wdelete-non-virtual-dtor Wdeprecated-copy Weffc++"
    " Wextra-semi Winvalid-offsetof Wmismatched-tags Wnoexcept Wnon-virtual-dtor Wold-style-cast"
    " Woverloaded-virtual Wpessimizing-move Wredundant-move Wregister Wreorder Wsign-promo"
    " Wstrict-null-sentinel Wsuggest-final-methods Wsuggest-final-types Wsuggest-override"
    " Wuseless-cast Wvolatile Wzero-as-null-pointer-constant faligned-new fchar8_t fcheck-new"
    " fconcepts fconstexpr-depth fconstexpr-steps fcoroutines felide-constructors"
    " fenforce-eh-specs fimplicit-templates fmodules-ts foperator-names fpermissive frtti"
    " fsized-deallocation fstrict-enums ftemplate-backtrace-limit ftemplate-depth"
    " fthreadsafe-statics fuse-cxa-atexit fvisibility-inlines-hidden nostdinc++ stdlib ";

static const char *skip(const char *text, const char *prefix)
{
    return kp_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

static kp_language language_of_flag(kp_arena *arena, const char *flag)
{
    if (kp_starts_with(flag, "-std=") || kp_starts_with(flag, "--std="))
        return strstr(flag, "++") ? KP_CXX : KP_C;
    if (flag[0] != '-' || !flag[1])
        return KP_C_OR_CXX;
    const char *name = skip(skip(flag + 2, "no-"), "error=");
    const char *key = kp_arena_format(arena, " %c%.*s ", flag[1], (int)strcspn(name, "="), name);
    if (strstr(c_only, key))
        return KP_C;
    return strstr(cxx_only, key) ? KP_CXX : KP_C_OR_CXX;
}

/* Pushes each part of `text` between blanks. */
static void add_words(kp_arena *arena, kp_strings *words, const char *text)
{
    while (*(text += strspn(text, " \t"))) {
        size_t length = strcspn(text, " \t");
        KP_PUSH(words, kp_arena_slice(arena, text, length));
        text += length;
    }
}

static void add_all(kp_strings *words, kp_strings more)
{
    KP_EACH (word, &more)
        KP_PUSH(words, *word);
}

static kp_strings settled(kp_arena *arena, kp_strings words)
{
    KP_SETTLE(arena, &words);
    return words;
}

/* The SKU's cflags for one language. Forced headers are only for the game's own files. */
static void add_cflags(kp_arena *arena, kp_strings *words, const kp_sku *sku, kp_language language,
                       bool for_game_source)
{
    for (size_t i = 0; i < sku->cflags.count; i++) {
        const char *flag = sku->cflags.items[i];
        kp_language its = language_of_flag(arena, flag);
        bool forces_header = kp_starts_with(flag, "-include") || kp_starts_with(flag, "-imacros");
        if (forces_header && !for_game_source)
            i += kp_equal(flag, "-include") || kp_equal(flag, "-imacros") ||
                 kp_equal(flag, "-include-pch");
        else if (its == language || its == KP_C_OR_CXX)
            KP_PUSH(words, flag);
    }
}

#define SECTION_FLAGS "-ffunction-sections -fdata-sections"

kp_strings kp_needed_cflags(kp_arena *arena, const kp_sku *sku, kp_language language)
{
    kp_strings words = {0};
    KP_EACH (define, &sku->defines)
        KP_PUSH(&words, kp_arena_format(arena, "-D%s", *define));
    add_words(arena, &words, SECTION_FLAGS);
    if (language == KP_C) /* or a weak ID passes for a strong one with a mere warning */
        KP_PUSH(&words, "-Werror=incompatible-pointer-types");
    return settled(arena, words);
}

kp_strings kp_needed_ldflags(kp_arena *arena)
{
    kp_strings words = {0};
    add_words(arena, &words, SECTION_FLAGS " -Wl,--gc-sections"); /* LTO compiles in the link */
    return settled(arena, words);
}

/* "x86_64-linux-gnu-g++-12" for "x86_64-linux-gnu-gcc-12". NULL if it is no known compiler. */
static const char *cxx_beside(kp_arena *arena, const char *program)
{
    static const char *const pairs[][2] = {{"clang", "clang++"}, {"gcc", "g++"}};
    const char *leaf = kp_path_leaf(program);
    for (size_t i = 0; i < KP_COUNT(pairs) && program[0] != '-'; i++) {
        const char *at = strstr(leaf, pairs[i][0]);
        if (at)
            return kp_arena_format(arena, "%.*s%s%s", (int)(at - program), program, pairs[i][1],
                                   skip(at + strlen(pairs[i][0]), "++"));
    }
    return kp_equal(program, "cc") ? "c++" : NULL;
}

static bool is_set(const char *command)
{
    return command && command[strspn(command, " \t")];
}

/* Turns a C compiler's command into that of its C++ twin, if it has one. */
static bool switch_to_cxx(kp_arena *arena, kp_strings *words)
{
    KP_EACH (word, words) {
        const char *twin = cxx_beside(arena, *word);
        if (twin) {
            *word = twin;
            return true;
        }
    }
    return false;
}

kp_strings kp_compiler(kp_arena *arena, const kp_sku *sku, kp_language language)
{
    const char *cc = is_set(sku->cc) ? sku->cc : getenv("CC");
    const char *cxx = is_set(sku->cxx) || is_set(sku->cc) ? sku->cxx : getenv("CXX");
    kp_strings words = {0};
    if (language == KP_CXX && is_set(cxx)) {
        add_words(arena, &words, cxx);
        return settled(arena, words);
    }
    add_words(arena, &words, is_set(cc) ? cc : "cc");
    if (language == KP_CXX && !switch_to_cxx(arena, &words)) {
        words.count = 0;
        KP_PUSH(&words, "c++");
    }
    return settled(arena, words);
}

kp_strings kp_source_command(kp_arena *arena, const kp_sku *sku, kp_language language)
{
    kp_strings words = {0};
    add_all(&words, kp_compiler(arena, sku, language));
    add_words(arena, &words, "-I" KP_IDS_FOLDER " -I" KP_RUNTIME_FOLDER);
    add_all(&words, kp_needed_cflags(arena, sku, language));
    add_cflags(arena, &words, sku, language, true);
    if (language == KP_CXX)
        add_words(arena, &words, "-x c++");
    return settled(arena, words);
}

/* Our files need the SKU's cflags for its target, but not its dialect or its warnings. */
static kp_strings own_file_command(kp_arena *arena, const kp_sku *sku, const char *last_flags)
{
    kp_strings words = {0};
    add_all(&words, kp_compiler(arena, sku, KP_C));
    add_words(arena, &words, "-O2 " SECTION_FLAGS);
    add_cflags(arena, &words, sku, KP_C, false);
    add_words(arena, &words, "-std=gnu11 -w");
    add_words(arena, &words, last_flags);
    return settled(arena, words);
}

kp_strings kp_ids_command(kp_arena *arena, const kp_sku *sku)
{
    /* LTO could fold an ID away, and debug information would name every asset. */
    return own_file_command(arena, sku, "-fno-lto -g0");
}

static const struct {
    const char *defines, *libraries;
} codecs[] = {
    [KP_ZLIB] = {"", "-lz"},
    [KP_ZSTD] = {"-DKEA_WITH_ZSTD", "-lzstd -lz"},
    [KP_UNCOMPRESSED] = {"-DKEA_NO_ZLIB", ""},
};

kp_strings kp_runtime_command(kp_arena *arena, const kp_sku *sku)
{
    return own_file_command(arena, sku, codecs[sku->compression].defines);
}

kp_strings kp_link_command(kp_arena *arena, const kp_sku *sku, kp_language language)
{
    kp_strings words = {0};
    add_all(&words, kp_compiler(arena, sku, language));
    add_all(&words, kp_needed_ldflags(arena));
    add_cflags(arena, &words, sku, language, false); /* for -flto, -m32, -fsanitize and the like */
    return settled(arena, words);
}

kp_strings kp_link_flags(kp_arena *arena, const kp_sku *sku, const char *map)
{
    kp_strings words = {0};
    add_all(&words, sku->ldflags);
    KP_EACH (library, &sku->libs) {
        bool is_name = **library != '-' && !strchr(*library, '/') &&
                       kp_source_kind_of(*library) != KP_LINKER_INPUT;
        KP_PUSH(&words, is_name ? kp_arena_format(arena, "-l%s", *library) : *library);
    }
    add_words(arena, &words, codecs[sku->compression].libraries);
    KP_PUSH(&words, "-Xlinker"); /* -Wl would split the path at commas */
    KP_PUSH(&words, kp_arena_format(arena, "-Map=%s", map));
    return settled(arena, words);
}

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

/* The flags as the linker gets them: -Wl lists are split, and "-l x" is joined. */
static kp_strings linker_words(kp_arena *arena, const kp_strings *flags)
{
    kp_strings words = {0};
    KP_EACH (flag, flags) {
        const char *rest = skip(*flag, "-Wl,"), *separators = rest == *flag ? "" : ",";
        while (*rest && !kp_equal(rest, "-Xlinker")) {
            size_t length = strcspn(rest, separators);
            const char *word = kp_arena_slice(arena, rest, length);
            if (words.count && kp_equal(words.items[words.count - 1], "-l"))
                words.items[words.count - 1] = kp_arena_format(arena, "-l%s", word);
            else
                KP_PUSH(&words, word);
            rest += length + (rest[length] == ',');
        }
    }
    return settled(arena, words);
}

/* Whether the word after `option` is something other than a file that the link reads. */
static bool takes_other_value(kp_arena *arena, const char *option)
{
    static const char options[] = " -Map --Map -o -soname --soname -h --out-implib"
                                  " --dependency-file -z -u -e ";
    return strstr(options, kp_arena_format(arena, " %s ", option)) != NULL;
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
    const kp_strings words = linker_words(arena, driver_flags), *flags = &words;
    kp_strings files = {0};
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (kp_equal(flag, "-L") && i + 1 < flags->count)
            add_libraries_in(arena, &files, flags->items[++i], flags);
        else if (kp_starts_with(flag, "-L"))
            add_libraries_in(arena, &files, flag + 2, flags);
        else if (takes_other_value(arena, flag))
            i++;
        else
            add_if_file(&files, flag[0] == '-' ? file_in_option(flag) : skip(flag, "@"));
    }
    return settled(arena, files);
}
