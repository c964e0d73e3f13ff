/* Tells whether a build failed for want of a compression library, by linking a tiny program. */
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
