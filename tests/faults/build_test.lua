local check = require "support.check"
local game = require "support.small_game"
local inject = require "faults.inject"
local shell = require "support.shell"

check.test("ids, killed or failed, leaves each file whole, and the next run finishes", function()
  local start = game.new 'sku "s" {}'
  start:ok("ids", "-o", "ids", "--shards", "2")
  local old, finished = inject.files(start, "ids"), inject.copy(start:write { ["assets/c"] = "c" })
  finished:ok("ids", "-o", "ids")
  local new = inject.files(finished, "ids")
  for _, trial in ipairs { { "rename", inject.KILL, 137 }, { "write", "error=ENOSPC", 1 } } do
    inject.each(start, "ids -o ids", trial[1], trial[2], function(folder, result)
      shell.expect(trial[3], result)
      for name, bytes in pairs(inject.files(folder, "ids")) do
        assert(bytes == old[name] or bytes == new[name], name .. " is torn")
      end
      folder:ok("ids", "-o", "ids")
      check.equal({ inject.files(folder, "ids"), inject.litter(folder) }, { new, {} })
    end)
  end
end)

-- Waits for `condition` in a build of its own process group, $build, then runs `action`.
local function interrupt(folder, wrapper, condition, action)
  return shell.run(([[
    setsid env --default-signal=INT %s & build=$!
    until %s; do kill -0 $build || exit 98; sleep 0.02; done
    %s]]):format(wrapper, condition, action), { dir = folder.path })
end

check.test("Ctrl-C just after the new pack is in place does not cost it", function()
  local folder = game.new 'sku "s" { code = false, keep = "a.txt" }'
  folder:ok "build"
  folder:write { ["assets/a.txt"] = "new" }
  local old = folder:sh "stat -c %i build/s/g.kea"
  -- The second sync is the folder's, after the rename. Ninja's group is keapack's, not strace's.
  local options = "-DD -f " .. inject.options("/dev/null", "sync", "delay_exit=2s", 2)
  shell.expect(130, interrupt(folder, inject.command(options, "build"),
    ("[ $(stat -c %%i build/s/g.kea) != %d ]"):format(old), "kill -s INT -- -$build; wait $build"))
  check.equal(folder:ok("cat", "build/s/g.kea", "a.txt"), "new")
  folder:ok "build"
  check.equal(inject.litter(folder), {})
end)

-- The real compiler, which can be held up after it has linked.
local CC = [[#!/bin/sh
gcc "$@" || exit
case "$*" in *.rsp*) if [ -e hold ]; then echo $$ > held; exec sleep 600; fi ;; esac
]]

local folder = game.new('game { sources = "src/*.c", cc = "./cc" }\nsku "s" { defines = \z
  { "WHICH=FILE_" .. var("which", "A") .. "_TXT" } }', { cc = CC })
folder:sh 'chmod +x cc && "$KEAPACK" build'

for _, case in ipairs { { "TERM", 143, "B", "beta" }, { "KILL", 137, "A", "alpha" } } do
  local signal, status, which, text = table.unpack(case)
  check.test("SIG" .. signal .. " to `build` ends the link too; the next one is true", function()
    local old = folder:read "build/s/g.kea"
    folder:sh "touch hold; rm -f held"
    shell.expect(status, interrupt(folder, '"$KEAPACK" build > /dev/null -D which=' .. which,
      "[ -s held ]", ([[
      kill -s %s $build; wait $build; status=$?; rm hold
      export link=$(cat held)
      timeout 20 sh -c 'while grep -qs "^State:.[^Z]" /proc/$link/status; do sleep 0.02; done' ||
        { kill $link; exit 97; }
      exit $status]]):format(signal)))
    check.equal(folder:read "build/s/g.kea", old)
    folder:ok("build", "-D", "which=" .. which)
    check.equal(game.play(folder, "s"), text)
  end)
end

check.test("a build that cannot write its own files fails, and the next one is true", function()
  local old = folder:read "build/s/g.kea"
  local words = "build -D which=B"
  local full = inject.run(folder, words, "write", "error=ENOSPC", 1)
  check.contains(shell.expect(1, full).err, "No space")
  shell.expect(137, inject.run(folder, words, "rename", inject.KILL, 1))
  check.equal(folder:read "build/s/g.kea", old)
  folder:sh('"$KEAPACK" ' .. words)
  check.equal({ game.play(folder, "s"), inject.litter(folder) }, { "beta", {} })
end)

check.test("after a failed link elsewhere, the map that it left is not believed", function()
  folder:sh "cp build/s/g.map old.map"
  check.contains(folder:fails("pack", "s", "--map", "old.map"), "--exe")
  check.contains(folder:fails("pack", "s", "--map", "old.map", "--exe", "gone"), "gone")
  folder:ok("build", "-D", "which=UNUSED")
  check.contains(folder:fails("pack", "s", "-Dwhich=UNUSED", "--map", "old.map",
    "--exe", "build/s/g"), "old.map")
end)
