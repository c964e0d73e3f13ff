/* The findings by kind: their names, their number, and each as JSON. */
#include "packager/audit/findings.h"
#include "packager/formats/json.h"

const kp_finding_name kp_finding_names[KP_FINDING_KINDS] = {
    [KP_UNUSED] = {"unused", "Unused files"},
    [KP_UNUSED_FOLDERS] = {"unused_folders", "Unused files by folder"},
    [KP_STRANDED] = {"stranded", "Lines that match only unused files"},
    [KP_KEPT] = {"kept", "Files that no SKU ships, but that must stay"},
    [KP_WEAK_ONLY] = {"weak_only", "Assets referred to only weakly"},
    [KP_MISSING] = {"missing", "References to missing files"},
    [KP_WEAK_MISSING] = {"weak_missing", "Weak references to missing files"},
    [KP_BARRED] = {"barred", "References to barred assets"},
    [KP_HOLES] = {"holes", "References to omitted assets"},
    [KP_WAIVED] = {"waived", "References that allow_missing lets dangle"},
    [KP_CYCLES] = {"cycles", "Assets that need each other"},
    [KP_DUPLICATES] = {"duplicates", "Files with the same bytes"},
    [KP_ONE_SKU] = {"one_sku", "Assets in one SKU only"},
    [KP_UNUSED_WAIVERS] = {"unused_waivers", "Entries of allow_missing that nothing needs"},
    [KP_UNUSED_TAGS] = {"unused_tags", "Tags that no live ID or selector names"},
};

size_t kp_count_findings(const kp_findings *f, kp_finding_kind kind)
{
    const size_t counts[KP_FINDING_KINDS] = {
        [KP_UNUSED] = f->unused.count,
        [KP_UNUSED_FOLDERS] = f->unused_folders.count,
        [KP_STRANDED] = f->stranded.count,
        [KP_KEPT] = f->kept.count,
        [KP_WEAK_ONLY] = f->weak_only.count,
        [KP_MISSING] = f->missing.count,
        [KP_WEAK_MISSING] = f->weak_missing.count,
        [KP_BARRED] = f->barred.count,
        [KP_HOLES] = f->holes.count,
        [KP_WAIVED] = f->waived.count,
        [KP_CYCLES] = f->cycles.count,
        [KP_DUPLICATES] = f->duplicates.count,
        [KP_ONE_SKU] = f->one_sku.count,
        [KP_UNUSED_WAIVERS] = f->unused_waivers.count,
        [KP_UNUSED_TAGS] = f->unused_tags.count,
    };
    return counts[kind];
}

static json_t *name_json(const kp_findings *f, uint32_t asset)
{
    return kp_json_text(asset == KP_NONE ? NULL : f->catalog->assets.items[asset].name);
}

static json_t *with(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
    return object;
}

static json_t *with_skus(json_t *object, const kp_findings *f, const kp_indices *skus)
{
    json_t *names = json_array();
    KP_EACH (sku, skus)
        json_array_append_new(names, kp_json_text(f->project->skus.items[*sku].name));
    return with(object, "skus", names);
}

static json_t *file_json(const kp_findings *f, uint32_t index)
{
    const kp_asset *asset = &f->catalog->assets.items[index];
    return json_pack("{so so sI}", "name", kp_json_text(asset->name), "path",
                     kp_json_text(asset->path), "bytes", (json_int_t)kp_source_size(asset));
}

static json_t *kept_json(const kp_findings *f, uint32_t asset)
{
    static const char *const reasons[] = {
        [KP_USE_SAME_FILE] = "same_file", [KP_USE_CUT] = "cut",   [KP_USE_SYMBOL] = "symbol",
        [KP_USE_FOUND] = "found",         [KP_USE_HOLE] = "hole", [KP_USE_READ] = "read"};
    return with(file_json(f, asset), "reason", json_string(reasons[f->usage[asset].use]));
}

