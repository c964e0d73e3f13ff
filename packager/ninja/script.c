/* Turns a plan into build.ninja in the state folder. */
#include "base/embedded.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/ninja/escape.h"
#include "packager/ninja/plan.h"
#include "packager/ninja/sources.h"

#define ALWAYS "$builddir/_always"
#define IDS_HEADER "$builddir/" KP_IDS_FOLDER "/assets.h"

static const char rules[] =
    "\n"
    "# Ninja cannot see a new asset, or an edit with an older time, so `ids` and `pack` always\n"
    "# run. They leave an unchanged file alone, and restat then spares the steps after them.\n"
    "build " ALWAYS ": phony\n"
    "\n"
    "rule ids\n"
    "  command = " KP_STEP_VARIABLE "=1 $keapack ids -o $folder --shards $shards --incremental $\n"
    "      > /dev/null\n"
    "  description = list asset IDs\n"
    "  restat = 1\n"
    "\n"
    "rule compile\n"
    "  command = $compiler -MD -MT object -MF $out.d -c $in -o $out\n"
    "  description = compile $in for $sku\n"
    "  depfile = $out.d\n"
    "  deps = gcc\n"
    "\n"
    "# After a failed link, some linkers leave the old map and some write a new one.\n"
    "rule link\n"
    "  command = rm -f $out $map && $linker @$out.rsp $flags -o $out || $\n"
    "      { rm -f $out $map; exit 1; }\n"
    "  description = link $out\n"
    "  rspfile = $out.rsp\n"
    "  rspfile_content = $in\n"
    "\n"
    "# The copy explains which code uses an ID. The program is the same without that.\n"
    "# objcopy runs twice, as it keeps any symbol that a relocation in its input names.\n"
    "rule link_through_copy\n"
    "  command = rm -f $out $map $copy && $linker @$out.rsp $flags -o $copy && $\n"
    "      $objcopy '--remove-relocations=*' $copy $out && $strip $out || $\n"
    "      { rm -f $out $map $copy; exit 1; }\n"
    "  description = link $out\n"
    "  rspfile = $out.rsp\n"
    "  rspfile_content = $in\n"
    "\n"
    "# One at a time, since each uses every core.\n"
    "pool packing\n"
    "  depth = 1\n"
    "\n"
    "# $out is never made. Were it the pack, an interrupted Ninja would delete a whole new one.\n"
    "rule pack\n"
    "  command = " KP_STEP_VARIABLE
    "=1 $keapack pack $options $linked -o $pack -- $sku > /dev/null\n"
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

static const char *state_path(script *s, const char *name)
{
    return kp_path_join(&s->arena, s->plan->state, name);
}

static const char *shard_path(script *s, unsigned shard)
{
    return kp_arena_format(&s->arena, "%s/" KP_IDS_FOLDER "/assets_%u.c", s->plan->state, shard);
}

/* Mirrors the source's path, with dotted names for what would lead out of the folder. */
static const char *object_path(script *s, const kp_sku_plan *owner, const char *source)
{
    const char *outside = source[0] == '/' ? ".root" : "";
    for (; kp_starts_with(source, "../"); source += strlen("../"))
        outside = kp_arena_format(&s->arena, "%s.up/", outside);
    return kp_arena_format(&s->arena, "%s/" KP_OBJECTS_FOLDER "/%s/%s%s.o", s->plan->state,
                           owner->sku->name, outside, source);
}

/* `command` names the variable that holds it. The header comes first for the game's own files;
 * from then on the compiler's depfile says which of them include it. */
static void put_compile(script *s, const kp_sku_plan *sku, const char *source, const char *command,
                        bool after_ids)
{
    put_path(s, "\nbuild", object_path(s, sku, source));
    put_path(s, ": compile", source);
    put_path(s, " |", sku->compilers_file);
    put(s, after_ids ? " || " IDS_HEADER : "");
    kp_append_format(&s->text, "\n  compiler = $%s", command);
    put_word(s, "\n  sku =", sku->sku->name);
}

