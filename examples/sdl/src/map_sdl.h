/* Draws a world map with SDL 2's renderer. Copy this file and map_sdl.c into a game. */
#pragma once

#include "kea.h"

#include <SDL2/SDL.h>

/* Draws the tile layers of an orthogonal map, with its top left corner at the renderer's. Tiles may
 * lie on atlas pages or have their own pixels. Returns how many textures that took, or -1: see
 * SDL_GetError. */
int draw_map(SDL_Renderer *renderer, const kea_pack *pack, const kea_world *world);
