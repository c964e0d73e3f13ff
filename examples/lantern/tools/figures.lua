-- The hero and what he meets.
local INKS = {
  B = 0x2c4c94, b = 0x4c84d8, s = 0xf4c8a0, k = 0x1c1424, y = 0xffd850, Y = 0xfff8d0, n = 0x7a4c2c,
  o = 0xe89428, w = 0xf4f8ff, W = 0xa8c4e0, g = 0xb0a094, G = 0x7c6c68, p = 0xf09098, v = 0x9468c4,
  V = 0x5c3c88, r = 0xe04030, R = 0x942030,
}

-- Each word is a row, and each letter an ink. The figure gets a dark outline.
---@param drawing string
---@return Painter
local function figure(drawing)
  local rows = {}
  for row in drawing:gmatch "%S+" do rows[#rows + 1] = row end
  local top = (17 - #rows) // 2
  local function ink(x, y)
    local row = rows[y - top + 1]
    return row and x > 0 and INKS[row:sub(x, x)] or nil
  end
  return function(x, y)
    local beside = ink(x - 1, y) or ink(x + 1, y) or ink(x, y - 1) or ink(x, y + 1)
    return ink(x, y) or beside and INKS.k
  end
end

return {
  hero = figure [[
    ....bbb.......
    ...bbbbb......
    ..bbbbbbb.....
    ..bBsssss.....
    ..bBsksks.....
    ..bBsssss.....
    ...rrrrr...n..
    ..bbrbbbbbsn..
    .bbbRbbbB.ooo.
    .sBbbbbB..yYy.
    ..Bnnynn..yYy.
    .BBbbbbB..ooo.
    ...n..n.......
    ...nn.nn......]],
  flask = figure [[
    ......nn......
    .....WWWW.....
    ......Ww......
    .....WWWw.....
    ....WyyyyW....
    ...WyYyyyoW...
    ...WyYyyooW...
    ...WyyyoooW...
    ....WooooW....
    .....WWWW.....]],
  rat = figure [[
    ...pp.........
    ...ppggggg....
    ..gggggggggg..
    .gkgggggggggG.
    pggggggggggGG.
    ..GGggggGGGG.p
    ...p.GGGG.p..p
    ...........pp.]],
  bat = figure [[
    .....v..v.....
    vv...vvvv...vv
    Vvvv.yvvy.vvvV
    VVVvvvvvvvvVVV
    VVVVVvwwvVVVVV
    V.VV.vvvv.VV.V
    ...V..vv..V...]],
  ghost = figure [[
    .....wwww.....
    ...wwwwwwww...
    ..wwwwwwwwwW..
    ..wwkwwwkwwW..
    ..wwkwwwkwwW..
    ..wpwwwwwpwW..
    .wwwwwkwwwwWW.
    wwwwwwkwwwwWWW
    ..wwwwwwwwWW..
    ..wwwwwwwWWW..
    ..wWwwWWwWWW..
    ..W..WW..W.W..]],
  dragon = figure [[
    ...Y..Y....R..
    ...rrrr...RR..
    .rrykrr..RoRR.
    rrrrrrr.RooRoR
    w.w.rrr.RooRoR
    .rrrrrrRRoRRoR
    ...yyrrrRRR..R
    ..ryyrrrrr....
    .r.yyyrrrrr..r
    ...yyyrrRrr..r
    ....yyrRrrrrr.
    ....rr.Rrrrr..
    ...Yrr.Yrr....]],
}
