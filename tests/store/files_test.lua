local check = require "support.check"
local project = require "store.project"
local shell = require "support.shell"

local NAME = "assets/d/é x.txt"
local CLEAN = 'asset a.txt tag:k=é needs="d/é x.txt"\nasset "d/é x.txt" type=binary\n'

local function utf16(text, order)
  local function unit(character) return (order .. "I2"):pack(utf8.codepoint(character)) end
  return (text:gsub(utf8.charpattern, unit))
end

check.test("however the files are saved, the pack is the same", function()
  local folder = project(nil, { [NAME] = "x" })
  local function pack(save)
    folder:write { ["assets.kesa"] = save(CLEAN), ["tags.ket"] = save "key k\ntag k=é\n" }
    folder:ok("--strict", "pack", "all")
    return folder:read "build/all/g.kea"
  end
  local clean = pack(tostring)
  for name, save in pairs {
    bom = function(text) return "\u{feff}" .. text end,
    utf16le = function(text) return utf16("\u{feff}" .. text, "<") end,
    utf16be = function(text) return utf16("\u{feff}" .. text, ">") end,
    windows = function(text) return (text:gsub("é", "\xe9"):gsub("\n", "\r\n"):gsub("/", "\\")) end,
    decomposed = function(text) return (text:gsub("é", "e\u{301}")) end,
    unended = function(text) return text:sub(1, -2) end,
    untidy = function(text) return (text:gsub("(.-)\n(.-)\n", "# c\n%2\t# d\n\n  %1\n%1\n")) end,
  } do
    check.equal(pack(save) == clean, true, name)
  end
end)

check.test("a pack carries the hashes of the records, and the depfile their files", function()
  local folder = project(nil, { [NAME] = "x", ["assets.kesa"] = CLEAN, ["tags.ket"] = "tag k=é\n" })
  folder:ok("pack", "all", "--depfile", "g.d")
  check.contains(folder:read "g.d", "assets.kesa", "tags.ket")
  local function hash(file) return folder:sh("xxhsum -H3 < " .. file):match(("%x"):rep(16)) end
  check.contains(folder:ok("ls", "-l", "build/all/g.kea"),
    ("KESA version %s, KET version %s"):format(hash "assets.kesa", hash "tags.ket"))
  folder:ok("why", "all", "a.txt")
  folder:ok("add", "b.txt")
  folder:fails("why", "all", "a.txt")
end)

check.test("a faulty file is reported by its line, and left alone", function()
  local folder = project()
  for text, message in pairs {
    ["<<<<<<< HEAD"] = "conflict marker",
    ["asset b.txt tpye=text"] = "did you mean 'type'?",
    ["asset b.txt cut=0x4"] = "`cut` must be",
    ['asset "b.txt'] = "never closed",
    ["asset A.txt type=text"] = "two different records",
    ["asset ../b.txt"] = "no asset's name",
  } do
    text = "asset a.txt\n" .. text .. "\n"
    check.contains(folder:write { ["assets.kesa"] = text }:fails("add", "c.txt"),
      "assets.kesa:2: error", message)
    check.equal(folder:read "assets.kesa", text)
  end
end)

check.test("edits that run at once all count", function()
  local folder = project()
  folder:sh('for n in 1 2 3 4 5 6 7 8; do "$K" tag set k$n=v a.txt & done; wait',
    { K = shell.keapack })
  check.equal(select(2, folder:read "assets.kesa":gsub("tag:k%d=v", "")), 8)
end)

check.test("a heading stays at the top, with or without its line end", function()
  for _, heading in ipairs { "# ours\n", "# ours" } do
    local folder = project(nil, { ["assets.kesa"] = heading })
    folder:ok("add", "a.txt", "--tag", "k=v")
    check.equal(folder:read "assets.kesa", "# ours\n\nasset a.txt tag:k=v\n")
  end
end)
