-- examples/sdl, on SDL's dummy drivers and under Xvfb.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"
local Watcher = require "watch.watcher"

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

-- Runs a command until the result, which must be declared <close>, goes out of scope.
local function start(viewer, command)
  local pipe = assert(io.popen(("cd %s && echo $$ && exec timeout 100 %s"):format(
    shell.quote(viewer.path), command)))
  local pid = pipe:read "l"
  return setmetatable({ pipe = pipe }, { __close = function()
    shell.run { "kill", pid }
    pipe:close()
  end })
end

local function eventually(what, holds)
  local deadline = os.time() + 30
  while not holds() do
    assert(os.time() < deadline, "waited in vain for " .. what)
    shell.must "sleep 0.1"
  end
end

-- Waits until the screen shows the sprite on the map, as Tiled and Netpbm draw them.
local function shows_the_files(viewer, what)
  viewer:sh("tmxrasterizer assets/meadow.tmx tiled.png && bmptopnm assets/glow.bmp > sprite.ppm",
    { QT_QPA_PLATFORM = "offscreen" })
  local expected = viewer:sh "pngtopnm tiled.png | pamenlarge 2 | pnmpaste sprite.ppm 0 0"
  eventually(what, function()
    return viewer:sh "xwdtopnm Xvfb_screen0 | pamdepth 255" == expected
  end)
end

local function plays(viewer, samples, what)
  eventually(what, function()
    return viewer:has "heard.raw" and viewer:read "heard.raw":find(samples, 1, true)
  end)
end

check.test("under `watch`, the running viewer reloads its sprite, map and sound", function()
  local viewer = example()
  if shell.run("command -v Xvfb").status ~= 0 then check.skip "Xvfb is not installed (xvfb)" end
  local watcher <close> = Watcher.start(viewer, "master")
  check.equal(watcher:next().event, "packed")
  local screen <close> = start(viewer,
    "Xvfb -displayfd 1 -nolisten tcp -nocursor -screen 0 480x320x24 -fbdir . 2> xvfb.log")
  local display = assert(screen.pipe:read "n", "Xvfb did not start")
  local _ <close> = start(viewer, ("env DISPLAY=:%d SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=disk"
    .. " SDL_FRAMEBUFFER_ACCELERATION=0 SDL_DISKAUDIOFILE=heard.raw"
    .. " stdbuf -oL build/master/viewer --loop %s > said 2>&1"):format(display, PACK))
  local header, tune = viewer:read "assets/tune.wav":match "^(.-data....)(.*)"
  shows_the_files(viewer, "the first frame")
  plays(viewer, tune, "the first sound")
  local said_first = #viewer:read "said"

  viewer:write { ["assets/glow.bmp"] = "not a picture" }
  eventually("a complaint", function() return viewer:read "said":find "cannot load the sprite" end)
  viewer:write { ["assets/glow.bmp"] = viewer:sh "ppmmake red 64 40 | ppmtobmp -bpp 24" }
  shows_the_files(viewer, "the new sprite")
  check.lacks(viewer:read "said":sub(said_first), "map:", "sound:")

  viewer:sh "sed -i 's/^3,3,3,3,/4,4,4,9,/' assets/meadow.tmx"
  shows_the_files(viewer, "the new map")
  viewer:write { ["assets/meadow.png"] =
    viewer:sh "pngtopam -alphapam assets/meadow.png | pamflip -lr | pamtopng" }
  shows_the_files(viewer, "the new tiles")

  local saw = ("\0\1\0\2\0\3"):rep(#tune // 6)
  viewer:write { ["assets/tune.wav"] = header .. saw }
  plays(viewer, saw, "the new sound")
  check.lacks(viewer:read "heard.raw":sub(-#saw // 2), tune:sub(1001, 1100))
end)

check.test("the example's adapter is the installed one", function()
  for _, name in ipairs { "kea_sdl.c", "kea_sdl.h" } do
    shell.must({ "cmp", "share/adapters/" .. name, "examples/sdl/src/" .. name },
      { dir = shell.root })
  end
end)
