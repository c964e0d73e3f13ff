-- Builds examples/lantern for other systems with `keapack build`, and plays it there from its pack.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local TARGETS = {
  { sku = "windows", cc = "x86_64-w64-mingw32-gcc", program = "lantern.exe", runner = "wine" },
  { sku = "aarch64", cc = "aarch64-linux-gnu-gcc", program = "lantern",
    runner = "qemu-aarch64 -L /usr/aarch64-linux-gnu" },
}
-- Without compression, the game needs no zlib built for its target, but outgrows master's budget.
local SKU = 'sku "%s" { inherits = "master", cc = "%s", compression = "none", budget = "1 MB" }\n'

local lantern = Folder.copy "examples/lantern"
local environment = { WINEPREFIX = Folder.new().path, WINEDEBUG = "-all",
                      WINEDLLOVERRIDES = "mscoree,mshtml,winemenubuilder.exe=" }

local function sorted_set(text, pattern)
  local seen, names = {}, {}
  for name in text:gmatch(pattern) do
    if not seen[name] then seen[name], names[#names + 1] = true, name end
  end
  table.sort(names)
  return names
end

for _, target in ipairs(TARGETS) do
  local sku = SKU:format(target.sku, target.cc)
  lantern:write { ["keapack.lua"] = lantern:read "keapack.lua" .. sku }
  lantern:ok("build", target.sku)
  local folder = "build/" .. target.sku .. "/"
  local play = ("%s %s%s --autoplay --trace"):format(target.runner, folder, target.program)
  local played = shell.run(play .. " && " .. play .. " --german",
    { dir = lantern.path, env = environment })
  if target.runner == "wine" then
    -- This prefix's server outlives the game, and would write to a folder about to be removed.
    shell.run("wineserver -w", { env = environment })
  end
  local screens = shell.expect(0, played).out
  check.contains(screens, "Daylight!", "Tageslicht!")
  local packed = sorted_set(lantern:ok("ls", folder .. "lantern.kea"), "[^\n]+")
  check.equal(sorted_set(screens, "loaded ([^\r\n]+)"), packed, "assets loaded on " .. target.sku)
  print(("lantern for %s plays to its end under %s, and loads all %d assets of its pack"):format(
    target.sku, target.runner:match "%S+", #packed))
end
