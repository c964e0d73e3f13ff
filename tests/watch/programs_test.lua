-- `watch` follows the game's program, and the programs of cookers.
local check = require "support.check"
local game = require "support.game"
local small_game = require "support.small_game"
local tools = require "cook.tools"
local Watcher = require "watch.watcher"

check.test("with `build`, it compiles and links when a source or a header changes", function()
  local folder = small_game.new('game { sources = "src/**.c" } sku "s" {}', {
    ["src/main.c"] = '#include "../include/which.h"\n' .. small_game.main,
    ["include/which.h"] = "" })
  local w <close> = Watcher.start(folder, "s")
  check.equal(w:next().path, "build/s/g.kea")
  check.equal(small_game.play(folder, "s"), "alpha")
  check.equal(w:after "echo '#define WHICH FILE_NEW_TXT' > include/which.h".event, "failed")
  check.contains(w:said(), "does not build", "FILE_NEW_TXT")
  check.equal(w:after "printf new > assets/new.txt".removed, { "a.txt" })
  check.equal(w:seen(), { ["new.txt"] = "new" })
  folder:write { ["src/more/start.c"] = '#include "assets.h"\n#include "kea.h"\n\z
    __attribute__((constructor)) static void start(void) { kea_guid(&FILE_B_TXT); }' }
  w:await("b.txt", "beta")

  -- No compile has succeeded with this header, so none has named it.
  local function fails_after(line)
    w.folder:sh(line)
    repeat until w:next().event == "failed"
  end
  fails_after [[echo '#include "../late/late.h"' > include/which.h]]
  fails_after "mkdir late && echo '#error unfinished' > late/late.h"
  folder:write { ["late/late.h"] = "#define WHICH FILE_A_TXT\n" }
  w:await("a.txt", "alpha")
end)

check.test("with --exe, it takes each new link", function()
  local folder = game.link(game.new({ a = "a", b = "b" }, 'sku "s" {}'), { "FILE_A" })
  local w <close> = Watcher.start(folder, "s --exe game")
  w:next()
  game.link(folder, { "FILE_B" })
  w:await("b", "b")
  check.equal(w:seen(), { b = "b" })
end)

check.test("an ingredient and a cooker's program are followed", function()
  local folder = tools.project({ ["a.src"] = "include b.inc\n", ["b.inc"] = "say One\n" },
    tools.LUA .. 'sku "all" { code = false, keep = "a.src" }')
  local w <close> = Watcher.start(folder, "all")
  w:next()
  check.equal(w:after "echo say Two > assets/b.inc".changed, { "a.src" })
  check.equal(w:seen(), { ["a.src"] = "TWO" })
  folder:sh "sed -i s/U/L/ tools/compile"
  w:await("a.src", "two")
end)

check.test("a new file in a folder of `tools` is followed", function()
  local folder = tools.project({ a = "a" }, [[
    cooker "c" { run = { "tools/compile", "{out}" }, tools = "tools" }
    import "a" { cook = "c" } sku "all" { code = false, keep = "a" }]],
    '#!/bin/sh\ncat "${0%/*}"/lib/* > "$1"'):write { ["tools/lib/1"] = "1" }
  local w <close> = Watcher.start(folder, "all")
  w:next()
  folder:write { ["tools/lib/2"] = "2" }
  w:await("a", "12")
end)

check.test("what waiting cannot mend ends it at once", function()
  local folder = game.new({ a = "a" }, 'sku "all" { code = false, keep = "a" }')
  check.contains(folder:fails("watch", "al"), "did you mean 'all'")
  check.contains(folder:fails("-C", "assets", "watch", "all"), "no keapack.lua")
  check.contains(folder:misused("watch", "all", "--map", "-"), "standard input")
end)
