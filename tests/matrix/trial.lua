-- Links tests/matrix/game in one configuration, packs it, and judges the pack. An asset's name says
-- whether it must ship, so the expected pack owes nothing to keapack.
local Folder = require "support.folder"
local shell = require "support.shell"

local LIVE = {
  "live/call", "live/branch", "live/table_0", "live/table_1", "live/twin_0", "live/twin_1",
  "live/other_file", "live/front.card", "live/de.voice", "live/needed",
}
local DEAD = {
  "dead/function", "dead/table", "dead/branch", "dead/other_function", "dead/other_table",
  "dead/weak", "dead/back.card", "dead/unnamed",
}
local PROJECT = [[
project { name = "game", assets = "assets" }
import "*/{side}.card" {}
import "*/{lang}.voice" {}
import "live/call" { needs = { "live/needed" } }
sku "master" {}
]]

local Trial = {}
Trial.__index = Trial

function Trial.new()
  local files = { ["keapack.lua"] = PROJECT }
  for _, names in ipairs { LIVE, DEAD } do
    for _, name in ipairs(names) do files["assets/" .. name] = name end
  end
  local folder = Folder.copy "tests/matrix/game":write(files)
  folder:ok("ids", "-o", "ids")
  return setmetatable({ folder = folder, objects = {}, count = 0 }, Trial)
end

-- Runs each distinct command once.
function Trial:object(compiler, source)
  local command = compiler .. " -Iids -c " .. source
  if not self.objects[command] then
    self.count = self.count + 1
    self.folder:sh(("%s -o %d.o"):format(command, self.count))
    self.objects[command] = self.count .. ".o"
  end
  return self.objects[command]
end

-- Returns the modules that it wrote. Each has a map beside it.
function Trial:link(configuration)
  local linker, variant = configuration.linker, configuration.variant
  local cc = ("%s %s -ffunction-sections -fdata-sections %s"):format(configuration.toolchain.cc,
    configuration.level.flags, variant.cflags or "")
  local main = self:object(cc .. " " .. (variant.game or ""), "main.c")
  local other = self:object(cc .. " " .. (variant.game or ""), "other.c")
  local ids = self:object(cc .. " " .. (variant.ids or "-fno-lto -g0"), "ids/assets_0.c")
  local function link(output, ...)
    local command = linker.command:gsub("%$(%u+)", { CC = cc, OUT = output })
    self.folder:sh(table.concat({ command, variant.unstripped and linker.keep or linker.strip,
      configuration.ldflags or "", ... }, " "))
    return output .. (linker.suffix or "")
  end

  self.folder:sh "rm -f game.exe* libother.so* ids.a game.kea"
  if variant.archive then
    self.folder:sh("llvm-ar-19 rcs ids.a " .. ids)
    ids = "ids.a"
  end
  if variant.library then
    return { link("libother.so", linker.shared or "-shared", other, ids),
             link("game.exe", main, ids, linker.load or "-L. -lother '-Wl,-rpath,$ORIGIN'") }
  end
  return { link("game.exe", main, other, ids) }
end

function Trial:pack(modules)
  local arguments = { "pack", "master", "-o", "game.kea" }
  for _, module in ipairs(modules) do
    table.move({ "--exe", module, "--map", module .. ".map" }, 1, 4, #arguments + 1, arguments)
  end
  return self.folder:run(table.unpack(arguments))
end

function Trial:judge(configuration)
  local modules = self:link(configuration)
  if configuration.toolchain.run then
    self.folder:sh(configuration.toolchain.run, { ASAN_OPTIONS = "detect_leaks=0" })
  end
  local result = self:pack(modules)
  if configuration.variant.unstripped then
    local refused = result.status == 1 and result.err:find "did not strip unused data"
    if refused and not self.folder:has "game.kea" then return "refused" end
    return "failed", "it was not refused as unstripped: " .. result.err
  end
  shell.expect(0, result)

  local extra, missed = {}, {}
  for _, name in ipairs(self.folder:lines("ls", "game.kea")) do extra[name] = true end
  for _, name in ipairs(LIVE) do
    if not extra[name] then missed[#missed + 1] = name end
    extra[name] = nil
  end
  if #missed > 0 then return "missed", table.concat(missed, " ") end

  local kept = {}
  for name in pairs(extra) do kept[#kept + 1] = name end
  table.sort(kept)
  local warned = result.err:find "wasteful"
  if #kept == 0 then return "exact", warned and "with a warning" end
  local details = "it kept " .. table.concat(kept, " ")
  if not configuration.wasteful then return "failed", details end
  if warned then return "warned", details end
  return configuration.variant.unseen and "silent" or "failed", details .. " without a warning"
end

-- Returns a verdict, and perhaps details:
--   exact            the pack holds the live assets and no other
--   warned, silent   it holds dead ones too, and keapack did or did not say so
--   refused          keapack refused a link that stripped nothing
--   missed           the pack lacks a live asset
--   failed           anything else
function Trial:run(configuration)
  local finished, verdict, details = pcall(self.judge, self, configuration)
  if not finished then return "failed", verdict end
  return verdict, details
end

return Trial
