/* Shows a sprite on a map while a sound plays, and loads each again when it changes in the pack. */
#include "assets.h"
#include "reload.h"
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 320, FRAME_MILLISECONDS = 16 };

/* The same function loads a part at the start and after each edit. */
static const struct Part {
    const char *task;
    const AssetID *id;
    int (*load)(Scene *scene, const kea_pack *pack, const AssetID *id);
} parts[] = {
    {"load the map", &FILE_MEADOW_TMX, load_map},
    {"load the sprite", &FILE_GLOW_BMP, load_sprite},
    {"load the sound", &FILE_TUNE_WAV, load_sound},
};

static int report(int holds, const char *task)
{
    if (!holds)
        fprintf(stderr, "viewer: cannot %s: %s\n", task, SDL_GetError());
    return holds;
}

static void require(int holds, const char *task)
{
    if (!report(holds, task))
        exit(EXIT_FAILURE);
}

/* A bad edit must not end the game: it keeps what it has until the next save. */
static void reload(Scene *scene, kea_pack *pack, Changes *changes)
{
    static kea_status last_status; /* a failure may repeat on every frame */
    kea_status status = refresh_pack(pack, changes);
    if (status != KEA_OK && status != last_status)
        fprintf(stderr, "viewer: cannot refresh the pack: %s\n", kea_status_text(status));
    last_status = status;
    for (size_t i = 0; i < SDL_arraysize(parts); i++)
        if (needs_reload(pack, changes, parts[i].id))
            report(parts[i].load(scene, pack, parts[i].id), parts[i].task);
}

static int wants_to_quit(void)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT)
            return 1;
    return 0;
}

static void run(Scene *scene, kea_pack *pack, SDL_Window *window, int loops)
{
    Changes changes = {0};
    do {
        reload(scene, pack, &changes);
        if (loops && SDL_GetQueuedAudioSize(scene->speaker) < scene->sample_bytes)
            require(SDL_QueueAudio(scene->speaker, scene->samples, scene->sample_bytes) == 0,
                    "play the sound");
        require(show_scene(scene, window), "show the scene");
        SDL_Delay(FRAME_MILLISECONDS);
    } while (!wants_to_quit() && (loops || SDL_GetQueuedAudioSize(scene->speaker) > 0));
    free(changes.guids);
}

int main(int argc, char **argv)
{
    int loops = argc > 1 && strcmp(argv[1], "--loop") == 0;
    argc -= loops;
    argv += loops;
    if (argc != 2 && argc != 3) {
        fputs("usage: viewer [--loop] PACK [MAP.bmp]\n", stderr);
        return 2;
    }
    /* Only a pack that was opened by its path can be refreshed. */
    kea_pack *pack;
    kea_status status = kea_open(argv[1], NULL, &pack);
    if (status != KEA_OK) {
        fprintf(stderr, "viewer: cannot open the pack %s: %s\n", argv[1], kea_status_text(status));
        return EXIT_FAILURE;
    }
    require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) == 0, "start SDL");
    SDL_Window *window = SDL_CreateWindow("viewer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WIDTH, HEIGHT, SDL_WINDOW_SHOWN);
    require(window != NULL, "open a window");

    Scene scene = {0};
    for (size_t i = 0; i < SDL_arraysize(parts); i++)
        require(parts[i].load(&scene, pack, parts[i].id), parts[i].task);
    require(argc == 2 || SDL_SaveBMP(scene.map, argv[2]) == 0, "save the map");
    run(&scene, pack, window, loops);

    free_scene(&scene);
    SDL_DestroyWindow(window);
    SDL_Quit();
    kea_close(pack);
    return EXIT_SUCCESS;
}
