-- `watch` copes with where its pack lies, and with what others do to it.
local check = require "support.check"
local game = require "support.game"
local Watcher = require "watch.watcher"

local function project(lua)
  return game.new({ a = "a", b = "b" }, (lua or "") .. 'sku "all" { code = false, keep = "**" }')
end

check.test("updates and their lock are no assets", function()
  local w <close> = Watcher.start(project(), "all -o assets/g.kea")
  w:next()
  for _, bytes in ipairs { "1", "2" } do
    check.equal(w:after("printf " .. bytes .. " > assets/a").changed, { "a" })
    check.equal(w:seen(), { a = bytes, b = "b" })
  end
  check.equal(w.folder:sh '"$KEAPACK" pack all > .out && "$KEAPACK" ls build/all/*.kea', "a\nb\n")
end)

check.test("the updates of a pack of another name are refused as an asset", function()
  local folder = project 'sku "s" { code = false, keep = { "a", optional "*.live" } }'
  local w <close> = Watcher.start(folder, "s -o assets/g.pak")
  w:next()
  check.contains(w:next().errors[1].cause, "a file of updates")
  check.contains(folder:fails("pack", "s"), "a file of updates")
end)

for _, words in ipairs { "all", "all --poll" } do
  check.test("a deleted state folder comes back, with: " .. words, function()
    local w <close> = Watcher.start(project(), words)
    w:next()
    for _ = 1, 2 do
      w.folder:sh [[rm -rf old && mv build old &&
        timeout 30 sh -c 'until [ -e build/all/*.live ]; do sleep 0.05; done']]
      check.equal(w:seen(), { a = "a", b = "b" })
    end
  end)
end

check.test("a pack that began before an edit does not take it from the game", function()
  local folder = project [[
    cooker "slow" { run = { "./slow", "{in}", "{out}", var("GATE", "/") } }
    import "b" { cook = "slow" }
  ]]
  folder:write { slow = [[#!/bin/sh
    [ -d "$3" ] || touch "$3.reached"
    until [ -d "$3" ]; do sleep 0.05; done
    cp "$1" "$2"
  ]] }
  folder:sh "chmod +x slow"
  local w <close> = Watcher.start(folder, "all")
  w:next()
  folder:sh [[
    { "$KEAPACK" pack all -D "GATE=$PWD/gate"; echo $? > status; } > .out 2>&1 &
    timeout 30 sh -c 'until [ -e gate.reached ]; do sleep 0.05; done']]
  check.equal(w:after "printf c > assets/c".changed, { "c" })
  folder:sh [[mkdir gate &&
    timeout 30 sh -c 'until [ -s status ] && [ -e build/all/*.live ]; do sleep 0.05; done']]
  check.equal(folder:read "status", "0\n")
  check.equal(w:seen(), { a = "a", b = "b", c = "c" })
end)
