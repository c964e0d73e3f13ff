#include "packager/ninja/plan.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/text.h"
#include "packager/ninja/cl.h"
#include "packager/ninja/debug_copy.h"
#include "packager/ninja/escape.h"
#include "packager/ninja/sources.h"
#include "packager/ninja/words.h"

#include <inttypes.h>

/* Larger objects slow some linkers down badly. */
enum { IDS_PER_SHARD = 1024, IDS_PER_ASSET = 2, MOST_SHARDS = 4096 };

bool kp_check_state_folder(const char *state, kp_diag *diag)
{
    return kp_check_ninja_path(state, KP_NOWHERE, diag);
}

const char *kp_find_ninja(kp_arena *arena, kp_diag *diag)
{
    const char *ninja = kp_find_program(arena, "ninja");
    if (!ninja)
        ninja = kp_find_program(arena, "ninja-build");
    if (!ninja) {
        kp_fail(diag, KP_NOWHERE, "cannot find 'ninja', which runs the build");
        kp_cure(diag, "install it (Debian's package is ninja-build), or add it to PATH");
    }
    return ninja;
}

unsigned kp_shard_count(size_t assets)
{
    /* A power of two, so that the count seldom changes as assets come and go. */
    unsigned shards = 1;
    while (shards < MOST_SHARDS && (size_t)shards * IDS_PER_SHARD < assets * IDS_PER_ASSET)
        shards *= 2;
    return shards;
}

static bool find_compiler(kp_arena *arena, kp_sku_plan *plan, kp_language language, kp_diag *diag)
{
    const char *path = kp_find_compiler(arena, plan->sku, language, diag);
    if (!path)
        return false;
    const char *real = kp_real_path(arena, path);
    kp_stamp stamp;
    if (!real || kp_look(real, &stamp) != KP_FILE)
        return kp_fail_errno(diag, path, "read");
    plan->compilers = kp_arena_format(arena, "%s%s %" PRIu64 " %" PRId64 "\n", plan->compilers,
                                      real, stamp.size, stamp.modified);
    return true;
}

/* Text that changes when one of the files is replaced, even by an older one. */
static const char *describe_files(kp_arena *arena, const kp_strings *paths)
{
    kp_digest all = {0};
    KP_EACH (path, paths) {
        kp_stamp stamp = {0};
        kp_look(*path, &stamp);
        KP_DIGEST_VALUE(&all, stamp);
    }
    return kp_arena_format(arena, "%016" PRIx64 "\n", all.low);
}

/* No depfile names an @file of flags, so a change to one counts as a change of compiler. */
static void note_flag_files(kp_arena *arena, kp_sku_plan *plan)
{
    kp_strings files = {0};
    KP_EACH (flag, &plan->sku->cflags)
        if (**flag == '@')
            KP_PUSH(&files, *flag + 1);
    plan->compilers =
        kp_arena_format(arena, "%s%s", plan->compilers, describe_files(arena, &files));
    free(files.items);
}

static void note_libraries(kp_arena *arena, kp_sku_plan *plan)
{
    kp_strings flags = {0};
    kp_add_all(&flags, plan->sku->cflags);
    kp_add_all(&flags, plan->link_flags);
    kp_add_all(&flags, kp_default_library_flags(arena, &plan->target));
    KP_EACH (source, &plan->sources)
        if (kp_source_kind_of(*source) == KP_LINKER_INPUT)
            KP_PUSH(&flags, *source);
    kp_strings files = kp_all_linked_files(arena, &flags);
    plan->libraries = describe_files(arena, &files);
    plan->libraries_file = kp_arena_format(arena, "%s/" KP_OBJECTS_FOLDER "/%s/.libraries",
                                           plan->state, plan->sku->name);
    free(flags.items);
}

static bool check_words(const kp_strings *words, kp_place place, kp_diag *diag)
{
    KP_EACH (word, words)
        if (!kp_check_ninja_word(*word, place, diag))
            return false;
    return true;
}

static bool check_paths(const kp_strings *paths, kp_place place, kp_diag *diag)
{
    bool ok = true;
    KP_EACH (path, paths)
        ok &= kp_check_ninja_path(*path, place, diag);
    return ok;
}

/* Windows allows a command 32,767 characters, and 8,191 if the program is a batch file. */
enum { LONGEST_WORDS = 3500 };

