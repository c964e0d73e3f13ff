#include "packager/ninja/cl.h"

#include "base/capture.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/ninja/words.h"
#include "packager/project/stamp.h"

/* An option without its first character, which may be either of two. "" for any other word. */
static const char *option_in(const char *word)
{
    return *word == '/' || *word == '-' ? word + 1 : "";
}

static bool has_option(const kp_strings *words, const char *start)
{
    KP_EACH (word, words)
        if (kp_starts_with(option_in(*word), start))
            return true;
    return false;
}

static kp_strings compiler_words(kp_arena *arena, const kp_target *target, kp_language language)
{
    kp_strings words = {0};
    kp_add_all(&words, kp_compiler(arena, target->sku, language));
    KP_PUSH(&words, "/nologo");
    return words;
}

/* The SKU's cflags for one language. Forced and precompiled headers are only for the game's own
 * files. /TC and /TP are left out, since each source's extension decides. */
static void add_cflags(kp_strings *words, const kp_sku *sku, kp_language language,
                       bool for_game_source)
{
    for (size_t i = 0; i < sku->cflags.count; i++) {
        const char *flag = sku->cflags.items[i], *option = option_in(flag);
        bool is_for_other = kp_starts_with(option, "std:") &&
                            kp_starts_with(option, "std:c++") != (language == KP_CXX);
        bool names_header = kp_starts_with(option, "FI") || kp_starts_with(option, "Yu") ||
                            kp_starts_with(option, "Yc") || kp_starts_with(option, "Fp");
        if (names_header && !for_game_source)
            i += kp_equal(option, "FI");
        else if (!is_for_other && !kp_is_among(option, "TC TP"))
            KP_PUSH(words, flag);
    }
}

kp_strings kp_cl_source_command(kp_arena *arena, const kp_target *target, kp_language language,
                                const char *state)
{
    kp_strings words = compiler_words(arena, target, language);
    KP_PUSH(&words, kp_arena_format(arena, "-I%s/" KP_IDS_FOLDER, state));
    KP_PUSH(&words, kp_arena_format(arena, "-I%s/" KP_RUNTIME_FOLDER, state));
    kp_add_all(&words, kp_needed_cflags(arena, target));
    add_cflags(&words, target->sku, language, true);
    return kp_settled(arena, words);
}

/* cl refuses /O2 together with /RTC or /ZI, and warns where one option overrides another. */
static kp_strings own_file_words(kp_arena *arena, const kp_target *target)
{
    const kp_strings *cflags = &target->sku->cflags;
    kp_strings words = compiler_words(arena, target, KP_C);
    if (!has_option(cflags, "O") && !has_option(cflags, "RTC") && !has_option(cflags, "ZI"))
        KP_PUSH(&words, "/O2");
    kp_add_words(arena, &words, KP_CL_SECTION_FLAGS);
    add_cflags(&words, target->sku, KP_C, false);
    if (!has_option(&words, "std:"))
        KP_PUSH(&words, "/std:c11");
    KP_PUSH(&words, "/w");
    return words;
}

kp_strings kp_cl_ids_command(kp_arena *arena, const kp_target *target)
{
    kp_strings words = own_file_words(arena, target);
    KP_PUSH(&words, kp_stamp_flag(arena, target->sku));
    /* Link-time optimisation could fold an ID away. */
    KP_PUSH(&words, target->is_clang_cl ? "-fno-lto" : "/GL-");
    return kp_settled(arena, words);
}

kp_strings kp_cl_runtime_command(kp_arena *arena, const kp_target *target)
{
    kp_strings words = own_file_words(arena, target);
    kp_add_words(arena, &words, kp_codec_switches(arena, target));
    return kp_settled(arena, words);
}

kp_strings kp_cl_link_command(kp_arena *arena, const kp_target *target, kp_language language)
{
    kp_strings words = compiler_words(arena, target, language);
    add_cflags(&words, target->sku, language, false);
    if (target->is_clang_cl && !has_option(&words, "fuse-ld="))
        KP_PUSH(&words, "-fuse-ld=lld");
    if (target->is_clang_cl)
        KP_PUSH(&words, "-Qunused-arguments");
    return kp_settled(arena, words);
}

static const char *library_file(kp_arena *arena, const char *library)
{
    const char *extension = kp_path_extension(library);
    bool is_name = !strpbrk(library, "/\\") && *library != '-';
    static const char *const endings[] = {".lib", ".obj", ".res", ".a", ".o"};
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        is_name &= !kp_equal_folded(extension, endings[i]);
    return is_name ? kp_arena_format(arena, "%s.lib", library) : library;
}

kp_strings kp_cl_link_flags(kp_arena *arena, const kp_target *target, const char *map)
{
    kp_strings words = {0};
    kp_add_words(arena, &words, KP_CL_STRIPPING_FLAGS);
    kp_add_all(&words, target->sku->ldflags);
    bool names_zstd = false;
    KP_EACH (library, &target->sku->libs) {
        KP_PUSH(&words, library_file(arena, *library));
        names_zstd |= kp_starts_with(kp_skip(kp_path_leaf(*library), "lib"), "zstd");
    }
    if (target->sku->compression == KP_ZSTD && !names_zstd)
        KP_PUSH(&words, "zstd.lib");
    KP_PUSH(&words, kp_arena_format(arena, "/MAP:%s", map));
    return kp_settled(arena, words);
}

#define PROBE_HEADER "keapack-probe.h"

/* In English the line is "Note: including file: PATH". Every language keeps the two colons. */
static const char *prefix_in(kp_arena *arena, const char *printed)
{
    const char *name = printed ? strstr(printed, PROBE_HEADER) : NULL, *line = name;
    if (!name)
        return NULL;
    while (line > printed && line[-1] != '\n')
        line--;
    const char *colon = strchr(line, ':');
    colon = colon ? strchr(colon + 1, ':') : NULL;
    return colon && colon < name ? kp_arena_slice(arena, line, (size_t)(colon + 1 - line)) : NULL;
}

const char *kp_cl_include_prefix(kp_arena *arena, const kp_target *target, const char *folder,
                                 kp_diag *diag)
{
    static const char text[] = "#include \"" PROBE_HEADER "\"\n", header[] = "int probe;\n";
    const char *source = kp_path_join(arena, folder, ".includes.c");
    if (!kp_write_file(source, text, strlen(text), diag) ||
        !kp_write_file(kp_path_join(arena, folder, PROBE_HEADER), header, strlen(header), diag))
        return NULL;
    kp_strings words = compiler_words(arena, target, KP_C);
    kp_add_words(arena, &words, "/showIncludes /Zs");
    KP_PUSH(&words, kp_arena_format(arena, "/Tc%s", source));
    const char *prefix = prefix_in(arena, kp_capture(arena, &words));
    if (!prefix) {
        kp_fail(diag, target->sku->place, "'%s' does not list the headers that a source includes",
                words.items[0]);
        kp_cure(diag, "run it with /showIncludes /Zs /Tc%s to see why", source);
    }
    free(words.items);
    return prefix;
}
