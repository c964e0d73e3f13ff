-- What keapack asks of an HTTP server, and what it does when the server misbehaves.
local Client = require "team.client"
local check = require "support.check"
local servers = require "team.servers"
local shell = require "support.shell"

local function count(requests, method, path)
  local found = 0
  for _, request in ipairs(requests) do
    if request.method == method and request.path:find(path) then found = found + 1 end
  end
  return found
end

local function at(server, path)
  return { KEAPACK_REMOTE = ("http://127.0.0.1:%s/%s"):format(server.port, path) }
end

check.test("objects are named by SHA-256, travel on kept connections, and are sent once", function()
  local server <close> = servers.nginx()
  local client = Client.new { count = 40, size = 20000 }
  check.equal(client:pack(server.env), 40)
  server.folder:sh "cd www/team/cas && for name in *; do echo $name ' '$name; done | sha256sum -c"
  local requests, connections, used = server:requests(), {}, 0
  check.equal(count(requests, "PUT", "^/team/ac/" .. ("[0-9a-f]"):rep(64) .. "$"), 40)
  for _, request in ipairs(requests) do
    used = used + (connections[request.connection] and 0 or 1)
    connections[request.connection] = true
  end
  assert(used <= #requests / 4, used .. " connections")

  server.folder:sh "rm -r www/team/ac"
  check.equal(client:pack(server.env), 40)
  check.equal(count(server:requests(), "PUT", "/cas/"), 0)
  check.equal(client:pack(server.env), 0)
end)

check.test("a damaged object or entry is replaced, and the others are still used", function()
  local server <close> = servers.nginx()
  local client = Client.new { count = 7 }
  client:pack(server.env)
  server.folder:sh [[cd www/team/cas && set -- * && truncate -s 100 $1 && truncate -s 1G $2 &&
    printf 12345678 | dd of=$3 bs=1 seek=999 conv=notrunc && rm $4]]
  check.equal(client:pack(server.env, "sent wrong bytes for cas/"), 4)
  server.folder:sh "cd www/team/ac && set -- * && cp $1 $2 && : > $3 && truncate -s 1G $4"
  check.equal(client:pack(server.env, "sent wrong bytes for ac/"), 3)
  check.equal(client:pack(server.env), 0)
end)

check.test("a server that fails its reads costs one warning", function()
  local server <close> = servers.nginx { config = [[
    location /busy/ { return 503; }
    location /locked/ { return 401; }
    location /closing/ { return 444; }
    location /portal/ { return 200 "<html>Sign in</html>"; }
    location /endless/ { try_files /huge =404; }
    location /endless-error/ { error_page 500 /huge; return 500; }
    location /circle/ { return 307 $uri; }
    location /file/ { return 302 file:///dev/null; }
    location /cut/ {
      ssi on; ssi_types *; chunked_transfer_encoding off; add_header Content-Length 9999;
      try_files /short =404;
    }
  ]] }
  server.folder:sh "truncate -s 100G www/huge && echo short > www/short"
  local client = Client.new { size = 800 }
  for path, warning in pairs {
    busy = "status 503", locked = "KEAPACK_REMOTE_TOKEN", closing = "broke off an answer",
    portal = "sent wrong bytes", endless = "sent wrong bytes", ["endless-error"] = "status 500",
    circle = "redirects too many times", file = "other than an HTTP address",
    cut = "broke off an answer",
  } do
    local env = at(server, path)
    env.KEAPACK_REMOTE_READ_ONLY = 1
    check.equal(client:pack(env, warning), 3, path)
  end
  server:stop()
  check.equal(client:pack(server.env, "cannot be reached"), 3)
end)

check.test("a server that keeps failing is asked no more", function()
  local server <close> = servers.nginx { config = "location /team/ { return 500; }" }
  Client.new { count = 60, size = 80 }:pack(server.env, "the work went on without it")
  local asked = {}
  for _, request in ipairs(server:requests()) do asked[request.path] = true end
  local total = 0
  for _ in pairs(asked) do total = total + 1 end
  assert(total < 40, total .. " names were asked for")
end)

check.test("a refused write does not stop reads", function()
  local server <close> = servers.nginx { config = [[
    location /full/ { if ($request_method = PUT) { return 507; } }
    location /guarded/ { limit_except GET { deny all; } }
    location /plain/ { dav_methods off; }
    location /small/ { client_max_body_size 1k; }
  ]] }
  Client.new { count = 2 }:pack(server.env)
  server.folder:sh "cd www && for name in full guarded plain small; do ln -s team $name; done"
  local client = Client.new()
  for path, warning in pairs { full = "free some space", guarded = "KEAPACK_REMOTE_READ_ONLY=1",
                               plain = "status 405", small = "client_max_body_size" } do
    check.equal(client:pack(at(server, path), warning), 1, path)
  end
end)

check.test("a server that trickles is given up", function()
  local server <close> = servers.nginx { config = "location /team/cas/ { limit_rate 1k; }" }
  local client = Client.new()
  client:pack(server.env)
  check.equal(client:pack(server.env, "is too slow"), 3)
end)

check.test("a server that is silent is given up", function()
  local server <close> = servers.nginx()
  local client = Client.new { count = 40, size = 80 }
  server.folder:sh "kill -STOP $(cat nginx.pid)"
  local _ <close> = setmetatable({}, {
    __close = function() server.folder:sh "kill -CONT $(cat nginx.pid)" end })
  check.equal(client:pack(server.env, "does not answer"), 40)
end)

check.test("a malformed setting is an error that shows no secret", function()
  local client = Client.new { count = 1, size = 8 }
  for _, case in ipairs {
    { "ftp://me:hush@127.0.0.1/", "not an address of a known kind" },
    { "http://me:1/hush@127.0.0.1/", "%2F" },
    { "http://127.0.0.1:hush/", "has a port" },
    { "http://127.0.0.1:1/a?key=hush", "has a query" },
    { "http://127.0.0.1:1/a/../b", "'..'" },
    { "http:///a", "no valid host" },
    { "s3://key:hush@bucket", "AWS_" },
    { "s3://bucket", "only one of", AWS_SECRET_ACCESS_KEY = "hush" },
    { "http://127.0.0.1:1", "a line break", KEAPACK_REMOTE_TOKEN = "hush\nX: y" },
    { "http://127.0.0.1:1", "set it to 1 or 0", KEAPACK_REMOTE_READ_ONLY = "yes" },
  } do
    local env = { KEAPACK_REMOTE = case[1], AWS_ENDPOINT_URL = "http://127.0.0.1:1" }
    for name, value in pairs(case) do
      if type(name) == "string" then env[name] = value end
    end
    local result = shell.expect(1, client:run(env))
    check.contains(result.out .. result.err, case[2])
    check.lacks(result.out .. result.err, "hush")
  end
end)
