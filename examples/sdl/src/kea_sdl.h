/* libkea and SDL 2's streams, in both directions. Compile kea_sdl.c with the game, as C or C++.
 * Each function returns NULL on failure: see SDL_GetError. */
#ifndef KEA_SDL_H
#define KEA_SDL_H

#include "kea.h"

#ifdef __cplusplus
extern "C" {
#endif

struct SDL_RWops;

/* Opens the pack that `stream` holds, such as one inside an Android APK. The stream must be able
 * to seek. It is closed with the pack, or at once on failure; NULL is a failure, so the result of
 * SDL_RWFromFile can be passed as it is. `options` may be NULL. */
kea_pack *kea_sdl_open_pack(struct SDL_RWops *stream, const kea_options *options);

/* A read-only stream of an asset's bytes, for SDL_LoadBMP_RW, IMG_Load_RW and their kin. Close it
 * before the pack. */
struct SDL_RWops *kea_sdl_open_asset(const kea_pack *pack, const kea_asset *asset);

/* The same, after kea_get or kea_find_name. */
struct SDL_RWops *kea_sdl_get(const kea_pack *pack, const AssetID *id);
struct SDL_RWops *kea_sdl_find_name(const kea_pack *pack, const char *name);

#ifdef __cplusplus
}
#endif

#endif
