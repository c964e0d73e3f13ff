-- Editing in Chromium against the real server, by mouse and by keyboard.
local Browser = require "report.browser"
local check = require "support.check"
local Server = require "editor.server"
local shell = require "support.shell"
local small_game = require "support.small_game"
local Watcher = require "watch.watcher"
local wine = require "support.wine"

local keys = Browser.keys
local MARKUP = wine.file_name "<img src=x onerror=f()>"
local PICTURE = shell.root .. "/examples/lantern/assets/sprites/cast.png"

local PROJECT = [[
import "cards/{rank}_*.txt" {}
game { sources = "src/*.c" }
cooker "slow" { run = { "sleep", "100" } }
import "slow.dat" { cook = "slow" }
sku "all" {}
sku "endless" { code = false, keep = "slow.dat" }
]]

local browser, folder, server

local function tile(name) return ("#assets [data-name=%q]"):format(name) end
local function control(key) return ("[data-key=%q]:not([inert] *)"):format(key) end

local function records()
  return folder:has "assets.kesa" and shell.lines(folder:read "assets.kesa") or {}
end

-- Runs `act`, which must make one step of the history, and waits until the page shows it.
local function edit(act, ...)
  local step = "JSON.stringify([server.state.undo, server.state.redo])"
  local before = browser:evaluate(step)
  act(browser, ...)
  browser:wait(step .. " !== arguments[0] && " ..
    "!document.querySelector('dialog, #inspector [aria-busy=true]')", before)
end

local function enter(key, text)
  browser:click(control(key))
  edit(browser.press, text .. keys.enter)
end

local function show(name)
  browser:go("#asset=" .. Server.escape(name))
  browser:expect("#inspector h2", { name })
end

local function tag_a_selection()
  browser:go "#folder=cards/"
  browser:click(tile "cards/ace_1.txt")
  browser:press "t"
  browser:wait "document.activeElement.dataset.key === 'tag'"
  edit(browser.press, "suit=cups" .. keys.enter)
  check.equal(records(), { "asset cards/ace_1.txt tag:suit=cups" })

  browser:click_with(keys.shift, tile "cards/king_1.txt")
  browser:expect(".mixed .share", { "1 of 2", "1 of 2", "1 of 2" })
  browser:expect(".held .origin", { "keapack.lua:2", "record" })
  browser:click(control "tag")
  browser:press "su"
  browser:expect(".suggestions .text", { "suit=" })
  browser:press(keys.tab)
  browser:expect(".suggestions .text", { "suit=cups" })
  edit(browser.press, keys.down .. keys.enter)
  check.equal(records()[2], "asset cards/king_1.txt tag:suit=cups")

  edit(browser.click, control "Give all rank=ace")
  browser:click(control "More for suit")
  browser:press(keys.enter)
  edit(browser.press, MARKUP .. keys.enter)
  edit(browser.click, control "Remove suit=cups")
  check.equal(records()[2], ('asset cards/king_1.txt tag:rank=ace tag:suit="%s"'):format(MARKUP))
  browser:expect(".tag-chip .text", { "ace", MARKUP })
end

local function undo_and_redo()
  local after = folder:read "assets.kesa"
  edit(browser.chord, keys.control, "z")
  check.contains(records()[1], "tag:suit=cups")
  edit(browser.click, "#redo")
  check.equal(folder:read "assets.kesa", after)

  -- A command's edit appears by itself, and undoing must not lose it.
  folder:ok("tag", "set", "suit=wands", "cards/king_1.txt")
  browser:expect(".mixed .text", { MARKUP, "wands" })
  browser:expect(".version .mono", { folder:json("add", "cards/king_1.txt").kesa_version,
    ("0"):rep(16) })
  browser:click "#undo"
  edit(browser.click, "dialog .primary")
  check.contains(records()[2], "tag:suit=wands")
end

local function follow_other_tabs()
  browser:click(control "tag")
  browser:press "half a wo"
  server:ask("edit", { action = "tag set", tags = { "by=other" }, assets = { "cards/ace_1.txt" } })
  browser:find "[data-tag='by=other']"
  check.equal(browser:evaluate "document.activeElement.value", "half a wo")
  edit(browser.click, "#undo")
  check.lacks(folder:read "assets.kesa", "other")
end

