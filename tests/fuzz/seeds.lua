-- Writes a fuzz target's first inputs: seeds.lua TARGET FOLDER
local Folder = require "support.folder"
local footers = require "scanners.footers"
local game = require "support.game"
local jobs = require "team.jobs"
local links = require "fuzz.links"
local maps = require "world.maps"
local media = require "types.media"
local sample = require "pack.sample"
local shell = require "support.shell"

local seeds = { map = links.maps, executable = links.executables }

-- Names and contents in turn, as fuzz_split takes them.
local function files(name, bytes, ...)
  return name and "@@@ " .. name .. "\n" .. bytes .. files(...) or ""
end

local function wav(format, bits, channels)
  local frame = channels * bits // 8
  return ("<c4s4"):pack("RIFF", ("<c8s4c4s4"):pack("WAVEfmt ",
    ("<I2I2I4I4I2I2"):pack(format, channels, 8000, 8000 * frame, frame, bits), "data",
    sample.noise(24 * frame, 1)))
end

-- A folder in which the sample maps are built to out/.
local function world_project()
  local folder = maps.project { ["sky.bmp"] = maps.picture(8, 6), ["parts/notes.txt"] = "notes" }
  folder:sh { "cp", "-r", shell.root .. "/tests/world/sample/.", "assets" }
  return media.cook(folder)
end

local function own_footer(needs, weak)
  local lists = ("<i8"):pack(tonumber(game.guid "a.txt", 16)):rep(needs + weak)
    .. ("<I4I4I4"):pack(needs, weak, 1)
  local crc = Folder.new { lists = lists }:sh "gzip < lists":sub(-8, -5)
  return lists .. crc .. "\137KEAFOOT"
end

function seeds.footer()
  return { own_footer(0, 0), "content" .. own_footer(3, 0), "content" .. own_footer(2, 5) }
end

function seeds.inflate()
  local folder = Folder.new { short = "abcabcabc", long = shell.read(shell.root .. "/LICENSE") }
  return { folder:sh "pigz -z < short", folder:sh "pigz -z < long", folder:sh "pigz -z0 < short" }
end

function seeds.job()
  return { jobs.sample {}, jobs.sample { ext = ".bin", input = "a/..b/.c", tool = "p/t" } }
end

function seeds.glob()
  return { "cards/{code}_{side}.png\nCards/01_a_front.png", "**/{a}/**.t{*}t\nx/y/z/w.t*t",
    "voice\\{lang}/**\nvoice/de/a/b.ogg", "{!}a{{}b\n!a{b", "*a*a*a*b\n" .. ("a"):rep(200),
    "sheet.png#*\nsheet.png#3", "caf\u{e9}/{x}{y}\ncaf\u{e9}/\u{e9}\u{e9}" }
end

function seeds.remote()
  local digest = ("Bs1BB"):pack(10, ("0a"):rep(32), 16, 5)
  return { ("Bs1Bs1Bs1"):pack(18, ("Bs1Bs1"):pack(10, "object", 18, digest), 42, ("n"):rep(40), 74,
    "\10\1w"), "https://me:p%40ss@Host.test:8443/a/b?c", "http://[::1]:80/",
    "<Error><Code>NoSuchKey</Code></Error>" }
end

function seeds.trace()
  local text = ("sku qa\n# note\nget hit %s a\nname miss %s b\ntags miss %s\n")
    :format(game.guid "a", game.guid "b", ("0"):rep(16))
  return { text, "\xff\xfe" .. footers.widen(text, "<I2"), text .. "probe hi" }
end

function seeds.sheet()
  local frame = '"frame":{"x":1,"y":0,"w":4,"h":2}'
  return {
    '{"frames":[{"filename":"a",' .. frame .. ',"duration":9},{"filename":"b",' .. frame .. '}],'
      .. '"meta":{"frameTags":[{"name":"t","from":0,"to":1,"direction":"pingpong","repeat":"2"}],'
      .. '"slices":[{"name":"s","keys":[{"frame":0,"bounds":{"x":1,"y":1,"w":2,"h":2},'
      .. '"pivot":{"x":1,"y":0}}]}],"size":{"w":8,"h":8}}}',
    '{"frames":{"a":{' .. frame .. ',"rotated":true,"trimmed":true,"pivot":{"x":0.5,"y":1},'
      .. '"spriteSourceSize":{"x":1,"y":1,"w":4,"h":2},"sourceSize":{"w":6,"h":4},'
      .. '"verticesUV":[[1,0],[3,0],[1,4]],"triangles":[[0,1,2]]}}}',
    '{"textures":[{"image":"s.png","frames":[{"filename":"a",' .. frame .. '}]}]}',
  }
end