static json_t *weak_json(const kp_findings *f, uint32_t asset)
{
    return with(file_json(f, asset), "from", name_json(f, f->usage[asset].weak_from));
}

static json_t *one_sku_json(const kp_findings *f, uint32_t asset)
{
    const kp_usage *usage = &f->usage[asset];
    return json_pack("{so so sI}", "name", name_json(f, asset), "sku",
                     kp_json_text(f->project->skus.items[usage->last_sku].name), "stored",
                     (json_int_t)usage->stored);
}

static json_t *folder_json(const kp_folder_sum *folder)
{
    return json_pack("{so sI sI}", "name", kp_json_text(folder->name), "files",
                     (json_int_t)folder->files, "bytes", (json_int_t)folder->bytes);
}

static json_t *line_json(const char *field, const char *text, kp_place place)
{
    return kp_json_with_place(json_pack("{so ss}", "name", kp_json_text(text), "field", field),
                              place);
}

static json_t *stranded_json(const kp_stranded *line)
{
    return line_json(line->field, line->text, line->place);
}

static json_t *waiver_json(const kp_selector *waiver)
{
    return line_json("allow_missing", waiver->text, waiver->place);
}

static json_t *end_json(const kp_findings *f, const kp_unmet_reference *end)
{
    json_t *item = json_pack("{so so so}", "name", kp_json_text(end->name), "written",
                             kp_json_text(end->written), "from", name_json(f, end->from));
    return with_skus(kp_json_with_place(item, end->place), f, &end->skus);
}

static json_t *group_json(const kp_findings *f, const kp_asset_group *group)
{
    json_t *names = json_array();
    KP_EACH (asset, &group->assets)
        json_array_append_new(names, name_json(f, *asset));
    return json_pack("{so sI so}", "name", name_json(f, group->assets.items[0]), "bytes",
                     (json_int_t)group->bytes, "assets", names);
}

static json_t *tag_json(const kp_catalog *catalog, const kp_tag *tag)
{
    const char *key = catalog->keys.items[tag->key].name;
    kp_buffer name = {0};
    kp_append_format(&name, "%s=%s", key, tag->value);
    json_t *item =
        json_pack("{so so so sI}", "name", kp_json_text(name.data), "key", kp_json_text(key),
                  "value", kp_json_text(tag->value), "count", (json_int_t)tag->assets.count);
    kp_buffer_free(&name);
    return item;
}

json_t *kp_finding_json(const kp_findings *f, kp_finding_kind kind, size_t index)
{
    switch (kind) {
    case KP_UNUSED:
        return file_json(f, f->unused.items[index]);
    case KP_UNUSED_FOLDERS:
        return folder_json(&f->unused_folders.items[index]);
    case KP_STRANDED:
        return stranded_json(&f->stranded.items[index]);
    case KP_KEPT:
        return kept_json(f, f->kept.items[index]);
    case KP_WEAK_ONLY:
        return weak_json(f, f->weak_only.items[index]);
    case KP_MISSING:
        return end_json(f, &f->missing.items[index]);
    case KP_WEAK_MISSING:
        return end_json(f, &f->weak_missing.items[index]);
    case KP_BARRED:
        return end_json(f, &f->barred.items[index]);
    case KP_HOLES:
        return end_json(f, &f->holes.items[index]);
    case KP_WAIVED:
        return end_json(f, &f->waived.items[index]);
    case KP_CYCLES:
        return with_skus(group_json(f, &f->cycles.items[index]), f, &f->cycles.items[index].skus);
    case KP_DUPLICATES:
        return group_json(f, &f->duplicates.items[index]);
    case KP_ONE_SKU:
        return one_sku_json(f, f->one_sku.items[index]);
    case KP_UNUSED_WAIVERS:
        return waiver_json(&f->project->allow_missing.items[f->unused_waivers.items[index]]);
    default:
        return tag_json(f->catalog, &f->catalog->tags.items[f->unused_tags.items[index]]);
    }
}
