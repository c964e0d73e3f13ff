-- Writers of the plainest PNG, WAV and Y4M files.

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

---@alias Painter fun(x: integer, y: integer): integer? 0xRRGGBB, or nil for nothing

---@param width integer
---@param height integer
---@param paint Painter
---@return string
local function png(width, height, paint)
  local parts = {}
  for y = 0, height - 1 do
    parts[#parts + 1] = "\0"
    for x = 0, width - 1 do
      local colour = paint(x, y)
      parts[#parts + 1] = (">I4"):pack(colour and colour << 8 | 0xff or 0)
    end
  end
  local header = (">I4I4BBBBB"):pack(width, height, 8, 6, 0, 0, 0)
  return "\x89PNG\r\n\x1a\n" .. png_chunk("IHDR", header)
    .. png_chunk("IDAT", zlib_stored(table.concat(parts))) .. png_chunk("IEND", "")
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

return { png = png, wav = wav, y4m = y4m }
