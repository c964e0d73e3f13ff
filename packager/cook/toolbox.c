#include "packager/cook/toolbox.h"

#include "base/child.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/action/receipt.h"
#include "packager/cook/command.h"

enum { VERSION_SECONDS = 60, LONGEST_VERSION = 1 << 20 };

bool kp_choose_cooker(const kp_project *project, const kp_sku *sku, const char *name,
                      const kp_cooker **cooker)
{
    *cooker = NULL;
    for (size_t i = sku ? sku->cookers.count : 0; i-- > 0;) {
        if (kp_equal(sku->cookers.items[i].from, name)) {
            name = sku->cookers.items[i].to;
            break;
        }
    }
    *cooker = name ? kp_find_cooker(project, name) : NULL;
    return *cooker || !name;
}

const char *kp_tool_word(const kp_tool *tool, const char *word)
{
    kp_arena scratch = {0};
    const char *path = kp_is_absolute(word) ? word : kp_path_from_system(&scratch, word);
    const char *found = word;
    KP_EACH (alias, &tool->aliases)
        if (found == word && kp_equal(alias->word, path))
            found = alias->path;
    kp_arena_free(&scratch);
    return found;
}

static const char *from_root(const kp_project *project, const char *path, kp_arena *arena)
{
    return kp_absolute_path(arena, kp_path_join(arena, project->location.root, path));
}

/* A script or a data file that a word gives by its absolute path is a part of the program. */
static void add_files_in_words(const kp_cooker *cooker, kp_strings *files)
{
    for (size_t i = 1; i < cooker->run.count; i++) {
        const char *word = cooker->run.items[i];
        if (kp_is_absolute(word) && kp_look(word, NULL) == KP_FILE)
            KP_PUSH(files, word);
    }
}

typedef struct listing {
    const char *top;
    kp_strings files, *folders;
    kp_arena *arena;
} listing;

static bool note_entry(void *context, const kp_tree_entry *entry)
{
    listing *l = context;
    if (entry->kind == KP_FOLDER)
        KP_PUSH(l->folders, kp_path_join(l->arena, l->top, entry->path));
    else if (entry->kind == KP_FILE)
        KP_PUSH(&l->files, kp_arena_string(l->arena, entry->path));
    return true;
}

/* Gives the files' paths below the folder, in order and in the arena. */
static bool list_folder(const char *top, kp_strings *files, kp_strings *folders, kp_arena *arena,
                        kp_diag *diag)
{
    listing l = {top, .folders = folders, .arena = arena};
    KP_PUSH(folders, top);
    bool ok = kp_walk_tree(top, note_entry, &l, diag);
    KP_SORT(&l.files, kp_compare_strings);
    KP_SETTLE(arena, &l.files);
    *files = l.files;
    return ok;
}

static void add_all_at(const char *path, kp_strings *paths, kp_arena *arena)
{
    kp_strings below = {0};
    kp_diag ignored = {0};
    if (kp_look(path, NULL) == KP_FOLDER)
        list_folder(path, &below, paths, arena, &ignored);
    else
        KP_PUSH(paths, path);
    KP_EACH (file, &below)
        KP_PUSH(paths, kp_path_join(arena, path, *file));
    kp_diag_free(&ignored);
}

kp_strings kp_list_tool_files(const kp_project *project, kp_arena *arena)
{
    kp_strings files = {0};
    KP_EACH (cooker, &project->cookers) {
        const char *name = kp_path_from_system(arena, cooker->run.items[0]);
        const char *path = strchr(name, '/') ? from_root(project, name, arena) : NULL;
        const char *program = kp_find_program(arena, path ? path : name);
        if (program || path)
            KP_PUSH(&files, program ? program : path);
        KP_EACH (tool, &cooker->tools)
            add_all_at(from_root(project, *tool, arena), &files, arena);
        add_files_in_words(cooker, &files);
    }
    KP_SETTLE(arena, &files);
    return files;
}

