-- The page gives `why`'s reason for every asset and SKU, in the report and in the editor.
local Browser = require "report.browser"
local check = require "support.check"
local game = require "support.game"
local Server = require "editor.server"
local shell = require "support.shell"

local SKUS = { "full", "demo", "addon" }
local FILES = {
  ["start.ref"] = "needs cave.ref\nneeds bat.txt\nneeds cast.png#1\nweak extra.txt\nweak both.txt",
  ["cave.ref"] = "needs bat.txt\nneeds deep.txt\nneeds deep.txt\nneeds cast.png#0\n",
  ["cut.ref"] = "needs moon.txt\nall both.*\n",
  ["cast.png"] = shell.read(shell.root .. "/examples/lantern/assets/sprites/cast.png"),
  ["bat.txt"] = "bat", ["deep.txt"] = "deep", ["extra.txt"] = "extra", ["both.txt"] = "both",
  ["moon.txt"] = "moon", ["intro.txt"] = "intro", ["dish.txt"] = "dish", ["spice.txt"] = "spice",
}

local function packed()
  local folder = game.new(FILES, [[
    import "cast.png" { type = "spritesheet", cut = { 16, 16 } }
    cooker "copy" { run = { "cp", "{in}", "{out}" }, reads = "spice.txt" }
    import "dish.txt" { cook = "copy" }
    sku "full" { keep = { "dish.txt", "bat.*" }, split = { more = "deep.txt" }, budget = "1 kB" }
    sku "demo" { omit = "cave.ref" }
    sku "addon" { code = false, keep = { "bat.txt", "cut.ref" }, base = "demo" }]])
  game.link(folder, { "FILE_START_REF", "WEAK_FILE_INTRO_TXT" })
  check.contains(folder:fails("pack", "full", "--exe", "game"), "budget")
  folder:ok("pack", "demo", "--exe", "game")
  folder:ok("pack", "addon")
  folder:ok "report"
  return folder
end

local function each(list, describe)
  local texts = {}
  for index, item in ipairs(list) do texts[index] = describe(item) end
  return texts
end

local function place(at)
  return at.file and at.file:match "[^/]*$" .. (at.line and ":" .. at.line or "") or ""
end

local function step(at)
  return (at.kind == "keep" and "keep " or "") .. at.name
end

local function chain(steps)
  return table.concat(each(steps, function(at) return step(at) .. place(at) end))
end

local function size(bytes)
  return bytes < 1000 and bytes .. " B" or ("%.1f kB"):format(bytes / 1000)
end

local function drop(at)
  local what = at.from and ("Every reference from %s to %s"):format(at.from, at.name)
    or (at.kind == "id" and "Every use of " or "") .. step(at)
  return ("%s%sfrees %s in %d asset%s"):format(what, table.concat(each(at.places, place)),
    size(at.frees.bytes), at.frees.assets, at.frees.assets == 1 and "" or "s")
end

local function referrer(at)
  local forms = { hole = "A hole: %s needs it", dead = "%s names it, but does not ship",
                  weak = at.file and "%s asks for it weakly" or "Code asks for it weakly, as %s" }
  return forms[at.kind]:format(at.from) .. place(at)
end

-- The first line of `why`, as a sentence.
local function headline(folder, sku, why)
  if why.ships then
    return #why.drops == 0 and "No one reference holds it: several ways lead to it." or nil
  end
  local reason = folder:lines("why", sku, why.name)[1]:match " does not ship in %S+: (.*)"
  if reason == "only pieces of it do" then
    return #why.pieces .. (#why.pieces == 1 and " of its pieces ships." or " of its pieces ship.")
  end
  return reason:gsub("^.", string.upper) .. "."
end

