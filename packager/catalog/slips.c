/* Finds selectors that match nothing, which are usually typing slips, and what they meant. */
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/catalog/stages.h"

/* Every folder name, file name and extension in the catalog. */
/* Each guess looks at every name. */
enum { MOST_GUESSES = 20 };

static void collect_words(const kp_catalog *catalog, kp_pool *words)
{
    KP_EACH (asset, &catalog->assets) {
        for (const char *part = asset->name; *part;) {
            size_t length = strcspn(part, "/");
            kp_pool_add(words, part, length);
            part += length + (part[length] == '/');
        }
        const char *extension = kp_path_extension(asset->name);
        kp_pool_add(words, extension, strlen(extension));
    }
}

static void append_respelt(kp_buffer *out, const kp_pool *words, const char *word)
{
    kp_spelling near = {.word = word};
    KP_EACH (known, &words->strings)
        if (word[0] && (**known == '.') == (word[0] == '.'))
            kp_consider(&near, *known);
    kp_append_string(out, near.best && near.distance ? near.best : word);
}

/* The pattern with each literal part, and each extension after a wildcard, in its near spelling. */
static const char *respell(const kp_pool *words, const char *pattern, kp_arena *scratch)
{
    kp_buffer out = {0};
    while (*pattern) {
        const char *part = kp_arena_slice(scratch, pattern, strcspn(pattern, "/\\"));
        const char *word = strpbrk(part, "*{") ? kp_path_extension(part) : part;
        if (strpbrk(word, "*{}"))
            word += strlen(word);
        kp_append(&out, part, (size_t)(word - part));
        append_respelt(&out, words, word);
        pattern += strlen(part);
        if (*pattern)
            kp_append_char(&out, *pattern++);
    }
    const char *respelt = kp_arena_slice(scratch, out.data, out.size);
    kp_buffer_free(&out);
    return respelt;
}

static const char *guess_pattern(const kp_catalog *catalog, const char *pattern, kp_arena *scratch)
{
    kp_pool words = {0};
    collect_words(catalog, &words);
    const char *after_folder = strchr(pattern, '/');
    const char *guesses[] = {
        respell(&words, pattern, scratch),
        kp_path_join(scratch, pattern, "**"),       /* a folder's bare name */
        after_folder ? after_folder + 1 : pattern,  /* the asset folder's name left on */
        kp_arena_format(scratch, "**/%s", pattern), /* one star does not cross folders */
    };
    kp_pool_free(&words);
    const char *found = NULL;
    kp_diag ignored = {0};
    for (size_t i = 0; !found && i < KP_COUNT(guesses); i++) {
        kp_selector trial = {.text = guesses[i],
                             .glob = kp_compile_glob(scratch, guesses[i], KP_NOWHERE, &ignored)};
        if (trial.glob && !kp_equal(guesses[i], "**") && kp_matches_any(catalog, &trial, &ignored))
            found = guesses[i];
    }
    kp_diag_free(&ignored);
    return found;
}

/* Sets a cure if the key or a value is nearly one that exists. */
static void suggest_tag(const kp_catalog *catalog, const char *key, const char *value,
                        kp_diag *diag)
{
    uint32_t known = kp_find_key(catalog, key);
    kp_spelling near = {.word = known == KP_NONE ? key : value};
    KP_EACH (tag, &catalog->tags) {
        if (known == KP_NONE)
            kp_consider(&near, catalog->keys.items[tag->key].name);
        else if (tag->key == known)
            kp_consider(&near, tag->value);
    }
    if (near.best && near.distance)
        kp_cure(diag, "did you mean '%s' for '%s'?", near.best, near.word);
}

static bool is_reported(const kp_diag *diag, kp_place place, const char *cause)
{
    /* Records share no selectors, and may be very many. */
    if (kp_equal_or_null(place.file, KP_KESA_FILE))
        return false;
    KP_EACH (message, &diag->messages)
        if (message->place.line == place.line && kp_equal(message->cause, cause))
            return true;
    return false;
}

/* False if it was reported before: SKUs share the selectors that they inherit. */
static bool report_once(kp_diag *diag, kp_place place, const char *cause)
{
    if (is_reported(diag, place, cause))
        return false;
    kp_fail(diag, place, "%s", cause);
    return true;
}