static const char *find_program(const kp_project *project, kp_tool *tool, const char *name)
{
    name = kp_path_from_system(&tool->arena, name);
    bool is_path = strchr(name, '/') != NULL;
    const char *path =
        kp_find_program(&tool->arena, is_path ? from_root(project, name, &tool->arena) : name);
    if (path)
        return kp_absolute_path(&tool->arena, path);
    const kp_cooker *cooker = tool->cooker;
    kp_fail(&tool->trouble, cooker->place, "the cooker '%s' runs '%s', which is %s", cooker->name,
            name, is_path ? "no program in the project's folder" : "not installed");
    if (cooker->package)
        kp_cure(&tool->trouble, "install it: on Debian, the package is %s", cooker->package);
    else
        kp_cure(&tool->trouble, is_path ? "build it, and make it executable"
                                        : "install it, or add its folder to PATH");
    return NULL;
}

/* NULL for a program that PATH gives, wherever that lies. */
static const char *name_program(const kp_project *project, kp_tool *tool, const char *word,
                                const char *path)
{
    return strchr(kp_path_from_system(&tool->arena, word), '/')
               ? kp_name_in_copy(project, word, path, &tool->arena)
               : NULL;
}

static void add_file(kp_tool *tool, const char *word, const char *path, const char *name)
{
    KP_PUSH(&tool->files, path);
    if (name)
        KP_PUSH(&tool->copy.files,
                (kp_own_file){word, path, name, kp_find_program(&tool->arena, path) != NULL});
}

static void add_alias(kp_tool *tool, const char *word, const char *path, const char *name)
{
    word = kp_is_absolute(word) ? word : kp_path_from_system(&tool->arena, word);
    KP_PUSH(&tool->aliases, (kp_tool_alias){word, path, name});
}

/* What `version` prints stands for those of its files that are not the project's own. */
static bool add_command(const kp_project *project, kp_tool *tool, const kp_strings *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (i && (!kp_is_absolute(word) || kp_look(word, NULL) != KP_FILE))
            continue;
        const char *path =
            i ? from_root(project, kp_path_from_system(&tool->arena, word), &tool->arena)
              : find_program(project, tool, word);
        if (!path)
            return false;
        const char *name = name_program(project, tool, word, path);
        if (name || words == &tool->cooker->run)
            add_file(tool, word, i && !name ? word : path, name);
        if (name)
            add_alias(tool, word, path, name);
    }
    return true;
}

static bool add_listed(const kp_project *project, kp_tool *tool, const char *word)
{
    kp_arena *arena = &tool->arena;
    const char *path = from_root(project, word, arena);
    const char *name = kp_name_in_copy(project, word, path, arena);
    kp_file_kind kind = kp_look(path, NULL);
    add_alias(tool, word, path, name);
    if (kind == KP_FILE) {
        add_file(tool, word, path, name);
        return true;
    }
    if (kind != KP_FOLDER || kp_is_absolute(word)) {
        kp_fail(&tool->trouble, tool->cooker->place, "the cooker '%s' needs '%s', which is no file",
                tool->cooker->name, word);
        return kp_cure(&tool->trouble, "in `tools`, give paths from the project's folder");
    }
    kp_strings below;
    if (!list_folder(path, &below, &tool->folders, arena, &tool->trouble))
        return false;
    KP_EACH (file, &below)
        add_file(tool, word, kp_path_join(arena, path, *file),
                 name ? kp_path_join(arena, name, *file) : NULL);
    return true;
}

static bool find_files(const kp_project *project, kp_tool *tool)
{
    const kp_cooker *cooker = tool->cooker;
    if (!add_command(project, tool, &cooker->run) || !add_command(project, tool, &cooker->version))
        return false;
    KP_EACH (word, &cooker->tools)
        if (!add_listed(project, tool, *word))
            return false;
    for (size_t i = cooker->run.count; i-- > 1;) {
        const char *word = cooker->run.items[i];
        if (!kp_is_absolute(word) && kp_tool_word(tool, word) == word &&
            kp_look(from_root(project, word, &tool->arena), NULL) == KP_FILE)
            tool->unlisted = word;
    }
    return true;
}

