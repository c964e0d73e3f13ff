-- From Tiled's files to an sswm and its footer.
local check = require "support.check"
local maps = require "world.maps"

local layer, tmx = maps.layer, maps.tmx

local function tmj(layers)
  return '{"type": "map", "tilewidth": 4, "tileheight": 4, "width": 2, "height": 2, "tilesets": [\n'
    .. '{"firstgid": 1, "name": "{\\"", "tilewidth": 4, "tileheight": 4, "image": "t.bmp"}],\n'
    .. '"layers": [' .. layers .. "]}"
end

local function json_layer(fields)
  return '{"type": "tilelayer", "name": "l", "width": 2, "height": 2, ' .. fields .. "}"
end

-- Each compressed by its own program.
local function encode(bytes)
  local folder = maps.project { cells = bytes }
  local function base64(filter)
    return folder:sh("< assets/cells " .. filter .. " | base64 -w 0")
  end
  return { [""] = base64 "cat", gzip = base64 "gzip",
    zlib = base64 "pigz -z", zstd = base64 "zstd" }
end

check.test("a demo ships 40 tiles of 2,000", function()
  local few, all, expected = {}, {}, { "demo.tmx" }
  for index = 1, 2000 do few[index], all[index] = index % 40 * 50 + 1, index end
  for index = 0, 39 do expected[index + 2] = "t.bmp#" .. index * 50 end
  local folder = maps.project({
    ["t.bmp"] = maps.picture(200, 160),
    ["demo.tmx"] = tmx(layer(table.concat(few, ","), nil, 50, 40)),
    ["full.tmx"] = tmx(layer(table.concat(all, ","), nil, 50, 40)),
  }, 'sku "demo" { code = false, keep = { "demo.tmx" } }')
  folder:ok("pack", "demo")
  folder:ok("pack", "all")
  local names = folder:lines("ls", "build/demo/game.kea")
  table.sort(names)
  table.sort(expected)
  check.equal(names, expected)
  check.equal(#folder:lines("ls", maps.pack), 2002)
end)

check.test("every encoding of the cells and of the text gives the same bytes", function()
  local plain = tmx(layer "1,0,\n2147483650,16"):gsub('name="l"', 'name="é"')
  local files = {
    ["elements.tmx"] =
      tmx(layer('<tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="16"/>', "")),
    ["list.tmj"] = tmj(json_layer '"data": [1, 0, 2147483650, 16]'),
    ["chunks.tmx"] = tmx(layer('<chunk x="0" y="0" width="2" height="1">1,0</chunk>'
      .. '<chunk x="0" y="1" width="2" height="1">2147483650,16</chunk>')),
    ["bom.tmx"] = "\u{feff}" .. plain:gsub("\n", "\r\n"),
    ["1252.tmx"] = '<?xml version="1.0" encoding="windows-1252"?>' .. plain:gsub("é", "\xe9"),
    ["utf16.tmx"] = "\xff\xfe" .. plain:gsub("é", "\xe9"):gsub(".", "%0\0"),
    ["doctype.tmx"] = '<!DOCTYPE map SYSTEM "map.dtd">' .. plain,
    ["a b/windows.tmx"] = plain:gsub("t%.bmp", "..\\T.BMP"),
  }
  for compression, data in pairs(encode(("<I4I4I4I4"):pack(1, 0, 2147483650, 16))) do
    files["64" .. compression .. ".tmx"] =
      tmx(layer("\n  " .. data .. "\n", ('encoding="base64" compression="%s"'):format(compression)))
    files["64" .. compression .. ".tmj"] = tmj(json_layer(
      ('"encoding": "base64", "compression": "%s", "data": "%s"'):format(compression, data)))
  end
  for name, text in pairs(files) do
    files[name] = text:gsub('name="l"', 'name="é"'):gsub('"name": "l"', '"name": "é"')
  end
  files["plain.tmx"] = plain
  local folder = maps.project(files)
  folder:ok("pack", "all")
  folder:ok("extract", maps.pack, "-o", "out")
  check.equal(folder:read("out/plain.tmx"):sub(1, 4), "SSWM")
  for name in pairs(files) do
    check.equal(folder:read("out/" .. name), folder:read "out/plain.tmx", name)
  end
end)

check.test("JSON from before Tiled 1.2 keeps its file properties", function()
  local folder = maps.project { ["a.txt"] = "a", ["a.tmj"] = tmj(json_layer '"data": [1,0,0,0]')
    :gsub('"image"', '"tileproperties": {"0": {"f": "a.txt"}}, \z
                      "tilepropertytypes": {"0": {"f": "file"}}, "image"') .. "" }
  folder:ok("pack", "all")
  check.equal(folder:ok("cat", maps.pack, "a.txt"), "a")
end)

check.test("a file in a JSON class ships, though its type is lost", function()
  local folder = maps.project { ["d/in.txt"] = "a", ["d/out.txt"] = "b",
    ["a.tmj"] = tmj(json_layer [["data": [0,0,0,0], "properties": [
      {"name": "plain", "type": "string", "value": "d/out.txt"},
      {"name": "c", "type": "class",
       "value": {"word": "d", "none": "", "c": {"f": "d/in.txt"}}}] ]]) }
  folder:ok("pack", "all")
  check.equal(folder:lines("ls", maps.pack), { "a.tmj", "d/in.txt" })
end)

local function objects(text)
  return tmx("<objectgroup>" .. text .. "</objectgroup>")
end

local bomb = encode(("\0"):rep(1000000))
local packed = 'encoding="base64" compression="%s"'

for _, case in ipairs {
  { "", nil, "no Tiled map: it is empty" },
  { "<tileset/>", 1, "no Tiled map: it holds a 'tileset'" },
  { tmx "<layer>", 4, "malformed XML: mismatched tag" },
  { '<!DOCTYPE map [\n<!ENTITY a "aa">]><map/>', 2, "<!ENTITY> definitions" },
  { tmx(("<group>"):rep(100000)), 3, "limit of 256 levels" },
  { tmj(('{"type": "group", "layers": ['):rep(300) .. ("]}"):rep(300)), 3, "limit of 256 levels" },
  { tmx(layer "1,2,\n3,x"), 4, "found 'x'" },
  { tmx(layer "1,2,3,4294967296"), 3, "found '4294967296'" },
  { tmx(layer "1,2,3"), 3, "is 2 x 2, but has 3 cells" },
  { tmj("\n\n" .. json_layer '"data": [1]'), 5, "is 2 x 2, but has 1 cell" },
  { tmj(json_layer '"data": [1, 2, 3, "4"]'), 3, "'data' is not a list" },
  { tmx(layer "1,2,3,17"), 3, "t.bmp#16" },
  { tmx(layer "0,0,0,1", ""), 3, "in the cell at 1, 1" },
  { tmx(layer("1", nil, 100000, 100000)), 3, "limit of 67108864 cells" },
  { tmx(layer("*", 'encoding="base64"')), 3, "not base64" },
  { tmx(layer(bomb.zlib, packed:format "zlib")), 3, "more than 2 x 2 cells" },
  { tmx(layer(bomb.zstd, packed:format "zstd")), 3, "more than 2 x 2 cells" },
  { tmx(layer("", packed:format "lzma")), 3, "one of: gzip zlib zstd" },
  { tmx("", '<tileset firstgid="1" source="gone.tsx"/>'), 2, "tileset 'gone.tsx' is missing" },
  { tmx("", '<tileset firstgid="1" source="a.tmx"/>'), 2, "'a.tmx' is no Tiled tileset" },
  { tmx(layer "1,0,0,0", maps.tileset:gsub("t%.bmp", "gone.bmp") .. ""), 2, "needs 'gone.bmp'" },
  { tmx("", maps.tileset:gsub('"4"', '"40"') .. ""), 2, "which is 16 x 16" },
  { tmx("", maps.tileset .. "\n" .. maps.tileset:gsub('"4"', '"8"')), 2, "cut in one way here" },
  { objects '<object x="1,5"/>', 3, "x is '1,5', but must be a number" },
  { objects '<object><polygon points="1,2 3"/></object>', 3, "pairs X,Y" },
  { objects '<object template="gone.tx"/>', 3, "template 'gone.tx' is missing" },
  { objects(('<object template="big.tx"/>'):rep(600)), 3, "limit of 500" },
} do
  local text, line, cause = table.unpack(case, 1, 3)
  check.test("refused: " .. cause, function()
    local folder = maps.project { ["a.tmx"] = text,
      ["big.tx"] = text:find "big" and "<template><object/></template>" .. (" "):rep(1000000) }
    check.contains(folder:fails("pack", "all"),
      "assets/a.tmx" .. (line and ":" .. line or "") .. ": error:", cause, "fix:")
    check.equal(folder:has(maps.pack), false)
  end)
end

check.test("a broken map stops only the SKUs that ship it", function()
  local folder = maps.project({ ["good.tmx"] = tmx(layer "1,0,0,0"), ["bad.tmx"] = "<map" },
    'sku "good" { code = false, keep = { "good.tmx" } }')
  folder:ok("pack", "good")
  check.contains(folder:fails("pack", "all"), "bad.tmx:1")
end)
