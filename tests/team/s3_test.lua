-- S3: a real server, and nginx for the answers that only Amazon gives.
local Client = require "team.client"
local check = require "support.check"
local servers = require "team.servers"

local function with(env, changes)
  for name, value in pairs(env) do changes[name] = changes[name] or value end
  return changes
end

check.test("SeaweedFS takes the signatures, and its refusals are explained", function()
  local server <close> = servers.s3()
  local client = Client.new { count = 2, size = 1500000 }
  local env = with(server.env, { KEAPACK_REMOTE = "s3://bucket/caf\u{e9} a+b=$" })
  check.equal(client:pack(env), 2)
  check.equal(client:pack(env), 0)
  local _, printed = client:pack(with(env, { AWS_SECRET_ACCESS_KEY = "hush" }),
    "SignatureDoesNotMatch")
  check.lacks(printed, "hush", "test-key")
  client:pack(with(env, { AWS_ACCESS_KEY_ID = "", AWS_SECRET_ACCESS_KEY = "",
    KEAPACK_REMOTE_READ_ONLY = 1 }), "denied every read")
end)

local function keys_for(server, bucket)
  return { KEAPACK_REMOTE = "s3://" .. bucket, AWS_DEFAULT_REGION = "eu-west-1",
    AWS_ENDPOINT_URL = "http://127.0.0.1:" .. server.port, AWS_ACCESS_KEY_ID = "id",
    AWS_SECRET_ACCESS_KEY = "secret", AWS_SESSION_TOKEN = "to/ken=" }
end

check.test("a missing key may be 403, and a redirect means another region", function()
  local server <close> = servers.nginx { config = [[
    location /team/ { error_page 404 = @denied; }
    location @denied { return 403 "<Error><Code>AccessDenied</Code></Error>"; }
    location /absent/ { return 404 "<Error><Code>NoSuchBucket</Code></Error>"; }
    location /moved/ { return 307 /team/; }
  ]] }
  local client = Client.new()
  check.equal(client:pack(keys_for(server, "team")), 3)
  check.equal(client:pack(keys_for(server, "team")), 0)
  client:pack(keys_for(server, "absent"), "NoSuchBucket")
  client:pack(keys_for(server, "moved"), "AWS_REGION")
end)

check.test("the region, the session's token and the body's digest are signed", function()
  local server <close> = servers.nginx { config = [[
    location /team/ {
      if ($http_x_amz_security_token != "to/ken=") { return 400; }
      if ($http_authorization !~ "/eu-west-1/s3/.*;x-amz-security-token,") { return 400; }
      set $sent "$request_method /team/cas/$http_x_amz_content_sha256 $uri";
      if ($sent ~ "^PUT (\S+) (?!\1$|/team/ac/)") { return 400; }
    }
  ]] }
  local client = Client.new()
  client:pack(keys_for(server, "team"))
  check.equal(client:pack(keys_for(server, "team")), 0)
end)
