-- However many maps share a tileset or a template, a run reads and parses each file once.
local check = require "support.check"
local maps = require "world.maps"
local media = require "types.media"
local shell = require "support.shell"

-- How often each asset is opened. Every file that ships is also opened to look for its footer.
local function opens(folder)
  shell.must({ "strace", "-f", "-e", "trace=openat", "-o", "trace", shell.keapack, "pack", "all" },
    { dir = folder.path, env = { ASAN_OPTIONS = "detect_leaks=0" } })
  local counts = {}
  for name in folder:read "trace":gmatch '"assets/([^"]+%.t[ms]?x)"' do
    counts[name] = (counts[name] or 0) + 1
  end
  return counts
end

check.test("each map, tileset and template is imported once, and then only if changed", function()
  local assets = {
    ["t.tsx"] = '<tileset name="t" tilewidth="4" tileheight="4"><image source="t.tga"/></tileset>',
    ["t.tga"] = media.sheet(8, 8), ["o.tx"] = '<template><object width="1" height="1"/></template>',
  }
  for n = 1, 3 do
    assets[n .. ".tmx"] = maps.tmx(maps.layer("1,2,3," .. n)
      .. '<objectgroup><object id="1" template="o.tx" x="0" y="0"/></objectgroup>',
      '<tileset firstgid="1" source="t.tsx"/>')
  end
  local folder = require "support.game".new(assets,
    'import "*.tmx" { type = "sswm" } sku "all" { code = false, keep = "*.tmx" }')
  check.equal(opens(folder),
    { ["1.tmx"] = 2, ["2.tmx"] = 2, ["3.tmx"] = 2, ["t.tsx"] = 1, ["o.tx"] = 1 })
  folder:write { ["assets/new"] = "" }
  check.equal(opens(folder), {})
end)