local function try_a_query()
  browser:follow "Query"
  browser:click(control "query tag")
  browser:press("rank=ace" .. keys.enter)
  browser:expect(".winner a", folder:lines("find", "--best", "--tag", "rank=ace"))
  check.contains(browser:texts(".query-result .notice")[1], "A tie between 2 assets")
  browser:press("suit=wands" .. keys.enter)
  browser:expect(".winner a", { "cards/king_1.txt" })
  browser:expect(".query-result .notice", { "One winner, with 2 of 2 tags." })
end

local function manage_tags()
  browser:follow "Tags"
  browser:expect("[data-tag=suit] .tag-holders span", { MARKUP, "1 asset", "wands", "1 asset" })
  enter("new key", "side=front")
  enter("value of side", "back")
  browser:click(control "Rename suit")
  edit(browser.press, "kind" .. keys.enter)
  browser:click(control("Remove kind=" .. MARKUP))
  edit(browser.press, keys.enter)
  check.equal(folder:read "tags.ket", "key side\ntag side=back\ntag side=front\n")
  check.equal(records(), { "asset cards/ace_1.txt tag:rank=ace",
    "asset cards/king_1.txt tag:kind=wands tag:rank=ace" })

  browser:click "[data-tag='kind=wands'] a"
  browser:expect("#found", { "1 asset" })
  browser:click(tile "cards/king_1.txt")
  browser:click(control "tag")
  browser:press("side=edge" .. keys.enter)
  browser:click "dialog .primary"
  browser:find "[data-tag='side=edge']"
  check.contains(folder:read "tags.ket", "tag side=edge")
end

local function forget_records()
  edit(browser.click, control "forget")
  browser:go "#folder=cards/"
  browser:click(tile "cards/ace_1.txt")
  edit(browser.press, keys.delete)
  check.equal({ records(), folder:read "assets/cards/ace_1.txt" }, { {}, "ace" })
end

local function add_files()
  browser:click "#add-files"
  edit(browser.request, "POST", browser:find "#new-files" .. "/value", { text = PICTURE })
  check.equal(folder:read "assets/cards/cast.png", shell.read(PICTURE))

  -- No driver can drag from the desktop, but the DevTools protocol drops files as that would.
  folder:write { ["new/ace_1.txt"] = "other", ["new/more/" .. MARKUP] = "deep",
    ["new/more/.hidden"] = "" }
  local place = browser:evaluate "byId('assets').getBoundingClientRect().toJSON()"
  for _, type in ipairs { "dragEnter", "dragOver", "drop" } do
    browser:request("POST", "/goog/cdp/execute", { cmd = "Input.dispatchDragEvent", params = {
      type = type, x = place.right - 30, y = place.bottom - 30, data = { dragOperationsMask = 1,
        items = {}, files = { folder.path .. "/new/ace_1.txt", folder.path .. "/new/more" } } } })
  end
  browser:expect("dialog h2", { "Added 1 of 2 files" })
  browser:press(keys.escape)
  check.equal(folder:read "assets/cards/ace_1.txt", "ace")
  check.equal(folder:read("assets/cards/more/" .. MARKUP), "deep")
  browser:expect("#inspector h2", { "cards/more/" .. MARKUP })
end

local function set_options()
  show "cards/cast.png"
  browser:click(control "option type" .. " [value=spritesheet]")
  edit(browser.press, keys.enter)
  enter("option align", "0.5,1")
  edit(browser.click, control "option premultiply")
  check.equal(records(),
    { "asset cards/cast.png type=spritesheet cut=16x16 align=0.5,1 premultiply=true" })

  browser:click(control "option margin")
  browser:press("wide" .. keys.enter)
  browser:click ".toast.error button[aria-label=Dismiss]"
  edit(browser.click, control "Reset premultiply")
  edit(browser.click, control "option type" .. " [value=bitmap]")
  check.equal(records(), { "asset cards/cast.png type=bitmap align=0.5,1" })
  edit(browser.click, control "forget")
end

