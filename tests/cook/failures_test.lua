-- Cookers that go wrong.
local check = require "support.check"
local tools = require "cook.tools"

-- Each asset is a script, which the cooker runs.
local function project(assets, fields)
  assets["main.ref"] = "all s/*"
  return tools.project(assets, ([[
    cooker "sh" { run = { "sh", "{in}", "{out}" }, %s }
    import "s/*" { cook = "sh" }
    sku "all" { code = false, keep = "main.ref" }]]):format(fields or ""))
end

check.test("every failure is told with its chain; successes and the old pack stay", function()
  local folder = project({ ["s/good"] = "echo 1 > $1" }, "seconds = 1")
  folder:ok("pack", "all")
  local old = folder:read(tools.pack)
  local faults = {
    status = { "echo line 3 is bad; echo spoilt > $0; exit 3", "exited with status 3" },
    crash = { "kill -SEGV $$", "was ended by signal 11" },
    hang = { "sleep 100", "was stopped at its limit of 1 seconds" },
    flood = { "yes $(seq 500)", "was stopped for printing more than 16" },
    huge = { "truncate -s 3G $1", "wrote more than the limit of 2" },
    nothing = { "true", "did not write the file 's/nothing.out'" },
    link = { "ln -s link $1", "did not write the file" },
    empty = { ": > $1", "left 's/empty.out' empty" },
  }
  for name, fault in pairs(faults) do folder:write { ["assets/s/" .. name] = fault[1] } end
  local said = folder:write { ["assets/s/new"] = "echo 2 > $1" }:fails("pack", "all", "-j", "4")
  for name, fault in pairs(faults) do
    check.contains(said, ("cannot cook 's/%s': the cooker 'sh' %s"):format(name, fault[2]))
  end
  check.contains(said, "the command: sh s/status s/status.out", "| line 3 is bad",
    "keep 'main.ref'",
    "> s/status (assets/main.ref)")
  check.equal(folder:read(tools.pack) == old, true)
  local by_hand = said:match "s/status.out\n.-by hand: ([^\n]*)"
  check.contains(folder:sh("(" .. by_hand .. "); echo status $?"), "line 3 is bad\nstatus 3")
  for name in pairs(faults) do folder:sh("rm assets/s/" .. name) end
  check.equal(tools.cooked(folder), {})
end)

check.test("a program that is absent is one error, which names its package", function()
  local folder = tools.project({ a = "1", b = "2" }, [[
    cooker "c" { run = { "no-such-tool" }, package = "such-tools" }
    import "*" { cook = "c" } sku "all" { code = false, keep = "*" }]])
  local said = folder:fails("pack", "all")
  check.contains(said, "'no-such-tool', which is not installed", "the package is such-tools", "> a")
  check.equal(select(2, said:gsub("error:", "")), 1)
  folder:ok "find"
end)

check.test("--cook-twice catches the time and the folder in an output", function()
  local folder = project { ["s/good"] = "stat -c %Y $0 > $1", ["s/time"] = "date > $1",
    ["s/where"] = "pwd > $1" }
  folder:ok("pack", "all")
  local said = folder:fails("pack", "all", "--cook-twice")
  check.contains(said, "two different results for 's/time'", "two different results for 's/where'")
  check.lacks(said, "s/good")
end)

check.test("no child outlives a cooker, a Ctrl-C or a kill", function()
  for _, signal in ipairs { "0", "INT", "KILL" } do
    local folder = project {  ["s/a"] = "" }
    folder:write { ["assets/s/a"] =
      ("sleep 100 & echo $! > %s/child; echo > $1; %s"):format(folder.path,
      signal == "0" and "" or "wait") }
    folder:sh(([[env --default-signal=INT "$KEAPACK" pack all &
      until [ -s child ]; do sleep 0.02; done
      kill -%s $!; wait; for n in $(seq 200); do
        grep -qs '(sleep) [RS]' /proc/$(cat child)/stat || exit 0; sleep 0.02
      done; exit 1]]):format(signal))
  end
end)
