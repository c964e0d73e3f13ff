-- Whole real games, against archivers.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local SQUASH = "mksquashfs assets peer.out -quiet -no-progress -comp %s -Xcompression-level %d"
local OTHERS = {
  zlib = { { "zip", "zip -qr peer.out assets" },
    { "7zz", "7zz a -bso0 -bsp0 -t7z peer.out assets" } },
  zstd = { { "tar | zstd", "tar c assets | zstd -q -3 -T0 -o peer.out" } },
}

---@return Side
local function peer(dir, command)
  return { dir = dir, before = "rm -f peer.out", run = command .. " && sync peer.out" }
end

local function cold(name, dir, sku, squash, target)
  local work = ("%s, cold, %s: "):format(name, sku)
  local ours, theirs = measure.sides(5,
    { dir = dir, before = "rm -rf build", run = data.keapack .. " pack " .. sku },
      peer(dir, squash))
  local size = data.megabytes(("%s/build/%s/game.kea"):format(dir, sku))
  measure.ratio(work .. "mksquashfs", "s", ours.seconds, theirs.seconds, target)
  measure.ratio("  size", "MB", size, data.megabytes(dir .. "/peer.out"), 1.03)
  for _, other in ipairs(OTHERS[sku]) do
    measure.ratio(work .. other[1], "s", ours.seconds,
      measure.sides(1, peer(dir, other[2])).seconds)
    measure.ratio("  size", "MB", size, data.megabytes(dir .. "/peer.out"))
  end
end

for _, name in ipairs(data.games) do
  local dir = data.game(name)
  cold(name, dir, "zstd", SQUASH:format("zstd", 3), 0.8)
  cold(name, dir, "zlib", SQUASH:format("gzip", 6), 0.5)
  local ours, copy = measure.sides(9,
    { dir = dir, before = "rm -rf build/again", run = data.keapack .. " pack again" },
    peer(dir, "cp --reflink=never build/zlib/game.kea peer.out"))
  measure.ratio(name .. ", a further SKU: cp", "s", ours.seconds, copy.seconds, 1.5)
  shell.must("cmp build/zlib/game.kea build/again/game.kea && rm -rf build peer.out", { dir = dir })
end
