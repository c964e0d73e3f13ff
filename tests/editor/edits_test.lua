-- Edits through the editor's server, and their history.
local check = require "support.check"
local project = require "store.project"
local Server = require "editor.server"
local shell = require "support.shell"

local FILES = {
  ["assets.kesa"] = "# about b\nasset b.txt tag:k=1 # beside\nasset c.txt needs=b.txt\n",
  ["tags.ket"] = "key j\ntag j=0\n", ["assets/d/e.txt"] = "e", ["assets/d/f.txt"] = "f",
}

local function contents(folder)
  return folder:sh "cat assets.kesa tags.ket && find assets | sort"
end

local function tag(server, pair, name)
  return server:ask("edit", { action = "tag set", tags = { pair }, assets = { name } })
end

check.test("each edit writes what its command does, and can be undone and redone", function()
  local folder, twin = project("", FILES), project("", FILES)
  local server <close> = Server.start(folder)
  local stages = { contents(folder) }
  for command, edit in ipairs {
    { "add a.txt --type text --weak c.txt", action = "add", assets = { "a.txt" },
      set = { "type=text", "weak=c.txt" } },
    { "tag set k=2 'd/*'", action = "tag set", tags = { "k=2" }, assets = { "d/*" } },
    { "tag add k", action = "tag add", tags = { "k" } },
    { "tag rename k=2 two", action = "tag rename", tags = { "k=2", "k=two" } },
    { "mv b.txt z/B.txt", action = "mv", from = { "b.txt" }, to = "z/B.txt" },
    { "tag unset k d/e.txt", action = "tag unset", tags = { "k" }, assets = { "d/e.txt" } },
    { "mv d deep/er/", action = "mv", from = { "d/" }, to = "deep/er/" },
    { "tag remove k", action = "tag remove", tags = { "k" } },
    { "rm z/B.txt", action = "rm", assets = { "z/B.txt" } },
  } do
    local words = table.remove(edit, 1)
    local printed = twin:sh('"$KEAPACK" --json ' .. words)
    edit.dry_run = true
    assert(server:ask("edit", edit).breaks)
    check.equal(contents(folder), stages[command])
    edit.dry_run = false
    local answer = server:ask("edit", edit)
    check.contains(printed, answer.kesa_version, answer.ket_version)
    stages[command + 1] = contents(twin)
    check.equal(contents(folder), stages[command + 1], words)
  end
  for stage = #stages - 1, 1, -1 do
    server:ask(server:step "undo")
    check.equal(contents(folder), stages[stage])
  end
  server:refuses(409, "undo", { id = 1 })
  for stage = 2, #stages do
    server:ask(server:step "redo")
    check.equal(contents(folder), stages[stage])
  end
end)

check.test("undo keeps what others have changed since, or refuses", function()
  local folder = project("", FILES)
  local server <close> = Server.start(folder)
  server:ask("edit", { action = "rm", assets = { "b.txt" } })
  folder:ok("tag", "set", "k=3", "a.txt")
  server:ask(server:step "undo")
  check.equal(folder:read "assets.kesa", "asset a.txt tag:k=3\n" .. FILES["assets.kesa"])

  tag(server, "k=4", "a.txt")
  local path, stale = server:step "undo"
  server:ask("edit", { action = "mv", from = { "d/e.txt" }, to = "e.txt" })
  check.contains(server:refuses(409, path, stale).text, "Move d/e.txt")
  folder:ok("add", "a.txt", "--needs", "e.txt")
  local before = contents(folder)
  check.contains(server:refuses(409, server:step "undo").text, "'e.txt' would be gone")
  server:ask("undo", { id = server:ask("state").undo.id, skip = true })
  check.equal(server:refuses(409, path, stale).asset, "a.txt")
  check.equal(contents(folder), before)

  server:ask("edit", { action = "mv", from = { "d/f.txt" }, to = "f.txt" })
  folder:write { ["assets/d/f.txt"] = "another" }
  check.contains(server:refuses(409, server:step "undo").text, "taken")
  check.equal(folder:sh "cat assets/d/f.txt assets/f.txt", "anotherf")
end)

