-- Who may talk to the editor, and what it will read and write for them.
local check = require "support.check"
local Folder = require "support.folder"
local project = require "store.project"
local Server = require "editor.server"

local TAG = { action = "tag set", tags = { "k=v" }, assets = { "a.txt" } }

local function files_of(folder)
  return folder:sh "find . -type f ! -name .said ! -name .body ! -path './build/.*' | sort"
end

check.test("every request needs the token, the host and the origin of the editor", function()
  local folder = project()
  local server <close> = Server.start(folder)
  local origin, port, token = server.address:match "^(http://127%.0%.0%.1:(%d+))/(%x+)/$"
  check.equal(#token, 32)
  local near = token:sub(1, -2) .. (token:sub(-1) == "0" and "1" or "0")
  for _, path in ipairs { "/", "/state", "/" .. token, "/" .. near .. "/state",
    "/state?" .. token } do
    local status, body = Server.curl(origin .. path)
    check.equal(status, 403, path)
    check.lacks(body, token)
  end
  for _, header in ipairs {
    "Host: other.example:" .. port, "Host: 127.0.0.1", "Host: localhost:1", "Origin: null",
    "Host: localhost:" .. port .. ".other.example", "Origin: http://other.example",
    "Origin: http://127.0.0.1:1", "Origin: " .. origin .. "0",
  } do
    check.equal(server:send("catalog", nil, "-H", header), 403, header)
    check.equal(server:send("edit", TAG, "-H", header), 403, header)
  end
  check.equal(server:send("state", nil, "-0", "-H", "Host:"), 403)
  server:refuses(405, "quit")
  check.equal(folder:has "assets.kesa", false)
  check.equal(server:send("edit", TAG, "-H", "Origin: " .. origin), 200)
  check.equal(server:send("state", nil, "-H", "Host: localhost:" .. port), 200)

  local listening = folder:sh(("grep -h ':%04X 0*:0000 0A' /proc/net/tcp*"):format(port))
  check.equal(listening:match "^ *%d+: (%x+):[^\n]*\n$", "0100007F")
  check.contains(folder:fails("edit", "--no-browser", "--port", port), "cannot listen", "--port")
  local other <close> = Server.start(folder)
  check.lacks(other.address, token)
end)

check.test("the browser is given an address that works only once", function()
  local folder = project("", { ["bin/xdg-open"] = '#!/bin/sh\necho "$1" > opened\n' })
  folder:sh "chmod +x bin/xdg-open && mkfifo opened"
  local server <close> = Server.start(folder, "", 'env PATH="$PWD/bin:$PATH"')
  local first = folder:read("opened"):match "%S+"
  check.lacks(first, server.address)
  local status, _, headers = Server.curl(first)
  check.equal(status, 303)
  check.contains(headers, "Location: " .. server.address)
  check.equal(Server.curl(first), 403)
end)

check.test("only assets are read, and only as text or pictures", function()
  local folder = project("", {
    ["secret.txt"] = "secret", ["assets/.hidden"] = "secret",
    ["assets/p.html"] = "<script>x</script>",
    ["assets/s.svg"] = "<svg><script>x</script></svg>", ['assets/<b> "é&.txt'] = "odd",
  })
  local server <close> = Server.start(folder)
  for _, path in ipairs { "text", "picture", "thumbnail", "sound", "world", "asset",
    "references" } do
    for _, name in ipairs { "../secret.txt", folder.path .. "/secret.txt", ".hidden" } do
      server:refuses(404, path .. "?name=" .. Server.escape(name))
    end
  end
  server:refuses(404, "../secret.txt")
  server:refuses(400, "text?name=a.txt%00x")
  check.equal(server:about("text", '<b> "é&.txt').text, "odd")
  server:refuses(422, "picture?name=p.html")
  for path, type in pairs { ["text?name=p.html"] = "application/json",
                            ["picture?name=s.svg"] = "image/svg+xml" } do
    check.contains(select(3, server:send(path)), "Content-Type: " .. type, "nosniff",
      "Content-Security-Policy: sandbox; default-src 'none'")
  end
end)

check.test("a file is added only as a new asset", function()
  local folder = Folder.new {
    ["keapack.lua"] = 'project { name = "g", assets = ".", ignore = "*.psd" }', ["a.txt"] = "a",
  }
  local server <close> = Server.start(folder)
  local before = files_of(folder)
  for _, name in ipairs { "../x", "d/../../x", "..\\x", ".git/hooks/x", "d/.x", "x.psd", "x.kea",
    "",
                          "a\nb", "build/x", "assets.kesa", "tags.ket", ("x"):rep(1025) } do
    server:refuses(400, "upload?name=" .. Server.escape(name), "new")
  end
  for _, name in ipairs { "a.txt", "A.TXT", "keapack.lua", "a.txt/x" } do
    server:refuses(409, "upload?name=" .. Server.escape(name), "new")
  end
  for _, to in ipairs { "../x", ".x", "keapack.lua", "build/x" } do
    server:refuses(409, "edit", { action = "mv", from = { "a.txt" }, to = to })
  end
  check.equal(files_of(folder), before)
  check.equal(folder:read "a.txt", "a")
end)

check.test("requests that are too large or malformed change nothing", function()
  local folder = project()
  local server <close> = Server.start(folder)
  local before, limits = files_of(folder), server:ask("state").limits
  for path, limit in pairs { edit = limits.request, ["upload?name=n"] = limits.upload } do
    local status, body = server:send(path, "x", "-H", "Content-Length: " .. limit + 1)
    check.equal(status, 413)
    check.contains(body, "past the limit")
  end
  check.equal(server:send("edit", (" "):rep(limits.request + 1), "-H",
    "Transfer-Encoding: chunked"), 413)
  check.equal(server:send("state", nil, "-H", "X: " .. ("x"):rep(70000)), 431)
  for _, body in ipairs { "{", "[]", "{}", ("["):rep(9999), '{"action":"mv"}', '{"action":"x"}',
                          '{"action":"rm","assets":[1]}', '{"action":"rm","assets":["\\u0000"]}',
                          '{"action":"tag rename","tags":["a"]}' } do
    server:refuses(400, "edit", body)
  end
  server:refuses(409, "edit",
    { action = "tag set", tags = { "k=a\nasset b" }, assets = { "a.txt" } })
  server:refuses(409, "build", { sku = "--help" })
  server:refuses(400, "thumbnail?name=a.txt&side=99999")
  -- This upload breaks off.
  server:send("upload?name=n", "x", "-H", "Content-Length: 2", "-m", "0.2")
  folder:sh "timeout 20 sh -c 'while ls -A assets | grep -q ^[.]; do sleep 0.05; done'"
  check.equal(files_of(folder), before)
end)
