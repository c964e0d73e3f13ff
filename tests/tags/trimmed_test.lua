-- A query made of IDs has the same winners in a trimmed pack as in all that the SKU allows.
local check = require "support.check"
local game = require "support.game"
local program = require "tags.program"

local KEYS, ASSETS = { "suit", "rank", "lang", "foil" }, 60
local SKUS = {
  open = { "", function() return true end },
  barred = { 'only = { lang = { "v1", "v2" } }, exclude = { "1*", { suit = "v3" } }',
    function(card)
      local lang = card.lang
      return (not next(lang) or lang[1] or lang[2]) and not card.suit[3]
        and not card.name:find "^1"
    end },
}

-- Each value is sure to be on some card, so that its ID exists.
local function deal()
  local cards, assets = {}, {}
  for index = 1, ASSETS do
    local card, text = { name = index .. ".txt" }, ""
    for _, key in ipairs(KEYS) do
      card[key] = { [index <= 9 and index or 1] = index <= 9 or nil }
      for _ = 1, math.random(0, 2) do card[key][math.random(9)] = true end
      for value in pairs(card[key]) do text = text .. ("%s=v%d\n"):format(key, value) end
    end
    cards[index], assets[card.name] = card, text
  end
  table.sort(cards, function(a, b) return game.guid(a.name) < game.guid(b.name) end)
  return cards, assets
end

local function brute_force(cards, allows, query)
  local best, winners = 1, ""
  for _, card in ipairs(cards) do
    local score = 0
    for key, value in pairs(query) do score = score + (card[key][value] and 1 or 0) end
    if allows(card) and score >= best then
      best, winners = score, (score > best and "" or winners) .. card.name .. " "
    end
  end
  return winners
end

local function as_c(query, by_key)
  local code = "{ kea_tags tags = {0};\n"
  for key, value in pairs(query) do
    local call = key == by_key and 'kea_tags_add_value(&tags, &TAGKEY_%s, "V%d");\n'
      or "kea_tags_add(&tags, &TAG_%s_V%d);\n"
    code = code .. call:format(key:upper(), value)
  end
  return code .. "show(kea_best_match(pack, &tags, found, 256, &count)); }\n"
end

local RULE = [[
import "*.txt" { tags = function(text)
  local tags = {}
  for key, value in text:gmatch "(%a+)=(%w+)" do
    tags[key] = tags[key] or {}
    table.insert(tags[key], value)
  end
  return tags
end }
]]

for seed = 1, 6 do
  check.test("trimmed, full and brute force agree: seed " .. seed, function()
    math.randomseed(seed)
    local cards, assets = deal()
    local queries, body, lua = {}, "", RULE
    for index = 1, 4 do
      queries[index] = {}
      for _ = 1, index do queries[index][KEYS[math.random(#KEYS)]] = math.random(9) end
      body = body .. as_c(queries[index], KEYS[seed])
    end
    for name, sku in pairs(SKUS) do
      lua = lua .. ('sku "%s" { %s }\nsku "%s_full" { inherits = "%s", keep = "**" }\n'):format(
        name, sku[1], name, name)
    end
    local folder = program.link(game.new(assets, lua), body)
    for name, sku in pairs(SKUS) do
      local lines = program.play(folder, name)
      check.equal(lines, program.play(folder, name .. "_full"), name)
      for index, query in ipairs(queries) do
        check.equal(lines[index]:match "^.*%.txt " or "", brute_force(cards, sku[2], query), name)
      end
    end
    assert(#folder:lines("ls", "build/open/game.kea") < ASSETS, "something was trimmed")
  end)
end
