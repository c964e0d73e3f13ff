#include "packager/ninja/target.h"

#include "base/capture.h"
#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/text.h"
#include "packager/ninja/words.h"

/* "x86_64-linux-gnu-g++-12" for "x86_64-linux-gnu-gcc-12". NULL if it is no known compiler. */
static const char *cxx_beside(kp_arena *arena, const char *program)
{
    static const char *const pairs[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"emcc", "em++"}};
    const char *leaf = kp_path_leaf(program);
    for (size_t i = 0; i < KP_COUNT(pairs) && program[0] != '-'; i++) {
        const char *at = strstr(leaf, pairs[i][0]);
        if (at)
            return kp_arena_format(arena, "%.*s%s%s", (int)(at - program), program, pairs[i][1],
                                   kp_skip(at + strlen(pairs[i][0]), "++"));
    }
    return kp_equal(program, "cc") ? "c++" : NULL;
}

static bool is_set(const char *command)
{
    return command && command[strspn(command, " \t")];
}

/* A path with blanks, as under "Program Files", is one word. */
static void add_command(kp_arena *arena, kp_strings *words, const char *command)
{
    if (strpbrk(command, "/\\") && kp_look(command, NULL) == KP_FILE)
        KP_PUSH(words, command);
    else
        kp_add_words(arena, words, command);
}

/* cl and clang-cl compile both languages. */
static bool names_cl(const kp_strings *words)
{
    KP_EACH (word, words) {
        const char *leaf = kp_path_leaf(*word), *slash = strrchr(leaf, '\\');
        leaf = slash ? slash + 1 : leaf;
        if (kp_equal_folded(leaf, "cl") || kp_equal_folded(leaf, "cl.exe") ||
            kp_starts_with(leaf, "clang-cl") || kp_equal(*word, "--driver-mode=cl"))
            return true;
    }
    return false;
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

/* Windows seldom has a `cc`. */
static const char *usual_compiler(kp_arena *arena)
{
    static const char *const names[] = {"cc", "cl", "gcc", "clang"};
    for (size_t i = 0; i < KP_COUNT(names); i++)
        if (kp_find_program(arena, names[i]))
            return names[i];
    return names[0];
}

kp_strings kp_compiler(kp_arena *arena, const kp_sku *sku, kp_language language)
{
    const char *cc = is_set(sku->cc) ? sku->cc : getenv("CC");
    const char *cxx = is_set(sku->cxx) || is_set(sku->cc) ? sku->cxx : getenv("CXX");
    kp_strings words = {0};
    if (language == KP_CXX && is_set(cxx)) {
        add_command(arena, &words, cxx);
        return kp_settled(arena, words);
    }
    add_command(arena, &words, is_set(cc) ? cc : usual_compiler(arena));
    if (language == KP_CXX && !names_cl(&words) && !switch_to_cxx(arena, &words)) {
        words.count = 0;
        KP_PUSH(&words, "c++");
    }
    return kp_settled(arena, words);
}

/* The flags that choose a target, a linker or the place of the tools. Others could spoil an answer.
 */
static void add_choosing_flags(kp_strings *words, const kp_strings *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (kp_is_among(flag, "-target -B") && i + 1 < flags->count) {
            KP_PUSH(words, flag);
            KP_PUSH(words, flags->items[++i]);
        } else if (kp_starts_with(flag, "--target=") || kp_starts_with(flag, "-fuse-ld=") ||
                   kp_starts_with(flag, "--ld-path=") || kp_starts_with(flag, "-B") ||
                   flag[0] == '@') {
            KP_PUSH(words, flag);
        }
    }
}

static const char *whole_answer(kp_arena *arena, const kp_target *target, const char *question)
{
    kp_strings words = {0};
    kp_add_all(&words, target->driver);
    KP_PUSH(&words, question);
    const char *answer = kp_capture(arena, &words);
    free(words.items);
    return answer ? answer : "";
}

const char *kp_ask_compiler(kp_arena *arena, const kp_target *target, const char *question)
{
    const char *answer = whole_answer(arena, target, question);
    return kp_arena_slice(arena, answer, strcspn(answer, "\r\n"));
}

/* cl has no -dumpmachine, but its help lists its options in any language. */
static bool takes_cl_options(kp_arena *arena, kp_target *target)
{
    const char *help = whole_answer(arena, target, "/help");
    if (!strstr(help, "/Gy"))
        return false;
    target->triple = "windows-msvc";
    target->platform = KP_FOR_CL;
    target->is_clang_cl = strstr(help, "clang LLVM") != NULL;
    return true;
}

static kp_platform platform_of(const char *triple)
{
    static const struct {
        const char *part;
        kp_platform platform;
    } signs[] = {{"-emscripten", KP_FOR_EMSCRIPTEN}, {"wasm", KP_FOR_WASM},
                 {"-mingw", KP_FOR_MINGW_GCC},       {"-cygwin", KP_FOR_MINGW},
                 {"-windows-gnu", KP_FOR_MINGW},     {"-windows", KP_FOR_MSVC},
                 {"-apple", KP_FOR_APPLE},           {"-darwin", KP_FOR_APPLE}};
    for (size_t i = 0; i < KP_COUNT(signs); i++)
        if (strstr(triple, signs[i].part))
            return signs[i].platform;
    return KP_FOR_ELF;
}

const char *kp_find_compiler(kp_arena *arena, const kp_sku *sku, kp_language language,
                             kp_diag *diag)
{
    const char *name = kp_compiler(arena, sku, language).items[0];
    const char *path = kp_find_program(arena, name);
    if (!path) {
        bool is_c = language == KP_C;
        kp_fail(diag, sku->place, "cannot find '%s', the %s compiler of SKU '%s'", name,
                is_c ? "C" : "C++", sku->name);
        kp_cure(
            diag,
            "install it (Debian's usual one is the package %s), or set `%s` in " KP_PROJECT_FILE,
            is_c ? "gcc" : "g++", is_c ? "cc" : "cxx");
    }
    return path;
}

bool kp_find_target(kp_arena *arena, const kp_sku *sku, kp_target *target, kp_diag *diag)
{
    if (!kp_find_compiler(arena, sku, KP_C, diag))
        return false;
    kp_strings words = {0};
    kp_add_all(&words, kp_compiler(arena, sku, KP_C));
    add_choosing_flags(&words, &sku->cflags);
    add_choosing_flags(&words, &sku->ldflags);
    *target = (kp_target){.sku = sku, .driver = kp_settled(arena, words)};
    target->triple = kp_ask_compiler(arena, target, "-dumpmachine");
    target->platform = platform_of(target->triple);
    if (target->triple[0] || takes_cl_options(arena, target))
        return true;
    kp_fail(diag, sku->place, "'%s', the compiler of SKU '%s', does not say what it compiles for",
            target->driver.items[0], sku->name);
    return kp_cure(diag, "run it with its flags and -dumpmachine to see why; `cc` must take gcc's "
                         "options or cl's");
}
