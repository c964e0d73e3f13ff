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
