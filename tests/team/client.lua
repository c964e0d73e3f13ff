-- A small project as a client of a team's cache. Its cooker only copies.
local Folder = require "support.folder"
local check = require "support.check"
local game = require "support.game"
local json = require "dkjson"
local shell = require "support.shell"

local Client = {}
Client.__index = Client

local function noise(size, seed)
  math.randomseed(seed)
  local words = {}
  for index = 1, size // 8 do words[index] = ("<i8"):pack(math.random(0)) end
  return table.concat(words)
end

-- Options: `count` assets of `size` bytes, the cooker's `run` as Lua, and the `program` to test.
function Client.new(options)
  options = options or {}
  local assets = {}
  for index = 1, options.count or 3 do
    assets[index .. ".bin"] = noise(options.size or 80000, index)
  end
  local folder = game.new(assets, ([[
    cooker "copy" { run = { %s } }
    import "**" { cook = "copy" }
    sku "all" { code = false, keep = "**", compression = "none" }
  ]]):format(options.run or '"tools/cp", "{in}", "{out}"'))
  folder:sh "install -D /bin/cp tools/cp"
  return setmetatable({ folder = folder, assets = assets,
    command = options.program or { shell.keapack } }, Client)
end

-- Packs with an empty local cache. Returns { status, out, err }.
function Client:run(env)
  self.folder:sh "rm -rf build"
  local all = { no_proxy = "*", HOME = self.folder.path, KEAPACK_CACHE = "build/cache",
    SSL_CERT_FILE = "", CURL_CA_BUNDLE = "" }
  for name, value in pairs(env) do all[name] = value end
  local command = { "timeout", "60", table.unpack(self.command) }
  table.move({ "pack", "all", "--json", "--explain" }, 1, 4, #command + 1, command)
  return shell.run(command, { dir = self.folder.path, env = all })
end

-- The pack must be right, whatever the server does. There must be one warning with the text of
-- `warning`, or none. Returns how many assets were cooked here, and all that keapack printed.
function Client:pack(env, warning)
  local result = shell.expect(0, self:run(env))
  local pack = self.folder:read "build/all/game.kea"
  for name, bytes in pairs(self.assets) do
    assert(pack:find(bytes:sub(1, 64), 1, true) and pack:find(bytes, 1, true), name .. " is wrong")
  end
  check.equal(select(2, result.err:gsub("warning", "")), warning and 1 or 0, result.err)
  check.contains(result.err, warning or "")
  local cooked = 0
  for _, item in ipairs(json.decode(result.out).work) do
    if item.work == "cooked" then cooked = cooked + 1 end
  end
  return cooked, result.out .. result.err
end

-- Makes an authority, and a certificate that it signed for localhost and cache.test. Returns the
-- authority's file, and the lines with which nginx serves TLS on that port.
function Client.certificate(port)
  local folder = Folder.new()
  local new = "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
  folder:sh(new .. "-subj /CN=studio-$$ -keyout ca.key -out ca.pem && " .. new
    .. "-subj /CN=localhost -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key "
    .. "-addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,DNS:cache.test")
  return folder.path .. "/ca.pem", ([[listen 127.0.0.1:%s ssl;
    ssl_certificate %s/cert.pem; ssl_certificate_key %s/key.pem;
  ]]):format(port, folder.path, folder.path)
end

return Client
