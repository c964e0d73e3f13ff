local check = require "support.check"
local inject = require "faults.inject"
local project = require "store.project"
local shell = require "support.shell"

local function state(folder)
  return { kesa = folder:read "assets.kesa", ket = folder:read "tags.ket",
           assets = inject.files(folder, "assets") }
end

local start = project(nil, { ["assets.kesa"] = "asset a.txt needs=b.txt tag:side=front\n",
                             ["tags.ket"] = "tag side=front\n" })
local old = state(start)

-- b.txt has no record of its own, but one names it.
for _, words in ipairs { "mv a.txt z.txt", "mv b.txt z.txt", "tag rename side face" } do
  local finished = inject.copy(start)
  finished:sh('"$KEAPACK" ' .. words)
  local new = state(finished)

  local function finishes(folder)
    local now = state(folder)
    for part, value in pairs(now) do
      assert(inject.same(value, old[part]) or inject.same(value, new[part]), part .. " is torn")
    end
    if not inject.same(now, new) then folder:sh('"$KEAPACK" ' .. words) end
    check.equal({ state(folder), inject.litter(folder) }, { new, {} })
  end

  check.test(words .. ", killed, is finished by running it again", function()
    inject.each(start, words, "rename", inject.KILL, function(folder, result)
      shell.expect(137, result)
      finishes(folder)
    end)
  end)

  check.test(words .. " fails with all done or nothing, or says so", function()
    for _, failure in ipairs(inject.failures) do
      inject.each(start, words, failure[1], failure[2], function(folder, result)
        check.contains(shell.expect(1, result).err, failure[3])
        check.equal(inject.litter(folder), {})
        local now = state(folder)
        if inject.same(now, old) or inject.same(now, new) then return end
        check.contains(result.err, "run again to finish")
        finishes(folder)
      end)
    end
  end)
end
