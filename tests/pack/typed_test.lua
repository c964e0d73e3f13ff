-- Typed information: in the file, in ls, in the runtime, and under verify.
local check = require "support.check"
local game = require "support.game"
local kea = require "pack.kea"
local program = require "tags.program"
local sample = require "pack.sample"

-- Pixel n, from 0, has n in its red.
local function tga(width, height)
  local bytes = ("<BBBI5I4I2I2BB"):pack(0, 0, 2, 0, 0, width, height, 32, 0x28)
  for n = 0, width * height - 1 do bytes = bytes .. string.char(0, 0, n, 255) end
  return bytes
end

local WAV = ("<c4I4c8I4I2I2I4I4I2I2c4I4"):pack("RIFF", 52, "WAVEfmt ", 16, 1, 2, 8000, 32000, 4, 16,
  "data", 16) .. ("<i2i2i2i2i2i2i2i2"):pack(1, -1, 2, -2, 3, -3, 4, -4)

local function project(fields)
  return sample.project({
    ["a.tga"] = tga(3, 2), ["intro.wav"] = WAV, ["loop.wav"] = WAV, ["sheet.tga"] = tga(4, 1),
  }, [[
    import "a.tga" { type = "bitmap", align = { 0.5, 0.25 }, premultiply = true }
    import "sheet.tga" { type = "tileset", cut = { 2, 1 } }
    import "loop.wav" { type = "sound", loop = true }
    import "intro.wav" { type = "sound", range = { 1, 3 }, next = "loop.wav" }
    sku "linked" {}
  ]], fields)
end

local function info_of(pack, name, layout)
  local fields = { ("<" .. layout):unpack(pack.typed_info, pack:find(name).info * 32 + 5) }
  return { table.unpack(fields, 1, #fields - 1) }
end

check.test("the bytes are where docs/format.md says", function()
  local pack = kea.open(select(2, sample.pack(project(), "none")))
  check.equal(info_of(pack, "a.tga", "I4I4I4ffI4I4"), { 1, 3, 2, 0.5, 0.25, 0, 0 })
  check.equal(info_of(pack, "sheet.tga", "I4I4I4I8I4I4"), { 0, 2, 1, 0, 0, 2 })
  check.equal(info_of(pack, "loop.wav", "I4I4I4I8I8"), { 2, 8000, 2, 0, 0 })
  check.equal(info_of(pack, "intro.wav", "I4I4I4I8I8"),
    { 4, 8000, 2, pack:find("loop.wav").guid, 1 })
  check.equal(pack:read "intro.wav", ("<i2i2i2i2"):pack(2, -2, 3, -3))
  check.equal(pack:read "sheet.tga#1", "\2\0\0\255\3\0\0\255")
  check.equal(pack:read "sheet.tga",
    ("<I8I8"):pack(pack:find("sheet.tga#0").guid, pack:find("sheet.tga#1").guid))
  check.equal(pack:with_info("a.tga", 0, "") == pack.bytes, true, "the check word")
end)

check.test("ls --json adds each type's fields", function()
  local folder = project()
  local list = folder:json("ls", (sample.pack(folder, "zlib")))
  for _, asset in ipairs(list) do
    for field in ("name guid type size stored tags needs weak"):gmatch "%S+" do
      asset[field] = nil
    end
  end
  check.equal({ table.unpack(list, 1, 4) }, {
    { width = 3, height = 2, align = { 0.5, 0.25 }, premultiplied = true, duration = 0 },
    { rate = 8000, channels = 2, frames = 2, first_frame = 1, loop = false, next = "loop.wav" },
    { rate = 8000, channels = 2, frames = 4, first_frame = 0, loop = true },
    { pieces = 2, cell_width = 2, cell_height = 1, columns = 2 },
  })
end)

check.test("a game lists a type, a sheet's pieces and the load order", function()
  local folder = program.link(project(), [[
    kea_asset sheet, intro;
    kea_image_info image;
    uint64_t pieces[3] = {0};
    kea_get(pack, &FILE_SHEET_TGA, &sheet);
    kea_asset_pieces(pack, &sheet, NULL, 0, &count);
    printf("%zu\n", count);
    kea_asset_pieces(pack, &sheet, pieces, 1, &count);
    printf("%zu %016llx %d\n", count, (unsigned long long)pieces[0], pieces[1] == 0);
    printf("%d\n", kea_get_image_info(pack, &sheet, &image) == KEA_WRONG_TYPE && !image.width);
    show(kea_assets_of_type(pack, &ASSETTYPE_BITMAP, found, 256, &count));
    kea_get(pack, &FILE_INTRO_WAV, &intro);
    show(kea_load_order(pack, &intro, found, 256, &count));
    printf("%d\n", kea_asset_pieces(pack, &intro, pieces, 3, &count) == KEA_WRONG_TYPE && !count);
  ]])
  local lines = program.play(folder, "linked")
  check.equal({ lines[1], lines[2], lines[3], lines[4]:match "^.*%.tga", lines[5]:match "^.*%.wav",
    lines[6] }, { "2", "2 " .. game.guid "sheet.tga#0" .. " 1", "1", "a.tga", "loop.wav intro.wav",
    "1" })
end)

check.test("verify accepts an omitted piece or next sound", function()
  local folder = project 'omit = { "sheet.tga#1", "loop.wav" }'
  check.contains(folder:ok("verify", (sample.pack(folder, "zstd"))), "4 assets, 2 deliberate holes")
end)

check.test("verify names an asset whose information is wrong", function()
  local folder = project()
  local path, bytes = sample.pack(folder, "none")
  check.contains(folder:ok("verify", path), "ok, 6 assets")
  local pack = kea.open(bytes)
  local function refused(name, bad)
    folder:write { ["bad.kea"] = bad }
    check.contains(folder:fails("verify", "bad.kea"), "typed information of '" .. name .. "'")
  end
  refused("a.tga", pack:with_info("a.tga", 8, "\4"))
  refused("a.tga", pack:with_info("a.tga", 24, "\4", "keep the check word"))
  refused("loop.wav", pack:with_info("loop.wav", 12, "\3"))
  refused("intro.wav", pack:with_info("intro.wav", 16, "stranger"))
  local piece, other = pack:find("sheet.tga#1").guid, pack:find("sheet.tga#0").guid
  local needs = math.ult(piece, other) and { piece - 1, other } or { other, piece + 1 }
  refused("sheet.tga", pack:with_bytes(8, pack:find("sheet.tga").footer * 8,
    ("<I8I8"):pack(table.unpack(needs))))
end)
