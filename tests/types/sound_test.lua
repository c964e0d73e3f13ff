local check = require "support.check"
local game = require "support.game"
local media = require "types.media"

local SOUNDS = 'import "**" { type = "sound" }\n'

local function wav(format, channels, bits, data)
  local frame = channels * bits // 8
  return "RIFF" .. ("<s4"):pack("WAVEfmt " .. ("<I4I2I2I4I4I2I2"):pack(16, format, channels, 22050,
    22050 * frame, frame, bits) .. "data" .. ("<s4"):pack(data))
end

-- A square wave at full scale on the left, which Vorbis overshoots, and a sine on the right.
local frames = {}
for at = 0, 9999 do
  frames[at + 1] = ("<i2i2"):pack(at % 90 < 45 and 32767 or -32768, math.sin(at / 9) * 9000 // 1)
end
local pcm = table.concat(frames)
local loud = wav(1, 2, 16, pcm)
local samples = media.project({ ["a.wav"] = loud }, SOUNDS)
samples:sh "oggenc -Q assets/a.wav && flac -s assets/a.wav"

check.test("WAV, Ogg and FLAC give the samples that oggdec and flac give", function()
  media.cook(samples)
  check.equal(samples:read "out/a.wav", pcm)
  check.equal(samples:read "out/a.ogg", samples:sh "oggdec -Q -R -o - assets/a.ogg")
  check.equal(samples:read "out/a.flac",
    samples:sh "flac -sdc --force-raw-format --endian=little --sign=signed assets/a.flac")
  check.equal(media.describe(samples, "a.ogg"), { "sound 22050Hz x2, 10000 from 0" })
end)

check.test("other depths are scaled, rounded and clamped", function()
  local folder = media.cook(media.project({
    byte = wav(1, 1, 8, "\0\128\192\255"),
    deep = wav(1, 1, 24, ("<i3i3"):pack(0x7fffff, 0x1234c0)),
    float = wav(3, 1, 32, ("<ffff"):pack(0.25, -0.5, 1.5, -9)),
  }, SOUNDS))
  check.equal(folder:read "out/byte", ("<i2i2i2i2"):pack(-32768, 0, 16384, 32512))
  check.equal(folder:read "out/deep", ("<i2i2"):pack(32767, 0x1235))
  check.equal(folder:read "out/float", ("<i2i2i2i2"):pack(8192, -16384, 32767, -32768))
end)

check.test("a range is counted in frames, and must fit", function()
  local folder = media.cook(media.project({ a = loud, b = samples:read "assets/a.flac" }, SOUNDS
    .. 'import "a" { range = { 10, 30 } } import "b" { range = { 9000 }, loop = true }'))
  check.equal(folder:read "out/a", pcm:sub(41, 120))
  check.equal(folder:read "out/b", pcm:sub(36001))
  check.equal(media.describe(folder, "a", "b"),
    { "sound 22050Hz x2, 20 from 10", "sound 22050Hz x2, 1000 from 9000, loops" })
  check.contains(media.refusal({ a = loud }, SOUNDS .. 'import "a" { range = { 0, 10001 } }'),
    "which has 10000 samples")
end)

check.test("next is a strong reference, from the asset folder", function()
  local assets = { ["m/intro"] = loud, ["m/theme"] = loud, theme = loud }
  local rules = SOUNDS .. 'import "m/intro" { next = "theme" }\n'
  local folder = game.new(assets, rules .. [[
    sku "all" { code = false, keep = "m/intro" }
    sku "leak" { inherits = "all", exclude = "theme" }]])
  check.equal(game.shipped(folder, "all"), { "m/intro", "theme" })
  check.equal(media.describe(folder, "m/intro"), { "sound 22050Hz x2, 10000 from 0, then theme" })
  check.contains(folder:fails("pack", "leak"), "m/intro", "theme")
  check.contains(media.refusal(assets, rules .. 'import "theme" { type = "binary" }'), "no sound")
  check.contains(media.refusal({ ["m/intro"] = loud }, rules), "keapack.lua:3", "theme")
end)

check.test("a damaged sound is refused rather than shortened", function()
  local ogg, flac = samples:read "assets/a.ogg", samples:read "assets/a.flac"
  local function spoil(bytes) return bytes:sub(1, -301) .. "oops" .. bytes:sub(-296) end
  for _, case in ipairs {
    { loud:sub(1, -101), "cut off" }, { ogg:sub(1, -101), "cut off" },
    { flac:sub(1, -101), "cut off" }, { spoil(ogg), "damaged" }, { spoil(flac), "damaged" },
    { ogg:sub(1, 99) .. "oops" .. ogg:sub(104), "damaged" }, -- in its headers
    { ogg .. ogg, "more than one stream" }, { "not a sound", "WAV" },
    { flac:sub(1, 22) .. "\255\255\255\255" .. flac:sub(27), "limit" },
  } do
    check.contains(media.refusal({ ["a.snd"] = case[1] }, SOUNDS), "a.snd", case[2])
  end
end)

local function unsized(bytes, length)
  return "RIFF\0\0\0\0" .. bytes:sub(9, 40) .. ("<I4"):pack(length) .. bytes:sub(45)
end

local function warnings(assets)
  return media.project(assets, SOUNDS):fails("pack", "all", "--strict")
end

check.test("a sound that states no length is read to its end", function()
  local flac = samples:read "assets/a.flac"
  local notes = "LIST\4\0\0\0INFO"
  local folder = media.project({
    zero = unsized(loud, 0), most = unsized(loud, 0xffffffff), inner = unsized(loud, #pcm),
    empty = wav(1, 2, 16, "") .. notes, noted = loud .. notes,
    flac = flac:sub(1, 22) .. "\0\0\0\0" .. flac:sub(27),
    tagged = "ID3\3\0\0\0\0\0\2\0\0" .. flac .. "TAG" .. (" "):rep(125),
  }, SOUNDS)
  folder:ok("pack", "all", "--strict")
  media.cook(folder)
  for _, name in ipairs { "zero", "most", "inner", "noted", "flac", "tagged" } do
    assert(folder:read("out/" .. name) == pcm, name)
  end
  check.equal(folder:read "out/empty", "")
end)

check.test("a sound that contradicts its header is reported", function()
  local flac = samples:read "assets/a.flac"
  check.contains(warnings { a = unsized(loud, 400), b = loud:sub(1, 32) .. "\8" .. loud:sub(34) },
    "goes on past the length", "block size")
  for _, stated in ipairs { 4096, 9999 } do
    check.contains(media.refusal({ a = flac:sub(1, 22) .. (">I4"):pack(stated) .. flac:sub(27) },
      SOUNDS), "longer than its header states")
  end
end)

-- Each channel is louder than the one before it.
local function surround(channels, mask)
  local data = {}
  for at = 0, 2000 * channels - 1 do
    data[at + 1] = ("<i2"):pack(math.sin(at // channels / 60) * (at % channels + 1) * 3000 // 1)
  end
  local format = ("<I2I2I4I4I2I2I2I2I4"):pack(0xfffe, channels, 22050, 44100 * channels,
    2 * channels, 16, 22, 16, mask) .. "\1\0\0\0\0\0\16\0\128\0\0\170\0\56\155\113"
  return "RIFF" .. ("<s4"):pack("WAVEfmt " .. ("<s4"):pack(format) .. "data"
    .. ("<s4"):pack(table.concat(data)))
end

check.test("surround channels have one order, whatever the format", function()
  local assets = {}
  for channels, mask in pairs { [3] = 7, [4] = 0x33, [5] = 0x37, [6] = 0x3f, [7] = 0x70f,
    [8] = 0x63f } do
    assets[channels .. ".wav"] = surround(channels, mask)
  end
  local folder = media.project(assets, SOUNDS)
  folder:sh "oggenc -Q -q8 assets/*.wav && flac -s assets/*.wav"
  folder:ok("pack", "all", "--strict")
  media.cook(folder)
  for channels = 3, 8 do
    for _, format in ipairs { "wav", "flac", "ogg" } do
      local bytes = folder:read(("out/%d.%s"):format(channels, format))
      for channel = 1, channels do
        local crest = ("<i2"):unpack(bytes, (848 * channels + channel) * 2 - 1)
        check.equal((crest + 1500) // 3000, channel, channels .. "." .. format)
      end
    end
  end
end)

check.test("unusual speakers give a warning", function()
  local folder = media.project({ ["a.wav"] = surround(3, 0xb) }, SOUNDS)
  folder:sh "flac -s --channel-map=none assets/a.wav"
  local errors = folder:fails("pack", "all", "--strict")
  check.contains(errors, "a.wav", "a.flac", "channel mask is 0xb")
end)

check.test("an Ogg's other streams are left out", function()
  local folder = media.project({ ["a.wav"] = loud }, SOUNDS)
  folder:sh "oggenc -Q --skeleton -o assets/a.ogg assets/a.wav"
  assert(media.cook(folder):read "out/a.ogg" == samples:sh "oggdec -Q -R -o - assets/a.ogg")
end)
