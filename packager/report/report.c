#include "packager/report/report.h"

#include "base/embedded.h"
#include "base/text.h"
#include "packager/report/base64.h"
#include "packager/report/sections.h"

#include <libdeflate.h>

typedef struct report_state {
    unsigned jobs;
    kp_progress progress;
    kp_findings findings;
    kp_data data;
} report_state;

static report_state begin_report(const kp_project *project, const kp_catalog *catalog)
{
    report_state report = {.findings = kp_begin_findings(project, catalog)};
    kp_data_open(&report.data, NULL, '{');
    kp_data_key(&report.data, "project");
    kp_data_text(&report.data, project->name);
    kp_data_open(&report.data, "skus", '[');
    return report;
}

/* A SKU without `audit` is shown only if it is packed and up to date. */
static bool add_sku(report_state *report, const kp_replayer *replayer, const kp_sku *sku,
                    kp_diag *diag)
{
    kp_replay replay;
    kp_diag ignored = {0};
    bool ok = kp_replay_sku(&replay, replayer, sku, sku->audit ? diag : &ignored);
    if (ok && sku->audit)
        kp_add_to_findings(&report->findings, &replay);
    if (ok) {
        kp_data_open(&report->data, NULL, '{');
        kp_data_key(&report->data, "sku");
        kp_describe_sku(&report->data, &replay, diag);
        kp_data_key(&report->data, "reasons");
        kp_describe_reasons(&report->data, &replay, diag);
        kp_data_close(&report->data, '}');
    }
    kp_free_replay(&replay);
    kp_diag_free(&ignored);
    return ok || !sku->audit;
}

static void write_tags(kp_data *data, const kp_catalog *catalog, uint32_t asset)
{
    kp_data_open(data, NULL, '[');
    KP_EACH (tag, &catalog->assets.items[asset].tags) {
        kp_tag_spelling spelling = kp_spelling_of(catalog, asset, *tag);
        kp_buffer pair = {0};
        kp_append_format(&pair, "%s=%s", spelling.key, spelling.value);
        kp_data_word(data, pair.data);
        kp_buffer_free(&pair);
    }
    kp_data_close(data, ']');
}

static bool write_catalog(kp_data *data, const kp_catalog *catalog, kp_diag *diag)
{
    kp_data_open(data, "types", '[');
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        uint32_t type = kp_detect_type(catalog, asset, diag);
        if (!type)
            return false;
        kp_data_word(data, kea_type_name(type));
    }
    kp_data_close(data, ']');
    kp_data_open(data, "names", '[');
    KP_EACH (asset, &catalog->assets)
        kp_data_text(data, asset->name);
    kp_data_close(data, ']');
    kp_data_open(data, "newNames", '[');
    KP_EACH (asset, &catalog->assets)
        kp_data_word(data, asset->new_name);
    kp_data_close(data, ']');
    kp_data_open(data, "sheets", '[');
    KP_EACH (asset, &catalog->assets)
        kp_data_word(data, asset->piece ? catalog->assets.items[asset->piece->sheet].name : NULL);
    kp_data_close(data, ']');
    kp_data_open(data, "sources", '[');
    KP_EACH (asset, &catalog->assets)
        kp_data_number(data, kp_source_size(asset));
    kp_data_close(data, ']');
    kp_data_open(data, "tags", '[');
    KP_EACH (asset, &catalog->assets)
        write_tags(data, catalog, (uint32_t)(asset - catalog->assets.items));
    kp_data_close(data, ']');
    return true;
}

/* Compressed and in base64, the data is small, and no name in it can be taken for markup. */
static bool append_data(kp_buffer *html, const kp_buffer *json, kp_diag *diag)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    if (!compressor)
        return kp_fail(diag, KP_NOWHERE, "out of memory");
    size_t room = libdeflate_zlib_compress_bound(compressor, json->size);
    void *bytes = kp_alloc(room, 1);
    kp_append_base64(html, bytes,
                     libdeflate_zlib_compress(compressor, json->data, json->size, bytes, room));
    free(bytes);
    libdeflate_free_compressor(compressor);
    return true;
}

/* Copies the page up to the marker, and moves past that. */
static void copy_until(kp_buffer *html, const char **page, const char *marker)
{
    const char *at = strstr(*page, marker);
    kp_append(html, *page, (size_t)(at - *page));
    *page = at + strlen(marker);
}

static bool finish_report(report_state *report, kp_buffer *html, kp_diag *diag)
{
    kp_data *data = &report->data;
    const kp_catalog *catalog = report->findings.catalog;
    kp_data_close(data, ']');
    if (!kp_finish_findings(&report->findings, diag) || !write_catalog(data, catalog, diag))
        return false;
    kp_describe_findings(data, &report->findings);
    kp_buffer pngs = {0};
    kp_make_thumbnails(data, catalog, report->jobs, report->progress, &pngs);
    kp_data_open(data, "words", '[');
    KP_EACH (word, &data->words.strings)
        kp_data_text(data, *word);
    kp_data_close(data, ']');
    kp_data_close(data, '}');

    const char *page = kp_find_embedded("report.html")->data;
    copy_until(html, &page, "@DATA@");
    bool ok = append_data(html, &data->json, diag);
    copy_until(html, &page, "@THUMBNAILS@");
    kp_append(html, kp_buffer_text(&pngs), pngs.size);
    kp_append_string(html, page);
    kp_buffer_free(&pngs);
    return ok;
}

bool kp_make_report(kp_buffer *html, const kp_replayer *replayer, unsigned jobs, kp_diag *diag)
{
    const kp_project *project = replayer->catalog->project;
    if (!project->skus.count) {
        kp_fail(diag, KP_IN(KP_PROJECT_FILE), "there is no SKU to report on");
        return kp_cure(diag, "add one, such as: sku \"master\" {}");
    }
    report_state report = begin_report(project, replayer->catalog);
    report.jobs = jobs;
    report.progress = kp_options_of(replayer->catalog->runner)->progress;
    bool ok = true;
    /* Goes on after a failure, to name every SKU that is out of date. */
    KP_EACH (sku, &project->skus)
        ok &= add_sku(&report, replayer, sku, diag);
    ok = ok && finish_report(&report, html, diag);
    kp_free_findings(&report.findings);
    kp_free_data(&report.data);
    return ok;
}
