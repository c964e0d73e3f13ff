-- Whole real games at zstd's level 19, against mksquashfs. Each side runs once: a run is long
-- enough to be steady.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local PROJECT = [[
project { name = "game", assets = "%s/assets", allow_missing = "**" }
sku "tight" { code = false, keep = "**", compression = "zstd", level = 19 }
]]
local SQUASH = "mksquashfs %s peer.out -quiet -no-progress -comp zstd -Xcompression-level 19 \z
  && sync peer.out"

for _, name in ipairs(data.games) do
  local assets = data.game(name) .. "/assets"
  local dir = data.folder(name .. "-19", function(dir)
    shell.write(dir .. "/keapack.lua", PROJECT:format("../" .. name))
  end)
  local ours, theirs = measure.sides(1,
    { dir = dir, before = "rm -rf build", run = data.keapack .. " pack tight" },
    { dir = dir, before = "rm -f peer.out", run = SQUASH:format(shell.quote(assets)) })
  measure.ratio(name .. ", cold, zstd level 19: mksquashfs", "s", ours.seconds, theirs.seconds, 1.0)
  measure.ratio("  size", "MB", data.megabytes(dir .. "/build/tight/game.kea"),
    data.megabytes(dir .. "/peer.out"), 1.02)
  shell.must("rm -rf build peer.out", { dir = dir })
end
