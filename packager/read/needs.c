#include "packager/read/needs.h"

#include "runtime/kea_private.h"

/* A file may still have the name of an asset that a patch hides. */
static const char *name_in_any_file(const kea_pack *file, uint64_t guid)
{
    for (; file; file = file->next) {
        for (size_t i = 0; i < file->sections[KEA_ASSETS].count; i++) {
            const unsigned char *record = kea_item(file, KEA_ASSETS, i);
            const char *name = kea_string(file, KEA_NAMES, kea_load32(record + KEA_ASSET_NAME));
            if (name && kea_load64(record + KEA_ASSET_GUID) == guid)
                return name;
        }
    }
    return NULL;
}

bool kp_check_stack(const kp_reader *reader, kp_diag *diag)
{
    kea_entry unmet;
    kea_status status = kea_check_needs(reader->pack->stack, &unmet);
    if (status != KEA_WRONG_BASE)
        return status == KEA_OK || kp_fail_damaged(reader, diag, "a footer is out of range");
    kp_label label = kp_label_of(reader, unmet.guid);
    label.name = name_in_any_file(reader->pack, unmet.guid);
    const kp_input *input = kea_file(reader->pack, unmet.file)->io.context;
    kp_fail(diag, KP_IN(input->path),
            "wrong base: this pack needs '%s', which is not there when it is mounted",
            kp_label_text(&label));
    return kp_cure(diag, "give the pack that holds it first, or list this one in the `supports` of "
                         "its base");
}

static bool list_taken(kp_addon *addon, kp_diag *diag)
{
    const kea_pack *pack = addon->reader.pack;
    kp_asset_lists lists = {0};
    kea_asset asset, held;
    bool ok = true;
    KP_EACH (guid, &addon->stacking.taken)
        KP_PUSH(&addon->taken, *guid);
    for (size_t i = 0; ok && kea_asset_at(pack, i, &asset) == KEA_OK; i++) {
        ok = kp_read_lists(&addon->reader, &asset, &lists, diag);
        KP_EACH (guid, &lists.needs)
            if (ok && kea_find_guid(pack, *guid, &held) != KEA_OK)
                KP_PUSH(&addon->taken, *guid);
    }
    KP_SORT_UNIQUE(&addon->taken, kp_compare_guids);
    kp_asset_lists_free(&lists);
    return ok;
}

bool kp_open_addon(kp_addon *addon, const char *path, kp_diag *diag)
{
    *addon = (kp_addon){0};
    if (!kp_reader_open_with_parts(&addon->reader, path, diag))
        return false;
    addon->stacking = kp_stacking_of(&addon->reader, 0);
    if (addon->stacking.kind == KEA_PACK_ADDON)
        return list_taken(addon, diag);
    kp_fail(diag, KP_IN(path), "this %s is not an add-on", kp_kind_name(addon->stacking.kind));
    return kp_cure(diag, "give the main file of an add-on");
}

void kp_close_addon(kp_addon *addon)
{
    kp_reader_close(&addon->reader);
    free(addon->taken.items);
}
