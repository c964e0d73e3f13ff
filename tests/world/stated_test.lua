-- Maps that state something that is untrue, or that an sswm cannot hold.
local check = require "support.check"
local maps = require "world.maps"

local tmx, cells = maps.tmx, maps.layer "5,0,0,0"

local function tileset(own, image)
  return ('<tileset firstgid="1" tilewidth="4" tileheight="4" %s><image source="t.bmp" %s/>\z
    </tileset>'):format(own, image)
end

check.test("a sheet may gain rows, but not columns", function()
  local folder = maps.project {
    ["a.tmx"] = tmx(cells, tileset('columns="4"', "")),
    ["b.tmx"] = tmx(cells, tileset("", 'width="16" height="16"')),
    ["c.tmj"] = [[{"tilewidth": 4, "tileheight": 4, "tilesets": [{"firstgid": 1, "tilewidth": 4,
      "tileheight": 4, "image": "t.bmp", "imagewidth": 16}],
      "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [5]}]}]],
    ["unused.tmx"] = tmx("", tileset('columns="4"', "")),
  }
  folder:ok("pack", "all", "--strict")
  local tile = folder:ok("cat", maps.pack, "t.bmp#4")
  folder:write { ["assets/t.bmp"] = maps.picture(16, 20) }
  folder:ok("pack", "all", "--strict")
  check.equal(folder:ok("cat", maps.pack, "t.bmp#4"), tile)
  folder:write { ["assets/t.bmp"] = maps.picture(20, 16) }
  local errors = folder:fails("pack", "all")
  check.contains(errors, "a.tmx:2", "b.tmx:2", "c.tmj:1", "saved with 4 columns, but 't.bmp' has 5")
  check.lacks(errors, "unused.tmx")
end)

check.test("a tileset must agree with itself, and a part with its image", function()
  check.contains(maps.project {
    ["a.tmx"] = tmx(cells, tileset('columns="3"', 'width="16"')),
    ["b.tmx"] = tmx(cells, '<tileset firstgid="5"><tile id="0" x="2" width="2" height="2">\z
      <image source="t.bmp" width="8" height="8"/></tile></tileset>'),
  }:fails("pack", "all"), "states 3 columns", "an image of 8 x 8, but 't.bmp' is 16 x 16")
end)

check.test("what an sswm has no place for gives a warning, unless it changes nothing", function()
  local function project(mode, opacity)
    return maps.project { ["a.tmx"] = tmx(('<objectgroup mode="%s" color="#ff0000" locked="1">\n\z
      <object opacity="%s"/></objectgroup>'):format(mode, opacity)) }
  end
  project("normal", 1):ok("pack", "all", "--strict")
  check.contains(project("multiply", 0.25):fails("pack", "all", "--strict"),
    "a.tmx:3", "the objectgroup's 'mode'", "a.tmx:4", "the object's 'opacity'")
  check.contains(maps.project {
    ["a.tmx"] = tmx("<lightlayer/>", tileset('class="solid"', "")),
    ["b.tmj"] = '{"tilewidth": 4, "tileheight": 4, "lights": [1]}',
  }:fails("pack", "all", "--strict"), "'lightlayer'", "the tileset's 'class'", "'lights'")
end)

check.test("a property replaces its template's whole, and an earlier one of its name", function()
  local function door(member)
    return ('<property name="p" type="class"><properties><property name="%s"/></properties>\z
      </property>'):format(member)
  end
  local function object(attributes, properties)
    return ("<object %s><properties>%s</properties></object>"):format(attributes, properties)
  end
  local function map(...) return tmx("<objectgroup>" .. object(...) .. "</objectgroup>") end
  local folder = maps.project {
    ["t.tx"] = "<template>" .. object("", door "key") .. "</template>",
    ["plain.tmx"] = map("", door "hp"),
    ["instance.tmx"] = map('template="t.tx"', door "hp"),
    ["twice.tmx"] = map("", door "key" .. door "hp"),
  }
  folder:ok("pack", "all")
  local plain = folder:ok("cat", maps.pack, "plain.tmx")
  check.equal(folder:ok("cat", maps.pack, "instance.tmx"), plain)
  check.equal(folder:ok("cat", maps.pack, "twice.tmx"), plain)
end)
