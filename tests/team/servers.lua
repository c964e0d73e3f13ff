-- Real servers on loopback. Keep one in a `<close>` variable, and it stops with its test.
local Folder = require "support.folder"
local check = require "support.check"
local conda = require "matrix.conda"
local shell = require "support.shell"

local servers = {}

-- That many different ports, or one.
function servers.free_port(count)
  return table.unpack(shell.lines(shell.must { "/usr/bin/python3", "-ISc", [[
import socket, sys
for each in [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]:
    print(each.getsockname()[1])
]], count or 1 }))
end

-- Runs a line for the shell in the background, until the file that this returns is closed. That
-- also happens if the test is killed.
function servers.spawn(command, log, signal)
  return assert(io.popen(("exec >>%s 2>&1; %s & cat; kill -%s $!; wait"):format(shell.quote(log),
    command, signal or "TERM"), "w"))
end

-- Waits until the command succeeds. `log` is the file to show if it never does.
function servers.await(command, log)
  local deadline = os.time() + 60
  while shell.run(command).status ~= 0 do
    if os.time() > deadline then error("the server did not start:\n" .. shell.read(log), 2) end
    shell.must "sleep 0.1"
  end
end

local Server = {}
Server.__index = Server

function Server:start()
  local log = self.folder.path .. "/server.log"
  self.process = servers.spawn(self.command, log, self.signal)
  local is_up, problem = pcall(servers.await, self.probe, log)
  if not is_up then
    self:stop()
    error(problem, 0)
  end
  return self
end

function Server:stop()
  if self.process then self.process:close() end
  self.process = nil
  for _, path in ipairs(self.sockets or {}) do os.remove(path) end
end
Server.__close = Server.stop

local CURL = "curl -q --silent --noproxy '*' --max-time 5 "

local NGINX = [[
daemon off; master_process off; pid nginx.pid; events {}
http {
  log_format short '$request_method $uri $status $request_length $bytes_sent $connection';
  access_log requests.log short;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
  uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {
    listen 127.0.0.1:%s; root www;
    dav_methods PUT; create_full_put_path on; client_max_body_size 0;
    location = /ready { access_log off; }
    %s
  }
}
]]

-- `options.config` is more lines for its `server` block. The result has `url`, `port`, `env` for
-- keapack, and a `folder` in which the objects are below www/team.
function servers.nginx(options)
  local port = servers.free_port()
  local folder = Folder.new {
    ["nginx.conf"] = NGINX:format(port, options and options.config or ""), ["www/ready"] = "",
  }
  local url = ("http://127.0.0.1:%s/team"):format(port)
  return setmetatable({
    folder = folder, port = port, url = url, env = { KEAPACK_REMOTE = url },
    command = ("/usr/sbin/nginx -e stderr -c nginx.conf -p %s"):format(shell.quote(folder.path)),
    probe = CURL .. ("http://127.0.0.1:%s/ready"):format(port),
  }, Server):start()
end

-- The requests that nginx has answered since the last call.
function Server:requests()
  local list = {}
  for line in self.folder:read("requests.log"):gmatch "[^\n]+" do
    local method, path, status, received, sent, connection = line:match(("(%S+) ?"):rep(6))
    list[#list + 1] = { method = method, path = path, status = tonumber(status),
      received = tonumber(received), sent = tonumber(sent), connection = connection }
  end
  self.folder:write { ["requests.log"] = "" }
  return list
end

local IDENTITIES = [[
{ "identities": [ { "name": "test", "actions": [ "Admin", "Read", "Write" ],
  "credentials": [ { "accessKey": "test-key", "secretKey": "test-secret" } ] } ] }
]]

-- SeaweedFS, with one bucket. The result has `url`, `port` and `env`.
function servers.s3()
  if not conda.has "seaweedfs" then check.skip "SeaweedFS needs micromamba" end
  local folder = Folder.new { ["identities.json"] = IDENTITIES }
  local ports = { servers.free_port(8) }
  local words = { "cd", shell.quote(folder.path), "&& exec",
    shell.quote(conda.bin "seaweedfs" .. "weed"), "server -ip=127.0.0.1 -ip.bind=127.0.0.1",
    "-master.telemetry=false -master.volumeSizeLimitMB=64 -volume.max=32 -volume.minFreeSpace=0",
    "-dir=. -s3 -s3.port.iceberg=0 -s3.config=identities.json",
    "-filer.localSocket=filer.socket -s3.localSocket=s3.socket" }
  local sockets = {}
  for index, part in ipairs { "s3", "master", "volume", "filer" } do
    words[#words + 1] = ("-%s.port=%s -%s.port.grpc=%s"):format(part, ports[index], part,
      ports[index + 4])
    sockets[index] = ("/tmp/seaweedfs-%s-grpc-%s.sock"):format(part, ports[index + 4])
  end
  local endpoint = "http://127.0.0.1:" .. ports[1]
  local put = CURL .. "--aws-sigv4 aws:amz:us-east-1:s3 --user test-key:test-secret -X PUT "
    .. "-H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "
  return setmetatable({
    folder = folder, port = ports[1], url = "s3://bucket/team", signal = "KILL", sockets = sockets,
    env = { KEAPACK_REMOTE = "s3://bucket/team", AWS_ENDPOINT_URL = endpoint,
      AWS_REGION = "us-east-1", AWS_ACCESS_KEY_ID = "test-key",
      AWS_SECRET_ACCESS_KEY = "test-secret" },
    command = table.concat(words, " "),
    -- It takes one object at once, and then no other for its first seconds.
    probe = ("put() { %s --fail \"$@\"; }; url=%s/bucket; put $url; put -d 1 $url/first && \z
      put -d 2 $url/second"):format(put, endpoint),
  }, Server):start()
end

return servers
