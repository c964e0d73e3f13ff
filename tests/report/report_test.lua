local Browser = require "report.browser"
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"
local shell = require "support.shell"

local keys = Browser.keys

-- Its slash makes a folder, and the whole is still the asset's name.
local MARKUP = '<!--<script>document.title="run"</script>\u{2028}&amp;#%.txt'
local TAG = "</script><img src=x>"

local function packed()
  local files = {
    ["start.ref"] = "needs levels/cave.ref\nweak extra.txt\n",
    ["levels/cave.ref"] = "needs /art/bat.txt\nneeds /art/copy.txt\n",
    ["art/bat.txt"] = ("bat"):rep(1000), ["art/copy.txt"] = ("bat"):rep(1000),
    ["art/cast.png"] = shell.read(shell.root .. "/examples/lantern/assets/sprites/cast.png"),
    ["art/broken.png"] = "not a picture", ["extra.txt"] = "extra", ["old.txt"] = "old",
    [MARKUP] = "markup", ["spice.txt"] = "spice",
  }
  for i = 1, 150 do files[("many/%03d.txt"):format(i)] = tostring(i) end
  local folder = game.new(files, ([[
    import "art/cast.png" { type = "spritesheet", cut = { 16, 16 } }
    import "<!--*/*" { tags = { note = %q } }
    cooker "copy" { run = { "cp", "{in}", "{out}" }, ext = ".dish", rename = true,
      reads = "spice.txt" }
    import "many/077.txt" { cook = "copy" }
    sku "full" { keep = { "art/*.png", "<!--*/*", "many/*" }, compression = "none" }
    sku "demo" { exclude = "many/**", budget = "1 MB" }
    sku "parts" { code = false, keep = "art/*.txt", split = { more = "art/copy.txt" } }
    sku "addon" { code = false, keep = { "art/*.txt", "many/00*" }, base = "demo" }]]):format(TAG))
  game.link(folder, { "FILE_START_REF" })
  -- Again, with what a chain through the code needs.
  folder:sh "gcc -g -ffunction-sections -fdata-sections main.c ids/assets_0.c -o game \z
             -Wl,--gc-sections,--emit-relocs"
  for _, sku in ipairs { "full", "demo" } do folder:ok("pack", sku, "--exe", "game") end
  for _, sku in ipairs { "parts", "addon" } do folder:ok("pack", sku) end
  check.equal(folder:lines "report", { "build/report.html" })
  return folder
end

local function size_on_disk(folder, sku)
  return #folder:sh(("cat build/%s/*.kea"):format(sku))
end

local function totals_add_up(browser, folder)
  for _, view in ipairs { "parts Root", "addon Folder", "demo Root", "full Type", "full Folder" } do
    local sku, grouping = view:match "(%S+) (%S+)"
    browser:follow(sku)
    browser:follow(grouping)
    check.equal(browser:texts("#total")[1]:gsub(",", ""), size_on_disk(folder, sku) .. " bytes")
  end
  check.contains(browser:texts(".budget")[1], "of 1.0 MB",
    ("%.1f kB free"):format((1e6 - size_on_disk(folder, "demo")) / 1000))
  browser:click ".tile[title^='many/'] .label"
  check.equal(browser:texts "#view .crumbs a", { "full", "many" })
  check.equal(browser:texts ".sum .quiet", { "150 assets" })
end

local function chains_are_followed(browser)
  browser:go "#view=assets&layout=list"
  browser:press "/BAT"
  check.equal(browser:texts "#assets .row .name", { "art/bat.txt" })
  browser:press(keys.down)
  check.equal(browser:texts ".way li:not(.code) .step",
    { "start.ref", "levels/cave.ref", "art/bat.txt" })
  check.contains(table.concat(browser:texts ".way .code .step, .way small", " "), "main",
    "FILE_START_REF main.c:3", "start.ref:1 cave.ref:1")
  browser:follow "levels/cave.ref"
  check.equal(browser:texts "aside [aria-label=Needs] .name", { "art/bat.txt", "art/copy.txt" })
  check.equal(browser:texts "aside [aria-label='Needed by'] .name", { "start.ref" })
  local stored, _, freed = table.unpack(browser:texts ".figures dd")
  assert(stored:find " B$" and freed:find "^3%.%d kB$", "one copy of the bat goes: " .. freed)
  browser:navigate "refresh"
  check.equal(browser:texts "aside h2", { "levels/cave.ref" })
  browser:navigate "back"
  check.equal(browser:texts "aside h2, main .row .name", { "art/bat.txt", "art/bat.txt" })
  browser:press(keys.escape)
  check.equal(browser:texts "aside h2", {})