check.test("undoing an upload sets the file aside, unless it has been changed", function()
  local folder = project()
  local server <close> = Server.start(folder)
  local bytes = ("\0\255\r\n"):rep(100000)
  check.equal(server:ask("upload?name=new%2Fone.bin&group=g", bytes).name, "new/one.bin")
  server:ask("upload?name=empty&group=g", "")
  check.equal(server:about("asset", "new/one.bin").size, #bytes)
  check.equal(server:ask("state").undo.label, "Add 2 files")
  server:ask(server:step "undo")
  check.equal(server:ask("catalog").names, { "a.txt", "b.txt", "c.txt" })
  check.equal(folder:sh "cat assets/.undone/*one.bin", bytes)
  server:ask(server:step "redo")
  check.equal(folder:read "assets/new/one.bin", bytes)
  folder:write { ["assets/new/one.bin"] = "painted over" }
  check.contains(server:refuses(409, server:step "undo").text, "changed")
  check.equal(server:ask("catalog").count, 5)
end)

check.test("edits from tabs and commands at once are all kept", function()
  local folder = project()
  local server <close> = Server.start(folder)
  local jobs = {}
  for i = 1, 4 do
    local body = ('{"action":"tag set","tags":["tab%d=x"],"assets":["a.txt"]}'):format(i)
    jobs[i] = ('curl -sf --noproxy "*" -d %s %sedit & "$KEAPACK" tag set command%d=x a.txt &')
      :format(shell.quote(body), server.address, i)
  end
  folder:sh(table.concat(jobs, " ") .. " wait")
  check.equal(select(2, folder:read("assets.kesa"):gsub("=x", "")), 8)
  server:await(function() return #server:ask("tags").tags == 8 end)
end)

check.test("the page is sent only the rows that have changed", function()
  local folder = project()
  local server <close> = Server.start(folder)
  local first = server:ask "catalog"
  tag(server, "k=v", "b.txt")
  local news = server:ask("catalog?since=" .. first.revision)
  check.equal({ news.names, news.at, news.recorded, news.words[news.tags[1][1] + 1] },
    { { "b.txt" }, { 1 }, { 1 }, "k=v" })
  folder:sh "mv assets/a.txt assets/z.txt"
  server:await(function() return server:ask("catalog").names[3] == "z.txt" end)
  news = server:ask("catalog?since=" .. news.revision)
  check.equal({ news.removed, news.names, news.at }, { { "a.txt" }, { "z.txt" }, { 2 } })
end)

check.test("a project with errors shows them, and can be mended", function()
  local folder = project("import {", { ["assets.kesa"] = "asset a.txt cut=1x1\n" })
  local server <close> = Server.start(folder)
  check.equal(server:ask("state").messages[1].file, "keapack.lua")
  check.equal({ server:ask("catalog").count, server:ask("skus").skus, server:ask("tags").tags },
    { 0, {}, {} })
  server:refuses(409, "edit", { action = "rm", assets = { "a.txt" } })
  server:refuses(409, "upload?name=n", "n")

  folder:sh "sed -i '$d' keapack.lua"
  local state = server:await(function(state) return state.skus[1] end)
  check.equal({ state.is_broken, state.messages[1].asset }, { true, "a.txt" })
  check.equal(server:about("why", "a.txt").skus[1].state, "unknown")
  check.equal(server:about("asset", "a.txt").fields, { "cut=1x1" })
  check.equal(server:about("references", "a.txt").needs, {})
  server:ask("edit", { action = "rm", assets = { "a.txt" } })
  check.equal(server:ask("state").is_broken, false)
  server:ask(server:step "undo")
  check.equal(server:ask("state").is_broken, true)
end)
