#include "packager/pack/prepare.h"

#include "packager/action/facts.h"
#include "packager/catalog/build_input.h"
#include "packager/pack/encode.h"

/* A file from this size on is compressed a block at a time, by all threads. */
enum { STREAMED_SIZE = 8 << 20 };

typedef struct preparation {
    const kp_pack_contents *contents;
    const kp_catalog *catalog;
    uint8_t variant;              /* the codec in two bits, and its level above them */
    kp_digest *tools;             /* by type */
    kp_encoding_scratch *scratch; /* by worker */
} preparation;

/* SKUs have pages of the same name, which `guid` tells apart. A cooked page is listed as its
 * cooker's work. */
static kp_action describe_page(const preparation *p, const kp_pack_entry *page)
{
    return (kp_action){page->output,
                       page->name,
                       p->tools[0],
                       .variant = p->variant,
                       .slot = (uint32_t)page->guid,
                       .cost = page->output->stamp.size,
                       .is_unlisted = page->type != KEA_TYPE_BITMAP};
}

/* A cooked sound takes its loop from its source. If that cannot be read, building says so. */
static void add_content(kp_runner *runner, const kp_source *source, kp_digest *settings)
{
    kp_digest content = {0};
    kp_diag ignored = {0};
    kp_content_of(runner, source, &content, &ignored);
    kp_diag_free(&ignored);
    KP_DIGEST_VALUE(settings, content);
}

static bool describe(void *context, size_t number, kp_action *action)
{
    const preparation *p = context;
    const kp_pack_entry *entry = &p->contents->entries.items[number];
    if (entry->is_in_atlas)
        return false;
    if (entry->asset >= p->catalog->assets.count) {
        *action = describe_page(p, entry);
        return true;
    }
    uint32_t index = entry->asset;
    const kp_asset *asset = &p->catalog->assets.items[index];
    const kp_asset_type *type = kp_type_of(asset->type);
    const kp_source *output = entry->output;
    const kp_source *source = output ? output : asset->source;
    *action = (kp_action){source,
                          asset->name,
                          p->tools[type->build ? asset->type : 0],
                          .variant = p->variant,
                          .cost = source->stamp.size,
                          .is_unlisted = output != NULL,
                          .reason = type->import ? "a file that it is built from has changed"
                                                 : KP_NEW_OPTIONS};
    if (type->build)
        action->settings = kp_asset_settings(p->catalog, index);
    if (asset->piece)
        action->cost =
            (uint64_t)asset->piece->frame.full_width * asset->piece->frame.full_height * 4;
    if (output && type->build)
        kp_digest_add_string(&action->settings, output->name);
    if (output && asset->recipe && asset->recipe->loop_points)
        add_content(p->catalog->runner, asset->source, &action->settings);
    action->streams = !type->build && !output && action->cost >= STREAMED_SIZE;
    return true;
}

static kp_outcome run(kp_call *call, kp_diag *diag)
{
    const preparation *p = call->context;
    uint32_t asset = p->contents->entries.items[call->number].asset;
    if (asset >= p->catalog->assets.count)
        call->reason = "the cache has no page with these pixels";
    return kp_encode_asset(call, p->catalog, asset, p->scratch, diag) ? KP_SUCCEEDED : KP_FAILED;
}

static kp_digest *digest_tools(kp_compression compression)
{
    static const char *const codecs[][3] = {
        [KP_ZLIB] = {"libdeflate"}, [KP_ZSTD] = {"libzstd"}, {0}};
    kp_digest *tools = kp_alloc(kp_type_limit(), sizeof *tools);
    kp_digest codec = kp_tools_digest(codecs[compression]);
    for (uint32_t type = 0; type < kp_type_limit(); type++) {
        tools[type] = kp_tools_digest(kp_type_of(type)->libraries);
        KP_DIGEST_VALUE(&tools[type], codec);
    }
    return tools;
}

static bool take_results(kp_pack_contents *contents, const kp_results *results, kp_diag *diag)
{
    bool ok = true;
    for (size_t i = 0; ok && i < contents->entries.count; i++) {
        contents->entries.items[i].payload = results->items[i];
        kp_result result = results->remarks.count ? kp_result_of(results, i) : (kp_result){0};
        ok = !result.messages || kp_report_result(&result, diag);
    }
    return ok;
}

bool kp_prepare_payloads(kp_pack_contents *contents, const kp_catalog *catalog,
                         kp_compression compression, unsigned level, kp_diag *diag)
{
    unsigned jobs = kp_options_of(catalog->runner)->jobs;
    preparation p = {contents, catalog, (uint8_t)(compression | level << 2),
                     digest_tools(compression), kp_alloc(jobs, sizeof *p.scratch)};
    for (unsigned i = 0; i < jobs; i++)
        p.scratch[i].encoder = (kp_encoder){compression, level};
    kp_batch batch = {"payload",
                      KP_COOKING,
                      "packing",
                      .stops_at_failure = true,
                      .count = contents->entries.count,
                      .context = &p,
                      .describe = describe,
                      .run = run};
    kp_results results;
    bool ok = kp_run_actions(catalog->runner, &batch, &results, diag) &&
              take_results(contents, &results, diag);
    kp_free_results(&results);
    for (unsigned i = 0; i < jobs; i++)
        kp_free_encoding_scratch(&p.scratch[i]);
    free(p.scratch);
    free(p.tools);
    return ok && kp_save_work(catalog->runner, diag);
}

kp_prepared kp_prepared_of(const kp_cache *cache, const kp_pack_entry *entry)
{
    kp_prepared prepared =
        entry->is_in_atlas ? (kp_prepared){0} : kp_prepared_in(cache, entry->payload);
    prepared.type = entry->type ? entry->type : prepared.type;
    return prepared;
}

static kp_prepared describe_cached(const void *cache, const kp_pack_entry *entry)
{
    return kp_prepared_of(cache, entry);
}

kp_payload_source kp_cached_payloads(const kp_cache *cache)
{
    return (kp_payload_source){cache, describe_cached};
}
