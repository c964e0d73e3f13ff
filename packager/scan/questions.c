#include "packager/scan/questions.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/action/facts.h"
#include "packager/catalog/select.h"
#include "packager/scan/resolve.h"

enum { FIND, OPEN, NEIGHBOURS, OPEN_CANDIDATE, SELF_CONTAINED, INCLUDER_BESIDE };

bool kp_check_scanned_size(const kp_source *file, kp_diag *diag)
{
    if (file->stamp.size <= KP_LARGEST_SCANNED_FILE)
        return true;
    kp_fail(diag, KP_IN(file->path), "the file is past the limit of %s for scanning",
            kp_format_size(KP_LARGEST_SCANNED_FILE).text);
    return kp_cure(diag, "take it out of the scanners' selectors, import it with scan = false, "
                         "and give it `needs` instead");
}

kp_script_input kp_script_input_of(const kp_asset *asset, const kp_buffer *bytes)
{
    return (kp_script_input){asset->name, asset->path,  kp_buffer_text(bytes),
                             bytes->size, asset->rules, asset->is_scanned};
}

void kp_digest_script_input(kp_digest *digest, const kp_catalog *catalog, const kp_asset *asset)
{
    uint64_t fields[] = {asset->is_scanned, kp_hash(asset->name, strlen(asset->name))};
    KP_DIGEST_VALUE(digest, fields);
    KP_EACH (rule, &asset->rules)
        if (catalog->project->rules.items[*rule].has_scan_options)
            KP_DIGEST_VALUE(digest, *rule);
}

/* Sets `*name`, which is NULL if nothing is found. A dangling link is found, so that using it
 * fails. The digest's GUID leads back to the asset, and its hash tells the letter case. */
static kp_digest resolve(const kp_catalog *catalog, uint32_t asset, kp_question question,
                         kp_arena *arena, const char **name)
{
    kp_reference reference = {.names = {&question.about, 1}, .within = question.from};
    kp_resolution found = kp_resolve(catalog, asset, &reference, arena);
    if (found.asset == KP_NONE) {
        *name = found.is_dangling ? found.name : NULL;
        return (kp_digest){found.is_dangling ? found.guid : 0};
    }
    *name = catalog->assets.items[found.asset].name;
    return (kp_digest){found.guid, kp_hash(*name, strlen(*name)) | 1};
}

static kp_digest digest_opened(const kp_catalog *catalog, const char *name)
{
    uint32_t index = kp_find_asset(catalog, name);
    const kp_asset *asset = index == KP_NONE ? NULL : &catalog->assets.items[index];
    kp_digest digest = {0};
    kp_diag ignored = {0};
    if (asset && kp_check_scanned_size(asset->source, &ignored) &&
        kp_content_of(catalog->runner, asset->source, &digest, &ignored))
        kp_digest_script_input(&digest, catalog, asset);
    kp_diag_free(&ignored);
    return digest;
}

/* Appends the files in the folder of the asset `name`. */
static void find_neighbours(const kp_catalog *catalog, const char *name, kp_indices *out)
{
    kp_arena scratch = {0};
    size_t length = (size_t)(kp_path_leaf(name) - name);
    uint32_t first, end;
    kp_prefix_range(catalog, kp_arena_slice(&scratch, name, length), &first, &end);
    for (uint32_t i = first; i < end; i++)
        if (!catalog->assets.items[i].piece && !strchr(catalog->assets.items[i].name + length, '/'))
            KP_PUSH(out, i);
    kp_arena_free(&scratch);
}

/* Dangling links count, so that a reference to one fails. `leaves` may be NULL. */
static kp_digest digest_neighbours(const kp_catalog *catalog, const char *name, kp_strings *leaves)
{
    kp_indices neighbours = {0};
    kp_digest digest = {0};
    find_neighbours(catalog, name, &neighbours);
    kp_strings names = {0};
    KP_EACH (index, &neighbours)
        KP_PUSH(&names, catalog->assets.items[*index].name);
    size_t length = (size_t)(kp_path_leaf(name) - name);
    KP_EACH (link, &catalog->sources->dangling)
        if (kp_compare_folded(*link, name, length) == 0 && kp_path_leaf(*link) == *link + length)
            KP_PUSH(&names, *link);
    KP_EACH (neighbour, &names) {
        const char *leaf = kp_path_leaf(*neighbour);
        kp_digest_include(&digest, kp_digest_of(leaf, strlen(leaf)));
        if (leaves)
            KP_PUSH(leaves, leaf);
    }
    free(names.items);
    free(neighbours.items);
    return digest;
}

static kp_digest digest_contained(const kp_catalog *catalog, kp_headers *headers,
                                  kp_question question)
{
    uint32_t header = kp_find_asset(catalog, question.about);
    return (kp_digest){header != KP_NONE && kp_is_self_contained(headers, header, question.from)};
}

/* The question is from the include folders, each with a line feed, and then the name. */
static kp_digest digest_includer(const kp_catalog *catalog, kp_headers *headers,
                                 kp_question question, kp_indices *watched)
{
    uint32_t header = kp_find_asset(catalog, question.about);
    const char *name = strrchr(question.from, '\n');
    if (header == KP_NONE || !name++)
        return (kp_digest){0};
    kp_arena arena = {0};
    const char *folders = kp_arena_slice(&arena, question.from, (size_t)(name - question.from));
    bool has_one = kp_has_includer_beside(headers, header, name, folders, watched);
    kp_arena_free(&arena);
    return (kp_digest){has_one};
}

