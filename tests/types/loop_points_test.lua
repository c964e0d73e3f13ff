local check = require "support.check"
local media = require "types.media"

local SOUNDS = 'import "**" { type = "sound", loop_points = true }\n'

-- 1000 frames at 8000 Hz. A loop is { first, last, kind }.
local function wav(loop)
  local sampler = loop and "smpl" .. ("<s4"):pack(("\0"):rep(28)
    .. ("<I4I4I4I4I4I4I4I4"):pack(1, 0, 0, loop[3] or 0, loop[1], loop[2], 0, 0))
  return "RIFF" .. ("<s4"):pack("WAVEfmt " .. ("<I4I2I2I4I4I2I2"):pack(16, 1, 1, 8000, 16000, 2, 16)
    .. "data" .. ("<s4"):pack(("\1\0"):rep(1000)) .. (sampler or ""))
end

local function loops(folder)
  folder:ok("pack", "all")
  folder:ok("verify", "build/all/game.kea")
  local found = {}
  for _, sound in ipairs(folder:json("ls", "build/all/game.kea")) do
    found[sound.name] = sound.loop_points or sound.loop
  end
  return found
end

check.test("a WAV's loop includes its last sample, and counts from the start of `range`", function()
  local marked = wav { 100, 899 }
  check.equal(loops(media.project({
    marked = marked, cut = marked, exact = marked, off = marked, none = wav(),
    over = wav { 1, 1000 },
  }, SOUNDS .. [[
    import "cut" { range = { 40, 950 } }
    import "exact" { range = { 100, 900 } }
    import "off" { loop_points = false }]])), {
    marked = { 100, 900 }, cut = { 60, 860 }, exact = true, off = false, none = false,
    over = { 1, 1000 },
  })
end)

check.test("comments give the loop of Vorbis, FLAC and Opus", function()
  local folder = media.project({ a = wav() }, SOUNDS)
  -- The long comment makes the packet span pages.
  folder:sh [[cd assets && long=$(head -c 70000 /dev/zero | tr '\0' x)
    oggenc -Q a -o length -c "NOTE=$long" -c LOOPSTART=100 -c LOOPLENGTH=200
    oggenc -Q a -o time -c loop_start=0:00.05
    flac -s a -o flac -T LOOPSTART=7 -T LOOPEND=500
    flac -s a -o end -T LOOP-END=500
    opusenc --quiet --comment LOOPSTART=600 --comment LOOPLENGTH=1200 a opus]]
  check.equal(loops(folder), {
    a = false, length = { 100, 300 }, time = { 400, 1000 }, flac = { 7, 500 },
    ["end"] = { 0, 500 }, opus = { 100, 300 },
  })
  folder:sh "flac -s assets/a -o assets/bad -T LOOPSTART=soon"
  check.contains(folder:fails("pack", "all"), "'LOOPSTART=soon' gives no sample")
  folder:sh "flac -sf assets/a -o assets/bad -T LOOPSTART=1 -T LOOPEND=9 -T LOOPLENGTH=90"
  check.contains(folder:fails("pack", "all"), "disagree")
end)

check.test("a cooked sound keeps the loop of its source, at its new rate", function()
  local folder = media.project({ ["a.wav"] = wav { 100, 899 }, ["plain.wav"] = wav() }, SOUNDS .. [[
    require "keapack.cookers"
    import "*.wav" { cook = "vorbis" } import "b.flac" { cook = "opus" }]])
  folder:sh "cd assets && flac -s plain.wav -o b.flac -T LOOPSTART=100 -T LOOPEND=300"
  check.equal(loops(folder),
    { ["a.wav"] = { 100, 900 }, ["b.flac"] = { 100, 300 }, ["plain.wav"] = false })
  folder:write { ["assets/a.wav"] = wav { 200, 899 } }
  check.equal(loops(folder)["a.wav"], { 200, 900 })
  -- Opus has no rate of 10,000, and is decoded at 12,000.
  folder:sh "cd assets && head -c 2000 /dev/zero | flac -sf - -o b.flac --force-raw-format \z
    --endian=little --sign=signed --channels=1 --bps=16 --sample-rate=10000 -T LOOPSTART=100"
  check.equal(loops(folder)["b.flac"], { 120, 1200 })
end)

check.test("a cooker that shortens a sound must mark its loop", function()
  local folder = media.project({ ["a.wav"] = wav { 100, 899 } }, SOUNDS .. [[
    cooker "cut" { run = { "flac", "--skip=50", "-o", "{out}", "{in}" }, ext = ".flac" }
    cooker "mark" { run = { "flac", "--skip=50", "-T", "LOOPSTART=50", "-o", "{out}", "{in}" } }
    import "a.wav" { cook = "cut" }]])
  check.contains(folder:fails("pack", "all"), "changed the sound's length, and dropped its loop")
  folder:sh [[echo 'import "a.wav" { cook = "mark" }' >> keapack.lua]]
  check.equal(loops(folder)["a.wav"], { 50, 950 })
end)

check.test("a loop that the game could not play is refused", function()
  for _, case in ipairs {
    { { 0, 1200 }, "", "from sample 0 to 1201 does not fit the sound" },
    { { 0, 10, 2 }, "", "does not play forward" },
    { { 50, 5 }, "", "ends before it starts" },
    { { 5, 50 }, 'import "a" { range = { 10 } }', "does not fit `range`" },
    { { 5, 50 }, 'import "a" { next = "a" }', "cannot go on to 'a'" },
  } do
    check.contains(media.refusal({ a = wav(case[1]) }, SOUNDS .. case[2]), case[3])
  end
end)
