/* Tells which compression libraries a target has, by linking a tiny program. */
#include "base/capture.h"
#include "base/files.h"
#include "base/output.h"
#include "base/text.h"
#include "packager/ninja/plan.h"
#include "packager/ninja/words.h"

static const char *probe_path(kp_arena *arena, const kp_sku_plan *plan, const char *extension)
{
    return kp_arena_format(arena, "%s/" KP_OBJECTS_FOLDER "/.probe%s", plan->state, extension);
}

static bool probe_links(kp_arena *arena, const kp_sku_plan *plan, const char *flags)
{
    kp_strings words = {0};
    kp_add_all(&words, kp_link_command(arena, &plan->target, KP_C));
    KP_PUSH(&words, probe_path(arena, plan, ".c"));
    kp_add_words(arena, &words, "-w -o");
    KP_PUSH(&words, probe_path(arena, plan, ".out"));
    kp_add_all(&words, kp_own_link_flags(arena, plan->sku));
    kp_add_words(arena, &words, flags);
    bool linked = kp_capture(arena, &words) != NULL;
    free(words.items);
    return linked;
}

static bool wants_libdeflate(const kp_target *target)
{
    bool takes_file_names = target->platform == KP_FOR_ELF || target->platform == KP_FOR_MINGW ||
                            target->platform == KP_FOR_MINGW_GCC;
    return takes_file_names && kp_uses_zlib(target) &&
           !kp_has_switch(target->sku, "KEA_NO_LIBDEFLATE");
}

static const char *with_lines(kp_arena *arena, const char *text, kp_strings words)
{
    kp_buffer lines = {0};
    KP_EACH (word, &words)
        kp_append_format(&lines, "%s\n", *word);
    text = kp_arena_format(arena, "%s%s", text, kp_buffer_text(&lines));
    kp_buffer_free(&lines);
    return text;
}

bool kp_finds_libdeflate(kp_arena *arena, const kp_sku_plan *plan)
{
    static const char program[] = "#include <libdeflate.h>\n"
                                  "int main(void) { return !libdeflate_alloc_decompressor(); }\n";
    const kp_target *target = &plan->target;
    if (!wants_libdeflate(target))
        return false;
    const char *library = kp_ask_compiler(arena, target, "-print-file-name=" KP_LIBDEFLATE);
    if (kp_look(library, NULL) != KP_FILE)
        return false;

    /* It may be for another processor. Only a link tells, so one that worked is remembered. */
    const char *facts = kp_arena_format(arena, "%s\n%s\n", plan->compilers, library);
    facts = with_lines(arena, facts, kp_link_command(arena, target, KP_C));
    facts = with_lines(arena, facts, kp_own_link_flags(arena, plan->sku));
    const char *note = kp_arena_format(arena, "%s/" KP_OBJECTS_FOLDER "/%s/.libdeflate",
                                       plan->state, plan->sku->name);
    kp_diag ignored = {0};
    kp_buffer noted = {0};
    bool links =
        kp_read_file(note, NULL, &noted, &ignored) && kp_equal(kp_buffer_text(&noted), facts);
    if (!links &&
        kp_write_file(probe_path(arena, plan, ".c"), program, strlen(program), &ignored) &&
        probe_links(arena, plan, "-l:" KP_LIBDEFLATE))
        links = kp_write_file(note, facts, strlen(facts), &ignored);
    kp_buffer_free(&noted);
    kp_diag_free(&ignored);
    return links;
}

void kp_explain_missing_codec(kp_arena *arena, const kp_sku_plan *plan, kp_diag *diag)
{
    static const char program[] = "int main(void) { return 0; }\n";
    const kp_sku *sku = plan->sku;
    if (!plan->executable || sku->compression == KP_UNCOMPRESSED ||
        plan->target.platform == KP_FOR_CL || kp_look(plan->executable, NULL) == KP_FILE ||
        !kp_write_file(probe_path(arena, plan, ".c"), program, strlen(program), diag) ||
        !probe_links(arena, plan, ""))
        return;
    const char *zlib = kp_arena_format(arena, "-include zlib.h %s", kp_zlib_flag(&plan->target));
    bool has_zlib = !kp_uses_zlib(&plan->target) || probe_links(arena, plan, zlib);
    if (has_zlib &&
        (sku->compression != KP_ZSTD || probe_links(arena, plan, "-include zstd.h -lzstd")))
        return;
    const char *library = has_zlib ? "zstd" : "zlib";
    kp_fail(diag, sku->place, "SKU '%s' needs %s to read its pack, and there is none for %s",
            sku->name, library, plan->target.triple);
    kp_cure(diag,
            "install %s for that target, %sor set `compression = \"none\"`, which compiles the "
            "runtime with KEA_NO_ZLIB",
            library, has_zlib ? "" : "add -DKEA_OWN_INFLATE to `cflags`, ");
}
