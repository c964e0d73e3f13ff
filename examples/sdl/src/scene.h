/* What the viewer has loaded. It holds copies only, so it outlasts any refresh of the pack. */
#pragma once

#include "kea.h"

#include <SDL2/SDL.h>

/* Start with all zeros. */
typedef struct Scene {
    SDL_Surface *map, *sprite;
    SDL_AudioDeviceID speaker;
    SDL_AudioSpec format; /* the speaker's, which is that of the first sound */
    Uint8 *samples;
    Uint32 sample_bytes;
} Scene;

/* Each replaces one part of the scene. On failure it keeps the old part and returns 0: see
 * SDL_GetError. A new sound starts to play. */
int load_map(Scene *scene, const kea_pack *pack, const AssetID *id);
int load_sprite(Scene *scene, const kea_pack *pack, const AssetID *id);
int load_sound(Scene *scene, const kea_pack *pack, const AssetID *id);

int show_scene(const Scene *scene, SDL_Window *window);
void free_scene(Scene *scene);