/* Lines and inlined calls. The build ID hashes them, so they must not name the project's folder. */
static const char *line_flags(const kp_sku_plan *sku)
{
    return sku->adds_lines ? " -g1 -fdebug-prefix-map=\"$$PWD\"=." : "";
}

/* `ids` writes assets.rsp, which declares the IDs that are newer than a precompiled header. */
static void put_source_command(script *s, const kp_sku_plan *sku, const char *before,
                               const kp_strings *command)
{
    put_words(s, before, command);
    put(s, line_flags(sku));
    put_word(s, "", kp_arena_format(&s->arena, "@%s", state_path(s, KP_IDS_FOLDER "/assets.rsp")));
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
            KP_PUSH(&s->objects, object_path(s, sku, *source));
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
        KP_PUSH(&s->objects, object_path(s, owner, shard_path(s, shard)));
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
    KP_PUSH(&s->objects, object_path(s, owner, source));
}

static void put_link(script *s, const kp_sku_plan *sku)
{
    put_path(s, "\n\nbuild", sku->executable);
    put_path(s, " |", sku->map);
    if (sku->debug_copy)
        put_path(s, "", sku->debug_copy);
    put(s, sku->debug_copy ? ": link_through_copy" : ": link");
    KP_EACH (object, &s->objects)
        put_path(s, " $\n   ", *object);
    put_path(s, " $\n    |", sku->compilers_file);
    put_path(s, "", sku->libraries_file);
    KP_EACH (file, &sku->linked_files)
        put_path(s, "", *file);
    put_words(s, "\n  linker =", &sku->link_command);
    put(s, line_flags(sku)); /* for LTO */
    put_words(s, "\n  flags =", &sku->link_flags);
    if (sku->debug_copy) {
        put_word(s, "\n  copy =", sku->debug_copy);
        put_word(s, "\n  objcopy =", sku->strip_command.items[0]);
        put_words(s, "\n  strip =", &sku->strip_command);
    }
    put_word(s, "\n  map =", sku->map);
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
        put_path(s, "", sku->executable);
        put_path(s, "", sku->map);
        put_word(s, "\n  linked = --map", sku->map);
        put_word(s, " --exe", sku->executable);
    }
    put_word(s, "\n  pack =", sku->pack);
    put_word(s, "\n  sku =", sku->sku->name);
}

static void put_all(script *s, bool has_code)
{
    put(s, "# Written by `keapack build` from " KP_PROJECT_FILE "; edits here are lost.\n"
           "# Paths start at the project's folder:  ninja -f ");
    kp_append_shell_word(&s->text, state_path(s, KP_NINJA_FILE));
    put_path(s, "\nninja_required_version = 1.10\nbuilddir =", s->plan->state);
    put_words(s, "\nkeapack =", &s->plan->keapack);
    put(s, s->plan->explains ? "\noptions = --explain" : "\noptions =");
    put(s, s->plan->cooks_twice ? " --cook-twice\n\n" : "\n\n");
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

static bool write_runtime(script *s, kp_diag *diag)
{
    const kp_embedded *header = kp_find_embedded("kea.h"), *source = kp_find_embedded("kea.c");
    return kp_write_file(state_path(s, KP_RUNTIME_FOLDER "/kea.h"), header->data, header->size,
                         diag) &&
           kp_write_file(state_path(s, KP_RUNTIME_FOLDER "/kea.c"), source->data, source->size,
                         diag);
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
    }
    script s = {.plan = plan};
    put_all(&s, has_code);
    bool ok = (!has_code || write_runtime(&s, diag)) &&
              kp_write_file(state_path(&s, KP_NINJA_FILE), s.text.data, s.text.size, diag);
    free(s.objects.items);
    kp_arena_free(&s.arena);
    kp_buffer_free(&s.text);
    return ok;
}
