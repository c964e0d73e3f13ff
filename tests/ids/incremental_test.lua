-- `ids --incremental`. building/install_test.lua tries it with CMake and Make.
local check = require "support.check"
local game = require "support.game"
local new_assets = require "support.new_assets"
local shell = require "support.shell"

check.test("a new asset recompiles nothing with `build`", function()
  new_assets.check(new_assets.game "gcc", shell.quote(shell.keapack) .. " build",
    "build/master/hello")
end)

-- The symbols that code can use after including `header`, each with its type.
local function usable(folder, ids, header)
  local text = folder:sh { "gcc", "-E", "-P", "-dD", "-Wundef", "-Werror", "-include",
    ids .. "/" .. header, "-x", "c", "/dev/null" }
  local symbols = {}
  for line in text:gmatch "[^\n]+" do
    local type, symbol = line:match "^extern const (%w+) ([%w_]+);"
    local removed = line:match "^#define ([%w_]+) [%w_]+_no_longer_exists"
    local back = line:match "^#undef ([%w_]+)"
    if symbol then symbols[symbol] = { type = type } end
    if removed then symbols[removed].is_removed = true end
    if symbols[back] then symbols[back].is_removed = nil end
  end
  for symbol, state in pairs(symbols) do
    symbols[symbol] = not state.is_removed and state.type or nil
  end
  return symbols
end

check.test("after random changes, the kept headers declare what fresh ones do", function()
  local names = { "a/x", "a/y", "a/y-z", "a/y.z", "b/x", "b/y", "c/x", "end", "top" }
  local folder = game.new({ stays = "" }, 'import(optional "{side}/x") {}\nsku "s" {}')
  folder:ok("ids", "-o", "kept", "--incremental")
  local first = folder:read "kept/assets.h"
  math.randomseed(14)
  for round = 1, 18 do
    local path = "assets/" .. names[math.random(#names)]
    if not os.remove(folder.path .. "/" .. path) then folder:write { [path] = "" } end
    folder:ok("ids", "-o", "kept", "--incremental")
    if round % 9 == 0 then
      for _, path_of_header in ipairs(folder:json("ids", "-o", "fresh").headers) do
        local header = path_of_header:match "[^/]+$"
        check.equal(usable(folder, "kept", header), usable(folder, "fresh", header))
      end
    end
  end
  folder:ok("ids", "-o", "kept", "--incremental")
  check.equal(folder:read "kept/assets.h", first)
  assert(folder:has "kept/assets-change-18.h" and not folder:has "kept/assets-change-19.h")

  folder:sh "rm kept/assets.h"
  folder:ok("ids", "-o", "kept", "--incremental")
  assert(not folder:has "kept/assets-change-1.h")
  check.equal(usable(folder, "kept", "assets.h"), usable(folder, "fresh", "assets.h"))
end)

check.test("C++ can name a new ID after each compiler's precompiled header", function()
  for _, compiler in ipairs { "g++", "clang++-19" } do
    local folder = game.new({ old = "" }, 'sku "s" {}'):write {
      ["pch.h"] = '#include "assets.h"\n', ["use.cpp"] = "const AssetID *id = &FILE_NEW;\n" }
    local command = compiler .. " -Wall -Wundef -Wredundant-decls -Winvalid-pch -Werror -Iids"
      .. " @ids/assets.rsp "
    folder:ok("ids", "-o", "ids", "--incremental")
    folder:write { ["assets/early"] = "" }:ok("ids", "-o", "ids", "--incremental")
    folder:sh(command .. "-x c++-header pch.h -o fast.h.gch") -- there is no fast.h to fall back on
    folder:write { ["assets/new"] = "" }:ok("ids", "-o", "ids", "--incremental")
    check.contains(folder:sh(command .. "-include fast.h -c use.cpp && nm use.o"), " U FILE_NEW\n")
  end
end)

check.test("a symbol that changes its type has its header written anew", function()
  local folder = game.new({ k = "" }, "")
  local function generate(prefixes)
    folder:write { ["keapack.lua"] = 'project { name = "g", assets = "assets", ' .. prefixes
      .. ' }\nimport "*" { tags = { k = "v" } }' }:ok("ids", "-o", "ids", "--incremental")
    return usable(folder, "ids", "assets.h")
  end
  check.equal(generate 'prefix = "A_", tagkey_prefix = "B_"'.A_K, "AssetID")
  check.equal(generate 'prefix = "B_", tagkey_prefix = "A_"'.A_K, "TagKeyID")
end)
