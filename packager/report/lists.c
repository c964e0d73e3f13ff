/* The audit's findings, all in one shape: an asset or a name, its bytes and a note. */
#include "base/text.h"
#include "packager/report/sections.h"

#define NO_SIZE UINT64_MAX

typedef struct lister {
    kp_data *data;
    const kp_findings *findings;
    const kp_catalog *catalog;
    kp_buffer note; /* of the row to come */
} lister;

/* `name` stands in where `asset` is KP_NONE. */
static void write_row(lister *out, uint32_t asset, const char *name, uint64_t bytes)
{
    kp_data_open(out->data, NULL, '[');
    kp_data_index(out->data, asset);
    kp_data_word(out->data, asset == KP_NONE ? name : NULL);
    if (bytes == NO_SIZE)
        kp_data_index(out->data, KP_NONE);
    else
        kp_data_number(out->data, bytes);
    kp_data_word(out->data, out->note.size ? out->note.data : NULL);
    kp_data_close(out->data, ']');
    kp_buffer_free(&out->note);
}

static void note_place(lister *out, kp_place place)
{
    kp_append_format(&out->note, place.line ? "%s:%u" : "%s", place.file ? place.file : "the code",
                     place.line);
}

static void note_skus(lister *out, const kp_indices *skus)
{
    KP_EACH (sku, skus)
        kp_append_format(&out->note, "%s%s", sku == skus->items ? ", in " : ", ",
                         out->findings->project->skus.items[*sku].name);
}

static void write_assets(lister *out, const kp_indices *assets, kp_finding_kind kind)
{
    const kp_asset *all = out->catalog->assets.items;
    KP_EACH (asset, assets) {
        const kp_usage *usage = &out->findings->usage[*asset];
        if (kind == KP_ONE_SKU)
            kp_append_string(&out->note, out->findings->project->skus.items[usage->last_sku].name);
        else if (kind == KP_WEAK_ONLY)
            kp_append_format(&out->note, "named by %s",
                             usage->weak_from == KP_NONE ? "the code" : all[usage->weak_from].name);
        write_row(out, *asset, NULL,
                  kind == KP_ONE_SKU ? usage->stored : kp_source_size(&all[*asset]));
    }
}

static void write_unmet(lister *out, const kp_unmet_references *ends)
{
    KP_EACH (end, ends) {
        note_place(out, end->place);
        note_skus(out, &end->skus);
        write_row(out, kp_find_asset(out->catalog, end->name), end->name, NO_SIZE);
    }
}

/* A row for each member, of which the first has the group's bytes. */
static void write_groups(lister *out, const kp_asset_groups *groups, const char *relation)
{
    KP_EACH (group, groups) {
        const uint32_t *first = group->assets.items;
        kp_append_format(&out->note, "and the next %zu", group->assets.count - 1);
        note_skus(out, &group->skus);
        KP_EACH (asset, &group->assets) {
            if (asset != first)
                kp_append_format(&out->note, "%s %s", relation,
                                 out->catalog->assets.items[*first].name);
            write_row(out, *asset, NULL, asset == first ? group->bytes : NO_SIZE);
        }
    }
}

static void write_folders(lister *out)
{
    KP_EACH (folder, &out->findings->unused_folders) {
        kp_append_format(&out->note, "%zu file%s", (size_t)folder->files, kp_plural(folder->files));
        write_row(out, KP_NONE, folder->name[0] ? folder->name : "/", folder->bytes);
    }
}

static void write_stranded(lister *out)
{
    KP_EACH (line, &out->findings->stranded) {
        kp_append_format(&out->note, "%s, ", line->field);
        note_place(out, line->place);
        write_row(out, KP_NONE, line->text, NO_SIZE);
    }
}

static void write_waivers(lister *out)
{
    KP_EACH (index, &out->findings->unused_waivers) {
        const kp_selector *waiver = &out->findings->project->allow_missing.items[*index];
        note_place(out, waiver->place);
        write_row(out, KP_NONE, waiver->text, NO_SIZE);
    }
}

static void write_tags(lister *out)
{
    KP_EACH (index, &out->findings->unused_tags) {
        const kp_tag *tag = &out->catalog->tags.items[*index];
        kp_buffer pair = {0};
        kp_append_format(&pair, "%s=%s", out->catalog->keys.items[tag->key].name, tag->value);
        write_row(out, KP_NONE, pair.data, NO_SIZE);
        kp_buffer_free(&pair);
    }
}

static void write_rows(lister *out, kp_finding_kind kind)
{
    const kp_findings *findings = out->findings;
    switch (kind) {
    case KP_UNUSED:
        write_assets(out, &findings->unused, kind);
        break;
    case KP_UNUSED_FOLDERS:
        write_folders(out);
        break;
    case KP_STRANDED:
        write_stranded(out);
        break;
    case KP_KEPT:
        write_assets(out, &findings->kept, kind);
        break;
    case KP_WEAK_ONLY:
        write_assets(out, &findings->weak_only, kind);
        break;
    case KP_MISSING:
        write_unmet(out, &findings->missing);
        break;
    case KP_WEAK_MISSING:
        write_unmet(out, &findings->weak_missing);
        break;
    case KP_BARRED:
        write_unmet(out, &findings->barred);
        break;
    case KP_HOLES:
        write_unmet(out, &findings->holes);
        break;
    case KP_WAIVED:
        write_unmet(out, &findings->waived);
        break;
    case KP_CYCLES:
        write_groups(out, &findings->cycles, "in a cycle with");
        break;
    case KP_DUPLICATES:
        write_groups(out, &findings->duplicates, "same as");
        break;
    case KP_ONE_SKU:
        write_assets(out, &findings->one_sku, kind);
        break;
    case KP_UNUSED_WAIVERS:
        write_waivers(out);
        break;
    case KP_UNUSED_TAGS:
        write_tags(out);
        break;
    case KP_FINDING_KINDS:
        break;
    }
}

void kp_describe_findings(kp_data *data, const kp_findings *findings)
{
    lister out = {data, findings, findings->catalog};
    kp_data_open(data, "audit", '[');
    for (kp_finding_kind kind = KP_UNUSED; kind < KP_FINDING_KINDS; kind++) {
        kp_data_open(data, NULL, '{');
        kp_data_key(data, "kind");
        kp_data_text(data, kp_finding_names[kind].key);
        kp_data_key(data, "count");
        kp_data_number(data, kp_count_findings(findings, kind));
        kp_data_open(data, "rows", '[');
        write_rows(&out, kind);
        kp_data_close(data, ']');
        kp_data_close(data, '}');
    }
    kp_data_close(data, ']');
}
