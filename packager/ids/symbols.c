#include "packager/ids/symbols.h"

#include "base/text.h"
#include "kea.h"
#include "packager/ids/windows_names.h"

#include <inttypes.h>

enum { SHORT_SUFFIX = 8, FULL_SUFFIX = 16 };

void kp_append_identifier(kp_buffer *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (kp_is_alphanumeric(*c))
            kp_append_char(out, kp_upper(*c));
        else if (c == text || kp_is_alphanumeric(c[-1]))
            kp_append_char(out, '_');
    }
}

static uint64_t id_key(kp_id id)
{
    return kp_record_check(id.guid, id.kind);
}

static void add_symbol(kp_symbols *symbols, kp_id_kind kind, uint64_t guid, const char *meaning)
{
    kp_symbol symbol = {.id = {guid, kind}, .meaning = meaning};
    kp_table_add(&symbols->by_id, id_key(symbol.id), (uint32_t)symbols->all.count);
    KP_PUSH(&symbols->all, symbol);
}

static int compare_meanings(const void *a, const void *b)
{
    return strcmp(((const kp_symbol *)a)->meaning, ((const kp_symbol *)b)->meaning);
}

static void list_symbols(kp_symbols *symbols, const kp_catalog *catalog)
{
    KP_EACH (asset, &catalog->assets)
        if (asset->has_ids)
            add_symbol(symbols, KP_ID_STRONG, asset->guid, kp_shipped_name(asset));

    /* Sorted, because the catalog numbers tags as it meets them, and one new asset moves many. */
    KP_ARRAY(kp_symbol) tags = {0};
    KP_EACH (key, &catalog->keys) {
        if (key->tags.count)
            KP_PUSH(&tags, (kp_symbol){.id = {key->guid, KP_ID_KEY}, .meaning = key->name});
        KP_EACH (index, &key->tags) {
            const kp_tag *tag = &catalog->tags.items[*index];
            const char *meaning = kp_arena_format(&symbols->arena, "%s=%s", key->name, tag->value);
            KP_PUSH(&tags, (kp_symbol){.id = {tag->guid, KP_ID_TAG}, .meaning = meaning});
        }
    }
    KP_SORT(&tags, compare_meanings);
    KP_EACH (tag, &tags)
        add_symbol(symbols, tag->id.kind, tag->id.guid, tag->meaning);
    free(tags.items);

    for (uint32_t type = 1; kea_type_name(type); type++)
        add_symbol(symbols, KP_ID_TYPE, type, kea_type_name(type));
    KP_EACH (set, &catalog->sets)
        add_symbol(symbols, KP_ID_SET, set->guid, set->declared->name);
}

static const char *prefix_for(const kp_project *project, kp_id_kind kind)
{
    switch (kind) {
    case KP_ID_TAG:
        return project->tag_prefix;
    case KP_ID_KEY:
        return project->tagkey_prefix;
    case KP_ID_TYPE:
        return project->type_prefix;
    case KP_ID_SET:
        return project->set_prefix;
    default:
        return project->prefix;
    }
}

static void spell(kp_buffer *text, const kp_project *project, const kp_symbol *symbol)
{
    kp_truncate(text, 0);
    kp_append_string(text, prefix_for(project, symbol->id.kind));
    kp_append_identifier(text, symbol->meaning);
    if (symbol->guid_digits == SHORT_SUFFIX)
        kp_append_format(text, "_%08" PRIX64, symbol->id.guid >> 32);
    else if (symbol->guid_digits == FULL_SUFFIX)
        kp_append_format(text, "_%016" PRIX64, symbol->id.guid);
}

/* Spells every symbol, and lists those whose text another has too. */
static void spell_all(kp_symbols *symbols, const kp_project *project, kp_indices *clashing)
{
    kp_buffer text = {0};
    kp_indices owners = {0};
    kp_pool_free(&symbols->texts);
    clashing->count = 0;
    for (uint32_t i = 0; i < symbols->all.count; i++) {
        spell(&text, project, &symbols->all.items[i]);
        uint32_t number = kp_pool_add(&symbols->texts, text.data, text.size);
        symbols->all.items[i].text = symbols->texts.strings.items[number];
        if (number < owners.count) {
            KP_PUSH(clashing, owners.items[number]);
            KP_PUSH(clashing, i);
        } else {
            KP_PUSH(&owners, i);
        }
    }
    KP_SORT_UNIQUE(clashing, kp_compare_indices);
    free(owners.items);
    kp_buffer_free(&text);
}

