-- `diff`, and how well a binary patcher does on packs.
local check = require "support.check"
local game = require "support.game"
local media = require "types.media"
local shell = require "support.shell"
local stacks = require "patches.stacks"

local LUA = [[
local new = vars.V == "2"
import "tags.txt" { tags = { v = vars.V } }
import "type.txt" { type = new and "binary" or "text" }
import "info.tga" { type = "bitmap", align = { new and 1 or 0, 0 } }
import "footer.txt" { weak = new and "same.txt" or {} }
sku "all" { code = false, keep = "**", names = var("NAMES", "yes") == "yes",
  compression = new and "zstd" or "none" }]]

-- Packs 1.kea and 2.kea, and the patch between them.
local function two_versions(names)
  local folder = game.new({
    ["same.txt"] = ("same"):rep(99), ["bytes.txt"] = "one", ["tags.txt"] = "t", ["type.txt"] = "y",
    ["footer.txt"] = "f", ["info.tga"] = media.sheet(1, 1), ["case.txt"] = "c", ["gone.txt"] = "",
    ["from1.txt"] = "twin", ["from2.txt"] = "twin",
  }, LUA)
  folder:ok("-DV=1", names, "pack", "all", "-o", "1.kea")
  folder:sh "cd assets && mv from1.txt to.txt && mv case.txt CASE.txt && rm from2.txt gone.txt"
  folder:write { ["assets/bytes.txt"] = "three", ["assets/new"] = "" }
  folder:ok("-DV=2", names, "pack", "all", "-o", "2.kea")
  folder:ok("-DV=2", names, "pack", "all", "-o", "patch.kea", "--base", "1.kea")
  local diff = folder:json("diff", "1.kea", "2.kea")
  check.equal(diff.patch_bytes, #folder:read "patch.kea")
  return folder, diff
end

check.test("each kind of change", function()
  local folder, diff = two_versions "-DNAMES=yes"
  check.contains(folder:ok("diff", "1.kea", "2.kea"), [[
added    0 B  new
removed  4 B  from2.txt
removed  0 B  gone.txt
changed  1 B  CASE.txt    name
changed  5 B  bytes.txt   bytes; was 3 B
changed  1 B  footer.txt  footer
changed  4 B  info.tga    info
changed  1 B  tags.txt    tags
changed  1 B  type.txt    type
moved    4 B  to.txt      from from1.txt
1 added (0 B), 2 removed (4 B), 6 changed (13 B), 1 moved (4 B), 1 unchanged
the patch is ]])
  check.equal(diff.changed[2], { name = "bytes.txt", guid = game.guid "bytes.txt", size = 5,
    stored = 5, old_size = 3, old_stored = 3, ["in"] = { "bytes" } })
  local mounted = folder:json("diff", "1.kea", "patch.kea")
  mounted.patch_bytes = diff.patch_bytes
  check.equal(mounted, diff)
  check.contains(folder:fails("diff", "2.kea", "patch.kea"), "wrong base")
  check.equal(folder:lines("diff", "2.kea", "2.kea")[1], "9 unchanged")
  check.equal(folder:lines("diff", "patch.kea", "patch.kea"), { "8 unchanged" })
  check.contains(folder:fails("diff", "1.kea", "keapack.lua"), "keapack.lua: error")
  check.contains(folder:fails("diff", "absent.kea", "1.kea"), "absent.kea: error")
end)

check.test("packs without names", function()
  local folder, diff = two_versions "-DNAMES=no"
  check.equal({ #diff.changed, diff.moved[1].name, diff.added[1].name },
    { 5, game.guid "to.txt", game.guid "new" })
  check.lacks(folder:read "patch.kea", ".txt")
  folder:ok("-DV=2", "pack", "all", "-o", "named.kea")
  check.equal(folder:json("diff", "2.kea", "named.kea").unchanged, 9)
  folder:ok("-DV=1", "pack", "all", "--base", "2.kea", "-o", "mixed.kea")
  check.equal(folder:json("-DV=1", "pack", "all", "--base", "2.kea", "--base", "mixed.kea")
    .written_assets, 0)
end)

check.test("after one edit, xdelta3 needs about that asset and the index", function()
  if shell.run("command -v xdelta3").status ~= 0 then check.skip "xdelta3 is not installed" end
  math.randomseed(1)
  local assets, edited = {}, stacks.noise(30001)
  for number = 1, 500 do assets[("%03d.bin"):format(number)] = stacks.noise(20000) end
  local folder = game.new(assets, 'sku "all" { code = false, keep = "**" }')
  folder:ok("pack", "all", "-o", "1.kea")
  folder:write { ["assets/100.bin"] = edited }
  folder:ok("pack", "all", "-o", "2.kea")
  folder:sh "xdelta3 -s 1.kea 2.kea delta"
  local index, delta = ("<I8"):unpack(folder:read "2.kea", 33), #folder:read "delta"
  assert(delta <= #edited + index, ("%d bytes, with an index of %d"):format(delta, index))
end)
