#include "packager/ninja/toolchain.h"

#include "base/capture.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/ninja/cl.h"
#include "packager/ninja/sources.h"
#include "packager/ninja/words.h"
#include "packager/project/stamp.h"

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

static kp_language language_of_flag(kp_arena *arena, const char *flag)
{
    if (kp_starts_with(flag, "-std=") || kp_starts_with(flag, "--std="))
        return strstr(flag, "++") ? KP_CXX : KP_C;
    if (flag[0] != '-' || !flag[1])
        return KP_C_OR_CXX;
    const char *name = kp_skip(kp_skip(flag + 2, "no-"), "error=");
    const char *key = kp_arena_format(arena, " %c%.*s ", flag[1], (int)strcspn(name, "="), name);
    if (strstr(c_only, key))
        return KP_C;
    return strstr(cxx_only, key) ? KP_CXX : KP_C_OR_CXX;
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

/* MinGW's ld keeps every function that has an unwind table, and exceptions and longjmp need those
 * tables. So there it is link-time optimisation that removes dead functions. */
static const struct {
    const char *suffix, *compiling, *linking, *map_option;
} platforms[] = {
    [KP_FOR_ELF] = {"", SECTION_FLAGS, "-Wl,--gc-sections", "-Map="},
    [KP_FOR_MINGW_GCC] = {".exe", SECTION_FLAGS " -flto=auto", "-Wl,--gc-sections", "-Map="},
    [KP_FOR_MINGW] = {".exe", SECTION_FLAGS, "-Wl,--gc-sections", "-Map="},
    [KP_FOR_MSVC] = {".exe", SECTION_FLAGS, "-Wl,/opt:ref", "/map:"},
    [KP_FOR_CL] = {".exe", KP_CL_SECTION_FLAGS, KP_CL_STRIPPING_FLAGS, NULL},
    [KP_FOR_APPLE] = {"", SECTION_FLAGS, "-Wl,-dead_strip", NULL},
    [KP_FOR_WASM] = {".wasm", SECTION_FLAGS, "-Wl,--gc-sections", "-Map="},
    [KP_FOR_EMSCRIPTEN] = {".wasm", SECTION_FLAGS, "-Wl,--gc-sections", NULL},
};

const char *kp_executable_suffix(const kp_target *target)
{
    return platforms[target->platform].suffix;
}

kp_strings kp_needed_cflags(kp_arena *arena, const kp_target *target)
{
    kp_strings words = {0};
    KP_EACH (define, &target->sku->defines)
        KP_PUSH(&words, kp_arena_format(arena, "-D%s", *define));
    KP_PUSH(&words, kp_stamp_flag(arena, target->sku));
    kp_add_words(arena, &words, platforms[target->platform].compiling);
    return kp_settled(arena, words);
}

kp_strings kp_needed_ldflags(kp_arena *arena, const kp_target *target)
{
    kp_strings words = {0};
    if (target->platform != KP_FOR_CL) /* LTO compiles here */
        kp_add_words(arena, &words, platforms[target->platform].compiling);
    kp_add_words(arena, &words, platforms[target->platform].linking);
    return kp_settled(arena, words);
}

kp_strings kp_source_command(kp_arena *arena, const kp_target *target, kp_language language,
                             const char *state)
{
    if (target->platform == KP_FOR_CL)
        return kp_cl_source_command(arena, target, language, state);
    kp_strings words = {0};
    kp_add_all(&words, kp_compiler(arena, target->sku, language));
    KP_PUSH(&words, kp_arena_format(arena, "-I%s/" KP_IDS_FOLDER, state));
    KP_PUSH(&words, kp_arena_format(arena, "-I%s/" KP_RUNTIME_FOLDER, state));
    kp_add_all(&words, kp_needed_cflags(arena, target));
    add_cflags(arena, &words, target->sku, language, true);
    if (language == KP_CXX)
        kp_add_words(arena, &words, "-x c++");
    return kp_settled(arena, words);
}

/* Our files need the SKU's cflags for its target, but not its dialect or its warnings. */
static kp_strings own_file_command(kp_arena *arena, const kp_target *target, const char *last_flags)
{
    kp_strings words = {0};
    kp_add_all(&words, kp_compiler(arena, target->sku, KP_C));
    KP_PUSH(&words, "-O2");
    kp_add_words(arena, &words, platforms[target->platform].compiling);
    add_cflags(arena, &words, target->sku, KP_C, false);
    kp_add_words(arena, &words, "-std=gnu11 -w");
    kp_add_words(arena, &words, last_flags);
    return kp_settled(arena, words);
}

/* Even with LTO, gcc keeps the functions that it compiled without optimisation. */
static bool lto_removes_functions(const kp_sku *sku)
{
    bool optimises = false;
    KP_EACH (flag, &sku->cflags)
        if (kp_starts_with(*flag, "-O"))
            optimises = !kp_equal(*flag, "-O0");
    return optimises && !kp_strings_have(&sku->cflags, "-fno-lto");
}

#define PLAIN_ASAN "-fno-sanitize-address-globals-dead-stripping"

/* GNU ld and gold take the ASan constructor of clang's LTO for a copy of that of the IDs, and drop
 * it. The flag prevents this; compilers that lack the flag do not need it. */
static bool needs_plain_asan(kp_arena *arena, const kp_target *target)
{
    bool has_asan = false, has_lto = false;
    KP_EACH (word, &target->sku->cflags) {
        has_asan |= kp_starts_with(*word, "-fsanitize=") && strstr(*word, "address");
        has_lto |= kp_starts_with(*word, "-flto");
    }
    if (!has_asan || !has_lto || target->platform != KP_FOR_ELF)
        return false;
    kp_strings probe = {0};
    kp_add_all(&probe, kp_compiler(arena, target->sku, KP_C));
    kp_add_words(arena, &probe, PLAIN_ASAN " -w -E -x c -");
    KP_SETTLE(arena, &probe);
    return kp_capture(arena, &probe) != NULL;
}

kp_strings kp_ids_command(kp_arena *arena, const kp_target *target)
{
    if (target->platform == KP_FOR_CL)
        return kp_cl_ids_command(arena, target);
    /* LTO could fold an ID away, and debug information would name every asset. The canary's dead
     * function must fare as the game's do, so it has no unwind table where LTO removes those. */
    const char *extra = "";
    if (needs_plain_asan(arena, target))
        extra = PLAIN_ASAN;
    else if (target->platform == KP_FOR_MINGW_GCC && lto_removes_functions(target->sku))
        extra = "-fno-asynchronous-unwind-tables";
    const char *stamp = kp_stamp_flag(arena, target->sku);
    return own_file_command(arena, target,
                            kp_arena_format(arena, "%s -fno-lto -g0 %s", stamp, extra));
}

static bool names_zlib(const kp_sku *sku)
{
    KP_EACH (library, &sku->libs) {
        const char *name = kp_skip(kp_skip(kp_path_leaf(*library), "-l"), "lib");
        if (kp_equal(name, "z") || kp_starts_with(name, "z.") || kp_starts_with(name, "zlib"))
            return true;
    }
    return false;
}

/* Neither Visual Studio nor Emscripten comes with zlib. */
static bool defines(const char *definition, const char *name)
{
    return kp_starts_with(definition, name) && strcspn(definition, "=") == strlen(name);
}

bool kp_has_switch(const kp_sku *sku, const char *name)
{
    bool is_found = false;
    KP_EACH (definition, &sku->defines)
        is_found |= defines(*definition, name);
    KP_EACH (flag, &sku->cflags)
        is_found |= kp_starts_with(*flag, "-D") && defines(*flag + 2, name);
    return is_found;
}

bool kp_uses_zlib(const kp_target *target)
{
    const kp_sku *sku = target->sku;
    return sku->compression != KP_UNCOMPRESSED && target->platform != KP_FOR_EMSCRIPTEN &&
           (target->platform != KP_FOR_CL || names_zlib(sku)) &&
           !kp_has_switch(sku, "KEA_OWN_INFLATE");
}

const char *kp_codec_switches(kp_arena *arena, const kp_target *target)
{
    if (target->sku->compression == KP_UNCOMPRESSED)
        return "-DKEA_NO_ZLIB";
    return kp_arena_format(arena, "%s %s %s", kp_uses_zlib(target) ? "" : "-DKEA_OWN_INFLATE",
                           target->uses_libdeflate ? "-DKEA_WITH_LIBDEFLATE" : "",
                           target->sku->compression == KP_ZSTD ? "-DKEA_WITH_ZSTD" : "");
}

kp_strings kp_runtime_command(kp_arena *arena, const kp_target *target)
{
    if (target->platform == KP_FOR_CL)
        return kp_cl_runtime_command(arena, target);
    return own_file_command(arena, target, kp_codec_switches(arena, target));
}

static bool any_starts_with(const kp_strings *words, const char *prefix)
{
    KP_EACH (word, words)
        if (kp_starts_with(*word, prefix))
            return true;
    return false;
}

/* Told to compile for Windows or macOS, clang would look for that system's own linker. */
static bool needs_lld(const kp_target *target)
{
    const kp_strings *words = &target->driver;
    return (target->platform == KP_FOR_MSVC || target->platform == KP_FOR_APPLE) &&
           (any_starts_with(words, "--target=") || any_starts_with(words, "-target")) &&
           !any_starts_with(words, "-fuse-ld=") && !any_starts_with(words, "--ld-path=");
}

kp_strings kp_link_command(kp_arena *arena, const kp_target *target, kp_language language)
{
    if (target->platform == KP_FOR_CL)
        return kp_cl_link_command(arena, target, language);
    kp_strings words = {0};
    kp_add_all(&words, kp_compiler(arena, target->sku, language));
    kp_add_all(&words, kp_needed_ldflags(arena, target));
    if (needs_lld(target))
        KP_PUSH(&words, "-fuse-ld=lld");
    add_cflags(arena, &words, target->sku, language, false); /* for -flto, -m32 and the like */
    return kp_settled(arena, words);
}

kp_strings kp_own_link_flags(kp_arena *arena, const kp_sku *sku)
{
    kp_strings words = {0};
    kp_add_all(&words, sku->ldflags);
    KP_EACH (library, &sku->libs) {
        bool is_name = **library != '-' && !strpbrk(*library, "/\\") &&
                       kp_source_kind_of(*library) != KP_LINKER_INPUT;
        KP_PUSH(&words, is_name ? kp_arena_format(arena, "-l%s", *library) : *library);
    }
    return kp_settled(arena, words);
}

const char *kp_zlib_flag(const kp_target *target)
{
    if (target->platform == KP_FOR_ELF)
        return "-lz";
    if (names_zlib(target->sku))
        return "";
    /* -lz would leave a Windows game unable to start without zlib1.dll beside it. */
    bool is_mingw = target->platform == KP_FOR_MINGW_GCC || target->platform == KP_FOR_MINGW;
    return is_mingw ? "-l:libz.a" : "-lz";
}

kp_strings kp_link_flags(kp_arena *arena, const kp_target *target, const char *map)
{
    if (target->platform == KP_FOR_CL)
        return kp_cl_link_flags(arena, target, map);
    kp_strings words = {0};
    kp_add_all(&words, kp_own_link_flags(arena, target->sku));
    if (target->sku->compression == KP_ZSTD)
        KP_PUSH(&words, "-lzstd");
    if (target->uses_libdeflate)
        KP_PUSH(&words, "-l:" KP_LIBDEFLATE);
    if (kp_uses_zlib(target))
        kp_add_words(arena, &words, kp_zlib_flag(target));
    if (!map)
        return kp_settled(arena, words);
    /* -Wl would split the path at commas. */
    const char *option = platforms[target->platform].map_option;
    kp_add_words(arena, &words, option ? "-Xlinker" : "-Xlinker -map -Xlinker");
    KP_PUSH(&words, kp_arena_format(arena, "%s%s", option ? option : "", map));
    return kp_settled(arena, words);
}
