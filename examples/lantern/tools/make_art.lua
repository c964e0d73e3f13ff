-- Draws and composes the game's art. Whole numbers only, so every machine gives the same bytes.
--   lua5.4 tools/make_art.lua assets
local folder = assert(arg[1], "usage: lua5.4 tools/make_art.lua FOLDER")

---@param name string
---@param bytes string
local function save(name, bytes)
  local path = folder .. "/" .. name
  assert(os.execute("mkdir -p '" .. path:match("^(.*)/"):gsub("'", [['\'']]) .. "'"))
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
end

---@param kind string
---@param body string
---@return string
local function png_chunk(kind, body)
  local crc = 0xffffffff
  for char in (kind .. body):gmatch "." do
    crc = crc ~ char:byte()
    for _ = 1, 8 do crc = (crc >> 1) ~ (crc & 1) * 0xedb88320 end
  end
  return (">I4"):pack(#body) .. kind .. body .. (">I4"):pack(crc ~ 0xffffffff)
end

-- A zlib stream of one block that is not compressed.
---@param bytes string
---@return string
local function zlib_stored(bytes)
  local low, high = 1, 0
  for char in bytes:gmatch "." do
    low = (low + char:byte()) % 65521
    high = (high + low) % 65521
  end
  return "\x78\x01\x01" .. ("<I2I2"):pack(#bytes, #bytes ~ 0xffff) .. bytes
    .. (">I2I2"):pack(high, low)
end

local CELL = 16

-- A square RGBA picture from eight words of eight characters, each an index into `colours` or a
-- dot for nothing.
---@param colours integer[] 0xRRGGBB
---@param drawing string
---@return string
local function png(colours, drawing)
  local rows = {}
  for word in drawing:gmatch "%S+" do
    local row = word:gsub(".", function(char)
      return (">I4"):pack(char == "." and 0 or colours[tonumber(char)] << 8 | 0xff):rep(CELL // 8)
    end)
    rows[#rows + 1] = ("\0" .. row):rep(CELL // 8)
  end
  return "\x89PNG\r\n\x1a\n" .. png_chunk("IHDR", (">I4I4BBBBB"):pack(CELL, CELL, 8, 6, 0, 0, 0))
    .. png_chunk("IDAT", zlib_stored(table.concat(rows))) .. png_chunk("IEND", "")
end

local RATE = 8000

-- Mono 16-bit triangle waves, each note fading out.
---@param milliseconds integer the length of a note
---@param pitches integer[] in Hz
---@return string
local function wav(milliseconds, pitches)
  local samples, length = {}, RATE * milliseconds // 1000
  for _, pitch in ipairs(pitches) do
    for time = 0, length - 1 do
      local wave = math.abs(time * pitch % RATE * 4 - 2 * RATE) - RATE
      samples[#samples + 1] = ("<i2"):pack(wave * (length - time) // length)
    end
  end
  local format = ("<I2I2I4I4I2I2"):pack(1, 1, RATE, 2 * RATE, 2, 16)
  return ("<c4s4"):pack("RIFF", ("<c8s4c4s4"):pack("WAVEfmt ", format, "data",
    table.concat(samples)))
end

-- Uncompressed grey video of a light that grows.
---@return string
local function y4m()
  local parts = { "YUV4MPEG2 W32 H18 F6:1 Ip A1:1 Cmono\n" }
  for frame = 1, 12 do
    parts[#parts + 1] = "FRAME\n"
    for pixel = 0, 32 * 18 - 1 do
      local x, y = pixel % 32 - 16, pixel // 32 - 9
      parts[#parts + 1] = string.char(math.max(16, 235 - (x * x + y * y) * 24 // frame))
    end
  end
  return table.concat(parts)
end

local BRICKS = "11121111 11121111 11121111 22222222 11111112 11111112 11111112 22222222"
local ROCK = "11211112 12111121 11112211 21111111 11221112 11111211 12111111 11122112"
local WAVES = "11111111 12211111 21122112 11111221 11111111 11122111 22211222 11111111"
local HERO = "..111... ..222... ..222... .11111.. .111112. .1111.3. ..1.1.3. ..1.1..."

for name, picture in pairs {
  ["tiles/brick"] = png({ 0x8a4b38, 0x3b2a24 }, BRICKS),
  ["tiles/flagstone"] = png({ 0x38363c, 0x2a282e }, BRICKS),
  ["tiles/bones"] = png({ 0x5a554a, 0xd8d0b8 }, ROCK),
  ["tiles/moss"] = png({ 0x2f5d3a, 0x6fae58 }, ROCK),
  ["tiles/basalt"] = png({ 0x1e1a22, 0x51465c }, ROCK),
  ["tiles/lava"] = png({ 0xd8401a, 0xffc23c }, WAVES),
  ["tiles/slime"] = png({ 0x4a6b1e, 0x9ac93c }, WAVES),
  ["tiles/stairs"] = png({ 0xa8a4b0, 0x16141a },
    "22222222 11222222 11222222 11112222 11112222 11111122 11111122 11111111"),
  ["tiles/door"] = png({ 0x7a5230, 0x2e2014, 0xe8c050 },
    "22222222 22111122 21121112 21121112 21121132 21121112 21121112 21121112"),
  ["test/grid"] = png({ 0x202020, 0xff00ff }, "22222222" .. (" 21111111"):rep(7)),
  ["sprites/hero"] = png({ 0x3c6ab0, 0xf0c8a0, 0xffe060 }, HERO),
  ["sprites/hero_old"] = png({ 0xb03c9a, 0xf0c8a0, 0xffffff }, HERO),
  ["sprites/flask"] = png({ 0xb8d8e0, 0xe0a020 },
    "........ ...11... ...11... ..1..1.. .122221. .122221. ..1111.. ........"),
  ["sprites/rat"] = png({ 0x8c7c70, 0xe89090 },
    "........ ........ .....1.. ..11111. 2111111. 2.111112 ..1..1.. ........"),
  ["sprites/bat"] = png({ 0x6a4a8a, 0xff5050 },
    "........ 1.1..1.1 11111111 11211211 1.1111.1 ...11... ........ ........"),
  ["sprites/ghost"] = png({ 0xe0e8f0, 0x202040 },
    "..1111.. .111111. .121121. .111111. .112211. .111111. .111111. .1.11.1."),
  ["sprites/dragon"] = png({ 0xb82020, 0xffd040 },
    ".11...1. 1211.11. 1111111. ..11111. ..12211. ..122111 ..1111.1 ..1..1.."),
} do
  save(name .. ".png", picture)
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

save("video/intro_de.y4m", y4m())
