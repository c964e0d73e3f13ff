-- A library that holds IDs is found wherever the loader or a launch script would find it.
local check = require "support.check"
local shell = require "support.shell"
local game = require "support.small_game"

local folder = game.new('sku "s" {}', {
  ["engine.c"] = '#include "assets.h"\nconst void *b(void) { return &FILE_B_TXT; }\n',
  ["main.c"] = [[#include "assets.h"
    const void *b(void);
    int main(void) { return b() == (const void *)&FILE_A_TXT; }]],
  ["empty.c"] = "int empty;",
})
folder:ok("ids", "-o", ".")
folder:sh [[gcc -fPIC -ffunction-sections -fdata-sections -c assets_0.c engine.c main.c &&
            gcc -shared -Wl,--gc-sections engine.o assets_0.o -o libengine.so]]

for index, case in ipairs {
  { run_path = "$ORIGIN/x/y/$LIB", at = "bin/x/y/lib64" },
  { run_path = "${ORIGIN}/x/on-${PLATFORM}", at = "bin/x/on-x86_64" },
  { run_path = "$ORIGIN/x/y", at = "bin/x/y/glibc-hwcaps/x86-64-v3" },
  { run_path = "$ORIGIN/x/arm:$ORIGIN/x/y", at = "bin/x/y", other_machine = "bin/x/arm" },
  { run_path = "$ORIGIN", at = "bin/engine" },
  { run_path = "$ORIGIN", at = "lib/linux/x64" },
} do
  check.test(case.at .. " with the run path " .. case.run_path, function()
    local root = "games/" .. index .. "/"
    local program, library = root .. "bin/game", root .. case.at .. "/libengine.so"
    folder:sh { "install", "-D", "libengine.so", library }
    folder:sh { "mkdir", "-p", root .. "bin" }
    folder:sh { "gcc", "main.o", "assets_0.o", "-L.", "-lengine", "-o", program,
      "-Wl,--gc-sections,-rpath," .. case.run_path }
    if case.other_machine then
      folder:sh { "mkdir", "-p", root .. case.other_machine }
      folder:sh { "clang-19", "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-nostdlib", "-shared",
        "empty.c", "-o", root .. case.other_machine .. "/libengine.so" }
    end
    check.contains(folder:fails("pack", "s", "--exe", program), "add --exe", library)
    folder:ok("pack", "s", "--exe", program, "--exe", library)
    check.equal(folder:lines("ls", "build/s/g.kea"), { "a.txt", "b.txt" })
  end)
end

check.test("a DLL to which an export is forwarded, beside the program or on PATH", function()
  folder:sh [[clang-19 --target=x86_64-pc-windows-msvc -ffreestanding -ffunction-sections \
                -fdata-sections -c assets_0.c engine.c main.c empty.c &&
    lld-link-19 /dll /noentry /opt:ref /export:b engine.o assets_0.o /out:Engine.dll &&
    lld-link-19 /dll /noentry /export:b=engine.b empty.o /out:api.dll &&
    lld-link-19 /entry:main /subsystem:console /opt:ref main.o assets_0.o api.lib /out:game.exe]]
  check.contains(folder:fails("pack", "s", "--exe", "game.exe"), "add --exe Engine.dll")
  folder:ok("pack", "s", "--exe", "game.exe", "--exe", "Engine.dll")
  check.equal(folder:lines("ls", "build/s/g.kea"), { "a.txt", "b.txt" })

  -- On Windows it is also sought on PATH, but not in the system's own folder.
  folder:sh "mkdir -p 'far/sdk/a;b' && mv Engine.dll 'far/sdk/a;b'"
  if shell.wine then
    local far = ('"Z:%s/far/sdk/a;b"'):format(folder.path):gsub("/", "\\")
    local result = shell.run({ shell.keapack, "pack", "s", "--exe", "game.exe" },
      { dir = folder.path, env = { WINEPATH = [[C:\absent;]] .. far } })
    return check.contains(shell.expect(1, result).err, "add --exe Z:/", "/far/sdk/a;b/Engine.dll")
  end
  local function pack(system)
    return shell.run({ shell.keapack, "pack", "s", "--exe", "game.exe" }, { dir = folder.path,
      env = { SystemRoot = system, PATH = [[C:\absent;;"far\sdk\a;b\";]] } })
  end
  for _, system in ipairs { [[C:\Windows]], [[far\sd]] } do
    check.contains(shell.expect(1, pack(system)).err, "add --exe far/sdk/a;b/Engine.dll")
  end
  shell.expect(0, pack [[FAR\SDK]])
end)
