/* Brings a catalog up to date with edited files, by running again just the actions that read them.
 */
#include "packager/action/facts.h"
#include "packager/catalog/imports.h"
#include "packager/catalog/readings.h"

/* Readings and imports are numbered in one row, the readings first. */
static void link_import(kp_catalog *catalog, uint32_t number)
{
    const kp_imported *imported = &catalog->imports.items[number];
    uint32_t reader = (uint32_t)catalog->readings.count + number;
    kp_add_link_once(&catalog->readers, kp_asset_by_guid(catalog, imported->guid)->source->handle,
                     reader);
    KP_EACH (source, &imported->import.sources)
        kp_add_link_once(&catalog->readers,
                         catalog->assets.items[kp_find_asset(catalog, source->name)].source->handle,
                         reader);
}

static void link_readers(kp_catalog *catalog)
{
    if (catalog->readers.links.count)
        return;
    for (uint32_t i = 0; i < catalog->readings.count; i++)
        kp_add_link(&catalog->readers, catalog->readings.items[i].source, i);
    for (uint32_t i = 0; i < catalog->imports.count; i++)
        link_import(catalog, i);
}

static bool keeps_plain_type(const kp_catalog *catalog, const kp_source *source)
{
    kp_diag ignored = {0};
    uint32_t old = kp_last_plain_type(catalog->runner, source);
    bool same = !old || kp_plain_type(catalog->runner, source, &ignored) == old;
    kp_diag_free(&ignored);
    return same;
}

static bool still_hold(const kp_catalog *catalog, const kp_indices *numbers, kp_reading_kind kind)
{
    kp_readings now = {0};
    kp_guids values = {0};
    bool ok = true;
    KP_EACH (number, numbers) {
        const kp_reading *reading = &catalog->readings.items[*number];
        if (reading->kind != kind)
            continue;
        ok = ok && reading->value;
        KP_PUSH(&now, *reading);
        KP_PUSH(&values, reading->value);
    }
    kp_results results = {0};
    kp_diag ignored = {0};
    ok = ok && kp_run_readings(catalog, now.items, now.count, false, &results, &ignored);
    for (size_t i = 0; ok && i < now.count; i++)
        ok = now.items[i].value == values.items[i];
    kp_free_results(&results);
    kp_diag_free(&ignored);
    free(now.items);
    free(values.items);
    return ok;
}

static void link_imports(kp_catalog *catalog, const kp_indices *imports, kp_indices *changed)
{
    KP_EACH (number, imports) {
        link_import(catalog, *number);
        KP_PUSH(changed,
                kp_table_get(&catalog->asset_by_guid, catalog->imports.items[*number].guid));
    }
}

bool kp_update_catalog(kp_catalog *catalog, const kp_indices *edited, kp_indices *changed)
{
    kp_indices readings = {0}, imports = {0};
    bool ok = true;
    link_readers(catalog);
    KP_EACH (handle, edited) {
        const kp_source *source = &catalog->sources->files.items[*handle];
        ok = ok && keeps_plain_type(catalog, source);
        KP_PUSH(changed, kp_table_get(&catalog->asset_by_guid, source->guid));
        KP_EACH_LINK(reader, &catalog->readers, *handle)
        {
            if (reader->value < catalog->readings.count)
                KP_PUSH(&readings, reader->value);
            else
                KP_PUSH(&imports, reader->value - (uint32_t)catalog->readings.count);
        }
    }
    KP_SORT_UNIQUE(&readings, kp_compare_indices);
    KP_SORT_UNIQUE(&imports, kp_compare_indices);
    ok = ok && still_hold(catalog, &readings, KP_READ_TAGS) &&
         still_hold(catalog, &readings, KP_READ_SIZE) &&
         still_hold(catalog, &readings, KP_READ_FRAMES) && kp_import_again(catalog, &imports);
    if (ok)
        link_imports(catalog, &imports, changed);
    free(readings.items);
    free(imports.items);
    return ok;
}
