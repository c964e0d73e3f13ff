local Browser = require "report.browser"
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"
local shell = require "support.shell"

local keys = Browser.keys

-- Its slash makes a folder, and the whole is still the asset's name.
local MARKUP = '<!--<script>document.title="run"</script>\u{2028}&amp;#%.txt'
local TAG = "</script><img src=x>"

-- A black TGA file of 256 by 256 pixels.
local NIGHT = string.pack("<BBBI5I4I2I2BB", 0, 0, 2, 0, 0, 256, 256, 24, 0) .. ("\0"):rep(3 << 16)

-- One of 384 by 384, with 12 bars in a row that nothing cuts apart.
local CROWD = string.pack("<BBBI5I4I2I2BB", 0, 0, 2, 0, 0, 384, 384, 32, 8)
  .. (("\0"):rep(64) .. ("\255"):rep(64)):rep(12 * 384)

local function packed()
  local files = {
    ["start.ref"] = "needs levels/cave.ref\nweak extra.txt\n",
    ["levels/cave.ref"] = "needs /art/bat.txt\nneeds /art/copy.txt\n",
    ["art/bat.txt"] = ("bat"):rep(1000), ["art/copy.txt"] = ("bat"):rep(1000),
    ["art/cast.png"] = shell.read(shell.root .. "/examples/lantern/assets/sprites/cast.png"),
    ["art/broken.png"] = "not a picture", ["extra.txt"] = "extra", ["old.txt"] = "old",
    [MARKUP] = "markup", ["spice.txt"] = "spice", ["night.tga"] = NIGHT,
    ["many/wyvern_roar.ogg"] = "roar", ["=1+1,é.txt"] = "formula", ["crowd.tga"] = CROWD,
  }
  for i = 1, 150 do files[("many/%03d.txt"):format(i)] = tostring(i) end
  local folder = game.new(files, ([[
    import "art/cast.png" { type = "spritesheet", cut = { 16, 16 } }
    import "night.tga" { type = "spritesheet", cut = { 16, 16 } }
    import "<!--*/*" { tags = { note = %q } }
    cooker "copy" { run = { "cp", "{in}", "{out}" }, ext = ".dish", rename = true,
      reads = "spice.txt" }
    import "many/077.txt" { cook = "copy" }
    sku "full" { keep = { "art/*.png", "<!--*/*", "many/*", "=*", "night.tga#0" },
                 compression = "none" }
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
  check.equal(browser:texts ".sum .quiet", { "151 assets" })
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
  check.equal(browser:texts "img[src=x], title", { MARKUP .. " · game" })
  browser:press(keys.escape)
end

local function pieces_have_thumbnails(browser)
  browser:press "/type:sprite #1"
  check.equal(browser:evaluate "document.querySelector('#assets img').naturalWidth", 16)
  browser:click "#assets .row"
  check.equal(browser:texts "figcaption", { "16 × 16" })
end

local function long_lists_are_virtual(browser)
  browser:press "/many/*.txt"
  check.equal(browser:texts "#found", { "150 assets" })
  assert(#browser:texts "#assets .row" < 40)
  browser:press(keys.down .. keys.last)
  check.equal(browser:texts "aside h2", { "many/150.txt" })
  browser:click "aside .chip.out"
  check.contains(browser:texts("[data-title=Shipping]")[1], "demo leaves it out",
    "exclude 'many/**'")
end

local function ingredients_are_shown(browser)
  browser:go "#sku=full&view=assets&layout=list&q=.dish&asset=many/077.dish"
  check.equal(browser:texts "#assets .row .name", { "many/077.txt" })
  check.equal(browser:texts "aside [aria-label='Cooked from'] .name", { "spice.txt" })
  browser:click "aside [aria-label='Cooked from'] .row"
  check.contains(browser:texts("[data-title=Shipping]")[1], "It is an ingredient")
  check.equal(browser:texts "aside [aria-label='Cooked into'] .name", { "many/077.txt" })
end

local function audit_is_listed(browser)
  browser:go "#view=audit"
  check.equal(browser:texts "#view .row .name", { "crowd.tga", "old.txt" })
  browser:click("Only weakly named", "partial link text")
  check.equal(browser:texts "#view .row .name, #view .note", { "extra.txt", "named by start.ref" })
end

local function lists_are_copied_whole(browser, folder)
  browser:go "#view=assets&layout=list&q=*.txt"
  browser:evaluate [[addEventListener("copy", (event) => {
    window.copied = event.clipboardData.getData("text/plain");
  })]]
  local count = tonumber(browser:texts("#found")[1]:match "%d+")
  assert(count > 150)
  browser:click "#assets .row"
  browser:chord(keys.control, "c")
  check.equal(#shell.lines(browser:evaluate "copied"), count)

  browser:command("Browser.setDownloadBehavior", { behavior = "allow", downloadPath = folder.path })
  browser:click "#browser [aria-label='Save as CSV']"
  folder:sh "timeout 20 sh -c 'until [ -s Assets.csv ]; do sleep 0.05; done'"
  local csv = folder:read "Assets.csv"
  check.equal(select(2, csv:gsub("\r\n", "")), count + 1)
  check.contains(csv, '\u{FEFF}"Name","Type"', [["'=1+1,é.txt","text",,7,]])
end

local function skus_are_compared(browser)
  browser:go "#view=compare&sku=demo&with=addon&q=many/00"
  browser:expect("#view .switch a",
    { "All (9)", "Only in demo (0)", "Only in addon (9)", "Changed (0)" })
  check.contains(browser:texts("#view .row")[1], "many/001.txt", "left out", "+16 B")
  browser:go "#view=assets&layout=list&show=out&q=old"
  browser:expect("#assets .source, #assets .stored", { "3 B", "left out" })
end

local function searches_hide_nothing(browser)
  browser:go "#view=assets&layout=list&show=out&folder=levels/&q=bat"
  check.contains(browser:texts("#browser .notice")[1], "The filter hides 1 asset")
  browser:press "/*.png"
  browser:expect("#assets .name", { "art/broken.png", "art/cast.png" })
  browser:press(keys.down .. "/type:sound")
  browser:expect("#assets .name", { "many/wyvern_roar.ogg" })
  browser:go "#view=audit&list=one_sku"
  browser:press(keys.escape .. "/wyvern")
  browser:expect("#view .row .name", { "many/wyvern_roar.ogg" })
end

local function back_keeps_the_place(browser)
  for hash, list in pairs { ["#view=assets&folder=many/"] = "#assets",
                            ["#view=audit&list=one_sku"] = "#view .list" } do
    local top = ("document.querySelector('%s').scrollTop"):format(list)
    browser:go(hash)
    browser:evaluate(top .. " = 1500")
    browser:follow "Sizes"
    browser:navigate "back"
    check.equal(browser:evaluate(top), 1500, hash)
  end
end

local function pictures_can_be_made_out(browser)
  browser:go "#view=assets&theme=dark&asset=night.tga"
  check.equal(#browser:texts "[data-name='night.tga'] .sample img", 4)
  local crowd = [[document.querySelector("[data-name='crowd.tga'] img")]]
  check.equal(browser:evaluate(crowd .. ".naturalWidth"), 64, "a part of it, with two bars")
  local ground = browser:evaluate [[getComputedStyle(
    document.querySelector("[data-name='night.tga'] .thumbnail")).backgroundImage]]
  assert(tonumber(ground:match "rgb%((%d+)") > 90, "black does not show on " .. ground)
  browser:click ".portrait"
  browser:click "#viewer [aria-label^='Zoom in']"
  local widths = browser:evaluate [[["naturalWidth", "width"].map(
    (key) => document.querySelector("#viewer img")[key])]]
  assert(widths[1] == 256 and widths[2] >= 512)
end

local function nothing_is_hidden_silently(browser)
  browser:go "#view=assets&asset=night.tga"
  browser:expect("aside [data-title=References] .more", { "Scroll for 250 more" })
  browser:go "#sku=gone"
  check.contains(browser:texts("#wrong-sku")[1], "There is no SKU called “gone”")
  check.equal(browser:texts "#total", {})
  browser:resize(360, 740)
  browser:go "#view=assets&layout=list&q=wyvern"
  check.equal(browser:evaluate [[[document.documentElement, document.querySelector("#assets .file")]
    .map((element) => element.scrollWidth - element.clientWidth)]], { 0, 0 })
end

local function a_cut_off_file_says_so(browser, folder)
  local page = folder:read "build/report.html"
  for _, length in ipairs { #page // 2, page:find 'id="data"' + 100, #page - 100 } do
    folder:write { [length .. ".html"] = page:sub(1, length) }
    browser:request("POST", "/url", { url = ("file://%s/%d.html"):format(folder.path, length) })
    check.contains(browser:texts("#loading")[1], "cut off")
  end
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
  lists_are_copied_whole(browser, folder)
  skus_are_compared(browser)
  searches_hide_nothing(browser)
  back_keeps_the_place(browser)
  pictures_can_be_made_out(browser)
  nothing_is_hidden_silently(browser)
  check.equal(browser:errors(), {})
  a_cut_off_file_says_so(browser, folder)
end)

check.test("the same inputs give the same page, in any folder and at any thread count", function()
  local one, other = packed(), packed()
  check.equal(other:json("-j", "7", "report", "-o", "page.html").bytes, #other:read "page.html")
  assert(one:read "build/report.html" == other:read "page.html", "the pages differ")
  check.contains(other:read "page.html", "default-src 'none'", "script-src 'sha256-")
  check.lacks(other:read "page.html", "fetch(", "connect-src")
end)

check.test("report names every SKU that is not packed, and writes nothing", function()
  local folder = Folder.new { ["assets/a.txt"] = "a", ["keapack.lua"] = [[
    project { name = "g", assets = "assets" }
    sku "one" { code = false, keep = "*" }
    sku "two" { inherits = "one" }]] }
  check.contains(folder:fails "report", "SKU 'one' has not been packed", "SKU 'two' has not")
  assert(not folder:has "build/report.html")
end)
