-- Packing through a team's cache, on real servers.
local Editor = require "editor.server"
local Folder = require "support.folder"
local check = require "support.check"
local json = require "dkjson"
local servers = require "team.servers"
local shell = require "support.shell"

local COUNT, PACK = 6, "build/all/game.kea"

-- The cooker lists its runs, so that no count rests on keapack's word. It also runs the file
-- `hook` in that folder, if there is one, which no key covers.
local LUA = [[
project { name = "game" }
cooker "upper" { run = { "tools/cook", "{in}", "{out}" }, env = { NOTES = %q } }
import "*.src" { cook = "upper" }
sku "all" { code = false, keep = "*" }
]]
local COOKER = [[#!/bin/sh
echo "$1" >> "$NOTES/runs"
tr a-z A-Z < "$1" > "$2"
[ ! -e "$NOTES/hook" ] || . "$NOTES/hook"
]]

local notes = Folder.new()

local function checkout(lua, files)
  local folder = Folder.new { ["keapack.lua"] = LUA:format(notes.path) .. (lua or ""),
    ["tools/cook"] = COOKER, ["assets/plain.txt"] = "quicker to compress than to fetch" }
  for number = 1, COUNT do
    folder:write { ["assets/" .. number .. ".src"] = ("text %d\n"):format(number):rep(1000) }
  end
  folder:sh "chmod +x tools/cook"
  return folder:write(files or {})
end

local function with(env, more)
  for name, value in pairs(env) do more[name] = more[name] or value end
  return more
end

-- Runs keapack. The result also has the number of cooker `runs` and of `warnings`.
local function run(folder, env, words, hook)
  notes:write { runs = "", hook = hook or "" }
  local result = shell.run(("timeout 60 %s %s"):format(shell.quote(shell.keapack), words),
    { dir = folder.path, env = env })
  result.runs = #shell.lines(notes:read "runs")
  result.warnings = select(2, result.err:gsub("warning:", ""))
  return result
end

local plain = checkout()
shell.expect(0, run(plain, {}, "pack all"))

-- Packs, and requires the same bytes as without a team's cache.
local function pack(folder, env, runs, warnings, hook)
  local result = shell.expect(0, run(folder, env, "--strict --json pack all --explain", hook))
  check.equal({ result.runs, result.warnings }, { runs, warnings or 0 }, result.err)
  assert(folder:read(PACK) == plain:read(PACK), "the pack differs")
  return json.decode(result.out).remote
end

local function counts(traffic)
  return { traffic.hits, traffic.misses, traffic.stored }
end

local function stored(server, kind)
  return shell.lines(server.folder:sh(("find www -type f -path '*/%s/*' | sort"):format(kind)))
end

