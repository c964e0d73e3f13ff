/* Listing a folder. Each file's sorted names propose the entries, and a look-up in the whole pack
 * decides whether each is still there. */
#include "kea_private.h"

#include <string.h>

/* Stands for one asset's name, or for every name that starts with a folder's. */
typedef struct kea_prefix {
    const char *text;
    size_t length;
    int is_folder;
} kea_prefix;

/* 0 if the prefix stands for `name`; else the side on which the name sorts. */
static int kea_compare_prefix(const char *name, const kea_prefix *prefix)
{
    size_t i;
    for (i = 0; i < prefix->length; i++)
        if (name[i] != prefix->text[i] && kea_rank(name[i]) != kea_rank(prefix->text[i]))
            return kea_rank(name[i]) - kea_rank(prefix->text[i]);
    return kea_rank(name[i]) - kea_rank(prefix->is_folder ? '/' : '\0');
}

typedef struct kea_name_range {
    const kea_name *first;
    size_t count;
} kea_name_range;

/* The file's names from the first that the prefix stands for, or with `skips`, from after the last.
 * A prefix without text comes before all. The names must have been sorted. */
static kea_name_range kea_names_from(const kea_pack *file, const kea_prefix *prefix, int skips)
{
    kea_name_range range;
    size_t low = 0, high = file->sections[KEA_ASSETS].count;
    range.count = high;
    kea_sorted_names(file, &range.first);
    while (prefix->text && low < high) {
        size_t middle = low + (high - low) / 2;
        if (kea_compare_prefix(range.first[middle].whole, prefix) < skips)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0)
        range.first += low;
    range.count -= low;
    return range;
}

/* The least name of any file from that place on, or NULL. */
static const char *kea_next_name(const kea_pack *pack, const kea_prefix *prefix, int skips)
{
    kea_prefix least = {NULL, 0, 0};
    const kea_pack *file;
    for (file = pack; file; file = kea_file_after(pack, file)) {
        kea_name_range range = kea_names_from(file, prefix, skips);
        if (range.count && (!least.text || kea_compare_prefix(range.first->whole, &least) < 0)) {
            least.text = range.first->whole;
            least.length = strlen(least.text);
        }
    }
    return least.text;
}

/* A subfolder is there if any asset under it is. Its name starts at `start` in the prefix. */
static kea_status kea_find_subfolder(const kea_pack *pack, const kea_prefix *prefix, size_t start,
                                     kea_list_entry *out)
{
    const kea_pack *file;
    for (file = pack; file; file = kea_file_after(pack, file)) {
        kea_name_range range = kea_names_from(file, prefix, 0);
        for (; range.count && kea_compare_prefix(range.first->whole, prefix) == 0;
             range.first++, range.count--) {
            kea_asset asset;
            kea_status status = kea_search(pack, kea_name_guid(range.first->whole), &asset);
            if (status != KEA_OK && status != KEA_NOT_FOUND)
                return status;
            if (asset.name == range.first->whole) {
                out->name = range.first->folders + start;
                out->is_folder = 1;
                return KEA_OK;
            }
        }
    }
    return KEA_NOT_FOUND;
}

static kea_status kea_find_entry(const kea_pack *pack, const kea_prefix *prefix, size_t start,
                                 kea_list_entry *out)
{
    kea_status status;
    memset(out, 0, sizeof *out);
    if (prefix->is_folder)
        return kea_find_subfolder(pack, prefix, start, out);
    status = kea_search(pack, kea_name_guid(prefix->text), &out->asset);
    if (status != KEA_OK)
        return status;
    if (!out->asset.name || kea_compare_prefix(out->asset.name, prefix) != 0)
        return KEA_DAMAGED;
    out->name = out->asset.name + start;
    return KEA_OK;
}

/* Counts up to `most` entries in `*count`. */
static kea_status kea_list_folder(const kea_pack *pack, const kea_prefix *folder, size_t most,
                                  kea_list_entry *out, size_t capacity, size_t *count)
{
    size_t start = folder->text ? folder->length + 1 : 0;
    kea_prefix child;
    child.text = kea_next_name(pack, folder, 0);
    while (*count < most && child.text &&
           (!folder->text || kea_compare_prefix(child.text, folder) == 0)) {
        kea_list_entry entry;
        kea_status status;
        child.length = start;
        while (child.text[child.length] && !kea_is_slash(child.text[child.length]))
            child.length++;
        child.is_folder = child.text[child.length] != '\0';
        status = kea_find_entry(pack, &child, start, &entry);
        if (status != KEA_OK && status != KEA_NOT_FOUND)
            return status;
        if (status == KEA_OK && (*count)++ < capacity)
            out[*count - 1] = entry;
        child.text = kea_next_name(pack, &child, 1);
    }
    return *count > 0 || !folder->text ? KEA_OK : KEA_NOT_FOUND;
}

kea_status kea_list(const kea_pack *pack, const char *folder, kea_list_entry *out, size_t capacity,
                    size_t *count)
{
    size_t listed = 0, most = count ? SIZE_MAX : capacity + !capacity;
    kea_status status = KEA_OK;
    const kea_name *names;
    kea_prefix prefix;
    const kea_pack *file;
    prefix.length = strlen(folder);
    while (prefix.length > 0 && kea_is_slash(folder[prefix.length - 1]))
        prefix.length--;
    prefix.text = prefix.length ? folder : NULL;
    prefix.is_folder = 1;
    for (file = pack; status == KEA_OK && file; file = kea_file_after(pack, file))
        status = kea_sorted_names(file, &names);
    if (status == KEA_OK)
        status = kea_list_folder(pack, &prefix, most, out, capacity, &listed);
    if (count)
        *count = status == KEA_OK ? listed : 0;
    return status;
}
