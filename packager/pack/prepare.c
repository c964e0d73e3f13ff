#include "packager/pack/prepare.h"

#include "packager/catalog/build_input.h"
#include "packager/formats/bytes.h"
#include "packager/pack/sources.h"

/* The note of a payload. Its blob is its bytes in a pack, padding included. */
enum {
    NOTE_SIZE = 0,
    NOTE_STORED = 8,
    NOTE_DIGEST = 16,
    NOTE_CODEC = 32,
    NOTE_TYPE = 33,
    NOTE_INFO = 34, /* only for cooked types */
    NOTE_END = NOTE_INFO + KEA_INFO_SIZE
};

typedef struct preparation {
    kp_pack_contents *contents;
    const kp_pack_options *options;
    kp_ledger *ledger;
    kp_indices wanting; /* the entries that have no payload yet */
} preparation;

kp_prepared kp_prepared_of(const kp_cache *cache, const kp_pack_entry *entry)
{
    kp_cached cached = kp_cache_at(cache, entry->payload);
    const unsigned char *note = cached.note;
    kp_prepared prepared = {{kea_load64(note + NOTE_SIZE), kea_load64(note + NOTE_STORED),
                             kp_load_digest(note + NOTE_DIGEST), note[NOTE_CODEC]},
                            cached.blob_size,
                            entry->type ? entry->type : note[NOTE_TYPE]};
    if (cached.note_size == NOTE_END)
        memcpy(prepared.info, note + NOTE_INFO, KEA_INFO_SIZE);
    return prepared;
}

static uint32_t source_of(const preparation *p, const kp_pack_entry *entry)
{
    const kp_piece *piece = p->ledger->catalog->assets.items[entry->asset].piece;
    return piece ? piece->sheet : entry->asset;
}

static kp_digest settings_of(const preparation *p, const kp_pack_entry *entry)
{
    return kp_is_cooked_type(entry->type) ? kp_asset_settings(p->ledger->catalog, entry->asset)
                                          : (kp_digest){0};
}

/* False while the source's contents are not known. */
static bool make_key(const preparation *p, const kp_pack_entry *entry, kp_digest *key)
{
    const kp_facts *source = kp_facts_of(p->ledger, source_of(p, entry));
    const kp_digest *inputs =
        kp_type_of(entry->type)->import ? kp_inputs_of(p->ledger, entry->asset) : NULL;
    kp_digest fields[] = {p->ledger->tool,
                          source->content,
                          settings_of(p, entry),
                          inputs ? *inputs : (kp_digest){0},
                          {p->options->compression}};
    *key = kp_digest_of(fields, sizeof fields);
    return source->has_content;
}

static void find_wanted(preparation *p)
{
    size_t kept = 0;
    KP_EACH (number, &p->wanting) {
        kp_pack_entry *entry = &p->contents->entries.items[*number];
        kp_digest key;
        entry->payload = make_key(p, entry, &key) ? kp_cache_find(p->ledger->cache, key) : KP_NONE;
        if (entry->payload == KP_NONE)
            p->wanting.items[kept++] = *number;
    }
    p->wanting.count = kept;
}

/* With nothing to find, a plain file need not be read twice: its payload has its digest. */
static bool hash_wanted(preparation *p, kp_diag *diag)
{
    kp_indices sources = {0};
    KP_EACH (number, &p->wanting) {
        const kp_pack_entry *entry = &p->contents->entries.items[*number];
        if (kp_is_cooked_type(entry->type) || kp_cache_has_blobs(p->ledger->cache))
            KP_PUSH(&sources, source_of(p, entry));
    }
    bool ok = kp_hash_sources(p->ledger, &sources, diag);
    free(sources.items);
    return ok;
}

static bool take_bytes(void *context, const void *bytes, size_t size, kp_diag *diag)
{
    const preparation *p = context;
    return kp_append_blob(p->ledger->cache, bytes, size, diag);
}

static bool take_payload(void *context, kp_pack_entry *entry, const kp_prepared *made,
                         kp_diag *diag)
{
    preparation *p = context;
    kp_ledger *ledger = p->ledger;
    bool is_cooked = kp_is_cooked_type(entry->type);
    kp_learn_content(ledger, entry->asset,
                     is_cooked ? kp_facts_of(ledger, source_of(p, entry))->content
                               : made->payload.digest);
    kp_note_work(
        ledger, entry->asset, KP_COOKING, settings_of(p, entry), (uint8_t)p->options->compression,
        kp_type_of(entry->type)->import ? "a file that it is built from has changed" : NULL);
    kp_digest key;
    make_key(p, entry, &key);
    entry->payload = kp_cache_find(ledger->cache, key);
    if (entry->payload != KP_NONE) {
        kp_drop_blob(ledger->cache);
        return true;
    }
    unsigned char note[NOTE_END];
    kp_store64(note + NOTE_SIZE, made->payload.size);
    kp_store64(note + NOTE_STORED, made->payload.stored);
    kp_store_digest(note + NOTE_DIGEST, made->payload.digest);
    note[NOTE_CODEC] = made->payload.codec;
    note[NOTE_TYPE] = (unsigned char)made->type;
    memcpy(note + NOTE_INFO, made->info, KEA_INFO_SIZE);
    kp_cache_entry added = {key, note, is_cooked ? NOTE_END : NOTE_INFO};
    bool ok = kp_cache_add(ledger->cache, &added, 1, diag);
    entry->payload = added.item;
    return ok;
}

/* Of entries that are known to be alike, only the first is made. */
static bool make_wanted(preparation *p, kp_diag *diag)
{
    kp_encoding job = {.catalog = p->ledger->catalog,
                       .options = p->options,
                       .jobs = p->ledger->jobs,
                       .context = p,
                       .take_bytes = take_bytes,
                       .take_payload = take_payload};
    kp_table seen = {0};
    KP_EACH (number, &p->wanting) {
        kp_pack_entry *entry = &p->contents->entries.items[*number];
        kp_digest key;
        if (!make_key(p, entry, &key) || kp_table_add(&seen, key.low, *number) == *number)
            KP_PUSH(&job.entries, entry);
    }
    kp_table_free(&seen);
    bool ok = kp_encode_sources(&job, diag);
    free((void *)job.entries.items);
    return ok;
}

bool kp_prepare_payloads(kp_pack_contents *contents, const kp_pack_options *options,
                         kp_ledger *ledger, kp_diag *diag)
{
    preparation p = {contents, options, ledger};
    for (uint32_t i = 0; i < contents->entries.count; i++)
        KP_PUSH(&p.wanting, i);
    find_wanted(&p);
    bool ok = !p.wanting.count || (kp_claim_cache(ledger, diag) && hash_wanted(&p, diag));
    if (ok && p.wanting.count) {
        /* Claiming may have shown that another process pruned what was found before. */
        p.wanting.count = 0;
        for (uint32_t i = 0; i < contents->entries.count; i++)
            if (!kp_cache_holds(ledger->cache, contents->entries.items[i].payload))
                KP_PUSH(&p.wanting, i);
        find_wanted(&p);
    }
    while (ok && p.wanting.count) {
        ok = make_wanted(&p, diag);
        find_wanted(&p);
    }
    free(p.wanting.items);
    kp_diag ignored = {0};
    ok = kp_save_ledger(ledger, ok ? diag : &ignored) && ok;
    kp_diag_free(&ignored);
    return ok;
}

static kp_prepared describe_cached(const void *cache, const kp_pack_entry *entry)
{
    return kp_prepared_of(cache, entry);
}

kp_payload_source kp_cached_payloads(const kp_cache *cache)
{
    return (kp_payload_source){cache, describe_cached};
}
