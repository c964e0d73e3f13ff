-- The editor's full-size views in Chromium: what they draw, and what they write.
local Browser = require "report.browser"
local check = require "support.check"
local Folder = require "support.folder"
local json = require "dkjson"
local media = require "types.media"
local Server = require "editor.server"
local shell = require "support.shell"

local keys = Browser.keys
local MARKUP = "<script>document.title = 'ran'</script>"
local SVG = [[<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">%s</svg>]]

-- Maps of 3 x 2 cells. Between them, their tiles have every flip and turn.
local MAPS = {
  orthogonal = 'orientation="orthogonal" renderorder="left-up" tilewidth="6" tileheight="6"',
  isometric = 'orientation="isometric" tilewidth="8" tileheight="4"',
  staggered = 'orientation="staggered" staggeraxis="y" staggerindex="odd" tilewidth="8" '
    .. 'tileheight="4"',
  hexagonal = 'orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="4" '
    .. 'tilewidth="8" tileheight="8"',
}

local function map(name)
  local swap = name == "hexagonal" and 0 or 0x20000000
  local cells = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 1, 2 | 0x80000000, 0, 0, 3 | 0x40000000, 4 | swap, 0, 0, 5 | swap | 0x80000000,
    6 | swap | 0xc0000000, 0, 0, 0, 0, 0 }
  return ([[<map %s width="4" height="8">
    <tileset firstgid="1" name="t" tilewidth="8" tileheight="8">
      <image source="tiles.png"/></tileset>
    <imagelayer name="sky" offsetx="20" offsety="2"><image source="sky.png"/></imagelayer>
    <layer name="floor" width="4" height="8"><data encoding="csv">%s</data></layer>
    <objectgroup name="things">
      <object id="1" gid="2" x="8" y="12" width="8" height="8"/></objectgroup>
    </map>]]):format(MAPS[name], table.concat(cells, ","))
end

-- As media.sheet, in a format that Tiled reads.
local function png(width, height)
  local header = "P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"
  return Folder.new { pam = header:format(width, height) .. media.area(0, 0, width, height) }
    :sh "pamtopng pam"
end

-- A second at 8 kHz, silent in its first half.
local function wav()
  local samples = ("\0\0"):rep(4000) .. ("<i2i2"):pack(30000, -30000):rep(2000)
  return ("<c4I4c8I4I2I2I4I4I2I2c4s4"):pack("RIFF", 36 + #samples, "WAVEfmt ", 16, 1, 1, 8000,
    16000, 2, 16, "data", samples)
end

local function project()
  local frames = {}
  for at = 0, 2 do
    frames[at + 1] = { filename = "f" .. at, duration = 40,
      frame = { x = at * 4, y = 0, w = 4, h = 4 } }
  end
  local assets = {
    ["sheet.tga"] = media.sheet(42, 30), ["hero.tga"] = media.sheet(16, 20),
    ["tiles.png"] = png(24, 16), ["sky.png"] = png(4, 3),
    ["run.tga"] = media.sheet(12, 4), ["hum.wav"] = wav(), ["torn.png"] = "\137PNG\r\n\26\n",
    ["run.json"] = json.encode { frames = frames,
      meta = { frameTags = { { name = "back", from = 0, to = 2, direction = "reverse" } } } },
    ["page.html"] = MARKUP .. "\r\nend\r\n", ["mark.svg"] = SVG:format(MARKUP),
  }
  for name in pairs(MAPS) do assets[name .. ".tmx"] = map(name) end
  return media.project(assets, [[
    import "run.tga" { type = "spritesheet", frames = true, animations = true }
    import "*.tmx" { type = "sswm" }]])
end

local function open(browser, name, selector)
  browser:go(("#open=%s&asset=%s"):format(Server.escape(name), Server.escape(name)))
  browser:wait("document.querySelector('#viewer h2 .name')?.title === arguments[0]", name)
  browser:find("#viewer " .. (selector or ".drawing"))
end

-- Where a pixel of the picture is in the window.
local SPOT = [[(x, y) => {
  const box = document.querySelector("#viewer .surface").getBoundingClientRect();
  const scale = box.width / parseInt(document.querySelector(".zoom-bar small").textContent);
  return [box.left + x * scale, box.top + y * scale].map(Math.round);
}]]

local PIXEL = ([[(x, y) => {
  const canvas = document.querySelector("#viewer .drawing"), box = canvas.getBoundingClientRect();
  const [left, top] = (%s)(x + 0.5, y + 0.5);
  return [...canvas.getContext("2d").getImageData(left - box.left, top - box.top, 1, 1).data];
}]]):format(SPOT)

local function pixel(browser, x, y)
  return browser:evaluate(("(%s)(%d, %d)"):format(PIXEL, x, y))
end

-- Presses at the first point of the window and lets go at the last, perhaps with a key held.
local function sweep(browser, from, to, key)
  local function move(at) return { type = "pointerMove", x = at[1], y = at[2] } end
  local sources = { { type = "pointer", id = "mouse", actions = { move(from),
    { type = "pointerDown", button = 0 }, move(to), { type = "pointerUp", button = 0 } } } }
  sources[2] = key
    and { type = "key", id = "keys", actions = { { type = "keyDown", value = key } } }
  browser:request("POST", "/actions", { actions = sources })
  if key then browser:request("DELETE", "/actions") end
end

local function spot(browser, x, y)
  return browser:evaluate(("(%s)(%s, %s)"):format(SPOT, x, y))
end

local function click_at(browser, x, y, key)
  local at = spot(browser, x, y)
  sweep(browser, at, at, key)
end

local function type_into(browser, key, text)
  browser:click(("#viewer [data-key=%s]"):format(key))
  browser:chord(keys.control, "a")
  browser:press(text)
end

local function selected(browser)
  return browser:evaluate "selectedAssets().map(({ name }) => name.split('#').pop()).join(' ')"
end

-- Waits for the edit that `act` makes, and then for the view to be built anew.
local function expect_record(browser, folder, line, act)
  browser:evaluate "void (window.old = document.querySelector('.preview > .toolbar'))"
  act()
  browser:wait "!old.isConnected"
  check.contains(folder:read "assets.kesa", "asset " .. line .. "\n")
end

local function cut_a_sheet(browser, folder)
  open(browser, "sheet.tga")
  check.equal(pixel(browser, 30, 7), { 30, 7, 7, 255 })
  browser:click "[data-key=tool-Cut]"
  sweep(browser, spot(browser, 1, 1), spot(browser, 10, 9))
  browser:expect(".readout",
    { "4 × 3 = 12 cells, leaving 2 px at the right and 3 px at the bottom" })
  check.equal(browser:evaluate "document.querySelector('[data-key=cut-apply]').disabled", true)
  browser:press(keys.left .. keys.left .. keys.up)
  type_into(browser, "cut-margin", "2")
  type_into(browser, "cut-spacing", "1")
  browser:expect(".readout", { "4 × 3 = 12 cells, leaving 2 px at the right" })
  check.equal(pixel(browser, 7, 7), { 7, 7, 7, 255 })
  assert(pixel(browser, 10, 7)[3] > 7 and pixel(browser, 39, 7)[1] > 100, "gap and rest are marked")
  check.equal(folder:has "assets.kesa", false)
  browser:click "[data-key=cut-crop]"
  expect_record(browser, folder, "sheet.tga type=spritesheet cut=8x8 margin=2 spacing=1 crop=true",
    function() browser:click "[data-key=cut-apply]" end)
  browser:expect("#viewer [role=status]", { "12 cells" })
  check.equal(#folder:lines("find", "sheet.tga#*"), 12)
end

local function select_cells(browser, folder)
  sweep(browser, spot(browser, 14, 5), spot(browser, 23, 14))
  check.equal(selected(browser), "1 2 5 6")
  assert(pixel(browser, 15, 7)[2] > 50 and pixel(browser, 7, 7)[2] == 7, "the selection is marked")
  for _, left in ipairs { 20, 11 } do
    browser:wait([[document.querySelector(".player canvas")?.getContext("2d")
      .getImageData(0, 0, 1, 1).data[0] === arguments[0] ]], left)
  end
  click_at(browser, 23, 5, keys.control)
  click_at(browser, 33, 23, keys.control)
  check.equal(selected(browser), "1 5 6 11")
  click_at(browser, 33, 5)
  click_at(browser, 14, 14, keys.shift)
  check.equal(selected(browser), "3 4 5")
  browser:chord(keys.control, "a")
  browser:expect("#viewer [role=status]", { "12 of 12 cells" })
  browser:press(keys.home .. keys.down)
  browser:chord(keys.shift, keys.right)
  browser:chord(keys.control, keys.down)
  browser:press " "
  check.equal(selected(browser), "4 5 9")
  browser:find "#inspector section[data-title=Tags] input"
  browser:press "t"
  browser:wait "document.activeElement.matches('#inspector input')"
  browser:press("ground=lava" .. keys.enter)
  browser:wait "catalog.byName.get('sheet.tga#9').tags.length"
  check.equal(folder:lines("find", "--tag", "ground=lava"),
    { "sheet.tga#4", "sheet.tga#5", "sheet.tga#9" })
  browser:find "#inspector [data-key=forget]"
  check.equal(browser:texts "[data-option=type] button", {})
end

local function align(browser, folder)
  browser:click "[data-key=tool-Align]"
  expect_record(browser, folder, "sheet.tga#9 align=0.25,0.75 tag:ground=lava",
    function() click_at(browser, 13.2, 16.8) end)
  check.lacks(folder:read "assets.kesa", "#6")

  open(browser, "hero.tga")
  browser:press "-"
  browser:click "[data-key=tool-Align]"
  expect_record(browser, folder, "hero.tga type=bitmap align=0.25,0.5",
    function() click_at(browser, 4, 10) end)
  browser:expect(".zoom-bar button.small", { "800%" })
  expect_record(browser, folder, "hero.tga type=bitmap align=0.3125,0.45",
    function() browser:press(keys.right .. keys.up .. keys.enter) end)
  expect_record(browser, folder, "hero.tga type=bitmap align=0.3125,-0.1",
    function() type_into(browser, "align-y", "-2" .. keys.enter) end)
  expect_record(browser, folder, "hero.tga type=bitmap align=0.5,1",
    function() browser:click ".presets [title=Bottom]" end)
end

local function play_an_animation(browser)
  open(browser, "run.tga#anim/back")
  for _, left in ipairs { 0, 4, 8 } do
    browser:wait(("(%s)(0, 0)[0] === %d"):format(PIXEL, left))
  end
  browser:click ".filmstrip button"
  check.equal(pixel(browser, 1, 2), { 9, 2, 7, 255 })
  browser:click ".stage"
  browser:press(keys.left)
  browser:expect(".frame-number", { "Frame 3 of 3" })
  check.equal(pixel(browser, 1, 2), { 1, 2, 7, 255 })
end

local function trim_a_sound(browser, folder)
  open(browser, "hum.wav", ".waveform")
  local box = browser:evaluate "document.querySelector('.waveform canvas').getBoundingClientRect()"
  local function at(fraction)
    return { math.floor(box.x + box.width * fraction + 0.5), math.floor(box.y + box.height / 2) }
  end
  check.equal(browser:evaluate([[((context) => [0.25, 0.75].map((x) => context.getImageData(
    x * context.canvas.width, 0.3 * context.canvas.height, 1, 1).data[0] < 100))(
    document.querySelector(".waveform canvas").getContext("2d"))]]), { false, true })
  sweep(browser, at(0.5), at(1.01))
  browser:wait "catalog.byName.get('hum.wav').type === 'sound'"
  browser:wait "/0:00.(49|50).$/.test(document.querySelector('.clock').textContent)"
  expect_record(browser, folder, "hum.wav type=sound range=6000",
    function() type_into(browser, "range-from", "6000" .. keys.enter) end)
  expect_record(browser, folder, "hum.wav type=sound range=6000 loop=true",
    function() browser:click "#viewer [data-key=loop]" end)
  browser:expect(".clock", { "0:00.000 / 0:00.250" })
  sweep(browser, at(0.1), at(0.1))
  browser:press " "
  for _, time in ipairs { "0:00.1", "0:00.0", "0:00.1" } do
    browser:wait("document.querySelector('.clock').textContent.startsWith(arguments[0])", time)
  end
end

local function show_text(browser, folder)
  open(browser, "page.html", ".text")
  browser:expect("#viewer pre", { "1\n2", MARKUP .. "\nend" })
  folder:write { ["assets/page.html"] = "changed" }
  browser:expect("#viewer .text", { "changed" })
  open(browser, "mark.svg", ".stage img")
  check.lacks(browser:evaluate "document.title", "ran")
  open(browser, "torn.png", ".preview .messages")
end

-- The pixels that are not transparent, in reading order, placed from the first of them.
local function painted(width, bytes)
  local found, origin = {}, nil
  for at = 0, #bytes // 4 - 1 do
    local red, green, blue, alpha = table.unpack(bytes, 4 * at + 1, 4 * at + 4)
    if alpha > 0 then
      origin = origin or at
      found[#found + 1] = ("%d,%d:%d,%d,%d"):format(at % width - origin % width,
        at // width - origin // width, red, green, blue)
    end
  end
  return found
end

local function as_drawn(browser)
  local width, height = browser:texts(".zoom-bar small")[1]:match "(%d+) × (%d+)"
  return painted(tonumber(width), browser:evaluate(([[Array.from({ length: %d * %d },
    (_, at) => (%s)(at %% %d, Math.floor(at / %d))).flat()]]):format(width, height, PIXEL, width,
    width)))
end

local function as_tiled_draws(folder, name)
  folder:sh({ "tmxrasterizer", "--no-smoothing", "assets/" .. name, "tiled.png" },
    { QT_QPA_PLATFORM = "offscreen", XDG_RUNTIME_DIR = folder.path, HOME = folder.path })
  local width, bytes = folder:sh "pngtopam -alphapam tiled.png":match "WIDTH (%d+).-ENDHDR\n(.*)"
  return painted(tonumber(width), { bytes:byte(1, -1) })
end

local function draw_maps(browser, folder)
  for name in pairs(MAPS) do
    open(browser, name .. ".tmx")
    check.equal(as_drawn(browser), as_tiled_draws(folder, name .. ".tmx"), name)
  end
  browser:expect(".layers label", { "things", "floor", "sky" })
  browser:click "[data-key=layer-1]"
  browser:click "[data-key=layer-2]"
  check.equal(#as_drawn(browser), 4 * 3)
end

check.test("assets are shown, cut, selected and aligned at full size", function()
  if shell.run("command -v tmxrasterizer").status ~= 0 then check.skip "tiled is not installed" end
  local folder = project()
  local server <close> = Server.start(folder)
  local browser <close> = Browser.start()
  browser:visit(server.address .. "#theme=light")
  for _, step in ipairs { cut_a_sheet, select_cells, align, play_an_animation, trim_a_sound,
    draw_maps, show_text } do
    step(browser, folder)
  end
  -- The torn file is refused, and Chromium remarks on this test's reading of pixels.
  for _, entry in ipairs(browser:errors()) do
    assert(entry.source == "rendering" or entry.message:find "torn.png", entry.message)
  end
end)
