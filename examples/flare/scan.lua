-- Reads Flare's text files:
--
--   INCLUDE enemies/base/goblin.txt
--   [event]
--   intermap=maps/arrival.txt,20,20
--   spawn=zombie,13,23;skeleton,20,23
local scan = {}

---@class Asset
---@field needs_all fun(self: Asset, selector: string|table)

---@alias Handler fun(asset: Asset, fields: string[])

-- Calls `visit` for each `key=value` and INCLUDE, with the value cut at commas and semicolons.
---@param text string
---@param visit fun(key: string, fields: string[])
local function each_entry(text, visit)
  local section
  for line in text:gmatch "[^\r\n]+" do
    section = line:match "^%s*%[(.-)%]" or section
    local key, value = line:match "^%s*(INCLUDE)%s(.*)"
    if not key then key, value = line:match "^%s*([%w_]+)%s*=(.*)" end
    -- [tilesets] is for the map editor only.
    if key and section ~= "tilesets" then
      local fields = {}
      for field in value:gmatch "[^,;]+" do fields[#fields + 1] = field:match "^%s*(.-)%s*$" end
      visit(key, fields)
    end
  end
end

-- Mods append to one another's files, so a path means that file in every mod that has it.
---@param asset Asset
---@param path string
local function needs(asset, path)
  asset:needs_all("*/" .. path)
end

---@type Handler
local function needs_category(asset, fields)
  asset:needs_all { category = fields[1] }
end

-- The keys whose values are not paths, but which the engine turns into files.
---@type table<string, Handler>
local indirect = {
  category = needs_category,
  spawn_type = needs_category,

  -- spawn=CATEGORY,X,Y;CATEGORY,X,Y
  spawn = function(asset, fields)
    for index = 1, #fields, 3 do needs_category(asset, { fields[index] }) end
  end,

  -- gfx=NAME: how an item looks on each kind of body.
  gfx = function(asset, fields)
    needs(asset, "animations/avatar/*/" .. fields[1] .. ".txt")
  end,

  -- option=NUMBER,BODY,HEAD,PORTRAIT,NAME: a hero that the player can choose.
  option = function(asset, fields)
    local body, head = fields[2], fields[3]
    needs(asset, "engine/avatar/" .. body .. ".txt")
    needs(asset, "animations/avatar/" .. body .. "/default_*.txt")
    needs(asset, "animations/avatar/" .. body .. "/" .. head .. ".txt")
  end,
}

---@param text string
---@param asset Asset
function scan.references(text, asset)
  each_entry(text, function(key, fields)
    -- subtitles.txt uses sounds as the keys of its lines, and does not load them.
    if key == "id" then return end
    if indirect[key] and fields[1] then indirect[key](asset, fields) end
    for _, field in ipairs(fields) do
      if field:find "^%S+%.ttf$" then
        needs(asset, "fonts/" .. field)
      elseif field:find "^[%w_]+/%S+%.%a+$" then
        needs(asset, field)
      end
    end
  end)
end

-- The tags of an enemy: the categories by which maps and powers ask for it.
---@param text string
---@return { category: string[]? }
function scan.categories(text)
  local tags = {}
  each_entry(text, function(key, fields)
    if key == "categories" then tags.category = fields end
  end)
  return tags
end

return scan
