-- keapack built with ThreadSanitizer, on enough work to keep four threads busy.
local check = require "support.check"
local media = require "types.media"
local shell = require "support.shell"
local studio = require "cache.studio"

local function wav(samples)
  return "RIFF" .. ("<s4"):pack("WAVEfmt " .. ("<I4I2I2I4I4I2I2"):pack(16, 1, 1, 8000, 16000, 2, 16)
    .. "data" .. ("<s4"):pack(samples))
end

check.test("no data race, cold or warm", function()
  local assets = {}
  for n = 1, 140 do assets[("props/%d/%d.ref"):format(n % 7, n)] = "weak " .. n end
  for n = 1, 2 do
    assets["props/large" .. n] = studio.noise(150000, n) .. ("text "):rep(30000)
    assets["props/" .. n .. ".wav"] = wav(studio.noise(140000, n))
    assets["props/" .. n .. ".tga"] = media.sheet(24, 24 + 4 * n)
  end
  local folder = studio.new(assets)
  studio.edit(folder, "assets/main.ref", "props/*", "props/**")
  studio.edit(folder, "keapack.lua", 'sku "twin" { inherits = "all" }', [[
    cooker "copy" { run = { "cp", "{in}", "{out}" }, ext = ".ref", reads = "one.txt" }
    import "props/1/*" { cook = { "copy", "copy" } }
    import "props/*.wav" { type = "sound" }
    import "props/*.tga" { type = "tileset", cut = { 4, 4 } }
    sku "twin" { inherits = "all", compression = "zstd" }]])
  local function run(...)
    local result = shell.run({ shell.root .. "/build/threaded/keapack", "-j", "4", ... },
      { dir = folder.path, env = { TSAN_OPTIONS = "exitcode=99" } })
    if result.err:find "FATAL: ThreadSanitizer" then
      check.skip("ThreadSanitizer cannot start here: " .. result.err)
    end
    shell.expect(0, result)
  end
  run("pack", "all")
  run("pack", "all")
  run("pack", "twin")
  folder:write { ["assets/one.txt"] = "changed" }:sh "find assets -type f -exec touch {} +"
  run("pack", "all")
  run("pack", "twin")
  run("report", "-o", "report.html")
  run("verify", studio.pack)
  check.equal(folder:read(studio.pack) == studio.cold(folder), true)
end)

check.test("no data race in stopping a runaway scanner", function()
  local folder = media.project({ a = "fine", b = "bad" },
    'scanner("*", function(text) while text == "bad" do local _ = {} end end)')
  local result = shell.run({ shell.root .. "/build/threaded/keapack", "-j", "4", "pack", "all" },
    { dir = folder.path, env = { KEAPACK_LUA_SECONDS = "0.2" } })
  if result.err:find "FATAL: ThreadSanitizer" then
    check.skip "ThreadSanitizer cannot start here"
  end
  check.contains(result.err, "while reading assets/b", "processor time")
  check.lacks(result.err, "ThreadSanitizer")
end)
