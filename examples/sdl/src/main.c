/* Shows a picture for as long as a sound plays. SDL's own loaders read both from the pack. */
#include "assets.h"
#include "kea_sdl.h"

#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "viewer: cannot %s: %s\n", what, SDL_GetError());
        exit(EXIT_FAILURE);
    }
}

static void show(const kea_pack *pack, const AssetID *id, SDL_Window *window)
{
    SDL_Surface *picture = SDL_LoadBMP_RW(open_asset_rw(pack, id), 1);
    require(picture != NULL, "load the picture");
    printf("picture: %d x %d\n", picture->w, picture->h);

    SDL_Surface *screen = SDL_GetWindowSurface(window);
    require(screen && SDL_BlitScaled(picture, NULL, screen, NULL) == 0 &&
                SDL_UpdateWindowSurface(window) == 0,
            "show the picture");
    SDL_FreeSurface(picture);
}

static void play(const kea_pack *pack, const AssetID *id)
{
    SDL_AudioSpec format;
    Uint8 *samples;
    Uint32 size;
    require(SDL_LoadWAV_RW(open_asset_rw(pack, id), 1, &format, &samples, &size) != NULL,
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
    if (argc != 2) {
        fputs("usage: viewer PACK\n", stderr);
        return 2;
    }
    kea_pack *pack = open_pack_rw(SDL_RWFromFile(argv[1], "rb"));
    require(pack != NULL, "open the pack");

    require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) == 0, "start SDL");
    SDL_Window *window = SDL_CreateWindow("viewer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          480, 320, SDL_WINDOW_SHOWN);
    require(window != NULL, "open a window");
    show(pack, &FILE_GLOW_BMP, window);
    play(pack, &FILE_TUNE_WAV);

    SDL_DestroyWindow(window);
    SDL_Quit();
    kea_close(pack);
    return EXIT_SUCCESS;
}
