-- examples/web, built with Emscripten and run in Chromium.
local Browser = require "report.browser"
local check = require "support.check"
local cmake = require "support.cmake"
local Folder = require "support.folder"
local shell = require "support.shell"

local function serve(folder)
  local server = assert(io.popen(("echo $$; exec python3 -u -m http.server 0 --bind 127.0.0.1 \z
    --directory %s 2>/dev/null"):format(shell.quote(folder.path))))
  local process, port = server:read "l", server:read "l":match "port (%d+)"
  return setmetatable({ url = "http://127.0.0.1:" .. port .. "/" }, { __close = function()
    shell.run { "kill", process }
    server:close()
  end })
end

check.test("the page fetches a compressed pack and draws its pictures", function()
  if shell.run("command -v emcc").status ~= 0 then check.skip "emscripten is not installed" end
  local folder = Folder.copy "examples/web"
  -- Only Debian's own Node looks for Emscripten's modules there by itself.
  local log = folder:sh(shell.quote(shell.keapack) .. " build 2>&1",
    { NODE_PATH = "/usr/share/nodejs" })
  check.contains(log, "build/web/web.wasm")
  check.lacks(log, "warning")
  check.equal(folder:lines("ls", "build/web/web.kea"), { "dragon.png", "sky.png" })
  local size = #folder:read "build/web/web.kea"
  assert(size < 96 * 54 * 4 / 4, "the pack is not compressed")

  local server <close> = serve(folder)
  local browser <close> = Browser.start()
  browser:visit(server.url)
  browser:expect("#status", { ("Drawn from a pack of %d bytes"):format(size) })
  local drawn = browser:evaluate [[Array.from(document.querySelector("canvas").getContext("2d")
    .getImageData(0, 0, 96, 54).data).filter((_, at) => at % 4 < 3)]]
  local expected = folder:sh [[pngtopam assets/sky.png > sky.ppm &&
    pngtopam -alphapam assets/dragon.png | pamcomp -xoff 40 -yoff 24 - sky.ppm | pamtopnm]]
  assert(string.char(table.unpack(drawn)) == expected:sub(-96 * 54 * 3), "the pixels differ")

  -- CMake makes the same pack, and a program that reads it.
  cmake.configure(folder, "-B out -G Ninja", "emcmake")
  check.lacks(folder:sh("ninja -C out 2>&1", { NODE_PATH = "/usr/share/nodejs" }), "warning")
  assert(folder:read "out/web.kea" == folder:read "build/web/web.kea", "the packs differ")
  folder:sh "rm -r build"
  browser:visit(server.url .. "out/")
  browser:expect("#status", { ("Drawn from a pack of %d bytes"):format(size) })
  check.equal(browser:errors(), {})
  if os.getenv "SCREENSHOT" then browser:screenshot(os.getenv "SCREENSHOT") end
end)
