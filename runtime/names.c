/* A file's names in order. A pack stores them by GUID, so they are sorted when first asked for. A
 * file never changes, so mounting or refreshing sorts nothing again. */
#include "kea_private.h"

#include <string.h>

static int kea_is_before(const char *a, const char *b)
{
    while (*a && (*a == *b || kea_rank(*a) == kea_rank(*b)))
        a++, b++;
    return kea_rank(*a) < kea_rank(*b);
}

/* Joins the sorted run that ends at `middle` to the one that starts there. */
static void kea_merge_names(const char **names, size_t middle, size_t end, const char **spare)
{
    size_t left = 0, right = middle, at = 0;
    memcpy((void *)spare, (const void *)names, middle * sizeof *spare);
    while (left < middle)
        names[at++] = right < end && kea_is_before(names[right], spare[left]) ? names[right++]
                                                                              : spare[left++];
}

/* `names` has room for twice `count`. A name that is not that of its GUID is damaged. */
static kea_status kea_sort_names(const kea_pack *file, const char **names, size_t count)
{
    size_t run, at;
    for (at = 0; at < count; at++) {
        const unsigned char *record = kea_item(file, KEA_ASSETS, at);
        names[at] = kea_string(file, KEA_NAMES, kea_load32(record + KEA_ASSET_NAME));
        if (!names[at] || kea_name_guid(names[at]) != kea_load64(record + KEA_ASSET_GUID))
            return KEA_DAMAGED;
    }
    for (run = 1; run < count; run *= 2)
        for (at = 0; at + run < count; at += 2 * run)
            kea_merge_names(names + at, run, count - at < 2 * run ? count - at : 2 * run,
                            names + count);
    return KEA_OK;
}

/* The bytes that the folders of `names[at]` take, or 0 if the name before it has the same. */
static size_t kea_new_folders_size(const char **names, size_t at)
{
    const char *name = names[at];
    size_t size = 0, i;
    int is_new = at == 0;
    for (i = 0; name[i]; i++) {
        is_new = is_new || name[i] != names[at - 1][i];
        if (is_new && kea_is_slash(name[i]))
            size = i + 1;
    }
    return size;
}

/* The folders' text follows the array, in the same allocation. */
static kea_name *kea_keep_names(const kea_pack *file, const char **names, size_t count)
{
    uint64_t size = (uint64_t)count * sizeof(kea_name);
    const char *folders = NULL;
    kea_name *kept;
    char *text;
    size_t at, i;
    for (at = 0; at < count; at++)
        size += kea_new_folders_size(names, at);
    kept = size == (size_t)size ? (kea_name *)kea_allocate(file, (size_t)size) : NULL;
    if (!kept)
        return NULL;
    text = (char *)(kept + count);
    for (at = 0; at < count; at++) {
        size_t length = kea_new_folders_size(names, at);
        if (length)
            folders = text;
        for (i = 0; i < length; i++)
            *text++ = (char)(kea_is_slash(names[at][i]) ? '\0' : names[at][i]);
        kept[at].whole = names[at];
        kept[at].folders = folders;
    }
    return kept;
}

kea_status kea_sorted_names(const kea_pack *file, const kea_name **out)
{
    void **slot = (void **)(uintptr_t)&file->sorted_names; /* NOLINT: a cache in a const pack */
    size_t count = file->sections[KEA_ASSETS].count;
    const char **names;
    kea_name *kept;
    kea_status status;
    *out = (const kea_name *)kea_exchange_if(slot, NULL, NULL);
    if (*out || count == 0)
        return KEA_OK;
    if (!(kea_load32(file->bytes + KEA_HEADER_FLAGS) & KEA_FLAG_NAMES))
        return KEA_NO_NAMES;
    names = (const char **)kea_allocate(file, 2 * count * sizeof *names);
    if (!names)
        return KEA_OUT_OF_MEMORY;
    status = kea_sort_names(file, names, count);
    kept = status == KEA_OK ? kea_keep_names(file, names, count) : NULL;
    kea_release(file, (void *)names);
    if (!kept)
        return status == KEA_OK ? KEA_OUT_OF_MEMORY : status;
    *out = (const kea_name *)kea_exchange_if(slot, NULL, kept);
    if (*out)
        kea_release(file, kept); /* another thread was first */
    else
        *out = kept;
    return KEA_OK;
}