/* Each listed value must exist: among several, a misspelt one would pass unnoticed. */
static bool check_tags(const kp_catalog *catalog, const kp_tag_list *tags, const char *field,
                       kp_diag *diag)
{
    bool ok = true;
    kp_arena scratch = {0};
    KP_EACH (entry, tags) {
        if (!entry->values.count && kp_find_key(catalog, entry->key) == KP_NONE &&
            report_once(diag, entry->place,
                        kp_arena_format(&scratch, "in `%s`, the key '%s' matches no asset", field,
                                        entry->key)))
            suggest_tag(catalog, entry->key, "", diag);
        KP_EACH (value, &entry->values) {
            kp_tag_values pair = {entry->key, {value, 1}};
            if (kp_matches_any(catalog, &(kp_selector){.tags = {&pair, 1}}, diag))
                continue;
            ok = false;
            const char *cause = kp_arena_format(&scratch, "in `%s`, %s = \"%s\" matches no asset",
                                                field, entry->key, *value);
            if (report_once(diag, entry->place, cause)) {
                kp_cure(diag, "correct it, or give an asset that tag");
                suggest_tag(catalog, entry->key, *value, diag);
            }
        }
    }
    kp_arena_free(&scratch);
    return ok;
}

void kp_check_selection(const kp_catalog *catalog, const kp_selection *selection, const char *field,
                        kp_diag *diag)
{
    kp_arena scratch = {0};
    KP_EACH (selector, selection) {
        if (selector->optional || !check_tags(catalog, &selector->tags, field, diag) ||
            kp_matches_any(catalog, selector, diag))
            continue;
        const char *cause =
            kp_arena_format(&scratch, "in `%s`, '%s' matches no asset", field, selector->text);
        if (!report_once(diag, selector->place, cause))
            continue;
        const char *pattern = selector->text + (selector->takes_back && selector->text[0] == '!');
        bool guesses = selector->glob && diag->errors <= MOST_GUESSES;
        const char *guess = guesses ? guess_pattern(catalog, pattern, &scratch) : NULL;
        if (guess)
            kp_cure(diag, "did you mean '%s%s'?", selector->takes_back ? "!" : "", guess);
        else
            kp_cure(diag, "correct it, or put `optional` before it if it may match nothing");
    }
    kp_arena_free(&scratch);
}

bool kp_check_selectors(const kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    size_t errors = diag->errors;
    KP_EACH (rule, &project->rules)
        KP_EACH (reference, &rule->references)
            KP_EACH (selector, &reference->selection)
                if (!kp_globs_select(&project->allow_missing, selector->text))
                    kp_check_selection(catalog, &(kp_selection){selector, 1}, "needs", diag);
    KP_EACH (rule, &project->rules)
        KP_EACH (key, &rule->unique)
            check_tags(catalog, &(kp_tag_list){&(kp_tag_values){*key, .place = rule->place}, 1},
                       "unique", diag);
    KP_EACH (scanner, &project->scanners)
        KP_EACH (selector, &scanner->selection)
            if (!selector->optional &&
                !(selector->glob && kp_matches_any(catalog, selector, diag)) &&
                !kp_may_match_output(catalog, selector, NULL))
                kp_check_selection(catalog, &(kp_selection){selector, 1}, "scanner", diag);
    KP_EACH (cooker, &project->cookers)
        kp_check_selection(catalog, &cooker->reads, "reads", diag);
    KP_EACH (atlas, &project->atlases)
        kp_check_selection(catalog, &atlas->from, "atlas", diag);
    KP_EACH (sku, &project->skus) {
        kp_check_selection(catalog, &sku->keep, "keep", diag);
        kp_check_selection(catalog, &sku->exclude, "exclude", diag);
        kp_check_selection(catalog, &sku->omit, "omit", diag);
        check_tags(catalog, &sku->only, "only", diag);
        KP_EACH (budget, &sku->budget)
            kp_check_selection(catalog, &budget->selection, "budget", diag);
        KP_EACH (part, &sku->split.parts)
            kp_check_selection(catalog, &part->selection, "split", diag);
    }
    return diag->errors == errors;
}
