/* A program of its own, since the golden packs have no sets. */
#include "game.h"

#ifdef SETS
#include "assets.h"

int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_asset best = {0};
    kea_tags tags = {0};
    size_t members = 0, winners = 0;
    if (count < 2 || kea_open(arguments[1], NULL, &pack) != KEA_OK)
        return 1;
    kea_assets_of_set(pack, &ASSETSET_FRONTS, NULL, 0, &members);
    kea_tags_within(&tags, &ASSETSET_FRONTS);
    kea_tags_add_weak(&tags, "code", "01");
    kea_best_match(pack, &tags, &best, 1, &winners);
    if (kea_prefetch(pack, &best, 1) != KEA_OK)
        return 1;
    printf("%zu members, %zu best: %s\n", members, winners, best.name ? best.name : "");
    kea_close(pack);
    return 0;
}
#endif
