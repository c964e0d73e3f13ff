#include "packager/catalog/similar.h"

#include "base/path.h"
#include "base/text.h"
#include "kea.h"

enum { MOST_COMPARISONS = 5000000 };

static uint64_t stem_key(const char *name)
{
    char stem[KP_LONGEST_NAME + 1] = "";
    const char *leaf = kp_path_leaf(name);
    size_t length = (size_t)(kp_path_extension(leaf) - leaf);
    memcpy(stem, leaf, length < KP_LONGEST_NAME ? length : KP_LONGEST_NAME);
    return kea_name_guid(stem);
}

const char *kp_similar_name(kp_guesser *guesser, const char *name)
{
    const kp_catalog *catalog = guesser->catalog;
    if (!guesser->by_leaf.count) {
        for (uint32_t i = 0; i < catalog->assets.count; i++) {
            const char *known = catalog->assets.items[i].name;
            kp_table_add(&guesser->by_leaf, kea_name_guid(kp_path_leaf(known)), i);
            kp_table_add(&guesser->by_stem, stem_key(known), i);
        }
    }
    kp_spelling near = {.word = name};
    if (guesser->names_compared < MOST_COMPARISONS) {
        guesser->names_compared += catalog->assets.count;
        KP_EACH (asset, &catalog->assets)
            kp_consider(&near, asset->name);
    }
    uint32_t moved = kp_table_get(&guesser->by_leaf, kea_name_guid(kp_path_leaf(name)));
    if (near.best && kp_equal_folded(kp_path_leaf(near.best), kp_path_leaf(name)))
        return near.best;
    if (moved == KP_NONE && !(near.best && near.distance == 1))
        moved = kp_table_get(&guesser->by_stem, stem_key(name));
    return moved == KP_NONE ? near.best : catalog->assets.items[moved].name;
}

void kp_free_guesser(kp_guesser *guesser)
{
    kp_table_free(&guesser->by_leaf);
    kp_table_free(&guesser->by_stem);
}
