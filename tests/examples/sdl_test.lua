-- examples/sdl, on SDL's dummy drivers.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local HEADLESS = { SDL_VIDEODRIVER = "dummy", SDL_AUDIODRIVER = "dummy" }
local PACK = "build/master/viewer.kea"

local folder
local function example()
  if shell.run("pkg-config --exists sdl2").status ~= 0 then
    check.skip "SDL2 is not installed (libsdl2-dev)"
  end
  folder = folder or Folder.copy "examples/sdl"
  return folder
end

check.test("SDL's loaders read a picture and a sound from the pack", function()
  local viewer = example()
  viewer:ok("--strict", "build", "master")
  check.equal(viewer:sh("build/master/viewer " .. PACK, HEADLESS),
    "map: 8 tiles, textures: 1\npicture: 48 x 32\nsound: 9600 bytes at 8000 Hz\n")
  for file, cause in pairs { ["absent.kea"] = "absent.kea", ["assets/tune.wav"] = "not a" } do
    local result = shell.run({ "build/master/viewer", file }, { dir = viewer.path, env = HEADLESS })
    check.contains(shell.expect(1, result).err, "cannot open the pack", cause)
  end
end)

check.test("the map is the same from an atlas, without one, and as Tiled draws it", function()
  local viewer = example()
  viewer:ok("-DATLAS=no", "pack", "master", "--exe", "build/master/viewer", "-o", "loose.kea")
  viewer:sh("build/master/viewer " .. PACK .. " atlas.bmp", HEADLESS)
  check.contains(viewer:sh("build/master/viewer loose.kea loose.bmp", HEADLESS), "textures: 8")
  viewer:sh "cmp atlas.bmp loose.bmp"
  viewer:sh("tmxrasterizer assets/meadow.tmx tiled.png", { QT_QPA_PLATFORM = "offscreen" })
  viewer:sh "pngtopnm tiled.png > tiled.ppm && bmptopnm atlas.bmp | cmp - tiled.ppm"
end)

local COMPARE = [[
#include "assets.h"
#include "kea_sdl.h"
#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char ours[300000], theirs[300000];
    kea_pack *pack = open_pack_rw(SDL_RWFromFile(argv[argc - 1], "rb"));
    SDL_RWops *asset = open_asset_rw(pack, &FILE_NUMBERS_TXT);
    size_t size;
    void *bytes = SDL_LoadFile("assets/numbers.txt", &size);
    SDL_RWops *memory = SDL_RWFromConstMem(bytes, (int)size);
    assert(SDL_RWsize(asset) == SDL_RWsize(memory) && SDL_RWwrite(asset, "x", 1, 1) == 0);
    srand(1);
    for (int i = 0; i < 200; i++) {
        int offset = rand() % 1400000 - 700000, whence = rand() % 3;
        size_t item = 1 + rand() % 3, count = rand() % (i % 2 ? 100000 : 10);
        assert(SDL_RWseek(asset, offset, whence) == SDL_RWseek(memory, offset, whence));
        size_t got = SDL_RWread(asset, ours, item, count);
        assert(got == SDL_RWread(memory, theirs, item, count));
        assert(memcmp(ours, theirs, got * item) == 0);
        SDL_RWseek(memory, SDL_RWtell(asset), RW_SEEK_SET);
    }
    SDL_RWclose(asset);
    kea_close(pack);
    puts("the same");
}
]]

check.test("an asset of many blocks seeks and reads as SDL's own stream does", function()
  local viewer = example():write { ["src/main.c"] = COMPARE }
  viewer:sh "seq 150000 > assets/numbers.txt"
  viewer:ok("build", "master")
  check.equal(viewer:sh("build/master/viewer " .. PACK), "the same\n")
end)