/* Moves all but the first `kept` words to a response file, if they are long. */
static void shorten(kp_arena *arena, kp_sku_plan *plan, kp_strings *words, size_t kept)
{
    bool for_cl = plan->target.platform == KP_FOR_CL;
    kp_buffer text = {0};
    kp_strings rest = {0};
    kp_append_string(&text, kp_response_file_start(for_cl));
    for (size_t i = kept; i < words->count; i++) {
        /* cl reads no response file from within another. */
        if (for_cl && words->items[i][0] == '@') {
            KP_PUSH(&rest, words->items[i]);
        } else {
            kp_append_listed_word(&text, words->items[i], for_cl);
            kp_append_char(&text, ' ');
        }
    }
    if (text.size > LONGEST_WORDS) {
        const char *path = kp_arena_format(arena, "%s/" KP_OBJECTS_FOLDER "/.%016" PRIx64 ".rsp",
                                           plan->state, kp_digest_of(text.data, text.size).low);
        KP_PUSH(&plan->flag_files, (kp_flag_file){path, kp_arena_string(arena, text.data)});
        words->count = kept;
        words->items[words->count++] = kp_arena_format(arena, "@%s", path);
        KP_EACH (word, &rest)
            words->items[words->count++] = *word;
    }
    free(rest.items);
    kp_buffer_free(&text);
}

static void shorten_commands(kp_arena *arena, kp_sku_plan *plan)
{
    size_t c = kp_compiler(arena, plan->sku, KP_C).count;
    size_t last = kp_compiler(arena, plan->sku, plan->language).count;
    shorten(arena, plan, &plan->c_command, c);
    shorten(arena, plan, &plan->cxx_command, last);
    shorten(arena, plan, &plan->ids_command, c);
    shorten(arena, plan, &plan->runtime_command, c);
    shorten(arena, plan, &plan->link_command, last);
    shorten(arena, plan, &plan->link_flags, 0);
    KP_SETTLE(arena, &plan->flag_files);
}

static void list_products(kp_arena *arena, kp_sku_plan *plan)
{
    plan->linked = plan->debug_copy ? plan->debug_copy : plan->executable;
    if (plan->target.platform == KP_FOR_EMSCRIPTEN)
        plan->linked = kp_arena_format(arena, "%s.js", plan->stem);
    KP_PUSH(&plan->products, plan->executable);
    if (plan->map)
        KP_PUSH(&plan->products, plan->map);
    if (plan->linked != plan->executable)
        KP_PUSH(&plan->products, plan->linked);
    KP_SETTLE(arena, &plan->products);
}

/* Ninja only looks at these files, so Windows' backslashes and a leading dash do no harm. */
static bool check_linked_files(const kp_sku_plan *plan, kp_diag *diag)
{
    KP_EACH (path, &plan->linked_files)
        if (strpbrk(*path, "|\r\n"))
            return kp_check_ninja_path(*path, plan->sku->place, diag);
    return true;
}

static bool plan_commands(kp_arena *arena, kp_sku_plan *plan, kp_diag *diag)
{
    const kp_sku *sku = plan->sku;
    const kp_target *target = &plan->target;
    plan->executable = kp_arena_format(arena, "%s%s", plan->stem, kp_executable_suffix(target));
    if (target->platform != KP_FOR_EMSCRIPTEN)
        plan->map = kp_arena_format(arena, "%s.map", plan->stem);
    if (target->platform == KP_FOR_CL) {
        const char *folder = kp_path_join(arena, plan->state, KP_OBJECTS_FOLDER);
        plan->include_prefix = kp_cl_include_prefix(arena, target, folder, diag);
        if (!plan->include_prefix)
            return false;
    }
    plan->c_command = kp_source_command(arena, target, KP_C, plan->state);
    if (plan->language == KP_CXX)
        plan->cxx_command = kp_source_command(arena, target, KP_CXX, plan->state);
    plan->ids_command = kp_ids_command(arena, target);
    plan->target.uses_libdeflate = kp_finds_libdeflate(arena, plan);
    plan->runtime_command = kp_runtime_command(arena, target);
    plan->link_command = kp_link_command(arena, target, plan->language);
    plan->link_flags = kp_link_flags(arena, target, plan->map);
    plan->linked_files = kp_linked_files(arena, &plan->link_flags);
    note_libraries(arena, plan);
    kp_plan_debug_copy(arena, plan);
    list_products(arena, plan);
    /* The other commands hold none of the user's words that these lack. */
    bool ok = check_words(&plan->c_command, sku->place, diag) &&
              check_words(&plan->cxx_command, sku->place, diag) &&
              check_words(&plan->strip_command, sku->place, diag) &&
              check_words(&plan->link_flags, sku->place, diag) && check_linked_files(plan, diag);
    shorten_commands(arena, plan);
    return ok;
}

