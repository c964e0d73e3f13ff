#include "packager/cache/ledger.h"

#include "base/clock.h"
#include "base/identity.h"
#include "packager/formats/bytes.h"

enum {
    NOTE_STAMP = 0, /* a hash of it, with the tool's; 0 if it was too recent to rely on */
    NOTE_CONTENT = 8,
    NOTE_TOOL = 24,
    NOTE_SETTINGS = 28,
    NOTE_FLAGS = 36,
    NOTE_CODEC = 37,
    NOTE_SIZE = 38
};
enum { HAS_CONTENT = 1, HAS_ENDS = 2, HAS_OWN_FOOTER = 4, SUGGESTS_STOCK = 8 };

kp_digest kp_tool_digest(void)
{
    return kp_program_identity(
        (const char *const[]){"libdeflate", "libzstd", "libz.", "libpng", "libjpeg", "libstb",
                              "libsndfile", "libvorbis", "libopus", "libFLAC", "libmpg123",
                              "liblua", "libexpat", "libjansson", "libpcre2", "libutf8proc", NULL});
}

void kp_open_ledger(kp_ledger *ledger, kp_cache *cache, const kp_catalog *catalog)
{
    *ledger = (kp_ledger){cache, catalog, .jobs = 1, .tool = kp_tool_digest()};
    const char *here = kp_real_path(&ledger->arena, ".");
    kp_digest_add_string(&ledger->checkout, here ? here : "");
    ledger->facts = kp_alloc(catalog->assets.count, sizeof *ledger->facts);
}

void kp_close_ledger(kp_ledger *ledger)
{
    free(ledger->facts);
    kp_table_free(&ledger->inputs_by_asset);
    free(ledger->inputs.items);
    free(ledger->redone.items);
    kp_arena_free(&ledger->arena);
    *ledger = (kp_ledger){0};
}

kp_digest kp_checkout_key(const kp_ledger *ledger, const char *kind, const char *name)
{
    kp_digest key = ledger->checkout;
    kp_digest_add_string(&key, kind);
    kp_digest_add_string(&key, name);
    return key;
}

static kp_digest key_of(const kp_ledger *ledger, uint32_t asset)
{
    uint64_t fields[] = {ledger->checkout.low, ledger->checkout.high,
                         ledger->catalog->assets.items[asset].guid};
    return kp_digest_of(fields, sizeof fields);
}

/* With the path, since two disks may have one inode number. */
static uint64_t stamp_hash(const kp_ledger *ledger, uint32_t index)
{
    const kp_asset *asset = &ledger->catalog->assets.items[index];
    uint64_t fields[] = {ledger->tool.low,
                         kp_hash(asset->path, strlen(asset->path)),
                         asset->stamp.size,
                         asset->stamp.inode,
                         (uint64_t)asset->stamp.modified,
                         (uint64_t)asset->stamp.changed};
    return kp_hash(fields, sizeof fields) | 1;
}

static const unsigned char *find_note(const kp_ledger *ledger, uint32_t asset)
{
    uint32_t item = kp_cache_find(ledger->cache, key_of(ledger, asset));
    kp_cached cached = item == KP_NONE ? (kp_cached){0} : kp_cache_at(ledger->cache, item);
    return cached.note_size == NOTE_SIZE ? cached.note : NULL;
}

/* Until a note fits it is sought again, since another process may have added one. */
kp_facts *kp_facts_of(kp_ledger *ledger, uint32_t asset)
{
    kp_facts *facts = &ledger->facts[asset];
    const unsigned char *note =
        facts->is_recalled || facts->is_changed ? NULL : find_note(ledger, asset);
    if (!note)
        return facts;
    for (size_t work = 0; work < KP_WORK_KINDS; work++)
        facts->settings[work] = kea_load32(note + NOTE_SETTINGS + work * sizeof(uint32_t));
    facts->codec = note[NOTE_CODEC];
    if (kea_load64(note + NOTE_STAMP) != stamp_hash(ledger, asset))
        return facts;
    facts->is_recalled = true;
    facts->content = kp_load_digest(note + NOTE_CONTENT);
    facts->has_content = note[NOTE_FLAGS] & HAS_CONTENT;
    facts->has_ends = note[NOTE_FLAGS] & HAS_ENDS;
    facts->has_own_footer = note[NOTE_FLAGS] & HAS_OWN_FOOTER;
    facts->suggests_stock = note[NOTE_FLAGS] & SUGGESTS_STOCK;
    return facts;
}

void kp_learn_ends(kp_facts *facts, bool has_own_footer, bool suggests_stock)
{
    facts->is_changed = facts->is_changed || !facts->has_ends;
    facts->has_ends = true;
    facts->has_own_footer = has_own_footer;
    facts->suggests_stock = suggests_stock;
}