kp_digest kp_answer_scanner(const kp_catalog *catalog, kp_headers *headers, uint32_t asset,
                            kp_question question)
{
    if (question.kind == FIND) {
        kp_arena scratch = {0};
        kp_digest digest = resolve(catalog, asset, question, &scratch, &(const char *){NULL});
        kp_arena_free(&scratch);
        return digest;
    }
    if (question.kind == OPEN || question.kind == OPEN_CANDIDATE)
        return digest_opened(catalog, question.about);
    if (question.kind == SELF_CONTAINED)
        return digest_contained(catalog, headers, question);
    if (question.kind == INCLUDER_BESIDE)
        return digest_includer(catalog, headers, question, NULL);
    return digest_neighbours(catalog, question.from, NULL);
}

static kp_digest note_once(kp_asking *asking, kp_question question, kp_digest answer)
{
    kp_buffer key = {0};
    kp_append_format(&key, "%d %zu %s%s", question.kind, strlen(question.from), question.from,
                     question.about);
    size_t asked = asking->asked.strings.count;
    if (kp_pool_add(&asking->asked, key.data, key.size) == asked)
        kp_note_answer(asking->call, question, answer);
    kp_buffer_free(&key);
    return answer;
}

static const char *find_asset(void *context, const char *from, const char *written)
{
    kp_asking *asking = context;
    kp_question question = {FIND, written, from};
    const char *name;
    kp_arena_free(&asking->found);
    note_once(asking, question,
              resolve(asking->catalog, asking->asset, question, &asking->found, &name));
    return name;
}

static bool open_asset(void *context, const char *name, kp_script_input *out, kp_diag *diag)
{
    kp_asking *asking = context;
    const kp_catalog *catalog = asking->catalog;
    uint32_t index = kp_find_asset(catalog, name);
    if (index == KP_NONE) {
        kp_fail(diag, KP_IN(catalog->assets.items[asking->asset].path),
                "its scanner opens '%s' through a link that leads nowhere", name);
        return kp_cure(diag, "mend the link, or list it in the project's `allow_missing`");
    }
    const kp_asset *asset = &catalog->assets.items[index];
    kp_truncate(&asking->other_bytes, 0);
    bool ok = kp_check_scanned_size(asset->source, diag) &&
              kp_read_and_learn(catalog->runner, asset->source, &asking->other_bytes, diag);
    *out = kp_script_input_of(asset, &asking->other_bytes);
    return ok;
}

static kp_strings list_neighbours(void *context, const char *name)
{
    kp_asking *asking = context;
    asking->leaves.count = 0;
    note_once(asking, (kp_question){NEIGHBOURS, "the list of its neighbours", name},
              digest_neighbours(asking->catalog, name, &asking->leaves));
    return asking->leaves;
}

static kp_digest announce(void *context, const char *name, bool is_candidate)
{
    kp_asking *asking = context;
    uint32_t index = kp_find_asset(asking->catalog, name);
    if (index == KP_NONE)
        return (kp_digest){0};
    kp_digest version =
        note_once(asking, (kp_question){is_candidate ? OPEN_CANDIDATE : OPEN, name, ""},
                  digest_opened(asking->catalog, name));
    if (version.low || version.high)
        kp_digest_add_string(&version, asking->catalog->assets.items[index].path);
    return version;
}

static bool is_self_contained(void *context, const char *name, const char *folders)
{
    kp_asking *asking = context;
    kp_question question = {SELF_CONTAINED, name, folders};
    return note_once(asking, question, digest_contained(asking->catalog, asking->headers, question))
        .low;
}

static bool has_includer_beside(void *context, const char *header, const char *sought)
{
    kp_asking *asking = context;
    kp_question question = {INCLUDER_BESIDE, header, sought};
    kp_digest answer = digest_includer(asking->catalog, asking->headers, question, NULL);
    return note_once(asking, question, answer).low;
}

kp_script_files kp_files_for(kp_asking *asking)
{
    return (kp_script_files){asking,   find_asset,        open_asset,         list_neighbours,
                             announce, is_self_contained, has_includer_beside};
}

void kp_free_asking(kp_asking *asking)
{
    kp_buffer_free(&asking->other_bytes);
    free(asking->leaves.items);
    kp_pool_free(&asking->asked);
    kp_arena_free(&asking->found);
}

void kp_list_asked(const kp_catalog *catalog, kp_result result, bool has_own_scanner, kp_scan *scan)
{
    for (kp_answer answer; kp_next_answer(&result, &answer);) {
        if (answer.question.kind == OPEN)
            KP_PUSH(&scan->opened, kp_find_asset(catalog, answer.question.about));
        else if (answer.question.kind == OPEN_CANDIDATE)
            KP_PUSH(&scan->candidates, kp_find_asset(catalog, answer.question.about));
        else if (answer.question.kind == SELF_CONTAINED)
            kp_list_headers_below(scan->headers, kp_find_asset(catalog, answer.question.about),
                                  answer.question.from, &scan->watched);
        else if (answer.question.kind == INCLUDER_BESIDE)
            digest_includer(catalog, scan->headers, answer.question, &scan->watched);
        else if (answer.question.kind == FIND && answer.digest.high)
            KP_PUSH(&scan->found, kp_table_get(&catalog->asset_by_guid, answer.digest.low));
        /* A stock scanner only picks references from them. The project's may do anything. */
        else if (answer.question.kind == NEIGHBOURS && has_own_scanner)
            find_neighbours(catalog, answer.question.from, &scan->found);
    }
}
