-- Names, paths and streams, where Windows differs.
local check = require "support.check"
local game = require "support.game"
local programs = require "windows.programs"
local shell = require "support.shell"

local ALL = 'sku "all" { code = false, keep = "**" }'
local PACK = "build/all/game.kea"

local function on_linux(folder, ...)
  return folder:sh { shell.linux_keapack, ... }
end

check.test("arguments, variables, names and output are Unicode", function()
  local name = "écran/한글 😀.txt"
  local folder = game.new({ [name] = "x", ["b.txt"] = "b" },
    'sku "all" { code = false, keep = vars.keep }')
  folder:sh({ shell.keapack, "pack", "all", "-D", "keep=" .. name, "-o", "пак/日本.kea" },
    { KEAPACK_CACHE = "кэш\\😀" })
  check.equal(folder:lines("ls", "пак/日本.kea"), { name })
  check.equal(folder:has "кэш/😀", true)
  folder:ok("extract", "пак/日本.kea", "-o", "Ω")
  check.equal(folder:read("Ω/" .. name), "x")
end)

check.test("standard input and output keep every byte, and a glob reaches keapack whole", function()
  local bytes = "a\r\nb\n\26c\0\255"
  local folder = game.new({ ["a.bin"] = bytes, ["b.lua"] = "" }, ALL)
  folder:ok("pack", "all")
  check.equal(folder:ok("cat", PACK, "a.bin"), bytes)
  check.equal(folder:ok("ls", PACK), "a.bin\nb.lua\n")
  check.contains(folder:ok("find", "*.lua"), "b.lua")
  game.link(folder, { "FILE_A_BIN" })
  folder:write { ["odd.map"] = folder:read "game.map":gsub("\n", "\n\26\n", 1) }
  check.contains(folder:sh 'cat odd.map | "$KEAPACK" roots --map - --prefix FILE_', "FILE_A_BIN")
end)

check.test("a path may have backslashes, a drive, a share or the long prefix", function()
  local folder = game.new({}, "")
  local top = programs.native(folder.path)
  folder:write { ["art/ui/a.txt"] = "a",
    ["lua/skus.lua"] = 'sku "all" { code = false, keep = "ui\\\\*" }',
    ["keapack.lua"] = ('project { name = "game", assets = %q }\nrequire "lua\\\\skus"'):format(
      top .. "\\art") }
  -- Wine finds a share through this link.
  local shares = shell.root .. "/build/wine/prefix/dosdevices/unc/files"
  folder:sh { "mkdir", "-p", shares }
  folder:sh { "ln", "-sfn", folder.path, shares .. "/game" }
  for index, start in ipairs { ".", top, top:gsub("^Z", "z"), "\\\\?\\" .. top, top:sub(3), "Z:.",
    "\\\\files\\game", "\\\\?\\UNC\\files\\game" } do
    local pack = ("%s\\out\\%d\\p.kea"):format(start, index)
    folder:ok("-B", start .. "\\state\\" .. index, "pack", "all", "-o", pack)
    check.equal(folder:has(("out/%d/p.kea"):format(index)), true, start)
    check.equal(folder:has(("state/%d/all"):format(index)), true, start)
    check.equal(folder:ok("cat", pack, "ui\\a.txt"), "a")
  end
  for _, start in ipairs { top, "\\\\files\\game" } do
    shell.must { shell.keapack, "-C", start, "pack", "all" }
    check.contains(folder:ok("-C", start, "why", "all", top .. "\\art\\ui\\a.txt"), "ui/a.txt")
  end
end)

check.test("a typed path may spell the asset folder in any way that Windows takes", function()
  local folder = game.new({ ["a.txt"] = "a" }, ALL)
  folder:ok("mv", "a.txt", "Assets\\b.txt")
  check.equal(folder:sh "ls assets", "b.txt\n")
  local top = programs.native(folder.path):upper()
  folder:ok("mv", top .. "\\ASSETS\\b.txt", top .. "\\assets\\c.txt")
  check.equal(folder:sh "ls assets", "c.txt\n")
end)

check.test("paths may be longer than 260 characters", function()
  local deep = (("d"):rep(100) .. "/"):rep(4)
  local folder = game.new({ [deep .. "a.txt"] = "a" }, ALL)
  folder:ok("-B", deep .. "state", "pack", "all", "-o", deep .. "p.kea")
  folder:ok("extract", deep .. "p.kea", "-o", deep)
  check.equal(folder:read(deep .. deep .. "a.txt"), "a")
end)

local RESERVED = { "con", "ui/NUL.txt", "com1.tar.gz", "aux/a.txt", "dot.", "space /a", "c:a.txt",
  "a.txt:stream", "what?" }

check.test("extract refuses a name that Windows reserves, and writes nothing", function()
  for _, name in ipairs(RESERVED) do
    local folder = game.new({ [name] = "x", ["0.txt"] = "0" }, ALL)
    on_linux(folder, "pack", "all")
    check.contains(folder:fails("extract", PACK, "-o", "out"), "'" .. name .. "': Windows ")
    check.equal(folder:sh "ls -A out", "")
    check.equal(folder:ok("cat", PACK, name), "x")
  end
end)

check.test("mv and -o refuse such a name, and take one that only resembles it", function()
  local folder = game.new({ ["a.txt"] = "a" }, ALL)
  for _, name in ipairs { "con", "ui/NUL.txt", "aux/a.txt", "dot.", "space /a", "b.txt:stream" } do
    check.contains(folder:fails("mv", "--dry-run", "a.txt", name), "Windows ")
    check.contains(folder:fails("pack", "all", "-o", name), "Windows ")
  end
  folder:ok("mv", "a.txt", "console/com10.txt")
  check.equal(folder:sh "find assets -type f", "assets/console/com10.txt\n")
end)

check.test("a file with such a name is read as itself", function()
  local folder = game.new({ ["a"] = "plain", ["a."] = "dot", ["nul.txt"] = "no device" }, ALL)
  folder:ok("pack", "all")
  on_linux(folder, "-B", "linux", "pack", "all")
  assert(folder:read(PACK) == folder:read "linux/all/game.kea", "the packs differ")
end)

check.test("letter case never makes one file pass for another", function()
  local folder = game.new({ ["É.txt"] = "big", ["é.txt"] = "small" }, ALL)
  on_linux(folder, "pack", "all")
  check.contains(folder:fails("extract", PACK, "-o", "out"), "that is the same file as")
  check.contains(folder:fails("pack", "all", "--base", PACK, "-o", PACK:upper()), "this is a base")

  folder = game.new({ ["a.txt"] = "a" }, 'require "lua.skus"'):write { ["Lua/skus.lua"] = ALL }
  check.contains(folder:fails("pack", "all"), "there is no lua/skus.lua")
  folder:sh "mv Lua lua"
  folder:ok("mv", "a.txt", "A.TXT")
  check.equal(game.shipped(folder, "all"), { "A.TXT" })
end)
