/* libkea and SDL 2's streams, in both directions. Copy this file and kea_sdl.c into a game. */
#pragma once

#include "kea.h"

#include <SDL2/SDL.h>

/* Opens the pack that `stream` holds, such as one inside an Android APK. The stream must be able
 * to seek. It is closed with the pack, or at once on failure; NULL is a failure, so the result of
 * SDL_RWFromFile can be passed as it is. Returns NULL on failure: see SDL_GetError. */
kea_pack *open_pack_rw(SDL_RWops *stream);

/* A read-only stream of an asset's bytes, for SDL_LoadBMP_RW, IMG_Load_RW and their kin. Close it
 * before the pack. Returns NULL on failure: see SDL_GetError. */
SDL_RWops *open_asset_rw(const kea_pack *pack, const AssetID *id);
