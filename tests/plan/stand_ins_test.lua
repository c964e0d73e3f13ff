-- Files that are not what they seem, and references that must not pass over a file.
local check = require "support.check"
local game = require "support.game"

local POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" .. ("0"):rep(64)
  .. "\nsize 4321\n"
local OPENS = 'scanner(optional "*.opens", function(text, asset) asset:open(text) end)\n'

local function sku(keep) return ('sku "s" { code = false, keep = %s }'):format(keep) end

check.test("a pointer or a link's text does not ship", function()
  local folder = game.new({
    ["a.bin"] = POINTER, ["b.bin"] = "<<<<<<< HEAD\n" .. POINTER .. "=======\n>>>>>>> theirs\n",
    ["c.bin"] = "/annex/objects/SHA256E-s1--00.bin\n", ["d.png"] = "art/d2.png",
    ["e.txt"] = "../shared/e.txt", ["name.txt"] = "e.txt",
    ["f.bin"] = "\255\254" .. POINTER:gsub(".", "%0\0"), ["g.bin"] = POINTER:gsub(".", "\0%0"),
  }, sku '"**"')
  local errors = folder:fails("pack", "s")
  check.contains(errors, "a.bin:1: error: this is a Git LFS pointer,", "git lfs pull",
    "b.bin:1: error: this is a Git LFS pointer with a merge conflict",
    "c.bin:1: error: this is a git-annex pointer", "d.png:1: error: this is a symbolic link",
    "e.txt:1: error: this is a symbolic link", "f.bin:1: error: this is a Git LFS pointer",
    "g.bin:1: error: this is a Git LFS pointer")
  check.lacks(errors, "name.txt")
end)

check.test("a pointer is an error in a file that is only read", function()
  for name, lua in pairs {
    ["t.txt"] = OPENS .. sku '"a.opens"',
    ["t.dat"] = 'import "t.dat" { tags = function() return {} end }' .. sku '"a.opens"',
    ["t.png"] = 'import "t.png" { type = "tileset", cut = { 1, 1 } }' .. sku '"t.png#0"',
    ["t.tsx"] = 'import "a.tmx" { type = "sswm" }' .. sku '"a.tmx"',
    ["t.bin"] = sku '{ type = "binary" }',
  } do
    local folder = game.new({ [name] = POINTER, ["a.opens"] = "t.txt", ["a.tmx"] = [[
      <map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
      <tileset firstgid="1" source="t.tsx"/></map>]] }, lua)
    check.contains(folder:fails("pack", "s"), name .. ":1: error: this is a Git LFS pointer")
  end
end)

check.test("wide text that cannot be decoded reaches no scanner", function()
  local wide = ("needs rock.txt"):gsub(".", "%0\0")
  local errors = game.new({
    ["odd.ref"] = "\255\254" .. wide .. "\n", ["bare.ref"] = wide .. "\n",
    ["four.ref"] = "\255\254\0\0" .. wide:gsub(".", "%0\0"), ["binary.ref"] = "\255\254\1\0\2",
    ["a.opens"] = "t.txt", ["t.txt"] = "\255\254" .. wide .. "\0\216",
  }, OPENS .. sku '{ "*.ref", "a.opens" }'):fails("pack", "s")
  for _, name in ipairs { "odd.ref", "bare.ref", "four.ref", "t.txt" } do
    check.contains(errors, name .. ": error: the file is not whole UTF-8")
  end
  check.lacks(errors, "binary.ref")
end)

check.test("nothing passes over a dangling link", function()
  for link, keep in pairs {
    ["sfx/b.wav"] = '{ type = "sound" }', ["levels/act-1.5"] = '"levels/**.txt"',
    ["m_1.tmx"] = '"w.world"', ["hd.txt"] = '"a.ref"', ["t.txt"] = '"a.opens"',
  } do
    local folder = game.new({
      ["sfx/a.wav"] = "RIFF", ["levels/a.txt"] = "a", ["a.ref"] = "first hd.txt levels/a.txt",
      ["a.opens"] = "t.txt", ["w.world"] = '{"type":"world","patterns":[{"regexp":"m_(.).tmx"}]}',
    }, OPENS .. 'import "sfx/**" { type = "sound" }' .. sku(keep))
    folder:sh("ln -s unmounted assets/" .. link)
    check.contains(folder:fails("pack", "s"), link, "a link that leads nowhere")
  end
end)

check.test("sets that read alike are told apart", function()
  local folder = game.new({ ["a, b"] = "1", a = "2", b = "3", ["x.ref"] = "all a, b", y = "" },
    'scanner("y", function(_, asset) asset:needs_all { "a", "b" } end)' .. sku '{ "x.ref", "y" }')
  check.equal(game.shipped(folder, "s"), { "a", "a, b", "b", "x.ref", "y" })
end)

check.test("a list of candidates takes the first that the SKU allows", function()
  local folder = game.new({ ["a.ref"] = "first hd sd", ["b.ref"] = "first x y",
    hd = "h", sd = "s" }, [[
    sku "high" { code = false, keep = "a.ref" }
    sku "low" { inherits = "high", omit = "hd" }
    sku "demo" { inherits = "high", exclude = "hd" }
    sku "none" { inherits = "demo", exclude = "sd", keep = "b.ref" }]])
  check.equal(game.shipped(folder, "high"), { "a.ref", "hd" })
  check.equal(game.shipped(folder, "low"), { "a.ref", "sd" })
  check.equal(game.shipped(folder, "demo"), { "a.ref", "sd" })
  check.contains(folder:fails("pack", "none"), "candidates are 'hd', 'sd'",
    "candidates are 'x', 'y'")
end)
