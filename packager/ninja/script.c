/* Turns a plan into build.ninja in the state folder. No command needs a shell. */
#include "base/embedded.h"
#include "base/files.h"
#include "base/output.h"
#include "base/own_file.h"
#include "base/path.h"
#include "base/quoting.h"
#include "base/text.h"
#include "packager/ninja/escape.h"
#include "packager/ninja/link_step.h"
#include "packager/ninja/objects.h"
#include "packager/ninja/products.h"
#include "packager/ninja/sources.h"

#define ALWAYS "$state/_always"
#define IDS_HEADER "$state/" KP_IDS_FOLDER "/assets.h"

static const char rules[] =
    "\n"
    "# Ninja cannot see a new asset, or an edit with an older time, so `ids` and `pack` always\n"
    "# run. They leave an unchanged file alone, and restat then spares the steps after them.\n"
    "build " ALWAYS ": phony\n"
    "\n"
    "rule ids\n"
    "  command = $keapack " KP_STEP_OPTION
    " $common ids -o $folder --shards $shards --incremental\n"
    "  description = list asset IDs\n"
    "  restat = 1\n"
    "\n"
    "rule compile\n"
    "  command = $compiler -MD -MT object -MF $out.d -c $in -o $out\n"
    "  description = compile $in for $sku\n"
    "  depfile = $out.d\n"
    "  deps = gcc\n"
    "\n"
    "rule compile_with_cl\n"
    "  command = $compiler /showIncludes /FS $database /c $language$in /Fo$out\n"
    "  description = compile $in for $sku\n"
    "  deps = msvc\n"
    "\n"
    "# keapack runs the commands in turn, and removes the files if one fails.\n"
    "rule link\n"
    "  command = $keapack " KP_LINK_OPTION " $files $commands\n"
    "  description = link $out\n"
    "  rspfile = $list\n"
    "  rspfile_content = $objects\n"
    "\n"
    "# One at a time, since each uses every core.\n"
    "pool packing\n"
    "  depth = 1\n"
    "\n"
    "# $out is never made. Were it the pack, an interrupted Ninja would delete a whole new one.\n"
    "rule pack\n"
    "  command = $keapack " KP_STEP_OPTION " $common pack $options $linked -o $pack -- $sku\n"
    "  description = pack $pack\n"
    "  pool = packing\n"
    "  restat = 1\n";

typedef struct script {
    const kp_build_plan *plan;
    kp_buffer text;
    kp_arena arena;
    kp_strings objects; /* of the SKU being written */
} script;

static void put(script *s, const char *syntax)
{
    kp_append_string(&s->text, syntax);
}

static void put_path(script *s, const char *before, const char *path)
{
    put(s, before);
    kp_append_ninja_path(&s->text, path);
}

static void put_word(script *s, const char *before, const char *word)
{
    put(s, before);
    kp_append_ninja_word(&s->text, word);
}

static void put_words(script *s, const char *before, const kp_strings *words)
{
    put(s, before);
    kp_append_ninja_words(&s->text, words);
}

static void put_text(script *s, const char *before, const char *text)
{
    put(s, before);
    kp_append_ninja_text(&s->text, text);
}

static bool uses_cl(const kp_sku_plan *sku)
{
    return sku->target.platform == KP_FOR_CL;
}

static const char *state_path(script *s, const char *name)
{
    return kp_path_join(&s->arena, s->plan->state, name);
}

static const char *shard_path(script *s, unsigned shard)
{
    return kp_arena_format(&s->arena, "%s/" KP_IDS_FOLDER "/assets_%u.c", s->plan->state, shard);
}

static const char *language_option(const char *source)
{
    kp_source_kind kind = kp_source_kind_of(source);
    return kind == KP_ASSEMBLY ? "" : kind == KP_CXX_SOURCE ? "/Tp" : "/Tc";
}

/* `command` names the variable that holds it. The header comes first for the game's own files;
 * from then on the compiler's depfile says which of them include it. */
