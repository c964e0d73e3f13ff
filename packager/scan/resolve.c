#include "packager/scan/resolve.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"

#include <inttypes.h>

/* `written` seen from the first `folder_length` bytes of `folder`. */
static const char *name_from(kp_arena *arena, const char *folder, size_t folder_length,
                             const char *written)
{
    written += strspn(written, "/");
    char *name = kp_arena_join(arena, folder, folder_length, written);
    kp_path_tidy(name);
    return name;
}

bool kp_is_dangling(const kp_catalog *catalog, const char *name)
{
    KP_EACH (link, &catalog->sources->dangling) {
        size_t length = strlen(*link);
        if (kp_compare_folded(name, *link, length) == 0 && (!name[length] || name[length] == '/'))
            return !kp_allows_missing(catalog->project, name);
    }
    return false;
}

/* A dangling link ends the search, since a whole checkout would have the file there. */
static bool try_name(const kp_catalog *catalog, const char *written, const char *name,
                     kp_resolution *result)
{
    uint32_t asset = kp_find_asset(catalog, name);
    if (asset != KP_NONE)
        *result =
            (kp_resolution){asset, written, name,
                            !kp_equal(name, catalog->assets.items[asset].name) &&
                                !kp_equal(name, kp_shipped_name(&catalog->assets.items[asset]))};
    else if (kp_is_dangling(catalog, name))
        *result = (kp_resolution){KP_NONE, written, name, .is_dangling = true};
    else
        return false;
    return true;
}

static kp_resolution resolve_guid(const kp_catalog *catalog, uint64_t guid, kp_arena *arena)
{
    uint32_t asset = kp_table_get(&catalog->asset_by_guid, guid);
    const char *name = asset == KP_NONE ? kp_arena_format(arena, "GUID %016" PRIx64, guid)
                                        : catalog->assets.items[asset].name;
    return (kp_resolution){asset, name, name,
                           .guid = asset == KP_NONE ? guid : catalog->assets.items[asset].guid};
}

kp_resolution kp_resolve(const kp_catalog *catalog, uint32_t from, const kp_reference *reference,
                         kp_arena *arena)
{
    return kp_resolve_allowed(catalog, NULL, from, reference, arena);
}

kp_resolution kp_resolve_allowed(const kp_catalog *catalog, const uint8_t *bars, uint32_t from,
                                 const kp_reference *reference, kp_arena *arena)
{
    if (!reference->names.count)
        return resolve_guid(catalog, reference->guid, arena);
    const char *owner = reference->within ? reference->within : catalog->assets.items[from].name;
    size_t folder_length = reference->place.file ? 0 : (size_t)(kp_path_leaf(owner) - owner);
    kp_resolution result = {.asset = KP_NONE, .written = "", .name = ""};
    KP_EACH (candidate, &reference->names) {
        const char *written = *candidate;
        const char *beside =
            name_from(arena, owner, written[0] == '/' ? 0 : folder_length, written);
        const char *from_top = NULL;
        kp_resolution found;
        if (try_name(catalog, written, beside, &found) ||
            try_name(catalog, written, from_top = name_from(arena, "", 0, written), &found)) {
            bool is_barred = bars && found.asset != KP_NONE && bars[found.asset];
            if (!is_barred || result.asset == KP_NONE)
                result = found;
            if (!is_barred)
                break;
        } else if (candidate == reference->names.items) {
            result.written = written;
            result.name = written[0] == '.' || !strchr(written, '/') ? beside : from_top;
        }
    }
    result.guid = result.asset == KP_NONE ? kea_name_guid(result.name)
                                          : catalog->assets.items[result.asset].guid;
    return result;
}

uint64_t kp_resolve_among(const kp_table *guids, const kp_catalog *catalog, uint32_t from,
                          const kp_reference *reference, uint32_t rival, kp_arena *arena)
{
    if (!reference->names.count)
        return kp_table_get(guids, reference->guid) == KP_NONE ? 0 : reference->guid;
    const char *owner = reference->within ? reference->within : catalog->assets.items[from].name;
    size_t folder_length = reference->place.file ? 0 : (size_t)(kp_path_leaf(owner) - owner);
    KP_EACH (written, &reference->names) {
        const size_t folders[] = {**written == '/' ? 0 : folder_length, 0};
        for (size_t i = 0; i < KP_COUNT(folders); i++) {
            const char *name = name_from(arena, owner, folders[i], *written);
            if ((rival != KP_NONE && kp_find_asset(catalog, name) == rival) ||
                kp_is_dangling(catalog, name))
                return 0;
            if (kp_table_get(guids, kea_name_guid(name)) != KP_NONE)
                return kea_name_guid(name);
        }
    }
    return 0;
}

kp_place kp_place_of(const kp_catalog *catalog, uint32_t from, const kp_reference *reference)
{
    if (reference->place.file)
        return reference->place;
    if (reference->within)
        from = kp_find_asset(catalog, reference->within);
    return KP_AT(catalog->assets.items[from].path, reference->place.line);
}

kp_buffer kp_tidy_reference(const char *written)
{
    kp_buffer tidy = {0};
    kp_append_string(&tidy, written + strspn(written, "/"));
    kp_path_tidy(tidy.data);
    return tidy;
}

bool kp_allows_missing(const kp_project *project, const char *written)
{
    const kp_selection *waivers = &project->allow_missing;
    kp_buffer tidy = kp_tidy_reference(written);
    bool waived = kp_globs_select(waivers, written) || kp_globs_select(waivers, tidy.data);
    kp_buffer_free(&tidy);
    return waived;
}

const char *kp_waiver_of_guid(const kp_project *project, uint64_t guid)
{
    KP_EACH (waiver, &project->allow_missing)
        if (waiver->glob->is_literal && kea_name_guid(waiver->glob->prefix) == guid &&
            kp_allows_missing(project, waiver->glob->prefix))
            return waiver->glob->prefix;
    return NULL;
}
