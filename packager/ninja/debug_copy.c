#include "packager/ninja/debug_copy.h"

#include "base/capture.h"
#include "base/text.h"
#include "packager/ninja/words.h"

#define STRIP_ALL "-s --strip-all -strip-all"
#define STRIP_DEBUG "-S --strip-debug -strip-debug"
#define DISCARD_ALL "-x --discard-all -discard-all"

static bool has_any(const kp_strings *words, const char *list)
{
    KP_EACH (word, words)
        if (kp_is_among(*word, list))
            return true;
    return false;
}

/* A file of flags may hold -g or -s, which could then not be honoured. */
static bool has_flag_file(const kp_strings *words)
{
    KP_EACH (word, words)
        if (**word == '@')
            return true;
    return false;
}

static bool asks_for_debug_info(const kp_strings *command)
{
    bool asks = false;
    KP_EACH (word, command) {
        if (kp_is_among(*word, "-g0 -ggdb0"))
            asks = false;
        else if (kp_is_among(*word, "-g -g1 -g2 -g3 -gmlt -glldb -gsce -gfull -gdwarf") ||
                 kp_starts_with(*word, "-ggdb") || kp_starts_with(*word, "-gdwarf-") ||
                 kp_starts_with(*word, "-gline-"))
            asks = true;
    }
    return asks;
}

static bool objcopy_reads(kp_arena *arena, const char *program, const char *format)
{
    const char *items[] = {program, "--help"};
    const char *help = kp_capture(arena, &(kp_strings){.items = items, .count = KP_COUNT(items)});
    return help && strstr(help, "--remove-relocations") && strstr(help, format);
}

/* GNU objcopy for the target, if that is one whose chains can be read. */
static const char *find_objcopy(kp_arena *arena, const kp_target *target)
{
    const char *format = NULL;
    if (kp_starts_with(target->triple, "x86_64-"))
        format = "elf64-x86-64";
    else if (kp_starts_with(target->triple, "aarch64-"))
        format = "elf64-littleaarch64";
    if (target->platform != KP_FOR_ELF || !format)
        return NULL;
    const char *program = kp_ask_compiler(arena, target, "-print-prog-name=objcopy");
    return objcopy_reads(arena, program, format) ? program : NULL;
}

/* gold crashes on --emit-relocs with --gc-sections, and an unknown linker might. So does mold, once
 * any object's debug information describes a global variable that nothing uses. */
static bool linker_emits_relocations(kp_arena *arena, const kp_target *target)
{
    const char *version = kp_ask_compiler(arena, target, "-Wl,--version");
    return kp_starts_with(version, "GNU ld") || strstr(version, "LLD");
}

/* What is left of "-Wl,a,b" without the options that strip; NULL if nothing is. */
static const char *list_without_stripping(kp_arena *arena, const char *flag)
{
    const char *kept = NULL;
    const kp_strings parts = kp_linker_words(arena, &(kp_strings){.items = &flag, .count = 1});
    KP_EACH (part, &parts)
        if (!kp_is_among(*part, STRIP_ALL " " STRIP_DEBUG " " DISCARD_ALL))
            kept = kp_arena_format(arena, "%s,%s", kept ? kept : "-Wl", *part);
    return kept;
}

/* lld refuses -s with --emit-relocs, so stripping is left to objcopy.
 * The options that the linker would have got are added to `options`. */
static kp_strings without_stripping(kp_arena *arena, const kp_strings *flags, kp_strings *options)
{
    kp_strings words = {0};
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (kp_equal(flag, "-Xlinker") && i + 1 < flags->count) {
            const char *option = flags->items[++i];
            KP_PUSH(options, option);
            if (!kp_is_among(option, STRIP_ALL " " STRIP_DEBUG " " DISCARD_ALL)) {
                KP_PUSH(&words, flag);
                KP_PUSH(&words, option);
            }
        } else if (kp_starts_with(flag, "-Wl,")) {
            kp_add_all(options, kp_linker_words(arena, &(kp_strings){.items = &flag, .count = 1}));
            const char *kept = list_without_stripping(arena, flag);
            if (kept)
                KP_PUSH(&words, kept);
        } else if (kp_equal(flag, "-s")) {
            KP_PUSH(options, flag);
        } else {
            KP_PUSH(&words, flag);
        }
    }
    return kp_settled(arena, words);
}

static kp_strings followed_by(kp_arena *arena, kp_strings command, const char *flags)
{
    kp_strings words = {0};
    kp_add_all(&words, command);
    kp_add_words(arena, &words, flags);
    return kp_settled(arena, words);
}

/* Whether the SKU's flags rule the copy out: they ask for relocations in the program itself, or
 * treat symbols in a way that objcopy is not told of. */
static bool is_ruled_out(const kp_sku_plan *plan, const kp_strings *options)
{
    KP_EACH (option, options)
        if (strstr(*option, "-retain-symbols-file") || kp_starts_with(*option, "--oformat"))
            return true;
    return has_any(options, "-q --emit-relocs -emit-relocs") || has_flag_file(options) ||
           has_flag_file(&plan->c_command) || has_flag_file(&plan->link_flags);
}

static kp_strings strip_command(kp_arena *arena, const char *objcopy, const kp_strings *options,
                                bool keeps_debug_info)
{
    kp_strings words = {0};
    KP_PUSH(&words, objcopy);
    KP_PUSH(&words, "--discard-locals"); /* labels that only the relocations needed */
    if (has_any(options, STRIP_ALL))
        KP_PUSH(&words, "--strip-all");
    else if (!keeps_debug_info || has_any(options, STRIP_DEBUG))
        KP_PUSH(&words, "--strip-debug");
    if (has_any(options, DISCARD_ALL))
        KP_PUSH(&words, "--discard-all");
    return kp_settled(arena, words);
}

void kp_plan_debug_copy(kp_arena *arena, kp_sku_plan *plan)
{
    kp_strings options = {0};
    kp_strings command = without_stripping(arena, &plan->link_command, &options);
    kp_strings flags = without_stripping(arena, &plan->link_flags, &options);
    KP_SETTLE(arena, &options);
    const char *objcopy = is_ruled_out(plan, &options) ? NULL : find_objcopy(arena, &plan->target);
    if (!objcopy || !linker_emits_relocations(arena, &plan->target))
        return;

    plan->adds_lines =
        !asks_for_debug_info(&plan->c_command) && !asks_for_debug_info(&plan->cxx_command);
    plan->debug_copy = kp_arena_format(arena, "%s.debug", plan->executable);
    plan->strip_command = strip_command(arena, objcopy, &options, !plan->adds_lines);
    plan->link_flags = flags;
    bool names_build_id = false;
    KP_EACH (option, &options)
        names_build_id |= kp_starts_with(*option, "--build-id");
    plan->link_command = followed_by(
        arena, command, names_build_id ? "-Wl,--emit-relocs" : "-Wl,--emit-relocs,--build-id");
}
