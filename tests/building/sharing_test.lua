-- Another build system may use the state folder too. Its files are never replaced.
local check = require "support.check"
local game = require "support.small_game"

local GAME = 'game { sources = "src/*.c", cflags = "-O0" }\n'
local REFUSAL = "did not write this file"

check.test("another build.ninja and its logs are left alone", function()
  local theirs = "rule touch\n  command = touch $out\nbuild made: touch\n"
  local folder = game.new(GAME .. 'sku "s" {}', { ["build/build.ninja"] = theirs })
  folder:sh "ninja -C build"
  local log = folder:read "build/.ninja_log"
  folder:ok "build"
  check.equal({ folder:read "build/build.ninja", folder:read "build/.ninja_log" }, { theirs, log })
  check.lacks(folder:sh "ninja -f build/keapack.ninja", "compile", "link")

  folder:sh "rm build/build.ninja"
  check.lacks(select(2, folder:ok "build"), "compile", "link")
  check.equal(folder:has "build/keapack.ninja", false)
  folder:write { ["assets/a.txt"] = "ALPHA" }:sh "rm build/s/g && ninja -f build/build.ninja"
  check.equal(game.play(folder, "s"), "ALPHA")

  folder:write { ["build/build.ninja"] = theirs, ["build/keapack.ninja"] = theirs }
  check.contains(folder:fails "build", "build/keapack.ninja", REFUSAL, "-B")
end)

check.test("a file that stands in the way is refused, and kept", function()
  for path, cause in pairs {
    ["build/s"] = "needs its folder", ["build/s/g"] = REFUSAL, ["build/s/g.map"] = REFUSAL,
    ["build/s/CMakeFiles/g.dir/flags.make"] = "CMake builds", ["build/_runtime/kea.h"] = REFUSAL,
  } do
    local folder = game.new(GAME .. 'sku "s" {}', { [path] = "theirs" })
    check.contains(folder:fails "build", cause, "-B")
    check.equal(folder:read(path), "theirs")
  end
  local folder = game.new('sku "s" { code = false, keep = "a.txt" }',
    { ["build/s/g"] = "theirs", ["build/report.html"] = "theirs", ["ids/assets.rsp"] = "theirs" })
  folder:ok "build"
  check.contains(folder:fails "report", "build/report.html", REFUSAL)
  check.contains(folder:fails("ids", "-o", "ids", "--incremental"), "assets.rsp", REFUSAL)
  check.equal(folder:sh "cat build/s/g build/report.html ids/assets.rsp", ("theirs"):rep(3))
end)

check.test("a program that release 1.0.0 linked is keapack's own", function()
  local folder = game.new(GAME .. 'sku "s" {}')
  folder:ok "build"
  folder:sh "rm build/s/.linked && mv build/_objects/.ninja_* build" -- as that release left them
  folder:ok "build"
  check.equal(game.play(folder, "s"), "alpha")
end)
