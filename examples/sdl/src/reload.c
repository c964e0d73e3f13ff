#include "reload.h"

#include <stdlib.h>

kea_status refresh_pack(kea_pack *pack, Changes *changes)
{
    free(changes->guids);
    *changes = (Changes){0};
    size_t count;
    kea_status status = kea_refresh(pack, &count);
    if (status == KEA_OK && count > 0) {
        changes->guids = calloc(count, sizeof *changes->guids);
        changes->is_unknown =
            !changes->guids || kea_changes(pack, changes->guids, count, &changes->count) != KEA_OK;
    }
    return status;
}

static int compare_guids(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static int has_changed(const Changes *changes, uint64_t guid)
{
    return bsearch(&guid, changes->guids, changes->count, sizeof guid, compare_guids) != NULL;
}

/* In doubt the answer is yes, and the loader then reports what is wrong. */
int needs_reload(const kea_pack *pack, const Changes *changes, const AssetID *id)
{
    if (changes->is_unknown || changes->count == 0)
        return changes->is_unknown;
    kea_asset asset;
    size_t count;
    if (kea_get(pack, id, &asset) != KEA_OK ||
        kea_load_order(pack, &asset, NULL, 0, &count) != KEA_OK)
        return 1;
    kea_asset *needed = calloc(count, sizeof *needed);
    int answer = !needed || kea_load_order(pack, &asset, needed, count, &count) != KEA_OK;
    for (size_t i = 0; !answer && i < count; i++)
        answer = has_changed(changes, needed[i].guid);
    free(needed);
    return answer;
}
