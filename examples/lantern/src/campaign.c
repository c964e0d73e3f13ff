/* The levels in order. This table is all that keapack needs to know which of them ship. */
#include "game.h"

#include "assets.h"

#include <stdio.h>

static const AssetID *const campaign[] = {
    &FILE_LEVELS_CELLAR_LEVEL, &FILE_LEVELS_CRYPT_LEVEL,
#ifndef DEMO
    &FILE_LEVELS_FORGE_LEVEL, /* and with it the lava, the dragon and the music of the forge */
#endif
};

bool play_campaign(Game *game)
{
    for (size_t i = 0; i < sizeof campaign / sizeof campaign[0]; i++)
        if (!play_level(game, load(campaign[i])))
            return false;
#ifdef DEMO
    Resource advert = load(&FILE_TEXT_EN_BUY_NOW_TXT);
    fputs(advert.bytes, stdout);
    unload(&advert);
#endif
    return true;
}