static void put_compile(script *s, const kp_sku_plan *sku, const char *source, const char *command,
                        bool after_ids)
{
    put_path(s, "\nbuild", kp_object_path(&s->arena, sku, source));
    put_path(s, uses_cl(sku) ? ": compile_with_cl" : ": compile", source);
    put_path(s, " |", sku->compilers_file);
    put(s, after_ids ? " || " IDS_HEADER : "");
    kp_append_format(&s->text, "\n  compiler = $%s", command);
    put_word(s, "\n  sku =", sku->sku->name);
    if (uses_cl(sku)) {
        put_text(s, "\n  language =", language_option(source));
        put_text(s, "\n  msvc_deps_prefix =", sku->include_prefix);
    }
}

static void put_folder_flag(script *s, const char *folder)
{
    if (!strpbrk(folder, "\r\n"))
        put_word(s, "", kp_arena_format(&s->arena, "-fdebug-prefix-map=%s=.", folder));
}

/* Lines and inlined calls. The build ID hashes them, so they must not name the project's folder.
 * Compilers call that by $PWD, where it leads there through a link. */
static void put_line_flags(script *s, const kp_sku_plan *sku)
{
    if (!sku->adds_lines)
        return;
    const char *here = kp_absolute_path(&s->arena, "."), *typed = getenv("PWD");
    put(s, " -g1");
    put_folder_flag(s, here);
    if (typed && !kp_equal(typed, here) && kp_equal_or_null(kp_real_path(&s->arena, typed), here))
        put_folder_flag(s, typed);
}

/* `ids` writes assets.rsp, which declares the IDs that are newer than a precompiled header. It has
 * gcc's options. */
static void put_source_command(script *s, const kp_sku_plan *sku, const char *before,
                               const kp_strings *command)
{
    put_words(s, before, command);
    put_line_flags(s, sku);
    const char *changes = state_path(s, KP_IDS_FOLDER "/assets.rsp");
    if (!uses_cl(sku))
        put_word(s, "", kp_arena_format(&s->arena, "@%s", changes));
}

static void put_sources(script *s, const kp_sku_plan *sku)
{
    put_source_command(s, sku, "\ncompile_c =", &sku->c_command);
    if (sku->language == KP_CXX)
        put_source_command(s, sku, "\ncompile_cxx =", &sku->cxx_command);
    KP_EACH (source, &sku->sources) {
        kp_source_kind kind = kp_source_kind_of(*source);
        if (kind != KP_LINKER_INPUT) {
            put_compile(s, sku, *source, kind == KP_CXX_SOURCE ? "compile_cxx" : "compile_c", true);
            KP_PUSH(&s->objects, kp_object_path(&s->arena, sku, *source));
        }
    }
    KP_EACH (source, &sku->sources) /* an archive serves only what comes before it */
        if (kp_source_kind_of(*source) == KP_LINKER_INPUT)
            KP_PUSH(&s->objects, *source);
}

static bool same_words(const kp_strings *a, const kp_strings *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = kp_equal(a->items[i], b->items[i]);
    return same;
}

/* SKUs that compile our files alike share the objects of the first of them. */
static void put_definitions(script *s, const kp_sku_plan *sku)
{
    const kp_sku_plan *owner = s->plan->skus.items;
    while (!same_words(&owner->ids_command, &sku->ids_command))
        owner++;
    if (owner == sku)
        put_words(s, "\n\ncompile_ids =", &sku->ids_command);
    for (unsigned shard = 0; shard < s->plan->shards; shard++) {
        if (owner == sku)
            put_compile(s, sku, shard_path(s, shard), "compile_ids", false);
        KP_PUSH(&s->objects, kp_object_path(&s->arena, owner, shard_path(s, shard)));
    }
}

