-- Draws and composes the game's art. Whole numbers only, so every machine gives the same bytes.
--   lua5.4 tools/make_art.lua assets
local folder = assert(arg[1], "usage: lua5.4 tools/make_art.lua FOLDER")

package.path = arg[0]:gsub("[^/]*$", "?.lua", 1)
local figures, formats, tiles = require "figures", require "formats", require "tiles"
local png, wav = formats.png, formats.wav

---@param name string
---@param bytes string
local function save(name, bytes)
  local path = folder .. "/" .. name
  assert(os.execute("mkdir -p '" .. path:match("^(.*)/"):gsub("'", [['\'']]) .. "'"))
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
end

local CELL = 16

---@param columns integer
---@param cells Painter[] row by row
---@return string
local function sheet(columns, cells)
  return png(columns * CELL, #cells // columns * CELL, function(x, y)
    return cells[y // CELL * columns + x // CELL + 1](x % CELL, y % CELL)
  end)
end

-- The front shows the monster, and the back only its shadow.
---@param monster Painter
---@param is_front boolean
---@return string
local function card(monster, is_front)
  return png(24, 32, function(x, y)
    local across, down = math.min(x, 23 - x), math.min(y, 31 - y)
    local edge, colour = math.min(across, down), monster(x - 4, y - 8)
    if across + down < 2 then return nil end
    if edge == 0 or across + down == 2 then return is_front and 0xe8b850 or 0x6a70a8 end
    if edge == 1 then return 0x1c1424 end
    if colour then return is_front and colour or 0x14122a end
    if down == 4 and across > 5 and across % 3 == 1 then return 0xb08a48 end
    return is_front and 0xe6d2a4 or 0x3a3c70
  end)
end

save("tiles/dungeon.png", sheet(tiles.COLUMNS, tiles))
save("sprites/cast.png",
  sheet(5, { figures.hero, figures.flask, figures.rat, figures.bat, figures.ghost }))
save("sprites/dragon.png", sheet(1, { figures.dragon }))
save("sprites/hero_old.png",
  sheet(1, { function(x, y) return figures.hero(x, y) and 0xb03c9a end }))
save("test/grid.png", sheet(1, { function(x, y) return x * y == 0 and 0xff00ff or 0x202020 end }))

for _, monster in ipairs { "rat", "bat", "ghost", "dragon" } do
  save("cards/" .. monster .. "_front.png", card(figures[monster], true))
  save("cards/" .. monster .. "_back.png", card(figures[monster], false))
end

for name, sound in pairs {
  ["sfx/step"] = wav(30, { 110 }),
  ["sfx/stairs"] = wav(40, { 392, 330, 262 }),
  ["sfx/pour"] = wav(30, { 523, 659, 784 }),
  ["sfx/squeak"] = wav(30, { 1760, 2093 }),
  ["sfx/wail"] = wav(70, { 622, 587, 554 }),
  ["sfx/dragon_roar"] = wav(90, { 82, 73, 55 }),
  ["sfx/cheat"] = wav(40, { 988, 1319 }),
  ["music/drips"] = wav(120, { 880, 659, 988, 587 }),
  ["music/dirge"] = wav(150, { 220, 262, 247, 165 }),
  ["music/anvils"] = wav(100, { 147, 1175, 147, 1175, 131, 1047 }),
  ["music/placeholder"] = wav(150, { 262, 294, 330, 349, 392 }),
} do
  save(name .. ".wav", sound)
end

save("video/intro_de.y4m", formats.y4m())