static bool hold_copy(const kp_toolbox *toolbox, kp_tool *tool)
{
    if (!kp_hold_copy(&tool->copy, toolbox->project, tool->cooker, toolbox->runner, &tool->arena,
                      &tool->trouble))
        return false;
    KP_EACH (alias, &tool->aliases)
        if (alias->name && tool->copy.folder)
            alias->path = kp_path_join(&tool->arena, tool->copy.folder, alias->name);
    return true;
}

/* The file to start for the first word of a command, which was found at `path`. */
static const char *to_start(const kp_project *project, kp_tool *tool, const char *word,
                            const char *path)
{
    return name_program(project, tool, word, path) ? kp_tool_word(tool, word) : path;
}

void kp_detail_copy(const kp_tool *tool, kp_diag *diag)
{
    if (tool->copy.folder)
        kp_detail(
            diag,
            "it runs from a copy, so what it loads from the project must be in `tools` (%s:%u)",
            tool->cooker->place.file, tool->cooker->place.line);
}

/* Some programs print their version only with their usage, and then exit with an error. */
static bool ask_version(const kp_toolbox *toolbox, kp_tool *tool)
{
    const kp_cooker *cooker = tool->cooker;
    kp_child child = {find_program(toolbox->project, tool, cooker->version.items[0]), .folder = "/",
                      .seconds = VERSION_SECONDS, .most_printed = LONGEST_VERSION,
                      .progress = kp_options_of(toolbox->runner)->progress};
    if (!child.program || !hold_copy(toolbox, tool))
        return false;
    child.program = to_start(toolbox->project, tool, cooker->version.items[0], child.program);
    KP_EACH (word, &cooker->version)
        KP_PUSH(&child.words, kp_tool_word(tool, *word));
    kp_add_cooker_environment(&child.environment, cooker, kp_temporary_folder(&tool->arena),
                              &tool->arena);
    kp_child_result result;
    bool ok = kp_run_child(&child, &result, &tool->trouble);
    if (ok && (result.ending != KP_EXITED || !result.printed.size)) {
        ok = kp_fail(&tool->trouble, cooker->place, "the `version` of the cooker '%s' %s",
                     cooker->name,
                     result.ending == KP_EXITED && !result.status
                         ? "printed nothing"
                         : kp_word_ending(&child, &result, &tool->arena));
        kp_detail_run(&child, &result, &tool->trouble);
        kp_detail_copy(tool, &tool->trouble);
    }
    tool->version = kp_digest_of(kp_buffer_text(&result.printed), result.printed.size);
    kp_buffer_free(&result.printed);
    free(child.words.items);
    free(child.environment.items);
    return ok;
}

static kp_digest seal_files(const kp_tool *tool)
{
    kp_digest seal = {1};
    return kp_seal_files(&seal, &tool->files) ? seal : (kp_digest){0};
}

bool kp_is_tool_unchanged(const kp_tool *tool)
{
    return kp_same_digest(seal_files(tool), tool->stamps) && kp_is_copy_unchanged(&tool->copy);
}

static kp_tool *find_tool(kp_toolbox *toolbox, const kp_cooker *cooker)
{
    const kp_project *project = toolbox->project;
    if (!toolbox->tools)
        toolbox->tools = kp_alloc(project->cookers.count, sizeof *toolbox->tools);
    kp_tool *tool = &toolbox->tools[cooker - project->cookers.items];
    if (tool->is_found)
        return tool;
    *tool = (kp_tool){cooker, .is_found = true};
    if (!find_files(project, tool))
        return tool;
    tool->stamps = seal_files(tool);
    if (!cooker->version.count || ask_version(toolbox, tool))
        tool->program = tool->files.items[0];
    return tool;
}

static void add_strings(kp_digest *digest, const kp_strings *strings)
{
    uint64_t count = strings->count;
    KP_DIGEST_VALUE(digest, count);
    KP_EACH (text, strings)
        kp_digest_add_string(digest, *text);
}

