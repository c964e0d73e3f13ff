// sdl PACK FILE: compares the asset numbers.txt with SDL's own stream of the file's bytes.
#include "kea_sdl.h"

#include <SDL2/SDL.h>

#include <assert.h>
#include <stdio.h>

int main(int, char **arguments)
{
    static char ours[300000], theirs[300000];
    assert(!kea_sdl_open_pack(SDL_RWFromFile(arguments[2], "rb"), NULL));
    puts(SDL_GetError());
    kea_pack *pack = kea_sdl_open_pack(SDL_RWFromFile(arguments[1], "rb"), NULL);
    assert(pack && !kea_sdl_find_name(pack, "absent"));
    puts(SDL_GetError());

    const uint64_t id[4] = {0, kea_name_guid("numbers.txt")};
    SDL_RWops *asset = kea_sdl_get(pack, (const AssetID *)id);
    size_t size;
    void *bytes = SDL_LoadFile(arguments[2], &size);
    SDL_RWops *memory = SDL_RWFromConstMem(bytes, (int)size);
    assert(SDL_RWsize(asset) == SDL_RWsize(memory) && SDL_RWwrite(asset, "x", 1, 1) == 0);
    for (int i = 0; i < 200; i++) {
        int offset = rand() % 1400000 - 700000, whence = rand() % 3;
        size_t item = 1 + rand() % 3, count = rand() % (i % 2 ? 100000 : 10);
        assert(SDL_RWseek(asset, offset, whence) == SDL_RWseek(memory, offset, whence));
        size_t got = SDL_RWread(asset, ours, item, count);
        assert(got == SDL_RWread(memory, theirs, item, count));
        assert(memcmp(ours, theirs, got * item) == 0 && SDL_RWtell(asset) == SDL_RWtell(memory));
    }
    SDL_RWclose(asset);
    SDL_RWclose(memory);
    SDL_free(bytes);
    kea_close(pack);
    SDL_Quit();
}
