-- The dungeon's tiles, in the order of tiles/dungeon.tsx: a row for each kind of stone, and a last
-- row for the rest.
local tiles = { COLUMNS = 6 }

---@return integer noise from 0 to 15
local function noise(x, y)
  local mixed = (x * 7919 + y * 104729 + 17) * 2654435761 & 0xffffffff
  return (mixed ~ mixed >> 15) * 40503 >> 20 & 15
end

---@param colour integer
---@param percent integer
---@return integer
local function shade(colour, percent)
  local result = 0
  for shift = 0, 16, 8 do
    result = result | math.min(255, (colour >> shift & 255) * percent // 100) << shift
  end
  return result
end

-- Blocks lit from above, every second row shifted by half a block.
---@return Painter
local function blocks(colour, width, height, mortar)
  return function(x, y)
    local along = (x + y // height % 2 * width // 2) % 16
    if y % height == height - 1 or along % width == width - 1 then return shade(colour, mortar) end
    local tone = 90 + noise(along // width, y // height) + noise(x, y) // 3
    return shade(colour, tone + (y % height == 0 and 14 or 0))
  end
end

-- Paints words of digits, each a row of indices into `inks`, over `ground`.
---@return Painter
local function decorate(ground, left, top, inks, drawing)
  local rows = {}
  for row in drawing:gmatch "%S+" do rows[top], top = row, top + 1 end
  return function(x, y)
    local digit = x >= left and rows[y] and rows[y]:sub(x - left + 1, x - left + 1)
    return inks[tonumber(digit)] or ground(x, y)
  end
end

for _, stone in ipairs {
  { wall = 0xa85c44, top = 0xb09c88, floor = 0x5c5458, ink = 0x8c8078,
    litter = "11... ...1. .1.11" },
  { wall = 0x84849c, top = 0xb0acb8, floor = 0x4c4c60, ink = 0xc8c0a8,
    litter = "1...1 .111. 1...1" },
  { wall = 0x5c7c68, top = 0x78b060, floor = 0x40544c, ink = 0x70b058,
    litter = "1..1. .1.1. .11.1" },
  { wall = 0x584860, top = 0x80748c, floor = 0x504450, ink = 0xd86830,
    litter = "1.... .11.. ...11" },
} do
  local bricks, floor = blocks(stone.wall, 8, 4, 55), blocks(stone.floor, 8, 8, 78)
  local top = blocks(stone.top, 8, 8, 82)
  local function face(x, y)
    if y < 7 then return top(x, y) end
    return y == 7 and shade(stone.wall, 45) or bricks(x, y)
  end
  table.move({
    top,
    face,
    decorate(face, 6, 5, { 0xf06820, 0xffd850, 0xfff8d0, 0x2c2024 },
      "..1. .11. 1221 1231 1331 4444 .44. .44. .44."),
    floor,
    decorate(floor, 2, 10, { stone.ink }, stone.litter),
    function(x, y) return shade(floor(x, y), math.min(100, 55 + 12 * y)) end,
  }, 1, tiles.COLUMNS, #tiles + 1, tiles)
end

local function stairs(x, y)
  if x == 0 or x == 15 or y == 0 then return 0x3c3444 end
  return shade(0xd8d0c8, (y % 3 == 0 and 45 or 110) * (18 - y) // 16)
end

local function door(x, y)
  local arch = (2 * x - 15) * (2 * x - 15) + 4 * math.min(0, y - 8) * math.min(0, y - 8)
  if arch > 170 then return arch > 250 and 0xb0acb8 or 0x343040 end
  if x == 10 and (y == 9 or y == 10) then return 0xffd850 end
  return (y == 6 or y == 13) and 0x484050 or shade(0xa06c38, x % 3 == 0 and 70 or 100)
end

---@return Painter
local function liquid(inks, phase)
  return function(x, y)
    local ripple = (y + math.abs((x + phase + y // 8 * 5) % 16 - 8) // 3) % 8
    return inks[ripple == 0 and noise(x // 2, y) > 4 and 3 or ripple < 3 and 2 or 1]
  end
end

local LAVA = { 0xb83018, 0xd85420, 0xffb838 }
local lava = liquid(LAVA, 0)
local function shore(x, y)
  return y < 2 + noise(x // 2, 0) // 8 and shade(0x6c2c28, 60 + 25 * y) or lava(x, y)
end

return table.move({
  stairs, door, lava, liquid(LAVA, 4), shore, liquid({ 0x3c5c1c, 0x54802c, 0x9ac93c }, 0),
}, 1, tiles.COLUMNS, #tiles + 1, tiles)
