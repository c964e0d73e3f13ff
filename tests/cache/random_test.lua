-- Random changes pile up in one cache. After each few, the warm pack must equal a cold one.
local check = require "support.check"
local media = require "types.media"
local studio = require "cache.studio"

local function pick(list)
  return list[math.random(#list)]
end

-- Goes back and forth, so that old results come up again. The file keeps its mtime half the time.
local function flip(path, one, other)
  return function(folder)
    local keeps_time = math.random(2) == 1
    if keeps_time then folder:sh { "touch", "-r", path, "time" } end
    local has_one = folder:read(path):find(one, 1, true)
    studio.edit(folder, path, has_one and one or other, has_one and other or one)
    if keeps_time then folder:sh { "touch", "-r", "time", path } end
  end
end

local function come_and_go(path)
  return function(folder)
    if os.remove(folder.path .. "/" .. path) then return end
    folder:write { [path] = pick { "x", "y" } }
  end
end

local CHANGES = {
  flip("assets/main.ref", "one.txt", "two.txt"), flip("assets/one.txt", "one one", "one eno"),
  flip("assets/table.txt", "red", "tan"), flip("assets/b.card", "spades", "hearts"),
  flip("assets/t.tsx", "t.tga", "u.tga"), flip("assets/main.tmx", "1,2,3", "3,3,1"),
  flip("assets/t.tsx", '"4" tileheight="4"', '"2" tileheight="2"'),
  flip("words.lua", "bat.txt", "cat.txt"), flip("keapack.lua", 'or "one', 'or "two'),
  flip("keapack.lua", "{ 0, 0 }", "{ 1, 0 }"), flip("keapack.lua", "zlib", "zstd"),
  come_and_go "assets/hd.txt", come_and_go "assets/props/b.txt", come_and_go "assets/bonus.txt",
  come_and_go "assets/near/x",
  function(folder)
    folder:write { ["assets/t.tga"] = media.image(8, 8, media.area(math.random(3), 0, 8, 8)) }
  end,
  function(folder)
    folder:sh "mv assets/sd.txt swap && mv older assets/sd.txt && mv swap older"
  end,
  function(folder)
    local files = studio.cache_files(folder)
    if files[1] then folder:sh { pick { "rm", "tee" }, pick(files) } end
  end,
  function(folder) folder:ok("pack", "twin") end,
}

for seed = 1, 2 do
  check.test("seed " .. seed, function()
    local folder = studio.new { ["props/large"] = studio.noise(600000, seed) }
    folder:write { older = ("ds "):rep(50) }:sh "touch -d 2001-01-01 older"
    folder:ok("pack", "all")
    for step = 1, 8 do
      for _ = 1, math.random(6) do pick(CHANGES)(folder) end
      local sky = "SKY=" .. pick { "day", "day", "day", "night" }
      folder:ok("pack", "all", "-D", sky, "-j", math.random(8))
      check.equal(folder:read(studio.pack) == studio.cold(folder, "-D", sky), true, "step " .. step)
    end
  end)
end
