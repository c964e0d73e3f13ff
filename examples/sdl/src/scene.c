#include "scene.h"

#include "kea_sdl.h"
#include "map_sdl.h"

#include <stdio.h>

/* Returns a new surface with the map on it, or NULL. */
static SDL_Surface *paint_map(const kea_pack *pack, const kea_world *world)
{
    SDL_Surface *canvas = SDL_CreateRGBSurfaceWithFormat(0, (int)(world->width * world->tile_width),
                                                         (int)(world->height * world->tile_height),
                                                         32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = canvas ? SDL_CreateSoftwareRenderer(canvas) : NULL;
    int textures = renderer ? draw_map(renderer, pack, world) : -1;
    if (renderer) {
        SDL_RenderPresent(renderer);
        SDL_DestroyRenderer(renderer);
    }
    if (textures < 0) {
        SDL_FreeSurface(canvas);
        return NULL;
    }
    printf("map: %u tiles, textures: %d\n", (unsigned)world->tile_count, textures);
    return canvas;
}

int load_map(Scene *scene, const kea_pack *pack, const AssetID *id)
{
    size_t size;
    SDL_RWops *stream = kea_sdl_get(pack, id);
    void *bytes = stream ? SDL_LoadFile_RW(stream, &size, 1) : NULL;
    if (!bytes)
        return 0;
    kea_world world;
    kea_status status = kea_world_open(bytes, size, &world);
    if (status != KEA_OK)
        SDL_SetError("%s", kea_status_text(status));
    SDL_Surface *map = status == KEA_OK ? paint_map(pack, &world) : NULL;
    SDL_free(bytes);
    if (!map)
        return 0;
    SDL_FreeSurface(scene->map);
    scene->map = map;
    return 1;
}

int load_sprite(Scene *scene, const kea_pack *pack, const AssetID *id)
{
    SDL_Surface *sprite = SDL_LoadBMP_RW(kea_sdl_get(pack, id), 1);
    if (!sprite)
        return 0;
    printf("picture: %d x %d\n", sprite->w, sprite->h);
    SDL_FreeSurface(scene->sprite);
    scene->sprite = sprite;
    return 1;
}

/* Converts the samples to the speaker's format, and plays them in place of the old ones. */
static int play(Scene *scene, const SDL_AudioSpec *from, const Uint8 *samples, Uint32 size)
{
    const SDL_AudioSpec *to = &scene->format;
    SDL_AudioCVT converter;
    if (SDL_BuildAudioCVT(&converter, from->format, from->channels, from->freq, to->format,
                          to->channels, to->freq) < 0)
        return 0;
    converter.len = (int)size;
    converter.buf = SDL_calloc(size, (size_t)converter.len_mult);
    if (!converter.buf)
        return SDL_OutOfMemory() == 0;
    SDL_memcpy(converter.buf, samples, size);
    if (SDL_ConvertAudio(&converter) < 0) {
        SDL_free(converter.buf);
        return 0;
    }
    SDL_free(scene->samples);
    scene->samples = converter.buf;
    scene->sample_bytes = (Uint32)converter.len_cvt;
    SDL_ClearQueuedAudio(scene->speaker);
    SDL_PauseAudioDevice(scene->speaker, 0);
    return SDL_QueueAudio(scene->speaker, scene->samples, scene->sample_bytes) == 0;
}

int load_sound(Scene *scene, const kea_pack *pack, const AssetID *id)
{
    SDL_AudioSpec format;
    Uint8 *samples;
    Uint32 size;
    if (!SDL_LoadWAV_RW(kea_sdl_get(pack, id), 1, &format, &samples, &size))
        return 0;
    printf("sound: %u bytes at %d Hz\n", (unsigned)size, format.freq);
    if (!scene->speaker)
        scene->speaker = SDL_OpenAudioDevice(NULL, 0, &format, &scene->format, 0);
    int ok = scene->speaker && play(scene, &format, samples, size);
    SDL_FreeWAV(samples);
    return ok;
}

int show_scene(const Scene *scene, SDL_Window *window)
{
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    return screen && SDL_BlitScaled(scene->map, NULL, screen, NULL) == 0 &&
           SDL_BlitSurface(scene->sprite, NULL, screen, NULL) == 0 &&
           SDL_UpdateWindowSurface(window) == 0;
}

void free_scene(Scene *scene)
{
    SDL_CloseAudioDevice(scene->speaker);
    SDL_free(scene->samples);
    SDL_FreeSurface(scene->sprite);
    SDL_FreeSurface(scene->map);
}
