#include "packager/init/survey.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/ninja/sources.h"

/* Lists of words, each between blanks. The first is in order of preference. */
static const char asset_folder_names[] = " assets data resources res content gamedata media ";
static const char other_work[] = " build bin obj out dist cmake cmakefiles node_modules doc docs"
                                 " test tests example examples tools scripts ";
static const char editor_extensions[] = " .psd .psb .xcf .kra .ai .ase .aseprite .blend .blend1"
                                        " .max .ma .mb .ztl .spp .aup3 .flp .rpp ";
static const char asset_extensions[] =
    " .tmx .tmj .tsx .tsj .world .ldtk .gltf .glb .obj .mtl .fnt .atlas .glsl .vert .frag .hlsl"
    " .png .jpg .jpeg .tga .bmp .wav .ogg .ttf ";

typedef struct surveyor {
    kp_arena *arena;
    kp_survey *survey;
    kp_strings files;
} surveyor;

/* Where in the list the first `length` bytes of `word` stand, or NULL. */
static const char *find_word(const char *list, const char *word, size_t length)
{
    for (; list[1]; list = strchr(list + 1, ' '))
        if (strcspn(list + 1, " ") == length && kp_compare_folded(list + 1, word, length) == 0)
            return list;
    return NULL;
}

static bool visit(void *context, const kp_tree_entry *entry)
{
    surveyor *s = context;
    if (entry->kind == KP_FILE)
        KP_PUSH(&s->files, kp_arena_string(s->arena, entry->path));
    return entry->kind != KP_FOLDER || !kp_state_folder_of(s->arena, s->survey->state, entry->path);
}

/* Whether the path leads through a folder of tests, tools or another build's output. */
static bool is_other_work(const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (find_word(other_work, path, (size_t)(slash - path)) || kp_starts_with(path, "build-") ||
            kp_starts_with(path, "cmake-build"))
            return true;
    return false;
}

static bool is_below(const char *path, const char *folder)
{
    return kp_starts_with(path, folder) && path[strlen(folder)] == '/';
}

/* The shallowest folder that has a usual name and holds something other than code. */
static const char *usual_asset_folder(surveyor *s)
{
    const char *best = NULL, *best_rank = NULL;
    size_t best_depth = 2;
    KP_EACH (file, &s->files) {
        if (kp_source_kind_of(*file) != KP_NOT_CODE)
            continue;
        const char *part = *file, *slash;
        for (size_t depth = 0; depth <= best_depth && (slash = strchr(part, '/')); depth++) {
            size_t length = (size_t)(slash - part);
            const char *rank = find_word(asset_folder_names, part, length);
            if (find_word(other_work, part, length))
                break;
            if (rank && (!best || depth < best_depth || rank < best_rank)) {
                best = kp_arena_slice(s->arena, *file, (size_t)(slash - *file));
                best_rank = rank;
                best_depth = depth;
            }
            part = slash + 1;
        }
    }
    return best;
}

/* Every top folder that holds files and no code. */
static void add_folders_without_code(surveyor *s)
{
    for (size_t first = 0, end; first < s->files.count; first = end) {
        const char *path = s->files.items[first];
        const char *folder = kp_arena_slice(s->arena, path, strcspn(path, "/"));
        bool has_code = kp_source_kind_of(path) != KP_NOT_CODE;
        for (end = first + 1; end < s->files.count && is_below(s->files.items[end], folder); end++)
            has_code |= kp_source_kind_of(s->files.items[end]) != KP_NOT_CODE;
        if (is_below(path, folder) && !has_code &&
            !is_other_work(kp_arena_format(s->arena, "%s/", folder)))
            KP_PUSH(&s->survey->asset_folders, folder);
    }
}

/* Whether assets lie in the project's folder itself. Where there are other places for them, a
 * picture alone is more likely a logo or a screenshot. */
static bool has_loose_assets(const surveyor *s, bool counts_media)
{
    const char *media = find_word(asset_extensions, ".png", strlen(".png"));
    KP_EACH (file, &s->files) {
        const char *extension = kp_path_extension(*file);
        const char *listed = find_word(asset_extensions, extension, strlen(extension));
        if (!strchr(*file, '/') && listed && (counts_media || listed < media))
            return true;
    }
    return false;
}

static bool has_sources(const surveyor *s)
{
    KP_EACH (file, &s->files)
        if (kp_source_kind_of(*file) != KP_NOT_CODE && kp_source_kind_of(*file) != KP_HEADER)
            return true;
    return false;
}

static void find_asset_folders(surveyor *s)
{
    kp_survey *survey = s->survey;
    const char *usual = usual_asset_folder(s);
    if (!usual && kp_look("assets", NULL) != KP_FOLDER)
        add_folders_without_code(s);
    bool has_place = usual || survey->asset_folders.count > 0, has_code = has_sources(s);
    if (!(usual && has_code) && has_loose_assets(s, !has_place || !(usual || has_code))) {
        usual = ".";
        survey->asset_folders.count = 0;
    }
    survey->has_assets = usual || survey->asset_folders.count > 0;
    survey->is_one_tree = survey->asset_folders.count == 0;
    if (survey->is_one_tree)
        KP_PUSH(&survey->asset_folders, usual ? usual : "assets");
}

static bool is_all_assets(const kp_survey *survey)
{
    return kp_equal(survey->asset_folders.items[0], ".");
}

static bool is_asset(const kp_survey *survey, const char *path)
{
    if (is_all_assets(survey))
        return kp_source_kind_of(path) == KP_NOT_CODE;
    KP_EACH (folder, &survey->asset_folders)
        if (is_below(path, *folder))
            return true;
    return false;
}

