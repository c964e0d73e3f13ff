-- The editor's browser in Chromium, on a project that has never been packed.
local Browser = require "report.browser"
local check = require "support.check"
local game = require "support.game"
local Server = require "editor.server"
local shell = require "support.shell"
local wine = require "support.wine"

local keys = Browser.keys
local MARKUP = wine.file_name "<img src=x onerror=alert(1)>&#%.txt"

local function project()
  local files = {
    ["art/cast.png"] = shell.read(shell.root .. "/examples/lantern/assets/sprites/cast.png"),
    ["art/ui/a.txt"] = "a", ["start.ref"] = "needs art/ui/a.txt\n", [MARKUP] = "markup",
  }
  for i = 1, 200 do files[("many/%d.txt"):format(i)] = tostring(i) end
  return game.new(files, [[
    import "art/cast.png" { type = "spritesheet", cut = { 16, 16 }, tags = { note = "<b>" } }
    sku "demo" { code = false, keep = "start.ref" }]])
end

local function cell(name)
  return ("#assets [data-name='%s']"):format(name)
end

local function selected(browser)
  return browser:evaluate "selectedAssets().map(({ name }) => name).sort().join(' ')"
end

local function by_mouse(browser)
  browser:expect("#assets .caption", { "art", "many", MARKUP, "start.ref" })
  browser:double_click "#assets [data-folder='art/']"
  browser:click(cell "art/cast.png" .. " .badge")
  browser:expect("#assets .caption", { "#0", "#1", "#2", "#3", "#4" })
  browser:wait "document.querySelector('#assets img').naturalWidth === 16"
  browser:click "#tree [data-folder='many/']"
  browser:click(cell "many/2.txt")
  browser:click_with(keys.shift, cell "many/5.txt")
  browser:click_with(keys.control, cell "many/3.txt")
  check.equal(selected(browser), "many/2.txt many/4.txt many/5.txt")
  browser:right_click(cell "many/4.txt")
  browser:expect("aside h2", { "3 assets" })
  check.contains(table.concat(browser:texts "[role=menuitem]"), "Copy names")
  browser:press(keys.escape .. keys.escape)
  check.equal(selected(browser), "")
end

local function by_keyboard(browser)
  browser:press(keys.home .. keys.right)
  browser:chord(keys.shift, keys.right)
  check.equal(selected(browser), "many/2.txt many/3.txt")
  browser:chord(keys.control, "a")
  browser:expect("aside h2", { "200 assets" })
  browser:press(keys.backspace .. keys.home .. keys.enter .. keys.right .. keys.enter)
  browser:expect("#viewer h2", { "art/cast.png" })
  browser:press(keys.escape .. "/" .. keys.f6 .. keys.right .. keys.last .. keys.enter)
  browser:expect("#browser .crumbs a", { "All assets", "many" })
  browser:press("/art/**/*.txt" .. keys.down)
  browser:expect(".verdict, .way .step",
    { "Why demo would ship it", "keep start.ref", "start.ref", "art/ui/a.txt" })
  browser:expect("aside [data-list='Needed by'] .link", { "start.ref" })
end

local function changes_keep_the_place(browser, folder)
  browser:go "#folder=many/&layout=list&asset=many/150.txt"
  local top = ("document.querySelector(%q).getBoundingClientRect().top"):format(cell "many/150.txt")
  local before = browser:evaluate(top)
  folder:sh "cd assets/many && rm 1.txt && touch 0a.txt 0b.txt 0c.txt"
  browser:expect("#found", { "202 assets" })
  check.equal({ browser:evaluate(top), selected(browser) }, { before, "many/150.txt" })
end

local function status_is_shown(browser, folder, server)
  folder:ok("tag", "set", "mood=glad", "many/150.txt")
  browser:expect(cell "many/150.txt" .. " .chip", { "mood=glad" })
  local state = server:ask "state"
  browser:expect(".version .mono", { state.kesa_version, state.ket_version })
  local lua = folder:read "keapack.lua"
  folder:write { ["keapack.lua"] = "oops(\n" .. lua }
  browser:wait "byId('banner').textContent.includes('keapack.lua:')"
  folder:write { ["keapack.lua"] = lua }
  browser:expect("#banner", { "" })
  browser:expect("aside h2", { "many/150.txt" })
end

check.test("the browser is worked by mouse and keyboard, and follows the disk", function()
  local folder = project()
  local browser <close> = Browser.start()
  do
    local server <close> = Server.start(folder)
    browser:visit(server.address)
    by_mouse(browser)
    by_keyboard(browser)
    changes_keep_the_place(browser, folder)
    check.equal(browser:errors(), {})
    status_is_shown(browser, folder, server)
  end
  browser:expect("#banner b", { "The editor has stopped. " })
end)
