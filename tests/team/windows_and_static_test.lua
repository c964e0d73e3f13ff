-- The two programs that hold a libcurl of their own. Each is tested once it has been built.
local Client = require "team.client"
local Folder = require "support.folder"
local check = require "support.check"
local programs = require "windows.programs"
local servers = require "team.servers"
local shell = require "support.shell"

local TRUST = [[
#include <stdio.h>
#include <windows.h>
int main(void) {
  static BYTE bytes[4096];
  DWORD size = fread(bytes, 1, sizeof bytes, fopen("ca.der", "rb"));
  HCERTSTORE store = CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0,
    CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
  return !CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, bytes, size,
    CERT_STORE_ADD_ALWAYS, NULL) || !CertCloseStore(store, 0);
}
]]

local function rebuilt(path, script)
  if not shell.exists(shell.root .. "/" .. path) then check.skip("run " .. script .. " first") end
  shell.must({ "scripts/build", path }, { dir = shell.root })
  return shell.root .. "/" .. path
end

check.test("keapack.exe shares its work, over TLS that it verifies", function()
  local wine = shell.root .. "/build/wine/"
  if not shell.exists(wine .. "keapack") then check.skip "run scripts/test-windows first" end
  rebuilt("build/windows/keapack.exe", "scripts/test-windows")
  -- Wine's services would otherwise start with keapack, and keep its output open.
  shell.run(shell.quote(wine .. "server") .. " -p5 >/dev/null 2>&1")
  shell.must(shell.quote(wine .. "run") .. " cmd /c exit >/dev/null 2>&1")
  local _ <close> = setmetatable({}, {
    __close = function() shell.run { wine .. "server", "-k" } end })

  local port = servers.free_port()
  local authority, config = Client.certificate(port)
  local server <close> = servers.nginx { config = config }
  local client = Client.new { program = { wine .. "keapack" },
    run = '"tools/copy.bat", "{in}", "{out}"' }
  client.folder:write { ["tools/copy.bat"] = "@copy /b %1 %2\r\n" }
  check.equal(client:pack(server.env), 3)
  server.folder:sh "cd www/team/cas && for name in *; do echo $name ' '$name; done | sha256sum -c"
  local url = ("https://localhost:%s/team"):format(port)
  check.equal(client:pack({ KEAPACK_REMOTE = url }, "cannot be verified"), 3)
  check.equal(client:pack { KEAPACK_REMOTE = url, SSL_CERT_FILE = programs.native(authority) }, 0)
  client:pack({ KEAPACK_REMOTE = url, SSL_CERT_FILE = programs.native(Client.certificate(port)) },
    "cannot be verified")

  -- A studio puts its authority in the system's store.
  local trust = Folder.new { ["trust.c"] = TRUST }
  trust:sh("x86_64-w64-mingw32-gcc trust.c -lcrypt32 -o trust.exe && openssl x509 -outform der \z
    -out ca.der -in " .. shell.quote(authority))
  trust:sh { wine .. "run", "trust.exe" }
  check.equal(client:pack { KEAPACK_REMOTE = url }, 0)
  client:pack({ KEAPACK_REMOTE = url:gsub("localhost", "127.0.0.1") }, "cannot be verified")
end)

check.test("the static program finds a host and its authorities on another system", function()
  local static = rebuilt("build/static/keapack", "scripts/package --static")
  local port = servers.free_port()
  local authority, config = Client.certificate(port)
  local _ <close> = servers.nginx { config = config }
  local client = Client.new { program = { static } }
  check.equal(client:pack { KEAPACK_REMOTE = ("https://localhost:%s/team"):format(port),
    SSL_CERT_FILE = authority }, 3)

  -- The project's folder becomes a system with Fedora's paths, and no library.
  if shell.run("/usr/sbin/chroot / true").status ~= 0 then check.skip "chroot is not allowed" end
  client.folder:write { ["etc/hosts"] = "127.0.0.1 cache.test\n",
    ["etc/nsswitch.conf"] = "hosts: resolve [UNAVAIL=return] files\n",
    ["etc/pki/tls/certs/ca-bundle.crt"] = shell.read(authority), ["tmp/empty"] = "" }
  client.folder:sh { "cp", static, "keapack" }
  client.command = { "/usr/sbin/chroot", ".", "/keapack" }
  check.equal(client:pack { KEAPACK_REMOTE = ("https://cache.test:%s/team"):format(port),
    TMPDIR = "/tmp" }, 0)
end)
