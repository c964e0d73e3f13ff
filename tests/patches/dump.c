/* dump PACK [MOUNTED...]: prints all that a game can learn from a stack of packs. */
#include "kea.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 256 };

static void must(kea_status status)
{
    if (status != KEA_OK) {
        fprintf(stderr, "%s\n", kea_status_text(status));
        _Exit(1);
    }
}

static void print_guids(const char *label, const uint64_t *guids, size_t count)
{
    printf(" %s", label);
    for (size_t i = 0; i < count && i < MOST; i++)
        printf(" %016" PRIx64, guids[i]);
}

static void print_bytes(const kea_pack *pack, const kea_asset *asset)
{
    unsigned char *bytes = malloc(asset->size + 1);
    must(bytes ? kea_read(pack, asset, 0, bytes, asset->size) : KEA_OUT_OF_MEMORY);
    for (size_t i = 0; i < asset->size; i++)
        printf("%02x", bytes[i]);
    free(bytes);
}

/* Each with the assets that a search for it finds. */
static void print_tags(const kea_pack *pack, const kea_asset *asset)
{
    kea_tag tags[MOST];
    kea_asset winners[MOST];
    size_t count, winner_count;
    must(kea_asset_tags(pack, asset, tags, MOST, &count));
    for (size_t i = 0; i < count && i < MOST; i++) {
        kea_tags query = {0};
        must(kea_tags_add_weak(&query, tags[i].key, tags[i].value));
        must(kea_best_match(pack, &query, winners, MOST, &winner_count));
        printf(" %s=%s:", tags[i].key, tags[i].value);
        for (size_t j = 0; j < winner_count && j < MOST; j++)
            printf("%s,", winners[j].name);
    }
}

static void print_asset(const kea_pack *pack, const kea_asset *asset)
{
    uint64_t guids[MOST];
    size_t count;
    kea_image_info image;
    printf("%s %s ", asset->name, kea_type_name(asset->type));
    print_bytes(pack, asset);
    if (kea_get_image_info(pack, asset, &image) == KEA_OK)
        printf(" %ux%u at %g,%g", image.width, image.height, (double)image.align_x,
               (double)image.align_y);
    must(kea_asset_needs(pack, asset, guids, MOST, &count));
    print_guids("needs", guids, count);
    must(kea_asset_weak(pack, asset, guids, MOST, &count));
    print_guids("weak", guids, count);
    print_tags(pack, asset);
    putchar('\n');
}

int main(int count, char **arguments)
{
    kea_pack *pack;
    must(count > 1 ? kea_open(arguments[1], NULL, &pack) : KEA_BAD_ARGUMENT);
    for (int i = 2; i < count; i++)
        must(kea_mount(pack, arguments[i]));
    for (size_t i = 0; i < kea_asset_count(pack); i++) {
        kea_asset listed, found;
        must(kea_asset_at(pack, i, &listed));
        must(kea_find_guid(pack, listed.guid, &found));
        print_asset(pack, &found);
    }
    uint64_t holes[MOST];
    size_t hole_count;
    must(kea_holes(pack, holes, MOST, &hole_count));
    print_guids("holes", holes, hole_count);
    kea_close(pack);
    return 0;
}
