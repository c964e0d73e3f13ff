local check = require "support.check"
local media = require "types.media"
local shell = require "support.shell"

local BITMAPS = 'import "*" { type = "bitmap" }'
local samples = media.project({}, BITMAPS)
samples:sh { "/usr/bin/python3", shell.root .. "/tests/types/images.py" }

check.test("every kind of image gives the pixels that another decoder gives", function()
  local names = shell.lines(media.cook(samples):sh "ls expected")
  check.equal(#names, 52 + 14 + 10 + 4, "PNG, BMP, TGA and JPEG files")
  local differing = {}
  for _, name in ipairs(names) do
    if samples:read("out/" .. name) ~= samples:read("expected/" .. name) then
      differing[#differing + 1] = name
    end
  end
  check.equal(differing, {})
  check.equal(media.describe(samples, "RGB.jpg"), { "bitmap 13x11 at 0,0 straight 0ms" })
end)

check.test("a JPEG that understates its height gets a warning", function()
  samples:sh { "/usr/bin/python3", "-c", [[
from PIL import Image
import random
noise = Image.frombytes("RGB", (64, 64), random.Random(1).randbytes(64 * 64 * 3))
noise.save("plain.jpeg")
noise.save("progressive.jpeg", progressive=True)
noise.save("restarts.jpeg", restart_marker_blocks=1)]] }
  for _, name in ipairs { "plain.jpeg", "progressive.jpeg", "restarts.jpeg" } do
    local whole = samples:read(name)
    local folder = media.project({ a = whole, b = whole:sub(1, -3) .. "\0\0\255\217" }, BITMAPS)
    folder:ok("pack", "all", "--strict")
    folder:write { ["assets/a"] = (whole:gsub("(\255[\192\194]\0\17\8\0)\64", "%1\32")) }
    check.contains(folder:fails("pack", "all", "--strict"), "more data than its stated size")
  end
end)

check.test("premultiplying rounds, a colour key clears, and the alignment is kept", function()
  local image = media.image(3, 1, "\255\0\255\255" .. "\200\101\1\128" .. "\255\0\254\255")
  local folder = media.cook(media.project({ a = image, b = image }, BITMAPS .. [[
    import "*" { color_key = "#FF00ff" }
    import "b" { color_key = false, premultiply = true, align = { 0.5, -1 } }]]))
  check.equal(folder:read "out/a", "\0\0\0\0" .. "\200\101\1\128" .. "\255\0\254\255")
  check.equal(folder:read "out/b", "\255\0\255\255" .. "\100\51\1\128" .. "\255\0\254\255")
  check.equal(media.describe(folder, "b"), { "bitmap 3x1 at 0.5,-1 premultiplied 0ms" })
end)

check.test("a TGA may run from right to left", function()
  local image = media.sheet(2, 1):gsub("\32%\40", "\32\56")
  check.equal(media.cook(media.project({ a = image }, BITMAPS)):read "out/a",
    media.area(1, 0, 1, 1) .. media.area(0, 0, 1, 1))
end)

check.test("an image that is cut off is refused", function()
  for _, name in ipairs { "type6_depth8_interlace0_key0.png", "RGB.jpg", "RGB.bmp", "rle8.bmp",
    "RGB.tga", "RGB_rle.tga" } do
    local bytes = samples:read("assets/" .. name)
    for _, length in ipairs { 20, #bytes - 40 } do
      check.contains(media.refusal({ [name] = bytes:sub(1, length) }, BITMAPS), name,
        "cannot read this", "export it again")
    end
  end
end)

check.test("damage, size and the wrong kind of file are each named", function()
  local png = samples:read "assets/type3_depth8_interlace0_key1.png"
  local bmp = samples:read "assets/RGB.bmp"
  for cause, bytes in pairs {
    ["tRNS: CRC error"] = png:gsub("tRNS....", "tRNSoops"),
    ["40000 x 11 is past the limit"] = bmp:sub(1, 18) .. ("<I4"):pack(40000) .. bmp:sub(23),
    ["32000 x 32000 is past the limit"] = media.image(32000, 32000, "1234"),
    ["the file is empty"] = "",
    ["not a PNG, JPEG, BMP or TGA"] = "GIF89a",
    ["git lfs pull"] = "version https://git-lfs.github.com/spec/v1\n",
  } do
    check.contains(media.refusal({ ["a.png"] = bytes }, BITMAPS), "a.png", cause)
  end
end)

check.test("a field that suits nothing it is given to is a slip", function()
  local assets = { a = media.sheet(1, 1) }
  check.contains(media.refusal(assets, BITMAPS .. '\nimport "a" { loop = true }'),
    "keapack.lua:3", "`loop` means nothing for 'a', whose type is bitmap")
  check.contains(media.refusal(assets, 'import "a" { premultiply = true }'), "which has no type")
end)

check.test("text and binary ship byte for byte", function()
  local bytes = "\239\187\191one\r\ntwo"
  local folder = media.cook(media.project({ a = bytes, b = bytes, c = media.sheet(1, 1) },
    'import "b" { type = "binary" }'))
  check.equal({ folder:read "out/a", folder:read "out/b", folder:read "out/c" },
    { bytes, bytes, media.sheet(1, 1) })
  check.equal(media.describe(folder, "a", "b", "c"), { "text", "binary", "binary" })
end)

local function tga(depth, alpha_bits, pixels, stated_alpha)
  local bytes = ("<xxBxxxxxxxxxI2I2BB"):pack(2, 2, 1, depth, alpha_bits) .. pixels
  return not stated_alpha and bytes
    or bytes .. ("<I2c492BI4I4z"):pack(495, "", stated_alpha, #bytes, 0, "TRUEVISION-XFILE.")
end

check.test("a TGA has the alpha that it declares", function()
  local clear, mixed = "\3\2\1\0\6\5\4\0", "\3\2\1\0\6\5\4\51"
  local opaque = "\1\2\3\255\4\5\6\255"
  local cases = {
    spare = { tga(32, 0, clear), opaque },
    clear = { tga(32, 8, clear), "\1\2\3\0\4\5\6\0" },
    denied = { tga(32, 8, mixed, 0), opaque },
    granted = { tga(32, 0, mixed, 3), "\1\2\3\0\4\5\6\51" },
    premultiplied = { tga(32, 8, mixed, 4), "\1\2\3\0\20\25\30\51" },
    bit = { tga(16, 1, "\31\128\0\124"), "\0\0\255\255\255\0\0\0" },
    spare_bit = { tga(16, 0, "\31\128\0\124"), "\0\0\255\255\255\0\0\255" },
    unset_bit = { tga(16, 1, "\31\0\0\124"), "\0\0\255\255\255\0\0\255" },
    palette = { ("<xBBI2I2BxxxxI2I2Bx"):pack(1, 1, 5, 2, 32, 2, 1, 8) .. clear .. "\5\6", opaque },
  }
  local assets = {}
  for name, case in pairs(cases) do assets[name] = case[1] end
  local folder = media.project(assets, BITMAPS)
  folder:ok("pack", "all", "--strict")
  media.cook(folder)
  for name, case in pairs(cases) do check.equal(folder:read("out/" .. name), case[2], name) end
  check.contains(media.refusal({ a = assets.palette:sub(1, -2) .. "\7" }, BITMAPS), "palette")
end)

check.test("an image that contradicts its header gives a warning", function()
  local bmp = samples:read "assets/v5.bmp"
  local folder = media.project({
    ["a.tga"] = tga(32, 0, "\3\2\1\0\6\5\4\51"),
    ["a.bmp"] = bmp:sub(1, 30) .. "\0" .. bmp:sub(32, 66) .. "\0\0\0\0" .. bmp:sub(71),
    ["rows.png"] = samples:read "surplus.png", ["key.png"] = samples:read "bad_key.png",
  }, BITMAPS)
  check.contains(folder:fails("pack", "all", "--strict"), "TGA image declares no alpha",
    "BMP image declares no alpha", "more pixels than its header states", "malformed tRNS")
end)
