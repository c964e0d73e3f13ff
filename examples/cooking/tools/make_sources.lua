-- Writes the textures and the music. Run it in the example's folder: lua5.4 tools/make_sources.lua
local function write(name, bytes)
  local file <close> = assert(io.open("assets/" .. name, "wb"))
  assert(file:write(bytes))
end

local function bricks(red, green, blue)
  local size, pixels = 32, {}
  for y = 0, size - 1 do
    for x = 0, size - 1 do
      local is_mortar = y % 8 == 0 or (x + y // 8 * 8) % 16 == 0
      pixels[#pixels + 1] = is_mortar and "\200\200\200" or string.char(blue, green, red)
    end
  end
  return ("<xxBxxxxxxxxxI2I2BB"):pack(2, size, size, 24, 0x20) .. table.concat(pixels)
end

local function tune(pitches)
  local rate, length, samples = 16000, 2000, {}
  for _, pitch in ipairs(pitches) do
    for at = 0, length - 1 do
      local level = math.sin(2 * math.pi * pitch * at / rate) * (1 - at / length)
      samples[#samples + 1] = ("<i2"):pack(math.floor(level * 12000))
    end
  end
  local format = ("<I2I2I4I4I2I2"):pack(1, 1, rate, rate * 2, 2, 16)
  local chunks = ("<c4s4c4s4"):pack("fmt ", format, "data", table.concat(samples))
  return ("<c4s4"):pack("RIFF", "WAVE" .. chunks)
end

write("textures/bricks.tga", bricks(170, 70, 50))
write("textures/moss.tga", bricks(60, 130, 70))
write("music/theme.wav", tune { 262, 330, 392, 523 })