void kp_learn_content(kp_ledger *ledger, uint32_t asset, kp_digest content)
{
    kp_facts *facts = kp_facts_of(ledger, asset);
    facts->is_changed = facts->is_changed || !facts->has_content;
    facts->has_content = true;
    facts->content = content;
}

void kp_set_inputs(kp_ledger *ledger, uint32_t asset, kp_digest inputs)
{
    kp_table_set(&ledger->inputs_by_asset, asset, (uint32_t)ledger->inputs.count);
    KP_PUSH(&ledger->inputs, inputs);
}

const kp_digest *kp_inputs_of(const kp_ledger *ledger, uint32_t asset)
{
    uint32_t at = kp_table_get(&ledger->inputs_by_asset, asset);
    return at == KP_NONE ? NULL : &ledger->inputs.items[at];
}

static const char *find_reason(kp_ledger *ledger, uint32_t asset, kp_work work, uint32_t settings,
                               uint8_t codec)
{
    const unsigned char *note = find_note(ledger, asset);
    const kp_facts *facts = &ledger->facts[asset];
    if (!note || !facts->settings[work])
        return "it is new to the cache";
    if (!kp_same_digest(kp_load_digest(note + NOTE_CONTENT), facts->content))
        return "its file has changed";
    if (kea_load32(note + NOTE_TOOL) != (uint32_t)ledger->tool.low)
        return "keapack, or a library that it uses, has changed";
    if (facts->settings[work] != settings)
        return work == KP_SCANNING ? "the project's Lua, a record or a -D variable has changed"
                                   : "its type, cut or options have changed";
    return work == KP_COOKING && facts->codec != codec ? "it is new to this compression" : NULL;
}

void kp_note_work(kp_ledger *ledger, uint32_t asset, kp_work work, kp_digest settings,
                  uint8_t codec, const char *reason)
{
    kp_facts *facts = kp_facts_of(ledger, asset);
    uint32_t hash = (uint32_t)settings.low | 1;
    if (ledger->explains) {
        const char *found = find_reason(ledger, asset, work, hash, codec);
        if (!found)
            found = reason ? kp_arena_string(&ledger->arena, reason)
                           : "the cache had lost it, to pruning or to damage";
        KP_PUSH(&ledger->redone, (kp_redone){asset, work, found});
    }
    ledger->done[work]++;
    facts->settings[work] = hash;
    facts->codec = work == KP_COOKING ? codec : facts->codec;
    facts->is_changed = true;
}

static bool save_facts(kp_ledger *ledger, uint32_t asset, kp_diag *diag)
{
    const kp_catalog *catalog = ledger->catalog;
    kp_facts *facts = &ledger->facts[asset];
    unsigned char note[NOTE_SIZE];
    bool is_settled = kp_is_settled(catalog->assets.items[asset].stamp, catalog->listed_at);
    kp_store64(note + NOTE_STAMP, is_settled ? stamp_hash(ledger, asset) : 0);
    kp_store_digest(note + NOTE_CONTENT, facts->content);
    kp_store32(note + NOTE_TOOL, ledger->tool.low);
    for (size_t work = 0; work < KP_WORK_KINDS; work++)
        kp_store32(note + NOTE_SETTINGS + work * sizeof(uint32_t), facts->settings[work]);
    note[NOTE_FLAGS] =
        (unsigned char)(facts->has_content * HAS_CONTENT | facts->has_ends * HAS_ENDS |
                        facts->has_own_footer * HAS_OWN_FOOTER |
                        facts->suggests_stock * SUGGESTS_STOCK);
    note[NOTE_CODEC] = facts->codec;
    facts->is_changed = false;
    facts->is_recalled = true;
    return kp_claim_cache(ledger, diag) &&
           kp_cache_leave(ledger->cache, key_of(ledger, asset), note, sizeof note, diag);
}

bool kp_claim_cache(kp_ledger *ledger, kp_diag *diag)
{
    ledger->is_claimed = ledger->is_claimed || kp_begin_work(ledger->cache, 0, diag);
    return ledger->is_claimed;
}

bool kp_release_cache(kp_ledger *ledger, kp_diag *diag)
{
    bool ok = kp_save_cache(ledger->cache, diag);
    ok = (!ledger->is_claimed || kp_end_work(ledger->cache, 0, diag)) && ok;
    ledger->is_claimed = false;
    return ok;
}

bool kp_save_ledger(kp_ledger *ledger, kp_diag *diag)
{
    bool ok = true;
    kp_drop_blob(ledger->cache);
    for (uint32_t i = 0; ok && ledger->may_add && i < ledger->catalog->assets.count; i++)
        ok = !ledger->facts[i].is_changed || save_facts(ledger, i, diag);
    return kp_release_cache(ledger, diag) && ok;
}