end

local function markup_stays_text(browser)
  browser:press("/tag:<img" .. keys.enter)
  browser:navigate "refresh"
  check.equal(browser:texts "aside h2, main .row .name", { MARKUP, MARKUP })
  check.equal(browser:texts "#assets .chip", { "note=" .. TAG })
  check.equal(browser:evaluate "[document.images.length, document.title]",
    { 0, MARKUP .. " · game" })
  browser:press(keys.escape)
end

local function pieces_have_thumbnails(browser)
  browser:press "/type:sprite #1"
  check.equal(browser:evaluate "document.querySelector('main img').naturalWidth", 16)
  browser:click "#assets .row"
  check.equal(browser:texts "figcaption", { "16 × 16" })
end

local function long_lists_are_virtual(browser)
  browser:press "/many/"
  check.equal(browser:texts "#found", { "150 assets" })
  assert(#browser:texts "#assets .row" < 40)
  browser:press("/" .. keys.down .. keys.last)
  check.equal(browser:texts "aside h2", { "many/150.txt" })
  browser:click "aside .chip.out"
  check.contains(browser:texts("[data-title=Shipping]")[1], "demo leaves it out", "exclude 'many/**'")
end

local function ingredients_are_shown(browser)
  browser:evaluate "location.hash = '#sku=full&view=assets&layout=list&q=.dish&asset=many/077.dish'"
  check.equal(browser:texts "#assets .row .name", { "many/077.txt" })
  check.equal(browser:texts "aside [aria-label='Cooked from'] .name", { "spice.txt" })
  browser:click "aside [aria-label='Cooked from'] .row"
  check.contains(browser:texts("[data-title=Shipping]")[1], "It is an ingredient")
  check.equal(browser:texts "aside [aria-label='Cooked into'] .name", { "many/077.txt" })
end

local function audit_is_listed(browser)
  browser:go "#view=audit"
  check.equal(browser:texts "#view .row .name", { "old.txt" })
  browser:click("Only weakly named", "partial link text")
  check.equal(browser:texts "#view .row .name, #view .note", { "extra.txt", "named by start.ref" })
end

local function theme_turns(browser)
  local background = "getComputedStyle(document.body).backgroundColor"
  local before = browser:evaluate(background)
  browser:click "#theme"
  assert(browser:evaluate(background) ~= before)
end

check.test("the page adds up, searches, selects and follows chains in Chromium", function()
  local folder = packed()
  local browser <close> = Browser.start()
  browser:open(folder.path .. "/build/report.html")
  totals_add_up(browser, folder)
  chains_are_followed(browser)
  markup_stays_text(browser)
  pieces_have_thumbnails(browser)
  long_lists_are_virtual(browser)
  audit_is_listed(browser)
  ingredients_are_shown(browser)
  theme_turns(browser)
  check.equal(browser:errors(), {})
end)

check.test("the same inputs give the same page, in any folder and at any thread count", function()
  local one, other = packed(), packed()
  check.equal(other:json("-j", "7", "report", "-o", "page.html").bytes, #other:read "page.html")
  assert(one:read "build/report.html" == other:read "page.html", "the pages differ")
  check.contains(other:read "page.html", "default-src 'none'", "script-src 'sha256-")
end)

check.test("report names every SKU that is not packed, and writes nothing", function()
  local folder = Folder.new { ["assets/a.txt"] = "a", ["keapack.lua"] = [[
    project { name = "g", assets = "assets" }
    sku "one" { code = false, keep = "*" }
    sku "two" { inherits = "one" }]] }
  check.contains(folder:fails "report", "SKU 'one' has not been packed", "SKU 'two' has not")
  assert(not folder:has "build/report.html")
end)