/* Call it after the first spell_all. */
static void avoid_windows_names(kp_symbols *symbols, kp_indices *clashing)
{
    kp_pool taken = {0};
    kp_add_windows_names(&taken);
    size_t shared = clashing->count;
    for (uint32_t i = 0; i < symbols->all.count; i++) {
        kp_symbol *symbol = &symbols->all.items[i];
        if (kp_pool_find(&taken, symbol->text, strlen(symbol->text)) != KP_NONE &&
            !(clashing->items &&
              bsearch(&i, clashing->items, shared, sizeof i, kp_compare_indices))) {
            symbol->avoids_windows = true;
            KP_PUSH(clashing, i);
        }
    }
    kp_pool_free(&taken);
}

static bool find_id(const void *symbols, const char *text, kp_id *id)
{
    return kp_find_symbol(symbols, text, id);
}

static const char *symbol_of_id(const void *symbols, kp_id id, kp_arena *arena)
{
    return kp_symbol_of(symbols, id, arena);
}

static void describe_names(kp_symbols *symbols, const kp_project *project)
{
    const char *prefixes[] = {
        project->prefix,
        kp_arena_format(&symbols->arena, KP_WEAK_PREFIX "%s", project->prefix),
        project->tag_prefix,
        project->tagkey_prefix,
        project->type_prefix,
        project->set_prefix,
    };
    /* A game without sets may have symbols of its own with that prefix. */
    size_t count = KP_COUNT(prefixes) - (project->sets.count == 0);
    symbols->names = (kp_id_names){
        .prefixes = {kp_arena_copy(&symbols->arena, prefixes, count, sizeof *prefixes), count},
        .ignored = project->ignore_symbols,
        .context = symbols,
        .find = find_id,
        .symbol_of = symbol_of_id,
    };
}

bool kp_name_symbols(kp_symbols *symbols, const kp_project *project, const kp_catalog *catalog,
                     kp_diag *diag)
{
    *symbols = (kp_symbols){0};
    list_symbols(symbols, catalog);
    describe_names(symbols, project);
    kp_indices clashing = {0};
    bool ok = true;
    spell_all(symbols, project, &clashing);
    avoid_windows_names(symbols, &clashing);
    while (ok && clashing.count) {
        KP_EACH (index, &clashing) {
            kp_symbol *symbol = &symbols->all.items[*index];
            if (symbol->guid_digits == FULL_SUFFIX) {
                kp_fail(diag, project->place, "'%s' cannot have a symbol of its own: %s is taken",
                        symbol->meaning, symbol->text);
                ok = kp_cure(diag, "rename it");
            }
            symbol->guid_digits = symbol->guid_digits ? FULL_SUFFIX : SHORT_SUFFIX;
        }
        spell_all(symbols, project, &clashing);
    }
    free(clashing.items);
    return ok;
}

void kp_free_symbols(kp_symbols *symbols)
{
    free(symbols->all.items);
    kp_pool_free(&symbols->texts);
    kp_table_free(&symbols->by_id);
    kp_arena_free(&symbols->arena);
    *symbols = (kp_symbols){0};
}

bool kp_find_symbol(const kp_symbols *symbols, const char *text, kp_id *id)
{
    uint32_t index = kp_pool_find(&symbols->texts, text, strlen(text));
    if (index != KP_NONE) {
        *id = symbols->all.items[index].id;
        return true;
    }
    if (!kp_starts_with(text, KP_WEAK_PREFIX))
        return false;
    text += strlen(KP_WEAK_PREFIX);
    index = kp_pool_find(&symbols->texts, text, strlen(text));
    if (index == KP_NONE || symbols->all.items[index].id.kind != KP_ID_STRONG)
        return false;
    *id = (kp_id){symbols->all.items[index].id.guid, KP_ID_WEAK};
    return true;
}

const char *kp_symbol_of(const kp_symbols *symbols, kp_id id, kp_arena *arena)
{
    bool weak = id.kind == KP_ID_WEAK;
    uint32_t index =
        kp_table_get(&symbols->by_id, id_key(weak ? (kp_id){id.guid, KP_ID_STRONG} : id));
    if (index == KP_NONE)
        return NULL;
    const char *text = symbols->all.items[index].text;
    return weak ? kp_arena_format(arena, KP_WEAK_PREFIX "%s", text) : text;
}
