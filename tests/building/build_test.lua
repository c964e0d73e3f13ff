local check = require "support.check"
local game = require "support.small_game"
local shell = require "support.shell"

-- -O0 keeps the runtime quick to compile.
local GAME = 'game { sources = { "src/*.c" }, cflags = { "-O0" } }\n'

local function products(folder)
  return folder:sh "find build -type f ! -name '.ninja*' -printf '%p %T@ %i\n' | sort"
end

check.test("each SKU gets its own program and pack, and only what changed is redone", function()
  local folder = game.new(GAME .. [[
    sku "one" {}
    sku "two" { defines = { "WHICH=" .. var("which", "FILE_B_TXT") }, compression = "zstd" }
    sku "data" { code = false, keep = { "unused.txt" } }]], {
    ["src/other.c"] = '#include "other.h"\n', ["src/other.h"] = "int other;\n" })
  local out, log = folder:ok "build"
  check.equal(#shell.lines(out), 3)
  check.contains(out, "build/one/g.kea", "build/two/g.kea", "(data only)")
  check.lacks(log, "\27", "\r", "warning")
  check.equal({ game.play(folder, "one"), game.play(folder, "two") }, { "alpha", "beta" })
  check.equal(folder:lines("ls", "build/one/g.kea"), { "a.txt" })
  check.equal(folder:lines("ls", "build/data/g.kea"), { "unused.txt" })
  check.equal({ folder:has "build/one/g.map", folder:has "build/data/g" }, { true, false })

  local before = products(folder)
  check.equal(folder:json("build", "two"), { { sku = "two", executable = "build/two/g",
    map = "build/two/g.map", pack = "build/two/g.kea", bytes = #folder:read "build/two/g.kea" } })
  check.lacks(select(2, folder:ok "build"), "compile", "link")
  check.equal(products(folder), before)

  folder:write { ["src/other.h"] = "int another;\n", ["assets/a.txt"] = "ALPHA" }
  folder:sh "touch -d 2001-01-01 assets/a.txt"
  log = select(2, folder:ok("build", "one"))
  check.contains(log, "compile src/other.c")
  check.lacks(log, "main.c", "for two")
  check.equal(game.play(folder, "one"), "ALPHA")

  folder:ok("-D", "which=FILE_A_TXT", "build", "two")
  check.equal(game.play(folder, "two"), "ALPHA")

  -- The header changes in the very run that must notice it.
  folder:sh "mv assets/a.txt assets/c.txt"
  check.contains(folder:fails("build", "one"), "src/main.c", "FILE_A_TXT")
end)

check.test("a failed link leaves no program or map, and the pack as it was", function()
  local folder = game.new(GAME .. 'sku "s" { libs = { "extra" }, ldflags = { "-L." } }', {
    ["extra.c"] = "int extra(void) { return 0; }\n",
    ["src/use.c"] = "int extra(void);\n__attribute__((constructor)) void use(void) { extra(); }\n",
  })
  local archive = "cc -c extra.c && rm -f libextra.a && ar rc libextra.a extra.o"
  folder:sh(archive)
  folder:ok "build"
  local pack = folder:read "build/s/g.kea"
  folder:write { ["extra.c"] = "int renamed;\n" }:sh(archive)
  for _ = 1, 2 do check.contains(folder:fails "build", "undefined reference") end
  check.equal({ folder:has "build/s/g", folder:has "build/s/g.map" }, { false, false })
  check.equal(folder:read "build/s/g.kea", pack)
end)

check.test("C and C++ mix, and strict flags reach only the files that they suit", function()
  for _, cc in ipairs { "gcc", "clang-19 -fuse-ld=lld -Qunused-arguments" } do
    local folder = game.new(([[
      game { sources = { "src/**" }, cc = %q, cflags = { "-O0", "-g", "-flto", "-std=c89",
        "-std=c++17", "-Wall", "-Wextra", "-Werror", "-Wstrict-prototypes", "-fno-rtti",
        "-Wdeclaration-after-statement", "-Wno-error=reorder", "-include", "src/all.h" } }
      sku "s" { compression = "none" }]]):format(cc), {
      ["src/all.h"] = "#define FORCED 1\n#define magic ?\n",
      ["src/notes.txt"] = "not code",
      ["src/main.c"] = "#if defined __STDC_VERSION__ || !FORCED\n#error\n#endif\nint c89;\n",
      ["src/deep/main.cpp"] = "static_assert(__cplusplus == 201703L && FORCED);\n"
        .. "int *needs_the_library = new int;\n" .. game.main,
    })
    check.lacks(select(2, folder:ok "build"), "warning")
    check.equal(game.play(folder, "s"), "alpha")
    check.lacks(folder:read "build/s/g", "FILE_B_TXT", "libz.so")
  end
end)

check.test("odd characters in paths, flags and variables stay text", function()
  local folder = game.new()
  local home = [[my $HOME: "it's"]]
  folder:sh(("mkdir %s && mv assets %s"):format(shell.quote(home), shell.quote(home)))
  folder:write {
    ["src/a $b: c.c"] = '#include "x y.h"\n', ["src/x y.h"] = "int odd;\n",
    [home .. "/it's; \"so\".c"] = "#include <stdio.h>\n"
      .. "__attribute__((constructor)) void say(void) { fputs(SAY, stdout); }\n",
  }
  local outer = folder.path
  folder.path = outer .. "/" .. home
  game.configure(folder, [[
    game { sources = { "../src/*.c", "*.c" }, cflags = { "-O0" } }
    sku "s" { defines = { 'SAY="' .. vars.say .. '"' } }]])
  local say = "$in `id` it's $(a) | b; #"
  folder:ok("-D", "say=" .. say, "build")
  check.equal(game.play(folder, "s"), say .. "alpha")
  check.lacks(select(2, folder:ok("-D", "say=" .. say, "build")), "../src")
  check.contains(folder:fails("-D", "say=a\nb", "build"), "line break", "a\\x0ab")
  folder:write { ["a|b.c"] = "" }
  check.contains(folder:fails("-D", "say=x", "build"), "'a|b.c' holds '|'")
end)

check.test("sources are globs that must match, and never look in build/", function()
  local folder = game.new('game { sources = {\n"scr/*.c" } }\nsku "s" {}', {
    ["src/broken.c"] = "#error", ["build/stray.c"] = "#error" })
  check.contains(folder:fails "build", "keapack.lua:", "scr/*.c", "matches no source")
  game.configure(folder, 'game { sources = { "build/*.c" } }\nsku "s" {}')
  check.contains(folder:fails "build", "never searched")
  game.configure(folder, 'sku "s" {}')
  check.contains(folder:fails "build", "no sources", "code = false")
  game.configure(folder, [[
    game { sources = { "**.c", "./SRC/*.c", "!**/broken.c", optional "port/*.c" },
           cflags = { "-O0" } }
    sku "s" {}]])
  folder:ok "build"
  check.equal(game.play(folder, "s"), "alpha")
end)

check.test("what is missing is named with its cure, and stops only its own SKU", function()
  local folder = game.new(GAME .. [[
    sku "console" { cc = "no-such-cc --fast" }
    sku "data" { code = false, keep = { "a.txt" } }]])
  check.contains(folder:fails "build", "'no-such-cc'", "fix: install")
  check.contains(folder:fails("build", "dta"), "data")
  folder:ok("build", "data")
  local result = shell.run({ shell.keapack, "build" }, { dir = folder.path, env = { PATH = "/-" } })
  check.contains(shell.expect(1, result).err, "'ninja'", "ninja-build")
end)

check.test("two builds take turns, and a replaced compiler rebuilds", function()
  local folder = game.new(GAME .. 'sku "s" { cc = "./cc" }',
    { cc = '#!/bin/sh\nexec gcc "$@"\n' })
  folder:sh "chmod +x cc"
  local build = shell.quote(shell.keapack) .. " build 2>&1"
  local log = folder:sh(("%s & %s && wait $!"):format(build, build))
  check.equal(select(2, log:gsub("compile src/main.c", "")), 1)
  folder:write { cc = '#!/bin/sh\nexec gcc -DWHICH=FILE_B_TXT "$@"\n' }
  folder:ok "build"
  check.equal(game.play(folder, "s"), "beta")
end)

check.test("many IDs are spread over a power of two of files", function()
  local folder = game.new(GAME .. 'sku "s" {}')
  folder:sh "cd assets && seq 1100 | xargs touch"
  folder:ok "build"
  check.equal({ folder:has "build/_ids/assets_3.c", folder:has "build/_ids/assets_4.c" },
    { true, false })
  check.equal(game.play(folder, "s"), "alpha")
end)

check.test("a name that the linker or keapack would misread is refused", function()
  for name, cause in pairs { ["100%"] = "GNU ld", ["keapack.record"] = "keapack's own" } do
    local folder = game.new():write { ["keapack.lua"] =
      ('project { name = %q, assets = "assets" }\n%s sku "s" {}'):format(name, GAME) }
    check.contains(folder:fails "build", name, cause)
  end
end)

check.test("a changed library relinks, however the flags name it", function()
  local folder = game.new(GAME .. [[
    sku "list" { ldflags = "-Wl,--whole-archive,libx.a,--no-whole-archive" }
    sku "exact" { ldflags = { "-Wl,-L,.", "-l:libx.a" } }
    sku "apart" { ldflags = { "-L.", "-l", "x" } }]], {
    ["src/use.c"] = "int x(void);\n__attribute__((constructor)) void use(void) { x(); }\n" })
  for _, body in ipairs { "return 0;", "extern char FILE_B_TXT; return FILE_B_TXT;" } do
    folder:write { ["x.c"] = "int x(void) { " .. body .. " }" }:sh "cc -c x.c && ar rc libx.a x.o"
    folder:ok "build"
  end
  for _, sku in ipairs { "list", "exact", "apart" } do
    check.equal(folder:lines("ls", "build/" .. sku .. "/g.kea"), { "a.txt", "b.txt" })
  end
end)

check.test("a changed file of flags rebuilds", function()
  local folder = game.new(GAME .. 'sku "s" { cflags = "@flags" }', { flags = "-DOTHER" })
  folder:ok "build"
  folder:write { flags = "-DWHICH=FILE_B_TXT" }:ok "build"
  check.equal(game.play(folder, "s"), "beta")
end)

check.test("a project's warning comes once, and a SKU without code keeps no program", function()
  local folder = game.new(GAME .. 'sku "s" {}')
  folder:sh "mkfifo assets/pipe"
  local log = select(2, folder:ok "build")
  check.equal(select(2, log:gsub("warning", "")), 1)
  game.configure(folder, GAME .. 'sku "s" { code = false, keep = "a.txt" }'):ok "build"
  check.equal(folder:sh "ls build/s | grep ^g", "g.kea\n")
end)

check.test("flags too long for a command line reach the compiler as written", function()
  local folder = game.new(GAME .. [[
    local defines = { 'SAY="a \\"b\\" \\\\"', "WHICH=FILE_B_TXT" }
    for i = 1, 400 do defines[#defines + 1] = "A_LONG_NAME_" .. i end
    sku "s" { defines = defines, cflags = "-DKEA_OWN_INFLATE" }]],
    { ["src/say.c"] = '_Static_assert(sizeof SAY == 8 && A_LONG_NAME_400, "");\n' })
  folder:ok "build"
  check.equal(game.play(folder, "s"), "beta")
  check.lacks(folder:read "build/build.ninja", "A_LONG_NAME", "-lz")
end)
