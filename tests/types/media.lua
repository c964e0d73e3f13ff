-- What the tests of typed assets share.
local Folder = require "support.folder"
local game = require "support.game"
local shell = require "support.shell"

local media = {}

local PACK = "build/all/game.kea"
local describer

-- A project with a SKU "all" that ships everything. `lua` starts on line 2.
function media.project(assets, lua)
  return game.new(assets, lua .. '\nsku "all" { code = false, keep = "**" }')
end

-- Packs it, and extracts the pack to out/.
function media.cook(folder)
  folder:ok("pack", "all")
  folder:ok("extract", PACK, "-o", "out")
  return folder
end

-- The errors of a project that must not pack.
function media.refusal(assets, lua)
  return media.project(assets, lua):fails("pack", "all")
end

-- A line for each named asset, from the runtime.
function media.describe(folder, ...)
  if not describer then
    describer = Folder.new().path .. "/describe"
    shell.must({ "gcc", "-fsanitize=address,undefined", "-Iruntime", "tests/types/describe.c",
      shell.libkea, "-lgcov", "-lz", "-lzstd", "-o", describer }, { dir = shell.root })
  end
  return shell.lines(folder:sh { describer, PACK, ... })
end

-- A TGA file of these RGBA bytes.
function media.image(width, height, pixels)
  return ("<xxBxxxxxxxxxI2I2BB"):pack(2, width, height, 32, 0x28)
    .. pixels:gsub("(.)(.)(.)(.)", "%3%2%1%4")
end

-- The RGBA bytes of a part of an image whose pixels hold their own coordinates.
function media.area(left, top, width, height)
  local pixels = {}
  for y = top, top + height - 1 do
    for x = left, left + width - 1 do pixels[#pixels + 1] = string.char(x, y, 7, 255) end
  end
  return table.concat(pixels)
end

function media.sheet(width, height)
  return media.image(width, height, media.area(0, 0, width, height))
end

return media