-- What the inspector must show, by selector.
local function expected(folder, sku, name)
  local why = folder:json("why", sku, name, "--all")
  return {
    [".chip.ships[aria-current=true]"] = why.ships and { sku } or {},
    [".reason"] = { headline(folder, sku, why) },
    [".chain:not(.holders *)"] = #why.chain > 0 and { chain(why.chain) } or {},
    [".holders .chain"] = each(#why.roots > 1 and why.roots or {},
      function(root) return chain(root.chain) end),
    [".figures div:not(:nth-child(2):nth-last-child(2)) dd"] =
      why.ships and { size(why.stored), size(why.retained.bytes) } or {},
    [".drops li"] = each(why.drops, drop),
    [".referrers li"] = each(why.references, referrer),
    ["[aria-label='Pieces that ship'] .name"] = why.pieces,
    ["[aria-label='Cooked from'] .name"] = why.ingredients,
    ["[aria-label='Cooked into'] .name"] = why.cooked_into,
  }
end

-- Selects each asset in each SKU, and reads the inspector.
local TOUR = [[(async (cases) => {
  const section = document.querySelector("[data-title=Shipping]");
  for (const { sku, asset, texts } of cases) {
    stay({ sku, asset });
    do await new Promise((next) => setTimeout(next, 2)); while (section.ariaBusy === "true");
    for (const selector in texts) {
      texts[selector] = [...section.querySelectorAll(selector)].map((e) => e.textContent);
    }
  }
  return cases;
})(arguments[0])]]

local function agrees(browser, cases)
  for index, shown in ipairs(browser:evaluate(TOUR, cases)) do check.equal(shown, cases[index]) end
end

local function shipping_text(browser, sku, name)
  browser:go(("#view=assets&sku=%s&asset=%s"):format(sku, Server.escape(name)))
  browser:wait "!document.querySelector('[aria-busy=true]')"
  return browser:texts("[data-title=Shipping]")[1]
end

local function weak_references_and_holes_differ(browser)
  check.contains(shipping_text(browser, "demo", "intro.txt"), "Code asks for it weakly",
    "A weak reference does not make an asset ship")
  local hole = shipping_text(browser, "demo", "cave.ref")
  check.contains(hole, "A hole: start.ref needs it", "omits on purpose")
  check.lacks(hole, "weak")
  check.lacks(browser:texts("[data-title=References] > * > .body > * > :last-child")[1], "weak")
end

local function a_sheet_and_its_pieces_are_linked(browser)
  check.contains(shipping_text(browser, "full", "cast.png"), "2 of its pieces ship")
  browser:click "[aria-label='Pieces that ship'] .row"
  browser:expect("aside h2", { "cast.png#0" })
  browser:click "aside [data-title=''] .link"
  browser:expect("aside h2", { "cast.png" })
end

local function holders_and_cuts_are_shown(browser)
  check.contains(shipping_text(browser, "full", "bat.txt"), "Held by 2 roots", "several ways")
  check.contains(shipping_text(browser, "full", "deep.txt"), "from cave.ref to deep.txt")
  check.contains(shipping_text(browser, "full", "moon.txt"), "cut.ref names it")
end

check.test("the page agrees with why, with holes, a base, a split and a broken budget", function()
  local folder = packed()
  local cases = {}
  for _, sku in ipairs(SKUS) do
    local names = { "cast.png#0", "cast.png#1", "cast.png#2", "cast.png#3", "cast.png#4" }
    for name in pairs(FILES) do names[#names + 1] = name end
    for _, name in ipairs(names) do
      cases[#cases + 1] = { sku = sku, asset = name, texts = expected(folder, sku, name) }
    end
  end
  local server <close> = Server.start(folder)
  local browser <close> = Browser.start()
  for _, address in ipairs { "file://" .. folder.path .. "/build/report.html", server.address } do
    browser:visit(address)
    check.equal(browser:evaluate "catalog.assets.length * project.skus.length", #cases)
    browser:resize(1280, 2000)
    agrees(browser, cases)
    weak_references_and_holes_differ(browser)
    a_sheet_and_its_pieces_are_linked(browser)
    holders_and_cuts_are_shown(browser)
  end
  check.equal(browser:errors(), {})
end)
