/* Look-ups by each kind of ID, and a file's own footer. */
#include "assets.h"
#include "game.h"

static void print_list(const char *title, const kea_asset *assets, size_t count)
{
    printf("%s:", title);
    for (size_t at = 0; at < count; at++)
        printf(" " GUID, assets[at].guid);
    printf("\n");
}

static void find_assets(const kea_pack *pack)
{
    kea_asset found, list[MOST];
    size_t count;
    OK(kea_find_name(pack, "ART\\Hero.tga#walk", &found));
    MUST(found.guid == kea_guid(&FILE_ART_HERO_TGA_WALK));
    OK(kea_get(pack, &FILE_ART_HERO_TGA, &found));
    OK(kea_get(pack, &FILE_ART_GROUND_TGA, &found));
    OK(kea_get(pack, &FILE_ART_LOGO_TGA, &found));
    OK(kea_find_guid(pack, kea_weak_guid(&WEAK_FILE_ART_LOGO_TGA), &found));
    MUST(kea_probe(pack, &WEAK_FILE_SPARE_WEAK_TXT, &found) == KEA_NOT_FOUND);
    MUST(kea_find_name(pack, "spare/secret.txt", &found) == KEA_NOT_FOUND);
    OK(kea_assets_of_type(pack, &ASSETTYPE_SOUND, list, MOST, &count));
    print_list("sounds", list, count);
    OK(kea_get(pack, &FILE_SFX_START_WAV, &found));
    OK(kea_load_order(pack, &found, list, MOST, &count));
    print_list("load order", list, count);
    uint64_t holes[MOST];
    OK(kea_holes(pack, holes, MOST, &count));
    for (size_t at = 0; at < count; at++)
        printf("hole " GUID "\n", holes[at]);
}

static void match_tags(const kea_pack *pack)
{
    kea_asset list[MOST];
    size_t count;
    kea_tags tags = {.type = KEA_TYPE_TEXT};
    OK(kea_tags_add(&tags, &TAG_SIDE_FRONT));
    OK(kea_best_match(pack, &tags, list, MOST, &count));
    print_list("fronts", list, count);
    OK(kea_tags_add_value(&tags, &TAGKEY_CODE, "01"));
    OK(kea_tags_add_weak(&tags, "Suit", "Cups"));
    OK(kea_best_match(pack, &tags, list, MOST, &count));
    print_list("best", list, count);
}

static void use_footer(const kea_pack *pack)
{
    kea_asset level;
    OK(kea_get(pack, &FILE_CAVE_LEVEL, &level));
    unsigned char *bytes = read_asset(pack, &level), written[MOST];
    kea_footer footer;
    OK(kea_read_footer(bytes, level.size, &footer));
    MUST(footer.content_size == 9 && footer.need_count == 1 && footer.weak_count == 1);
    uint64_t need = kea_footer_need(&footer, 0), weak = kea_footer_weak(&footer, 0);
    MUST(need == kea_name_guid("menu.txt") && weak == kea_name_guid("spare/weak.txt"));
    size_t missing;
    OK(kea_footer_missing(pack, &footer, NULL, 0, &missing));
    MUST(missing == 0 && kea_footer_size(1, 1) == level.size - 9);
    OK(kea_write_footer(&need, 1, &weak, 1, written, sizeof written));
    MUST(!memcmp(written, bytes + 9, level.size - 9));
    free(bytes);
}

void ask_questions(const kea_pack *pack)
{
    find_assets(pack);
    match_tags(pack);
    use_footer(pack);
    kea_asset town;
    OK(kea_get(pack, &FILE_TOWN_TMX, &town));
    unsigned char *bytes = read_asset(pack, &town);
    print_world(bytes, town.size);
    free(bytes);
}