static void put_runtime(script *s, const kp_sku_plan *sku)
{
    const char *source = state_path(s, KP_RUNTIME_FOLDER "/kea.c");
    const kp_sku_plan *owner = s->plan->skus.items;
    while (!same_words(&owner->runtime_command, &sku->runtime_command))
        owner++;
    if (owner == sku) {
        put_words(s, "\n\ncompile_runtime =", &sku->runtime_command);
        put_compile(s, sku, source, "compile_runtime", false);
    }
    KP_PUSH(&s->objects, kp_object_path(&s->arena, owner, source));
}

static void put_object_list(script *s, const kp_sku_plan *sku)
{
    put(s, "\n  objects = ");
    put(s, kp_response_file_start(uses_cl(sku)));
    KP_EACH (object, &s->objects) {
        /* clang-cl would take a path such as /opt/x.obj for an option. */
        bool looks_like_option = uses_cl(sku) && (*object)[0] == '/' && (*object)[1] != '/';
        kp_buffer word = {0};
        kp_append_listed_word(
            &word, looks_like_option ? kp_arena_format(&s->arena, "/.%s", *object) : *object,
            uses_cl(sku));
        put_text(s, " $\n   ", word.data);
        kp_buffer_free(&word);
    }
}

/* The copy explains which code uses an ID. The program is the same without that. objcopy runs
 * twice, as it keeps any symbol that a relocation in its input names. */
static void put_stripping(script *s, const kp_sku_plan *sku)
{
    put_word(s, " $\n    " KP_THEN_OPTION, sku->strip_command.items[0]);
    put_word(s, "", "--remove-relocations=*");
    put_word(s, "", sku->debug_copy);
    put_word(s, "", sku->executable);
    put_words(s, " $\n    " KP_THEN_OPTION, &sku->strip_command);
    put_word(s, "", sku->executable);
}

static void put_link_commands(script *s, const kp_sku_plan *sku, const char *list)
{
    put_words(s, "\n  commands = " KP_THEN_OPTION, &sku->link_command);
    put_line_flags(s, sku); /* for LTO */
    put_word(s, "", kp_arena_format(&s->arena, "@%s", list));
    if (uses_cl(sku)) {
        put_word(s, "", kp_arena_format(&s->arena, "/Fe%s", sku->linked));
        put_words(s, " /link", &sku->link_flags);
    } else {
        put_words(s, "", &sku->link_flags);
        put_word(s, " -o", sku->linked);
    }
    if (sku->debug_copy)
        put_stripping(s, sku);
}

static void put_link(script *s, const kp_sku_plan *sku)
{
    put(s, "\n\nbuild");
    KP_EACH (product, &sku->products)
        put_path(s, product == sku->products.items + 1 ? " |" : "", *product);
    put(s, ": link");
    KP_EACH (object, &s->objects)
        put_path(s, " $\n   ", *object);
    put_path(s, " $\n    |", sku->compilers_file);
    put_path(s, "", sku->libraries_file);
    KP_EACH (file, &sku->linked_files)
        put_path(s, "", *file);
    const char *list = kp_arena_format(&s->arena, "%s/" KP_OBJECTS_FOLDER "/%s/.objects.rsp",
                                       sku->state, sku->sku->name);
    put_words(s, "\n  files =", &sku->products);
    put_link_commands(s, sku, list);
    put_path(s, "\n  list =", list);
    put_object_list(s, sku);
}

static void put_sku(script *s, const kp_sku_plan *sku)
{
    kp_append_format(&s->text, "\n\n# ---- SKU %s", sku->sku->name);
    if (sku->executable) {
        s->objects.count = 0;
        put(s, "\n");
        put_sources(s, sku);
        put_definitions(s, sku);
        put_runtime(s, sku);
        put_link(s, sku);
    }
    const char *step = kp_arena_format(&s->arena, "%s.step", sku->pack);
    put_path(s, "\n\nbuild", sku->pack);
    put_path(s, ": phony", step);
    put_path(s, "\nbuild", step);
    put(s, ": pack | " ALWAYS);
    KP_EACH (pack, &sku->base_packs)
        put_path(s, "", *pack);
    if (sku->executable) {
        KP_EACH (product, &sku->products)
            put_path(s, "", *product);
        put_word(s, "\n  linked = --exe", sku->executable);
        if (sku->map)
            put_word(s, " --map", sku->map);
    }
    put_word(s, "\n  pack =", sku->pack);
    put_word(s, "\n  sku =", sku->sku->name);
}