function seeds.editor()
  local list = { 'catalog\n{"since":"1"}', "tags\n{}", "skus\n{}", 'undo\n{"id":1}',
    'match\n{"tags":["k=1"],"type":"text","sku":"s"}', 'selection\n{"assets":["b.txt","s.tga"]}',
    'edit\n{"action":"add","assets":["s.tga"],"set":["cut=2x1","align=0.5,1"],"unset":["type"]}',
    'edit\n{"action":"mv","from":["a.txt"],"to":"d/"}', 'edit\n{"action":"rm","assets":["*.txt"]}',
    'edit\n{"action":"tag rename","tags":["k=1","k=2"]}',
    'edit\n{"action":"tag unset","tags":["k"],"assets":["b.txt"]}' }
  for path in ("why references asset thumbnail picture sound text world"):gmatch "%S+" do
    list[#list + 1] = path .. '\n{"name":"s.tga#1"}'
    list[#list + 1] = path .. '\n{"name":"b.txt"}'
  end
  return list
end

function seeds.store()
  local folder = media.project({ ["a b.tga"] = media.sheet(8, 8), ["s.wav"] = wav(1, 16, 1),
    ["t\u{e9}.txt"] = "t" }, "")
  folder:ok("add", "a b.tga", "--type", "spritesheet", "--cut", "4x4", "--align", "0.5,1",
    "--tag", 'say=a "b"', "--needs", "s.wav", "--weak", "t\u{e9}.txt", "--set", "premultiply=true")
  folder:ok("add", "s.wav", "--type", "sound", "--set", "range=1,9", "--set", "loop=true",
    "--set", "ids=false", "--set", "scan=false", "--needs", "a b.tga")
  folder:ok("tag", "add", "side=front", "side=the back", "say")
  local list = {}
  for _, name in ipairs { "assets.kesa", "tags.ket" } do
    local text = folder:read(name)
    list[#list + 1] = text
    list[#list + 1] = "\u{feff}# top\r\n\r\n" .. text:gsub("\n", " # beside\r\n# above\r\n")
    list[#list + 1] = "\xff\xfe" .. footers.widen(text, "<I2")
    list[#list + 1] = "<<<<<<< ours\n" .. text .. "=======\n" .. text .. ">>>>>>> theirs\n"
  end
  return list
end

function seeds.media()
  local folder = Folder.new { ["s.wav"] = wav(1, 16, 2) }
  folder:sh { "/usr/bin/python3", shell.root .. "/tests/types/images.py" }
  folder:sh "oggenc -Q -s 1 s.wav -o assets/s.ogg && flac -s --no-padding s.wav -o assets/s.flac"
  local list = { wav(1, 16, 2), wav(1, 8, 1), wav(1, 24, 3), wav(3, 32, 1) }
  for _, name in ipairs(shell.lines(folder:sh "ls assets | grep -v 'interlace1\\|depth[124]'")) do
    list[#list + 1] = folder:read("assets/" .. name)
  end
  return list
end

function seeds.world()
  local folder = world_project()
  local function asset(name, ...)
    if name then return files(name, folder:read("assets/" .. name)) .. asset(...) end
    return files("t.bmp", "", "sky.bmp", "")
  end
  local list = { asset("everything.tmx", "parts/grid.tsx", "parts/chest.tx"),
    asset("everything.tmj", "parts/grid.tsj", "parts/chest.tj"), folder:read "out/everything.tmx",
    files("m.tmx", maps.tmx(maps.layer "1,2,0,2147483651"), "t.bmp", ""),
    files("m.tmx", maps.tmx(maps.layer(('<tile gid="2"/>'):rep(4), "")), "t.bmp", "") }
  folder:write { cells = ("<I4I4I4I4"):pack(1, 2, 0, 3) }
  for _, codec in ipairs { { "", "cat" }, { "gzip", "gzip" }, { "zlib", "pigz -zn" },
                           { "zstd", "zstd" } } do
    list[#list + 1] = files("m.tmx", maps.tmx(maps.layer(folder:sh("cat cells | " .. codec[2]
      .. " | base64"), ('encoding="base64" compression="%s"'):format(codec[1]))), "t.bmp", "")
  end
  return list
end

function seeds.scanner()
  local model = '{"asset":{"version":"2.0"},"buffers":[{"uri":"a%20b.bin"},{"uri":"data:,"}],'
    .. '"images":[{"uri":"q.png?v=2"}],"extensions":{"X":{"schemaUri":"s"}}}'
  local list = {
    files("m.fbx", footers.fbx(7400, { "Texture", "RelativeFilename", "t\\a.png" })),
    files("m.fbx", footers.fbx(7500, { "Video", "Filename", "C:/a.png", "Content", "A" })),
    files("m.fbx", '; FBX 7.4.0\nObjects: {\nVideo: 1, "v" {\nFilename: "a"\nContent: ,\n""\n}\n}'),
    files("m.dae", '<COLLADA><image><init_from>file:///C:/a%20b.png</init_from></image>'
      .. '<instance_node url="b.dae#n"/></COLLADA>'),
    files("a.atlas", "a.png\nsize:1,1\nr\nbounds:0,0,1,1\n\nb.png\n"),
    files("a.plist", "<plist><dict><key>frames</key><dict><key>a</key><dict><key>frame</key>"
      .. "<string/></dict></dict></dict></plist>"),
    files("data.json", '{"uniqueIdentifer":"1","layers":["a.png"],"customFields":{"a":["b"]},'
      .. '"entities":{"E":[{"customFields":{}}]}}', "a.csv", ""),
    files("m.glb", footers.glb(model)), files("m.gltf", model),
    files("f.fnt", footers.binary_font("a.png", "b.png")),
    files("f.fnt", "BMF\2" .. ("<BI4z"):pack(3, 10, "a.png")),
    files("f.fnt", 'info face="a"\ncommon lineHeight=1 pages=1\npage id=0 file="a.png"\n'),
    files("f.fnt", '<font><common lineHeight="1"/><pages><page file="a.png"/></pages></font>'),
    files("f.fnt", '{"pages":["a.png",{"file":"b.png"}],"chars":[],"common":{"lineHeight":1}}'),
    files("m.obj", "mtllib m.mtl \\\n b.mtl\n", "m.mtl", "map_Kd -o 1 2 -bm 3 a b.png\n"),
    files("m.mtl", "newmtl a\nmap_Kd -o 1 2 -bm 3 a b.png\nrefl -type sphere c.png\n"),
    files("s.frag", '#include "a.inc" // b\n/* c */\n#if 0\n#include <d>\n#endif\n',
      "a.inc", '#include "s.frag"\n'),
    files("s.json", '{"frames":{"a":{"frame":{"x":0}}},"meta":{"image":"s.png","app":"aseprite"}}'),
    files("w.ldtk", '{"jsonVersion":"1","defs":{"tilesets":[{"relPath":"t.png"}]},"levels":[{'
      .. '"externalRelPath":"l.ldtkl","fieldInstances":[{"__type":"FilePath","__value":"f"}]}]}'),
  }
  for _, name in ipairs { "everything.tmx", "everything.tmj", "parts/grid.tsj" } do
    list[#list + 1] = files(name, shell.read(shell.root .. "/tests/world/sample/" .. name))
  end
  return list
end

function seeds.pack()
  local folder = sample.project({
    ["menu.ref"] = "needs a.txt\nneeds later.txt\nweak b.tga\n", ["a.txt"] = sample.prose(200),
    ["later.txt"] = "later", ["empty"] = "", ["b.tga"] = media.sheet(2, 2),
    ["c.tga"] = media.sheet(4, 2), ["s.wav"] = wav(1, 16, 2), ["t.wav"] = wav(1, 8, 1),
    ["own"] = "own" .. own_footer(1, 0), ["de.txt"] = "hallo", ["t.bmp"] = maps.picture(8, 4),
    ["m.tmx"] = maps.tmx(maps.layer "1,2,0,1"), ["big"] = sample.prose(sample.BLOCK + 99),
    ["noise1"] = sample.noise(2000, 1), ["noise2"] = sample.noise(2000, 2),
  }, [[
    import "b.tga" { type = "bitmap", tags = { side = { "front", "back" } } }
    import "c.tga" { type = "spritesheet", cut = { 2, 2 }, tags = { side = "front" } }
    import "*.wav" { type = "sound" }
    import "s.wav" { next = "t.wav" }
    import "m.tmx" { type = "sswm" }
    import "{name}.txt" { tags = { side = "back" } }
    atlas "pages" { from = "c.tga#0", trim = true }
    sku "blocks" { code = false, keep = "big", compression = "zstd" }
    sku "base" { code = false, keep = { "menu.ref", "b.tga", "s.wav" }, omit = "later.txt" }
    sku "addon" { code = false, keep = { "menu.ref", "de.txt" }, base = "base" }
    sku "update" { code = false, keep = { "*.txt", "c.tga" } }
    sku "parts" { code = false, keep = { "*.txt", "*.ref" }, split = { de = { "de.txt" } } }
    sku "volumes" { code = false, keep = { "noise*", "*.txt" }, split = { size = "4 kB" } }
  ]], 'omit = { "later.txt", "big", "noise*" }')
  local function packed(...)
    local bytes = ""
    for _, file in ipairs(folder:json("pack", ...).files) do
      bytes = bytes .. folder:read(file.path)
    end
    return bytes
  end
  local base = packed "base"
  return { base, packed "none", packed "zstd", packed "nameless", packed "blocks", packed "parts",
    packed "volumes", base .. packed "addon",
    base .. packed("update", "--base", "build/base/game.kea") }
end

for index, bytes in ipairs(seeds[arg[1]]()) do
  shell.write(("%s/%03d"):format(arg[2], index), bytes)
end