static void note_asset(surveyor *s, const char *path)
{
    const char *extension = kp_path_extension(path);
    const char *listed = find_word(editor_extensions, extension, strlen(extension));
    s->survey->has_scripts |= kp_equal_folded(extension, ".lua");
    if (listed)
        KP_PUSH(&s->survey->ignore,
                kp_arena_format(s->arena, "**%.*s", (int)strlen(extension), listed + 1));
}

const char *kp_literal_glob(kp_arena *arena, const char *prefix, const char *name)
{
    kp_buffer glob = {0};
    kp_append_string(&glob, prefix);
    for (const char *c = name; *c; c++)
        kp_append_format(&glob, strchr("*{!", *c) ? "{%c}" : "%c", *c);
    const char *kept = kp_arena_string(arena, kp_buffer_text(&glob));
    kp_buffer_free(&glob);
    return kept;
}

static void note_source(surveyor *s, const char *path)
{
    const char *folder = kp_arena_slice(s->arena, path, (size_t)(kp_path_leaf(path) - path));
    const char *pattern = kp_arena_format(s->arena, "%s*%s", kp_literal_glob(s->arena, "", folder),
                                          kp_path_extension(path));
    KP_PUSH(&s->survey->sources, pattern);
    if (is_all_assets(s->survey))
        KP_PUSH(&s->survey->ignore, pattern);
}

/* Headers are included from a folder called "include", or else from their top folder. */
static void note_header(surveyor *s, const char *path)
{
    const char *inner = strstr(path, "/include/");
    size_t length = inner ? (size_t)(inner - path) + strlen("/include") : strcspn(path, "/");
    KP_PUSH(&s->survey->includes, path[length] ? kp_arena_slice(s->arena, path, length) : ".");
}

/* Whether `text` takes the address of a name with that prefix. */
static bool takes_address(const char *text, const char *prefix)
{
    for (const char *at = text; (at = strchr(at, '&'));) {
        at += 1 + strspn(at + 1, " (");
        if (kp_starts_with(at, prefix))
            return true;
    }
    return false;
}

/* Whether `text` has a macro that stands for a name with that prefix. */
static bool defines_alias(const char *text, const char *prefix)
{
    static const char blanks[] = " \t(";
    for (const char *at = text; (at = strstr(at, "define"));) {
        for (int word = 0; word < 2; word++) {
            at += strcspn(at, " \t\n");
            at += strspn(at, blanks);
        }
        if (kp_starts_with(at, prefix))
            return true;
    }
    return false;
}

/* Older code has names like these too, but no reason to name our headers or types. */
static bool look_for_ids(const char *path, bool *names_us, bool *names_id, kp_diag *diag)
{
    static const char *const ours[] = {"assets.h", "kea.h", "AssetID"};
    static const char *const prefixes[] = {"FILE_", "WEAK_FILE_", "TAG_", "TAGKEY_", "ASSETTYPE_"};
    kp_buffer text = {0};
    bool ok = kp_read_file(path, NULL, &text, diag);
    for (size_t i = 0; i < KP_COUNT(ours); i++)
        *names_us |= strstr(kp_buffer_text(&text), ours[i]) != NULL;
    for (size_t i = 0; i < KP_COUNT(prefixes); i++)
        *names_id |= takes_address(kp_buffer_text(&text), prefixes[i]) ||
                     defines_alias(kp_buffer_text(&text), prefixes[i]);
    kp_buffer_free(&text);
    return ok;
}

static bool sort_files(surveyor *s, kp_diag *diag)
{
    bool names_us = false, names_id = false;
    KP_EACH (file, &s->files) {
        kp_source_kind kind = kp_source_kind_of(*file);
        bool is_source = kind == KP_C_SOURCE || kind == KP_CXX_SOURCE;
        if (is_asset(s->survey, *file)) {
            note_asset(s, *file);
        } else if ((is_source || kind == KP_HEADER) && !is_other_work(*file)) {
            (is_source ? note_source : note_header)(s, *file);
            if (!look_for_ids(*file, &names_us, &names_id, diag))
                return false;
        }
    }
    s->survey->uses_ids = names_us && names_id && s->survey->sources.count > 0;
    return true;
}

/* The folder's name, cut down to what is at home in any file system and shell. */
static const char *project_name(kp_arena *arena)
{
    const char *folder = kp_real_path(arena, ".");
    char *name = kp_arena_string(arena, folder ? kp_path_leaf(folder) : "");
    size_t length = 0;
    for (const char *c = name; *c; c++) {
        if (kp_is_alphanumeric(*c))
            name[length++] = *c;
        else if (length && kp_is_alphanumeric(name[length - 1]))
            name[length++] = *c == '_' ? '_' : '-';
    }
    if (length && !kp_is_alphanumeric(name[length - 1]))
        length--;
    name[length] = '\0';
    return length ? name : "game";
}

static void finish(kp_arena *arena, kp_strings *list)
{
    KP_SORT_UNIQUE(list, kp_compare_strings);
    KP_SETTLE(arena, list);
}

bool kp_survey_folder(kp_arena *arena, const char *state, kp_survey *survey, kp_diag *diag)
{
    *survey = (kp_survey){.name = project_name(arena), .state = state};
    surveyor s = {.arena = arena, .survey = survey};
    bool ok = kp_walk_tree(".", visit, &s, diag);
    KP_SORT(&s.files, kp_compare_strings);
    find_asset_folders(&s);
    ok = ok && sort_files(&s, diag);
    finish(arena, &survey->asset_folders);
    finish(arena, &survey->ignore);
    finish(arena, &survey->sources);
    finish(arena, &survey->includes);
    free(s.files.items);
    return ok;
}
