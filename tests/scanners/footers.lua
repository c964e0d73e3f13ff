-- Packs files with the stock scanners alone, and reads their footers back.
local check = require "support.check"
local game = require "support.game"

local footers = {}

-- Everything ships, so every file is scanned. `lua` adds imports.
function footers.project(assets, lua)
  return game.new(assets, (lua or "") .. '\nsku "all" { code = false, keep = "**" }')
end

-- What each asset needs, by name, and the warnings.
function footers.read(folder)
  local _, warnings = folder:ok("pack", "all")
  local needs = {}
  for _, asset in ipairs(folder:json("ls", "build/all/game.kea")) do
    table.sort(asset.needs)
    needs[asset.name] = table.move(asset.needs, 1, #asset.needs, 1, {})
  end
  return needs, warnings
end

-- The set of all that `name` leads to.
function footers.closure(needs, name)
  local reached, waiting = { [name] = true }, { name }
  for _, from in ipairs(waiting) do
    for _, to in ipairs(assert(needs[from], from)) do
      if not reached[to] then reached[to], waiting[#waiting + 1] = true, to end
    end
  end
  return reached
end

-- `cases` maps a file's name to its contents, followed by all that it must need. Those that are
-- not cases themselves are made, as are `others`. Returns the warnings.
function footers.expect(cases, lua, others)
  local assets = {}
  for _, name in ipairs(others or {}) do assets[name] = "\n" end
  for name, case in pairs(cases) do
    assets[name] = case[1]
    for index = 2, #case do assets[case[index]] = assets[case[index]] or "\n" end
  end
  local needs, warnings = footers.read(footers.project(assets, lua))
  for name, case in pairs(cases) do
    local expected = { table.unpack(case, 2) }
    table.sort(expected)
    check.equal(needs[name], expected, name)
  end
  return warnings
end

function footers.glb(json)
  json = json .. (" "):rep(-#json % 4)
  return string.pack("<c4I4I4I4c4", "glTF", 2, 32 + #json, #json, "JSON") .. json
    .. string.pack("<I4c4I4", 4, "BIN\0", 0)
end

function footers.binary_font(...)
  return "BMF\3" .. string.pack("<Bs4Bs4Bs4", 1, ("\0"):rep(14) .. "face.ttf\0", 2, ("\0"):rep(15),
    3, table.concat({ ... }, "\0") .. "\0")
end

-- A binary FBX. Each object is a key, then the keys and strings of its fields in turn.
function footers.fbx(version, ...)
  local header = version < 7500 and "<I4I4I4s1" or "<I8I8I8s1"
  local ending = header:pack(0, 0, 0, "")
  local function record(at, key, value, children)
    local values = value and ("<c1s4"):pack(key == "Content" and "R" or "S", value) or ""
    local body = values
    for _, child in ipairs(children or {}) do
      body = body .. record(at + #ending + #key + #body, table.unpack(child, 1, 3))
    end
    body = body .. (children and ending or "")
    return header:pack(at + #ending + #key + #body, value and 1 or 0, #values, key) .. body
  end
  local objects = {}
  for index, object in ipairs { ... } do
    local fields = {}
    for at = 2, #object, 2 do fields[at // 2] = { object[at], object[at + 1] } end
    objects[index] = { object[1], "name", fields }
  end
  local start = "Kaydara FBX Binary  \0\26\0" .. ("<I4"):pack(version)
  return start .. record(#start, "Objects", nil, objects) .. ending
end

-- UTF-8 text in units of `format`, such as "<I2".
function footers.widen(text, format)
  return (text:gsub(utf8.charpattern, function(character)
    return string.pack(format, utf8.codepoint(character))
  end))
end

return footers
