local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.small_game"
local shell = require "support.shell"

check.test("what is installed works once the checkout is gone", function()
  -- A copy has a build folder of its own, so this disturbs no other test.
  local checkout, home = Folder.new(), Folder.new()
  checkout:sh(("tar -C %s -c base deps lua mapparse packager runtime scripts build.ninja.in"
    .. " | tar -x"):format(shell.quote(shell.root)))
  checkout:sh "sed -i 's/^release = .*/release = -O0 -fPIC/' build.ninja.in" -- for speed
  home:sh { checkout.path .. "/scripts/install", "my tools" }
  checkout:sh({ "scripts/install", "/opt/kea" }, { DESTDIR = home.path .. "/stage" })
  shell.must { "rm", "-r", checkout.path }
  check.equal(shell.lines(home:sh "cd stage/opt/kea && find * -type f | LC_ALL=C sort"),
    { "bin/keapack", "include/kea.h", "lib/libkea.a", "lib/pkgconfig/kea.pc" })
  check.contains(home:read "stage/opt/kea/lib/pkgconfig/kea.pc", "prefix=/opt/kea\n")

  local prefix = home.path .. "/my tools"
  local env = { PATH = prefix .. "/bin:/usr/bin:/bin",
                PKG_CONFIG_PATH = prefix .. "/lib/pkgconfig" }
  local folder = game.new()
  folder:sh("keapack init && keapack build && keapack ids -o ids", env)
  folder:sh('eval "cc -Iids src/main.c ids/assets_0.c $(pkg-config --cflags --libs kea)"', env)
  check.equal(folder:sh "./a.out build/master/*.kea", "alpha")
end)
