/* Shows a picture on a map for as long as a sound plays, all from the pack. */
#include "assets.h"
#include "kea_sdl.h"
#include "map_sdl.h"

#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "viewer: cannot %s: %s\n", what, SDL_GetError());
        exit(EXIT_FAILURE);
    }
}

/* Returns a new surface with the map on it. */
static SDL_Surface *paint_map(const kea_pack *pack, const AssetID *id)
{
    size_t size;
    void *bytes = SDL_LoadFile_RW(kea_sdl_get(pack, id), &size, 1);
    kea_world world;
    require(bytes && kea_world_open(bytes, size, &world) == KEA_OK, "load the map");

    SDL_Surface *canvas = SDL_CreateRGBSurfaceWithFormat(0, (int)(world.width * world.tile_width),
                                                         (int)(world.height * world.tile_height),
                                                         32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = canvas ? SDL_CreateSoftwareRenderer(canvas) : NULL;
    int textures = renderer ? draw_map(renderer, pack, &world) : -1;
    require(textures >= 0, "draw the map");
    printf("map: %u tiles, textures: %d\n", (unsigned)world.tile_count, textures);
    SDL_RenderPresent(renderer);
    SDL_DestroyRenderer(renderer);
    SDL_free(bytes);
    return canvas;
}

static void show(const kea_pack *pack, const AssetID *id, SDL_Surface *map, SDL_Window *window)
{
    SDL_Surface *picture = SDL_LoadBMP_RW(kea_sdl_get(pack, id), 1);
    require(picture != NULL, "load the picture");
    printf("picture: %d x %d\n", picture->w, picture->h);

    SDL_Surface *screen = SDL_GetWindowSurface(window);
    require(screen && SDL_BlitScaled(map, NULL, screen, NULL) == 0 &&
                SDL_BlitSurface(picture, NULL, screen, NULL) == 0 &&
                SDL_UpdateWindowSurface(window) == 0,
            "show the picture");
    SDL_FreeSurface(picture);
}

static void play(const kea_pack *pack, const AssetID *id)
{
    SDL_AudioSpec format;
    Uint8 *samples;
    Uint32 size;
    require(SDL_LoadWAV_RW(kea_sdl_get(pack, id), 1, &format, &samples, &size) != NULL,
            "load the sound");
    printf("sound: %u bytes at %d Hz\n", (unsigned)size, format.freq);

    SDL_AudioDeviceID speaker = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    require(speaker && SDL_QueueAudio(speaker, samples, size) == 0, "play the sound");
    SDL_PauseAudioDevice(speaker, 0);
    while (SDL_GetQueuedAudioSize(speaker) > 0 && !SDL_QuitRequested())
        SDL_Delay(10);
    SDL_CloseAudioDevice(speaker);
    SDL_FreeWAV(samples);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: viewer PACK [MAP.bmp]\n", stderr);
        return 2;
    }
    kea_pack *pack = kea_sdl_open_pack(SDL_RWFromFile(argv[1], "rb"), NULL);
    require(pack != NULL, "open the pack");

    require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) == 0, "start SDL");
    SDL_Window *window = SDL_CreateWindow("viewer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          480, 320, SDL_WINDOW_SHOWN);
    require(window != NULL, "open a window");
    SDL_Surface *map = paint_map(pack, &FILE_MEADOW_TMX);
    require(argc == 2 || SDL_SaveBMP(map, argv[2]) == 0, "save the map");
    show(pack, &FILE_GLOW_BMP, map, window);
    SDL_FreeSurface(map);
    play(pack, &FILE_TUNE_WAV);

    SDL_DestroyWindow(window);
    SDL_Quit();
    kea_close(pack);
    return EXIT_SUCCESS;
}