const kp_tool *kp_tool_for(kp_toolbox *toolbox, const kp_cooker *cooker)
{
    kp_tool *tool = find_tool(toolbox, cooker);
    if (!tool->program || tool->has_digest)
        return tool;
    tool->has_digest = true;
    if (!hold_copy(toolbox, tool)) {
        tool->program = NULL;
        return tool;
    }
    tool->runs = to_start(toolbox->project, tool, cooker->run.items[0], tool->program);
    tool->digest = tool->version;
    if (tool->copy.folder)
        KP_DIGEST_VALUE(&tool->digest, tool->copy.digest);
    KP_EACH (path, &tool->files) {
        kp_digest content;
        if (!kp_content_at(toolbox->runner, *path, &content, &tool->trouble)) {
            tool->program = NULL;
            break;
        }
        KP_DIGEST_VALUE(&tool->digest, content);
        /* A script may carry on without a helper that it cannot start. */
        if (path != tool->files.items && kp_find_program(&tool->arena, *path))
            kp_digest_add_string(&tool->digest, "executable");
    }
    tool->words = (kp_digest){0};
    add_strings(&tool->words, &cooker->run);
    add_strings(&tool->words, &cooker->tools);
    add_strings(&tool->words, &cooker->env);
    kp_digest_add_string(&tool->words, cooker->ext ? cooker->ext : "");
    return tool;
}

static void forget(kp_tool *tool)
{
    kp_diag_free(&tool->trouble);
    free(tool->files.items);
    free(tool->folders.items);
    free(tool->aliases.items);
    kp_free_copy(&tool->copy);
    kp_arena_free(&tool->arena);
    *tool = (kp_tool){0};
}

/* Another program of that name may have come before it on PATH, or a folder have gained a file. */
static bool has_same_files(const kp_project *project, const kp_tool *tool)
{
    kp_tool now = {tool->cooker};
    bool same = find_files(project, &now) && kp_same_digest(seal_files(&now), tool->stamps);
    forget(&now);
    return same;
}

bool kp_check_tools(kp_toolbox *toolbox, bool is_thorough)
{
    bool has_changed = false;
    for (size_t i = 0; toolbox->tools && i < toolbox->project->cookers.count; i++) {
        kp_tool *tool = &toolbox->tools[i];
        if (!tool->is_found)
            continue;
        /* No plan is kept that needed a tool which could not be run. */
        if (!tool->program) {
            forget(tool);
            continue;
        }
        kp_digest version = tool->version;
        if (tool->stamps.low && kp_is_tool_unchanged(tool) &&
            has_same_files(toolbox->project, tool) &&
            (!is_thorough || !tool->cooker->version.count ||
             (ask_version(toolbox, tool) && kp_same_digest(version, tool->version))))
            continue;
        forget(tool);
        has_changed = true;
    }
    return has_changed;
}

static bool seal_steps(kp_toolbox *toolbox, const kp_sku *sku, const kp_cooker_names *steps,
                       kp_digest *seal)
{
    KP_EACH (step, steps) {
        const kp_cooker *cooker;
        if (!kp_choose_cooker(toolbox->project, sku, step->name, &cooker) || !cooker)
            continue;
        const kp_tool *tool = find_tool(toolbox, cooker);
        if (tool->program && !tool->stamps.low)
            return false;
        kp_digest fields[] = {tool->stamps, tool->version, {tool->program != NULL}};
        KP_DIGEST_VALUE(seal, fields);
    }
    return true;
}

bool kp_seal_tools(kp_toolbox *toolbox, const kp_sku *sku, kp_digest *seal)
{
    bool ok = true;
    KP_EACH (rule, &toolbox->project->rules)
        ok = ok && seal_steps(toolbox, sku, &rule->cook, seal);
    KP_EACH (atlas, &toolbox->project->atlases)
        ok = ok && seal_steps(toolbox, sku, &atlas->cook, seal);
    return ok;
}

void kp_free_toolbox(kp_toolbox *toolbox)
{
    for (size_t i = 0; toolbox->tools && i < toolbox->project->cookers.count; i++)
        forget(&toolbox->tools[i]);
    free(toolbox->tools);
    toolbox->tools = NULL;
}