static void put_all(script *s, const char *path, bool has_code)
{
    put(s, KP_NINJA_MARK " from " KP_PROJECT_FILE "; edits here are lost.\n"
                         "# Paths start at the project's folder:  ninja -f ");
    kp_append_command_word(&s->text, path);
    put_path(s, "\nninja_required_version = 1.10\nstate =", s->plan->state);
    /* Ninja's logs go here, apart from those of any other build in the state folder. */
    put(s, "\nbuilddir = $state/" KP_OBJECTS_FOLDER);
    put_word(
        s, "\ndatabase =", kp_arena_format(&s->arena, "/Fd%s/", state_path(s, KP_OBJECTS_FOLDER)));
    const kp_strings *words = &s->plan->keapack;
    put_word(s, "\nkeapack =", words->items[0]);
    put_words(s, "\ncommon =", &(kp_strings){.items = words->items + 1, .count = words->count - 1});
    put_words(s, "\noptions =", &s->plan->pack_options);
    put(s, "\n\n");
    put(s, rules);
    if (has_code) {
        put(s, "\nbuild");
        KP_EACH (name, &s->plan->headers)
            put_path(s, " $\n   ",
                     kp_arena_format(&s->arena, "%s/" KP_IDS_FOLDER "/%s", s->plan->state, *name));
        for (unsigned shard = 0; shard < s->plan->shards; shard++)
            put_path(s, " $\n   ", shard_path(s, shard));
        kp_append_format(&s->text, ": ids | " ALWAYS "\n  shards = %u", s->plan->shards);
        put_word(s, "\n  folder =", state_path(s, KP_IDS_FOLDER));
    }
    KP_EACH (sku, &s->plan->skus)
        put_sku(s, sku);
    put(s, "\n");
}

static bool write_own(const char *path, const char *mark, const void *bytes, size_t size,
                      kp_diag *diag)
{
    return kp_may_replace(path, mark) ? kp_write_file(path, bytes, size, diag)
                                      : kp_refuse_to_replace(diag, path, KP_OTHER_STATE_CURE);
}

static bool write_runtime(script *s, const char *name, kp_diag *diag)
{
    const kp_embedded *file = kp_find_embedded(name);
    return write_own(kp_path_join(&s->arena, state_path(s, KP_RUNTIME_FOLDER), name), "libkea",
                     file->data, file->size, diag);
}

bool kp_write_build_files(const kp_build_plan *plan, kp_diag *diag)
{
    KP_EACH (word, &plan->keapack)
        if (!kp_check_ninja_word(*word, KP_NOWHERE, diag))
            return false;
    bool has_code = false;
    KP_EACH (sku, &plan->skus) {
        if (!sku->executable)
            continue;
        has_code = true;
        if (!kp_write_file(sku->compilers_file, sku->compilers, strlen(sku->compilers), diag) ||
            !kp_write_file(sku->libraries_file, sku->libraries, strlen(sku->libraries), diag))
            return false;
        KP_EACH (file, &sku->flag_files)
            if (!kp_write_file(file->path, file->text, strlen(file->text), diag))
                return false;
    }
    script s = {.plan = plan};
    const char *path = kp_ninja_file(&s.arena, plan->state);
    put_all(&s, path, has_code);
    bool ok =
        (!has_code || (write_runtime(&s, "kea.h", diag) && write_runtime(&s, "kea.c", diag))) &&
        write_own(path, KP_NINJA_MARK, s.text.data, s.text.size, diag) &&
        kp_remove_old_ninja_file(&s.arena, plan->state, diag);
    free(s.objects.items);
    kp_arena_free(&s.arena);
    kp_buffer_free(&s.text);
    return ok;
}
