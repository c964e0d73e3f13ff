-- Small projects for tests of what ships.
local Folder = require "support.folder"

local game = {}

-- A ".ref" file has a line for each reference: "needs NAME", "weak NAME", "all GLOB" or
-- "first NAME NAME".
game.scanner = [[
scanner(optional "**.ref", function(text, asset)
  for verb, rest in text:gmatch "(%a+) ([^\n]+)" do
    if verb == "needs" then asset:needs(rest)
    elseif verb == "weak" then asset:weak(rest)
    elseif verb == "all" then asset:needs_all(rest)
    elseif verb == "first" then asset:needs { rest:match "(%S+) (%S+)" } end
  end
end)
]]

-- `lua` starts on line 2 of keapack.lua, unless it has its own `project`.
function game.new(assets, lua)
  local files = {}
  for name, bytes in pairs(assets) do files["assets/" .. name] = bytes end
  local project = lua:find "^project" and "" or 'project { name = "game" }\n'
  files["keapack.lua"] = project .. lua .. "\n" .. game.scanner
  return Folder.new(files)
end

-- Packs a SKU and returns the names in the pack.
function game.shipped(folder, sku, ...)
  folder:ok("pack", sku, ...)
  return folder:lines("ls", "build/" .. sku .. "/game.kea")
end

-- Links "game" and "game.map" from a program that uses these ID symbols.
function game.link(folder, symbols)
  local uses = {}
  for index, symbol in ipairs(symbols) do uses[index] = "use = &" .. symbol .. ";" end
  folder:write { ["main.c"] = '#include "ids/assets.h"\nconst void *volatile use;\n'
    .. "int main(void) { " .. table.concat(uses, " ") .. " return 0; }\n" }
  folder:ok("ids", "-o", "ids")
  folder:sh "gcc -ffunction-sections -fdata-sections main.c ids/assets_0.c -o game \z
             -Wl,--gc-sections,-Map=game.map"
  return folder
end

-- An asset's GUID, worked out without keapack.
function game.guid(name)
  local hash = 0xcbf29ce484222325
  for character in name:lower():gmatch "." do hash = (hash ~ character:byte()) * 0x100000001b3 end
  return ("%016x"):format(hash)
end

return game
