-- `keapack.exe build`, with a Ninja and a gcc that are Windows programs too.
-- That gcc's linker is too old to drop unused data, so these SKUs ship every asset.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.small_game"
local programs = require "windows.programs"
local shell = require "support.shell"

local TOOLS = (os.getenv "KEAPACK_LIBRARIES" or shell.root .. "/build/libraries") .. "/wine-tools"
local environment = { WINEPATH = programs.native(TOOLS) .. ";"
  .. programs.native(TOOLS .. "/mingw/bin") }

local function need_tools()
  if not shell.exists(TOOLS .. "/mingw") and shell.run("command -v micromamba").status ~= 0 then
    check.skip "micromamba is not installed, so there is no gcc for Windows"
  end
  shell.must { shell.root .. "/tests/windows/tools", TOOLS }
end

local function run(folder, status, ...)
  local result = shell.expect(status, shell.run({ ... }, { dir = folder.path, env = environment }))
  return result.out .. result.err
end

check.test("a game is built, and built again only where it has changed", function()
  need_tools()
  local folder = game.new([[
    game { sources = { "src/*.c", "../outside/*.c" }, cflags = "-O1" }
    sku "s" { defines = { 'SAY="' .. var("say", "") .. '"' }, allow_unstripped = true }]], {
    ["src/$a b.c"] = '#include <stdio.h>\n'
      .. "__attribute__((constructor)) void say(void) { fputs(SAY, stdout); }\n",
    ["src/main.c"] = '#include "which one.h"\n' .. game.main, ["src/which one.h"] = "",
    ["outside/more.c"] = "int more;\n" })
  folder:sh "mkdir 'my jeu é' && mv assets src keapack.lua 'my jeu é'"
  folder.path = folder.path .. "/my jeu é"
  local function build(status)
    return run(folder, status, shell.keapack, "-D", [[say=a & \"b\" %PATH% | c\\]], "build")
  end
  local function play() return run(folder, 0, shell.wine, "build/s/g.exe", "build/s/g.kea") end

  build(0)
  check.equal(play(), [[a & "b" %PATH% | c\alpha]])
  check.lacks(build(0), "src/main.c", "link")
  check.lacks(run(folder, 0, shell.wine, TOOLS .. "/ninja.exe", "-f", "build/build.ninja"), "link")

  folder:write { ["src/which one.h"] = "#define WHICH FILE_B_TXT\n" }
  folder:sh "touch -d 2001-01-01 'src/which one.h'"
  check.lacks(build(0), "more.c")
  check.contains(play(), "beta")

  folder:write { ["../outside/more.c"] = "int main(void) { return 0; }\n" }
  check.contains(build(1), "multiple definition")
  check.equal({ folder:has "build/s/g.exe", folder:has "build/s/g.map" }, { false, false })
end)

check.test("paths may have drives and backslashes, and flags go in a response file", function()
  need_tools()
  local out = Folder.new().path .. "/the state"
  local folder = game.new [[
    local defines = {}
    for i = 1, 400 do defines[i] = "A_RATHER_LONG_NAME_" .. i end
    sku "s" { sources = "src\\*.c", cc = vars.cc, defines = defines, allow_unstripped = true,
              cflags = { "-O0", "-fno-lto", "-DKEA_OWN_INFLATE" } }]]
  local function build()
    return run(folder, 0, shell.keapack, "-B", programs.native(out), "-D",
      "cc=" .. programs.native(TOOLS .. "/mingw/bin/gcc.exe"), "build")
  end
  build()
  check.equal(run(folder, 0, shell.wine, out .. "/s/g.exe", programs.native(out .. "/s/g.kea")),
    "alpha")
  check.lacks(build(), "compile ", "link ")
end)

check.test("a source may lie on a share", function()
  need_tools()
  local share = Folder.new():write { ["src/more.c"] = "int more;\n" }
  -- Wine finds a share through this link.
  local shares = shell.root .. "/build/wine/prefix/dosdevices/unc/files"
  share:sh { "mkdir", "-p", shares }
  share:sh { "ln", "-sfn", share.path, shares .. "/code" }
  local folder = game.new [=[sku "s" { sources = { "src/*.c", "\\\\files\\code\\src\\*.c" },
    allow_unstripped = true, cflags = { "-O0", "-fno-lto", "-DKEA_OWN_INFLATE" } }]=]
  run(folder, 0, shell.keapack, "build")
  check.lacks(run(folder, 0, shell.keapack, "build"), "compile ", "link ")
  share:write { ["src/more.c"] = "int main(void) { return 0; }\n" }
  check.contains(run(folder, 1, shell.keapack, "build"), "multiple definition")
end)
