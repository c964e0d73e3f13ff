-- Real full disks, permissions and files that will not hold still.
local check = require "support.check"
local game = require "support.game"
local inject = require "faults.inject"
local shell = require "support.shell"

local PACK = "build/s/game.kea"

local function packed()
  local folder = game.new({ a = "old", ["sub/b"] = "b" },
    'sku "s" { code = false, keep = "**", compression = "none" }')
  folder:ok("pack", "s")
  return folder, folder:read(PACK)
end

-- Root without its right to override permissions meets them like anybody else.
local function unprivileged(folder, words)
  local drop = shell.must "id -u" == "0\n"
    and "setpriv --inh-caps=-all --bounding-set=-dac_override,-dac_read_search " or ""
  if shell.run(drop .. "true").status ~= 0 then check.skip "root cannot drop its rights here" end
  return shell.run(drop .. '"$KEAPACK" ' .. words, { dir = folder.path })
end

for _, case in ipairs {
  { "a read-only output folder", "a-w build/s", PACK },
  { "a read-only cache", "a-w build/.cache", "KEAPACK_CACHE" },
  { "an unreadable source", "a-r assets/a", "assets/a" },
  { "an unreadable asset folder", "a-r assets/sub", "assets/sub" },
  { "an asset folder that cannot be entered", "a-x assets/sub", "assets/sub" },
} do
  check.test(case[1] .. " is named, and the old pack stays", function()
    local folder, old = packed()
    folder:write { ["assets/a"] = "new" }:sh("chmod " .. case[2])
    local ran, result = pcall(unprivileged, folder, "pack s")
    folder:sh "chmod -R u+rwX ."
    assert(ran, result)
    check.contains(shell.expect(1, result).err, case[3], "Permission denied")
    check.equal({ folder:read(PACK), inject.litter(folder) }, { old, {} })
    folder:ok("pack", "s")
    check.equal(folder:ok("cat", PACK, "a"), "new")
  end)
end

for path, words in pairs { ["build/.cache"] = "this is the cache", ["build/s"] = PACK } do
  check.test("a full disk under " .. path .. " is named, and its room is given back", function()
    if shell.run("unshare -rm mount -t tmpfs none /tmp").status ~= 0 then
      check.skip "a small disk cannot be mounted here"
    end
    local folder, old = packed()
    folder:write { script = ([[
      set -e; mount -t tmpfs -o size=4m none PATH; "$KEAPACK" pack s > /dev/null
      head -c 3500000 /dev/zero > PATH/filler; head -c 900000 /dev/urandom > assets/big
      "$KEAPACK" pack s || echo "status $?"
      cp build/s/game.kea kept.kea; rm PATH/filler; [ "$(du -sk PATH | cut -f1)" -lt 512 ]
      "$KEAPACK" pack s > /dev/null
      "$KEAPACK" cat build/s/game.kea big | cmp - assets/big]]):gsub("PATH", path) }
    local result = shell.expect(0, shell.run("unshare -rm sh script", { dir = folder.path }))
    check.equal({ result.out, folder:read "kept.kea" }, { "status 1\n", old })
    check.contains(result.err, "No space left on device", words)
    check.equal(select(2, result.err:gsub("error:", "")), 1, result.err)
  end)
end

check.test("a source that changes after any reading spoils neither pack nor cache", function()
  local start, old = packed()
  local first, second = ("1"):rep(300000), ("2"):rep(300000)
  start:write { ["assets/a"] = first, second = second }
  for number = 1, math.maxinteger do
    local folder = inject.copy(start)
    local result = inject.pause(folder, "pack s", "read", number,
      "dd if=second of=assets/a conv=notrunc status=none", "assets/a")
    if result.status == 98 then return assert(number > 2, "too few readings were met") end
    check.contains(shell.expect(1, result).err, "assets/a", "changed while")
    check.equal(folder:read(PACK), old)
    for _, bytes in ipairs { second, first } do
      folder:write { ["assets/a"] = bytes }:ok("pack", "s")
      assert(folder:ok("cat", PACK, "a") == bytes, "the pack is stale")
    end
  end
end)

-- A round time is what FAT gives, and a second edit within two seconds would get it again.
check.test("a source is not read while its time could still come again", function()
  local folder = packed()
  local time = os.time() - 1
  folder:sh { "touch", "-d", "@" .. time, "assets/a" }
  folder:sh(inject.command('-ttt -o trace -e trace=pread64 -P "$(realpath assets/a)"', "pack s"))
  assert(tonumber(folder:read("trace"):match "^%d+") >= time + 2)
end)

check.test("FIFOs and loops of links neither hang a pack nor enter it", function()
  local folder = packed()
  local function pack() return shell.run('timeout 60 "$KEAPACK" pack s', { dir = folder.path }) end
  folder:sh "cd assets && mkfifo pipe && ln -s pipe to-pipe && ln -s .. sub/up"
  check.contains(shell.expect(0, pack()).err, "assets/to-pipe: warning", "assets/sub/up: warning")
  folder:sh "cd assets && ln -s x y && ln -s y x"
  check.contains(shell.expect(1, pack()).err, "'x', which is a link that leads nowhere")
  check.equal(folder:lines("ls", PACK), { "a", "sub/b" })
end)
