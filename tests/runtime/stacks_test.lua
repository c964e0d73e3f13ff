-- The commands that read packs, on stacks and on their files alone.
local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"
local small_game = require "support.small_game"

local folder = small_game.new([[
game { sources = { "src/*.c" } }
import "bonus.txt" { needs = { "old.txt" } }
sku "first"  { code = false, keep = { "b.txt", "old.txt", "de.txt", "big/*" }, compression = "none",
               split = { de = "de.txt", size = "8 KiB" } }
sku "second" { keep = { "big/*" }, base = "first" }
sku "rival"  { code = false, keep = { "b.txt" }, base = "first", patch = true }
sku "bonus"  { code = false, keep = { "bonus.txt" }, base = "first" }
]], {
  ["assets/old.txt"] = "old", ["assets/de.txt"] = "hallo", ["assets/bonus.txt"] = "bonus",
  ["assets/big/1"] = ("1"):rep(5000), ["assets/big/2"] = ("2"):rep(5000),
})
folder:ok "build"

local base, volume, part = "build/first/g.kea", "build/first/g.2.kea", "build/first/g.de.kea"
local patch, rival, addon = "build/second/g.kea", "build/rival/g.kea", "build/bonus/g.kea"

check.test("verify checks a stack, with or without its parts, and against an executable", function()
  check.equal(folder:ok("verify", base, patch, "--exe", "build/second/g"),
    base .. " + " .. patch .. ": ok, 3 assets, 1 live ID\n"
    .. "not checked: the part " .. part .. "; give it after its main file\n")
  check.equal(folder:json("verify", base, part, addon).assets, 6)
  check.contains(folder:fails("verify", base, addon, "--exe", "build/second/g"), "lacks assets")
end)

check.test("verify names the pack that does not fit", function()
  check.contains(folder:fails("verify", patch, base), "this patch is not a whole pack")
  local refusal = folder:fails("verify", base, patch, rival)
  check.contains(refusal, rival .. ": error: wrong base")
  check.contains(refusal, patch)
  check.contains(folder:fails("verify", base, addon, patch),
    "'bonus.txt' needs 'old.txt', GUID " .. game.guid "old.txt")
end)

check.test("a patch or a part is read alone, and verify says what that leaves open", function()
  check.equal(folder:ok("cat", patch, "a.txt"), "alpha")
  check.equal(folder:lines("ls", part), { "de.txt" })
  check.contains(folder:ok("verify", patch), "not checked: that this patch fits its base")
  check.equal(folder:json("verify", addon).whole, false)
  check.contains(folder:fails("verify", patch, "--exe", "build/second/g"), "this patch alone")
end)

check.test("ls -l shows the kind, the bases and the removals", function()
  local whole, listed = folder:ok("ls", "-l", base), folder:ok("ls", "-l", patch)
  check.contains(whole, "has volume 2, listed above\nhas part de\n")
  check.contains(listed, "\npatch, fingerprint ")
  check.contains(listed, "stands on " .. whole:match "whole pack, fingerprint (%x+)")
  check.contains(listed, "removes " .. game.guid "old.txt")
end)

check.test("a volume is found without mapping too, and one that is lost or damaged is named",
  function()
    folder:write { ["count.c"] = [[
#include "kea.h"
#include <stdio.h>
int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_status status = kea_open(arguments[1], NULL, &pack);
    for (int i = 2; status == KEA_OK && i < count; i++)
        status = kea_mount(pack, arguments[i]);
    printf("%s: %zu", kea_status_text(status), pack ? kea_asset_count(pack) : 0);
    kea_close(pack);
}
]] }
    shell.must("gcc -fsanitize=address,undefined -DKEA_NO_MMAP -Ibuild/_runtime \z
      build/_runtime/kea.c count.c -lz -o count", { dir = folder.path })
    check.equal(folder:sh { "./count", base, patch, part, rival },
      "the pack was not made for the packs that are mounted: 3")
    local bytes = folder:read(volume)
    folder:write { [volume] = bytes:gsub("2222", "3222", 1) }
    check.contains(folder:fails("verify", base), volume .. ": error: the pack is damaged: 'big/2'")
    check.contains(folder:fails("cat", base, "big/2"), volume .. ": error: the pack is damaged")
    folder:sh { "rm", volume }
    check.contains(folder:fails("ls", base), volume .. ": error: this volume of " .. base)
    check.equal(folder:sh { "./count", base },
      "a volume of the pack is missing or from another build: 0")
  end)
