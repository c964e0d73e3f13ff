-- Each kind of finding, and how `audit` fails.
local check = require "support.check"
local game = require "support.game"

local function names(list, format)
  local out = {}
  for index, item in ipairs(list) do
    out[index] = (format or "$name"):gsub("%$(%a+)", function(field)
      local value = item[field]
      return type(value) == "table" and table.concat(value, "+") or tostring(value)
    end)
  end
  return out
end

check.test("every list of a small project", function()
  local folder = game.new({
    ["a.ref"] = "needs b.ref\nweak maybe.txt\nweak typo.txt\nneeds old/gone.txt\nneeds later.txt",
    ["b.ref"] = "needs a.ref\nneeds one.txt", ["one.txt"] = "same", ["two.txt"] = "same",
    ["maybe.txt"] = "maybe", ["later.txt"] = "later!", ["extra.txt"] = "x",
    ["junk/big.bin"] = ("j"):rep(2000), ["junk/small.bin"] = "k",
  }, [[project { name = "game", allow_missing = { "old/**", "older/**" } }
import "one.txt" { tags = { mood = "glad" } }
import "extra.txt" { tags = { set = "plus" } }
sku "base" { code = false, keep = "a.ref", omit = "later.txt", exclude = "junk/**" }
sku "plus" { inherits = "base", keep = { { set = "plus" } } }]])
  check.contains(folder:fails "audit", "SKU 'base' has not been packed", "SKU 'plus' has not")
  folder:ok("pack", "base")
  folder:ok("pack", "plus")
  local found = folder:json "audit"
  check.equal({ found.skus, found.failed_skus, found.unused_bytes },
    { { "base", "plus" }, {}, 2005 })
  for kind, case in pairs {
    unused = { "$path $bytes", "assets/junk/big.bin 2000", "assets/two.txt 4",
      "assets/junk/small.bin 1" },
    unused_folders = { "$name $files $bytes", "junk 2 2001", " 1 4" },
    stranded = { "$line $field $name", "4 exclude junk/**" },
    kept = { "$name $reason", "later.txt hole" },
    weak_only = { "$name $from", "maybe.txt a.ref" },
    missing = { "$name" },
    waived = { "$name $file:$line $skus", "old/gone.txt assets/a.ref:4 base+plus" },
    weak_missing = { "$name $from", "typo.txt a.ref" },
    barred = { "$name" },
    holes = { "$name $from $skus", "later.txt a.ref base+plus" },
    cycles = { "$assets $skus", "a.ref+b.ref base+plus" },
    duplicates = { "$assets $bytes", "one.txt+two.txt 4" },
    one_sku = { "$name $sku", "extra.txt plus" },
    unused_waivers = { "$name $line", "older/** 1" },
    unused_tags = { "$name $count", "mood=glad 1" },
  } do
    check.equal(names(found[kind], table.remove(case, 1)), case, kind)
  end

  folder:ok("audit", "--fail-on", "barred,missing")
  check.contains(folder:fails("audit", "--fail-on", "waived"), "waived: the audit found 1")
  local err = folder:fails("audit", "--fail-on", "barred,cycles", "--fail-on", "unused")
  check.contains(err, "--fail-on unused: the audit found 3", "--fail-on cycles")
  check.lacks(err, "barred")
  check.contains(folder:misused("audit", "--fail-on", "cycles,unsued"), "did you mean 'unused'?")
  check.contains(folder:misused("audit", "--fail-on", "absent"), "the kinds are unused,")

  folder:write { ["assets/extra.txt"] = "changed" }
  local stale = folder:run "audit"
  check.equal({ stale.status, stale.out }, { 1, "" })
  check.contains(stale.err, "SKU 'plus' is out of date")
end)

check.test("a pack that failed on its references is audited, and the audit fails", function()
  local folder = game.new({ ["a.ref"] = "needs gone.txt\nneeds boss.txt", ["boss.txt"] = "b",
    ["junk"] = "" }, 'sku "s" { code = false, keep = "a.ref", exclude = "boss.txt" }')
  folder:fails("pack", "s")
  local result = folder:run "audit"
  check.equal(result.status, 1)
  check.contains(result.out, "gone.txt  assets/a.ref:1  s", "boss.txt  assets/a.ref:2  s",
    "Delete none until every SKU packs")
  check.contains(result.err, "the last pack of SKU 's' failed")
  check.contains(folder:fails("audit", "--suspects"), "SKU 's' has not been packed")
  folder:write { ["assets/gone.txt"] = "back" }
  check.contains(folder:fails "audit", "SKU 's' is out of date")
end)

check.test("long lists are cut unless --all is given", function()
  local assets = { ["a.txt"] = "a" }
  for size = 10, 21 do assets["junk" .. size] = ("x"):rep(size) end
  local folder = game.new(assets, 'sku "s" { code = false, keep = "a.txt" }')
  folder:ok("pack", "s")
  local text = folder:ok "audit"
  check.contains(text, "Judged from s: 12 unused files, 186 B", "12 B  junk12\n  and 2 more")
  check.contains(folder:ok("audit", "--all"), "10 B  junk10\n")
end)

check.test("what live IDs, scanners and links count on is kept", function()
  local folder = game.new({
    ["a-b.txt"] = "1", ["a_b.txt"] = "2", ["probed.txt"] = "3", ["foil.txt"] = "4",
    ["dir/x.ask"] = "5", ["dir/beside.txt"] = "6", ["flag.txt"] = "7", ["target.txt"] = "8",
    ["recorded.txt"] = "9",
  }, [[
import "foil.txt" { tags = { foil = "yes" } }
scanner("**.ask", function(_, asset)
  if asset:find "/flag.txt" and #asset:neighbors() == 2 then asset:needs "/link.txt" end
end)
sku "s" { keep = "dir/x.ask", exclude = "foil.txt" }]])
  folder:sh "ln -s target.txt assets/link.txt"
  folder:ok("add", "recorded.txt")
  folder:ok("ids", "-o", "ids")
  local rival = folder:read("ids/assets.h"):match "FILE_A_B_TXT_%x+"
  game.link(folder, { rival, "WEAK_FILE_PROBED_TXT", "TAG_FOIL_YES" })
  folder:ok("pack", "s", "--exe", "game")
  local found = folder:json "audit"
  check.equal(names(found.kept, "$name $reason"), { "a_b.txt symbol", "dir/beside.txt found",
    "flag.txt found", "foil.txt symbol", "target.txt same_file" })
  check.equal(names(found.weak_only, "$name $from"), { "probed.txt nil" })
  check.equal(names(found.unused), { "recorded.txt" })
  check.equal(names(found.stranded, "$file $field $name"), { "assets.kesa record recorded.txt" })
end)
