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

check.test("the example's adapter is the installed one", function()
  for _, name in ipairs { "kea_sdl.c", "kea_sdl.h" } do
    shell.must({ "cmp", "share/adapters/" .. name, "examples/sdl/src/" .. name },
      { dir = shell.root })
  end
end)