/* A folder from -B may be used by another checkout next. Ninja would take that one's sources for
 * unchanged, as they have the same paths, so a change of checkout counts as one of compiler. */
static const char *describe_checkout(kp_arena *arena, const char *state)
{
    if (kp_equal(state, KP_BUILD_FOLDER))
        return "";
    return kp_arena_format(arena, "%s\n%s\n", kp_absolute_path(arena, "."), state);
}

static bool plan_code(kp_arena *arena, kp_sku_plan *plan, kp_diag *diag)
{
    const kp_sku *sku = plan->sku;
    if (!kp_find_sources(arena, sku, plan->state, &plan->sources, diag) ||
        !check_paths(&plan->sources, sku->place, diag))
        return false;
    KP_EACH (source, &plan->sources)
        if (kp_source_kind_of(*source) == KP_CXX_SOURCE)
            plan->language = KP_CXX;
    plan->compilers = describe_checkout(arena, plan->state);
    note_flag_files(arena, plan);
    plan->compilers_file =
        kp_arena_format(arena, "%s/" KP_OBJECTS_FOLDER "/%s/.compilers", plan->state, sku->name);
    return find_compiler(arena, plan, KP_C, diag) &&
           (plan->language == KP_C || find_compiler(arena, plan, KP_CXX, diag)) &&
           kp_find_target(arena, sku, &plan->target, diag) && plan_commands(arena, plan, diag);
}

static const char *pack_path(kp_arena *arena, const kp_project *project, const kp_sku *sku)
{
    return kp_arena_format(arena, "%s/%s/%s.kea", project->location.state, sku->name,
                           project->name);
}

const kp_sku *kp_sku_of_base(kp_arena *arena, const kp_project *project, const kp_base *base)
{
    const char *path = base->sku ? NULL : kp_absolute_path(arena, base->path);
    KP_EACH (sku, &project->skus)
        if (base->sku ? kp_equal(base->sku, sku->name)
                      : kp_equal(path, kp_absolute_path(arena, pack_path(arena, project, sku))))
            return sku;
    return NULL;
}

/* A SKU that is based on its own pack is left for `pack` to refuse. */
static void plan_bases(kp_arena *arena, const kp_project *project, kp_sku_plan *plan)
{
    KP_EACH (base, &plan->sku->base) {
        const kp_sku *other = kp_sku_of_base(arena, project, base);
        if (other && other != plan->sku)
            KP_PUSH(&plan->base_packs, pack_path(arena, project, other));
    }
    KP_SETTLE(arena, &plan->base_packs);
}

bool kp_plan_sku(kp_arena *arena, const kp_project *project, const kp_sku *sku, kp_sku_plan *plan,
                 kp_diag *diag)
{
    const char *state = project->location.state;
    const char *stem = kp_arena_format(arena, "%s/%s/%s", state, sku->name, project->name);
    *plan = (kp_sku_plan){
        .sku = sku, .state = state, .stem = stem, .pack = pack_path(arena, project, sku)};
    plan_bases(arena, project, plan);
    if (kp_equal_folded(sku->name, KP_NINJA_FILE)) {
        kp_fail(diag, sku->place, "the folder of SKU '%s' would replace Ninja's file", sku->name);
        return kp_cure(diag, "rename the SKU");
    }
    if (!kp_check_ninja_path(stem, sku->place, diag))
        return false;
    if (!sku->code)
        return true;
    if (strchr(stem, '%')) {
        kp_fail(diag, sku->place, "GNU ld would expand the '%%' in the map's name, %s.map", stem);
        return kp_cure(diag, strchr(state, '%') ? "name another folder with -B"
                                                : "rename the project or the SKU");
    }
    if (kp_starts_with(project->name, "keapack.")) {
        kp_fail(diag, project->place, "names like %s are for keapack's own files", stem);
        return kp_cure(diag, "rename the project");
    }
    return plan_code(arena, plan, diag);
}
