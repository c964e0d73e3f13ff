local check = require "support.check"
local game = require "support.game"
local inject = require "faults.inject"
local shell = require "support.shell"

local PACK = "pack s -o out/g.kea"

-- A project that was packed and then edited, and its output before and after the next pack.
local function edited(fields, edit)
  local folder = game.new({ a = "old a", b = "old b", c = "old c" },
    ('sku "s" { code = false, keep = "*", %s }'):format(fields))
  folder:sh('"$KEAPACK" ' .. PACK .. " && " .. edit)
  local finished = inject.copy(folder)
  finished:sh('"$KEAPACK" ' .. PACK)
  return folder, inject.files(folder, "out"), inject.files(finished, "out")
end

local function recovers(folder, new)
  folder:sh('"$KEAPACK" ' .. PACK)
  check.equal(inject.files(folder, "out"), new)
  check.equal(inject.litter(folder), {})
end

local whole, old, new = edited("", "echo new > assets/a")

local function is_old_or_new(folder)
  local files = inject.files(folder, "out")
  assert(inject.same(files, old) or inject.same(files, new), "the pack is neither old nor new")
end

for _, call in ipairs { "write", "rename" } do
  check.test("killed at each " .. call, function()
    inject.each(whole, PACK, call, inject.KILL, function(folder, result)
      shell.expect(137, result)
      is_old_or_new(folder)
      recovers(folder, new)
    end)
  end)
end

for _, failure in ipairs { { "size", "error=EIO", "output" }, table.unpack(inject.failures) } do
  local call, fault, words = table.unpack(failure)
  check.test("each " .. call .. " fails", function()
    local refusals = 0
    inject.each(whole, PACK, call, fault, function(folder, result)
      check.equal(inject.litter(folder), {})
      if result.status == 0 then return check.equal(inject.files(folder, "out"), new) end
      refusals = refusals + 1
      check.contains(shell.expect(1, result).err, words)
      is_old_or_new(folder)
      recovers(folder, new)
    end)
    assert(refusals > 0)
  end)
end

check.test("Ctrl-C ends the run as a signal should", function()
  local folder = inject.copy(whole)
  local options = inject.options("/dev/null", "sync", "signal=INT", 1)
  shell.expect(130, shell.run("env --default-signal=INT " .. inject.command(options, PACK),
    { dir = folder.path }))
  check.equal(inject.files(folder, "out"), old)
  recovers(folder, new)
end)

check.test("killed runs under ever new names leave one temporary file, not one each", function()
  local folder = inject.copy(whole):write { ["out/.keapack-notes.tmp"] = "the user's" }
  for number = 1, 3 do
    shell.expect(137, inject.run(folder, "pack s -o out/" .. number, "sync", inject.KILL, 1))
    check.equal(#inject.litter(folder), 2)
  end
  folder:sh('"$KEAPACK" ' .. PACK)
  check.equal(inject.litter(folder), { "./out/.keapack-notes.tmp" })
end)

check.test("a live run's temporary file is not taken for litter", function()
  local folder = inject.copy(whole)
  shell.expect(0, inject.pause(folder, PACK, "sync", 1, '"$KEAPACK" pack s -o out/other.kea'))
  check.equal(inject.files(folder, "out"),
    { ["g.kea"] = new["g.kea"], ["other.kea"] = new["g.kea"] })
end)

-- The edit changes the main file and one part, and empties the other part.
local split, old_split, new_split = edited('split = { x = "b*", y = optional "c" }',
  "echo new | tee assets/a > assets/b && rm assets/c")

for _, trial in ipairs { { "rename", inject.KILL }, { "rename", "error=EIO" },
                         { "sync", "error=EIO" }, { "remove", inject.KILL } } do
  local call, fault = table.unpack(trial)
  check.test(("a split pack is old, new or refused: %s at each %s"):format(fault, call), function()
    local mixes = 0
    inject.each(split, PACK, call, fault, function(folder, result)
      local files = inject.files(folder, "out")
      if result.status == 0 then return check.equal(files, new_split) end
      local is_old = inject.same(files, old_split)
      files["g.y.kea"] = nil
      if not is_old and not inject.same(files, new_split) then
        mixes = mixes + 1
        check.equal(files, { ["g.kea"] = old_split["g.kea"], ["g.x.kea"] = new_split["g.x.kea"] })
        folder:fails("verify", "out/g.kea", "out/g.x.kea")
        if result.status == 1 then check.contains(result.err, "run again to finish") end
      end
      recovers(folder, new_split)
    end)
    check.equal(mixes, call == "rename" and 1 or 0)
  end)
end

-- The second run finds its part already there, just before the first replaces it.
check.test("two runs with different inputs do not mix a split pack", function()
  local folder = game.new({ a = "a", b = "b" }, 'sku "s" { code = false, keep = "*", \z
    split = { x = "b" } }')
  folder:sh('"$KEAPACK" ' .. PACK .. " && echo first > assets/b")
  shell.expect(0, inject.pause(folder, PACK, "sync", 1, [[
    printf b > assets/b; echo second > assets/a
    "$KEAPACK" pack s -o out/g.kea & second=$!
    until grep -q -- "-> .* $second .*:\($(stat --printf '%i\\|' out/.*.tmp)none\) " /proc/locks
    do kill -0 $second || break; sleep 0.02; done
    resume; wait $second || exit 97]]))
  folder:ok("verify", "out/g.kea", "out/g.x.kea")
  check.equal(folder:ok("cat", "out/g.kea", "a"), "second\n")
  check.equal(inject.litter(folder), {})
end)
