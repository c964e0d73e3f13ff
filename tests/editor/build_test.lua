-- Building from the editor's server.
local check = require "support.check"
local project = require "store.project"
local Server = require "editor.server"
local small_game = require "support.small_game"
local Watcher = require "watch.watcher"

check.test("a build makes the game, and later edits reach it", function()
  local folder = small_game.new 'game { sources = "src/*.c" }\nsku "all" {}\n'
  local server <close> = Server.start(folder)
  check.equal(server:about("why", "a.txt").skus[1].state, "unknown")
  local build = server:build "all"
  check.equal({ build.phase, small_game.play(folder, "all") }, { "done", "alpha" })
  check.equal(server:about("why", "a.txt").skus[1].state, "packed")

  local game = { folder = folder, pack = build.result.path }
  server:ask("edit", { action = "add", assets = { "a.txt" }, set = { "needs=b.txt" } })
  check.equal(server:about("why", "b.txt").skus[1].why.ships, true)
  server:await(function() return Watcher.seen(game)["b.txt"] == "beta" end)

  folder:sh "rm assets/b.txt"
  build = server:await(function(state) return state.build.phase == "failed" end).build
  check.equal(build.messages[1].asset, "a.txt")
end)

check.test("cooking is previewed, holds up nothing, and can be followed and cancelled", function()
  local folder = project([[
cooker "paint" {
  run = { "sh", "-c", 'sleep $(cat "$0") && ppmmake red 3 2 | pnmtopng > "$1"', "{in}", "{out}" },
}
import "a.txt" { cook = "paint", type = "bitmap" }]], { ["assets/a.txt"] = "0" })
  local server <close> = Server.start(folder)
  check.equal(server:about("why", "a.txt").skus[1].state, "planned")
  check.equal(server:build("all").messages, {})
  check.equal(server:about("asset", "a.txt").image.width, 3)
  check.equal(server:send "thumbnail?name=a.txt", 200)

  local pack = folder:read "build/all/g.kea"
  folder:write { ["assets/a.txt"] = "1000" }
  server:await(function(state) return state.build.step == "cooking" end)
  server:await(function() return server:about("why", "a.txt").skus[1].state == "planned" end)
  server:ask("edit", { action = "tag set", tags = { "k=v" }, assets = { "b.txt" } })
  check.equal(server:ask("state").build.phase, "running")
  server:ask("cancel", "{}")
  check.equal({ server:ask("state").build.phase, folder:read "build/all/g.kea" },
    { "cancelled", pack })
end)