check.test("another checkout fetches what one has cooked, and nothing else", function()
  local server <close> = servers.nginx()
  local first, second = checkout(), checkout()
  local sent = pack(first, server.env, COUNT)
  check.equal(counts(sent), { 0, COUNT, COUNT })
  check.equal({ #stored(server, "ac"), #stored(server, "cas") }, { COUNT, COUNT })
  server:requests()
  local fetched = pack(second, server.env, 0)
  check.equal(counts(fetched), { COUNT, 0, 0 })
  assert(fetched.bytes_fetched >= COUNT * 7000 and sent.bytes_sent >= COUNT * 7000)
  check.equal(#server:requests(), 2 * COUNT)
  check.equal(second:json("cache").remote, fetched)

  second:write { ["assets/1.src"] = "an edit" }
  check.contains(run(second, server.env, "pack all --explain").err,
    "the team's cache: 0 hits, 1 miss, 1 stored; fetched 0 B, sent ")
  assert(#server:requests() <= 4, "it asked about the results that have not changed")
  check.contains(second:ok "cache", "the team's cache: 6 hits, 1 miss, 1 stored")
  check.lacks(second:ok("cache", "--clear"), "team")
end)

check.test("build's steps have the credentials, and no file, log or cooker does", function()
  local server <close> = servers.nginx {
    config = 'if ($http_authorization != "Bearer hush") { return 401; }' }
  local folder, env = checkout(), with(server.env, { KEAPACK_REMOTE_TOKEN = "hush" })
  local result = shell.expect(0, run(folder, env, "build --explain", 'env >> "$NOTES/env"'))
  check.contains(result.err, "6 stored")
  check.lacks(result.out .. result.err .. notes:read "env", "hush")
  check.equal(folder:sh "grep -rl hush . || true", "")
  check.equal(counts(pack(checkout(), env, 0)), { COUNT, 0, 0 })
end)

check.test("a warm local cache fills the team's, unless that is only to be read", function()
  local server <close> = servers.nginx()
  local folder = checkout()
  pack(folder, with(server.env, { KEAPACK_REMOTE_READ_ONLY = "1" }), COUNT)
  for _, request in ipairs(server:requests()) do check.equal(request.method, "GET") end
  check.equal(counts(pack(folder, server.env, 0)), { 0, 0, COUNT })
  pack(checkout(), with(server.env, { KEAPACK_REMOTE_READ_ONLY = "1" }), 0)
end)

check.test("damage to the local cache is not sent", function()
  local server <close> = servers.nginx()
  local folder = checkout()
  pack(folder, {}, COUNT)
  folder:sh "sed -i 's/TEXT 3/TEXT 9/' $(grep -l 'TEXT 3' build/.cache/*)"
  shell.expect(0, run(folder, server.env, "pack all"))
  check.equal(server.folder:sh "grep -rl 'TEXT 9' www || true", "")
  shell.expect(0, run(checkout(), server.env, "pack all && cmp " .. PACK .. " " .. plain.path
    .. "/" .. PACK))
end)

check.test("a dead server costs one warning, which is not repeated", function()
  local server <close> = servers.nginx()
  server:stop()
  local folder = checkout()
  pack(folder, server.env, COUNT, 1)
  pack(folder, server.env, 0, 0)

  folder = checkout 'sku "two" { inherits = "all" } sku "three" { inherits = "all" }'
  for _ = 1, 2 do
    local result = shell.expect(0, run(folder, server.env, "--strict build"))
    check.equal({ result.runs, result.warnings }, { COUNT, 1 }, result.err)
    folder:sh "rm -r build/.cache build/all build/two build/three"
  end
end)

check.test("a server that dies in mid-run keeps what it had, and gets the rest later", function()
  local server <close> = servers.nginx()
  local folder = checkout()
  -- The hook waits for two results to arrive, and then kills nginx.
  pack(folder, server.env, COUNT, 1, ([[
    cd %s
    if [ "$(wc -l < "$NOTES/runs")" -ge 5 ] && mkdir once; then
      until [ "$(find www -type f -path '*/ac/*' | wc -l)" -ge 2 ]; do sleep 0.05; done
      kill -9 "$(cat nginx.pid)"
    fi]]):format(shell.quote(server.folder.path)))
  server:stop()
  server:start()
  local kept = #stored(server, "ac")
  assert(kept >= 2 and kept < COUNT)
  pack(checkout(), with(server.env, { KEAPACK_REMOTE_READ_ONLY = "1" }), COUNT - kept)
  folder:sh "rm -r build/all"
  pack(folder, server.env, 0)
  pack(checkout(), server.env, 0)
end)

check.test("wrong, cut-off and expired objects are cooked again, and replaced", function()
  local server <close> = servers.nginx()
  pack(checkout(), server.env, COUNT)
  local objects = stored(server, "cas")
  server.folder:sh(("sed -i 1s/T/X/ %s; truncate -s 100 %s; rm %s"):format(table.unpack(objects)))
  local folder = checkout()
  local result = shell.expect(0, run(folder, server.env, "--strict pack all"))
  assert(result.runs >= 3 and result.warnings == 1, result.err)
  assert(folder:read(PACK) == plain:read(PACK), "the pack differs")
  check.equal(folder:sh "grep -rl XEXT build/.cache || true", "")
  pack(checkout(), server.env, 0)
end)

check.test("a failed run shares only what succeeded", function()
  local server <close> = servers.nginx()
  shell.expect(1, run(checkout(), server.env, "pack all", '[ "$1" != 2.src ] || exit 3'))
  check.equal(counts(pack(checkout(), server.env, 1)), { COUNT - 1, 1, 1 })
end)

check.test("--cook-twice really cooks, and shares only if the results agree", function()
  local server <close> = servers.nginx()
  local failed = shell.expect(1, run(checkout(), server.env, "pack all --cook-twice",
    'echo $$ >> "$2"'))
  check.contains(failed.err, "two different results")
  check.equal(stored(server, "ac"), {})
  check.equal(shell.expect(0, run(checkout(), server.env, "pack all --cook-twice")).runs, 2 * COUNT)
  check.equal(shell.expect(0, run(checkout(), server.env, "pack all --cook-twice")).runs, COUNT)
end)

check.test("a large result streams into the cache, and only if it is sound", function()
  local server <close> = servers.nginx()
  local function pack_large()
    local folder = checkout 'sku "one" { code = false, keep = "1.src", compression = "none" }'
    local result = shell.expect(0, run(folder, server.env, "pack one", 'truncate -s 65M "$2"'))
    return { result.runs, result.warnings, folder:sh "cksum build/one/game.kea; rm -r build" }
  end
  local sum = pack_large()[3]
  check.equal(pack_large(), { 0, 0, sum })
  server.folder:sh("printf X | dd bs=1 seek=60M conv=notrunc of=" .. stored(server, "cas")[1])
  check.equal(pack_large(), { 1, 1, sum })
end)

check.test("the pages of an atlas are shared", function()
  local server <close> = servers.nginx()
  local function pack_atlas()
    local folder = checkout [[
      cooker "page" { run = { "tools/cook", "{in}", "{out}" }, ext = ".page",
        env = { NOTES = vars.NOTES } }
      import "*.png" { type = "bitmap" }
      atlas "icons" { from = "*.png", cook = "page" }
      sku "art" { code = false, keep = "*.png" }]]
    folder:sh "ppmmake red 8 8 | pnmtopng > assets/red.png"
    local result = run(folder, server.env, "pack art -D NOTES=" .. shell.quote(notes.path))
    return shell.expect(0, result).runs, folder:sh "cksum build/art/game.kea"
  end
  local runs, sum = pack_atlas()
  check.equal({ runs, pack_atlas() }, { 1, 0, sum })
end)

check.test("watch fetches, and sends each edit", function()
  local server <close> = servers.nginx()
  pack(checkout(), server.env, COUNT)
  local folder = checkout()
  local log = notes.path .. "/watch.log"
  local _ <close> = servers.spawn(("KEAPACK_REMOTE=%s %s -C %s watch all --explain"):format(
    server.url, shell.quote(shell.keapack), shell.quote(folder.path)), log)
  servers.await({ "grep", "-q", "6 hits, 0 misses", log }, log)
  folder:write { ["assets/1.src"] = "an edit" }
  servers.await({ "grep", "-q", "0 hits, 1 miss, 1 stored", log }, log)
  check.equal(run(checkout(nil, { ["assets/1.src"] = "an edit" }), server.env, "pack all").runs, 0)
end)

check.test("the editor's build fetches", function()
  local server <close> = servers.nginx()
  pack(checkout(), server.env, COUNT)
  local folder = checkout()
  notes:write { runs = "" }
  local editor <close> = Editor.start(folder, nil, "env KEAPACK_REMOTE=" .. server.url)
  check.equal({ editor:build("all").phase, notes:read "runs" }, { "done", "" })
end)