local function refer()
  show "a.txt"
  browser:click(control "reference")
  browser:press "king"
  edit(browser.click, ".suggestions [role=option]")
  browser:click(control "reference kind" .. " [value=weak]")
  enter("reference", "b.txt")
  check.equal(records(), { "asset a.txt needs=cards/king_1.txt weak=b.txt" })
  browser:click "[data-reference='b.txt'] a"
  browser:expect("[data-list='Needed by'] :is(a, .weak)", { "a.txt", "weak" })
  edit(browser.click, control "Remove the weak reference a.txt")
  check.equal(records(), { "asset a.txt needs=cards/king_1.txt" })
end

local function move_and_rename()
  browser:go "#folder="
  browser:click(tile "b.txt")
  browser:press(keys.f2 .. "c")
  browser:expect(".of-symbol li", { "FILE_B_TXT → FILE_C_TXT" })
  check.equal(folder:has "assets/b.txt", true)
  edit(browser.press, keys.enter)
  browser:expect("#inspector h2", { "c.txt" })

  browser:drag(tile "c.txt", "#tree [data-folder='cards/']")
  browser:expect(".moves li", { "c.txt → cards/c.txt" })
  edit(browser.click, "dialog .primary")
  browser:right_click "#tree [data-folder='cards/']"
  browser:click ".popup [data-shortcut=F2]"
  browser:press "deck"
  browser:find ".of-selector"
  edit(browser.press, keys.enter)
  check.equal({ folder:read "assets/deck/c.txt", records() },
    { "beta", { "asset a.txt needs=deck/king_1.txt" } })
  browser:expect(".crumbs a", { "All assets", "deck" })

  edit(browser.click, "#undo")
  browser:find "#tree [data-folder='cards/']"
  show "cards/c.txt"
  browser:click(tile "cards/c.txt")
  browser:press(keys.f2 .. "ace_1" .. keys.enter)
  browser:find ".move-plan .message.error"
  browser:press(keys.escape)
  check.equal(folder:read "assets/cards/ace_1.txt", "ace")
end

local function build()
  show "a.txt"
  browser:chord(keys.control, "b")
  server:await(function(state) return state.build and state.build.phase ~= "running" end)
  browser:find "#build-panel[data-phase=done]"
  check.equal(small_game.play(folder, "all"), "alpha")
  browser:click(control "reference kind" .. " [value=strong]")
  enter("reference", "cards/c.txt")
  folder:sh "rm assets/cards/c.txt"
  show "unused.txt"
  browser:click "#build-panel[data-phase=failed] a"
  browser:expect("#inspector h2", { "a.txt" })
  edit(browser.click, control "Remove the strong reference cards/c.txt")
  enter("reference", "cards/ace_1.txt")
  browser:find "#build-panel[data-phase=done]"
  local game = { folder = folder, pack = "build/all/g.kea" }
  server:await(function() return Watcher.seen(game)["cards/ace_1.txt"] == "ace" end)
  browser:click "#build-panel[data-phase=done] #build-stop"
  browser:expect("#build-panel > p",
    { "Edits no longer reach the game. Build again before you hand the pack on." })
  browser:click "#build"
  browser:find "#build-panel[data-phase=done]"
  check.contains(folder:ok("ls", game.pack), "cards/ace_1.txt")

  browser:click "#sku [value=endless]"
  browser:click "#build"
  browser:expect("#build-panel > p", { "cooking: 0 of 1" })
  browser:click "#build-stop"
  browser:expect("#build-panel h2", { "Stopped building endless" })
  check.equal(folder:has "build/endless/g.kea", false)
end

check.test("the editor's panels change the files as the commands would", function()
  folder = small_game.new(PROJECT, { ["assets/cards/ace_1.txt"] = "ace",
    ["assets/cards/king_1.txt"] = "king", ["assets/slow.dat"] = "slow" })
  local own_server <close> = Server.start(folder)
  local own_browser <close> = Browser.start()
  browser, server = own_browser, own_server
  browser:visit(server.address)
  for _, step in ipairs { tag_a_selection, undo_and_redo, follow_other_tabs, try_a_query,
                          manage_tags, forget_records, add_files, set_options, refer,
                          move_and_rename, not shell.wine and build or nil } do
    step()
  end
  check.equal(browser:texts "img[src=x]", {})
  -- The console also lists each request that was refused.
  for _, entry in ipairs(browser:errors()) do
    check.equal(entry.source, "network", entry.message)
  end
  if shell.wine then check.skip "all holds but the Build button, which needs a Windows compiler" end
end)
