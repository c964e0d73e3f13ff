-- Certificates, and where credentials may go.
local Client = require "team.client"
local check = require "support.check"
local servers = require "team.servers"

check.test("a certificate must be signed by a known authority, for that host", function()
  local port = servers.free_port()
  local authority, config = Client.certificate(port)
  local server <close> = servers.nginx { config = config }
  local client, url = Client.new(), ("https://localhost:%s/team"):format(port)
  client:pack({ KEAPACK_REMOTE = url }, "SSL_CERT_FILE")
  client:pack({ KEAPACK_REMOTE = url:gsub("localhost", "127.0.0.1"), SSL_CERT_FILE = authority },
    "cannot be verified")
  check.equal(server:requests(), {})
  check.equal(client:pack { KEAPACK_REMOTE = url, SSL_CERT_FILE = authority }, 3)
  check.equal(client:pack { KEAPACK_REMOTE = url, CURL_CA_BUNDLE = authority }, 0)
end)

check.test("a redirect from https to http is not followed", function()
  local port, plain = servers.free_port(2)
  local authority, config = Client.certificate(port)
  local server <close> = servers.nginx { config = config .. ([[
    listen 127.0.0.1:%s;
    location /team/ { return 307 http://localhost:%s/plain$uri; }
  ]]):format(plain, plain) }
  Client.new():pack({ KEAPACK_REMOTE = ("https://localhost:%s/team"):format(port),
    SSL_CERT_FILE = authority, KEAPACK_REMOTE_TOKEN = "hush" }, "from https to http")
  for _, request in ipairs(server:requests()) do check.equal(request.status, 307) end
end)

-- /team wants the credentials, and /open refuses any.
local GUARDED = [[
  listen 127.0.0.1:PORT; listen 127.0.0.2:PORT; listen 127.0.0.1:OTHER;
  location /team/ {
    if ($http_authorization !~ "^(Bearer hush|Basic bWU6aHVzaEAx)$") { return 401; }
  }
  location /open/ { if ($http_authorization) { return 418; } }
  location ~ ^/same/(.*) { absolute_redirect off; return 307 /team/$1; }
  location ~ ^/host/(.*) { return 307 http://127.0.0.2:PORT/open/$1; }
  location ~ ^/port/(.*) { return 308 http://127.0.0.1:OTHER/open/$1; }
]]

for _, way in ipairs {
  { "a token", token = "hush" },
  { "a password in the address", user = "me:hush%401@" },
  { ".netrc", netrc = "default login me password hush@1\n" },
} do
  check.test(way[1] .. " follows a redirect only to the same host and port", function()
    local port, other = servers.free_port(2)
    local _ <close> = servers.nginx { config = GUARDED:gsub("%u+", { PORT = port, OTHER = other }) }
    local client = Client.new { count = 1 }
    client.folder:write { [".netrc"] = way.netrc }
    local function pack(path, warning)
      local cooked, printed = client:pack({ KEAPACK_REMOTE_TOKEN = way.token,
        KEAPACK_REMOTE = ("http://%s127.0.0.1:%s/%s"):format(way.user or "", port, path) }, warning)
      check.lacks(printed, "hush")
      return cooked
    end
    pack "same"
    check.equal(pack "team", 0)
    pack "host"
    check.equal(pack "port", 0)
    pack("open", "status 418")
  end)
end
