-- Turns the workers' rows, on standard input, into a table. Fails if any is bad, or there is none.
local COLUMNS = {
  { "all", "Configurations" }, { "exact", "Exact" }, { "warned", "Extra, warned" },
  { "silent", "Extra, silent" }, { "refused", "Refused as expected" },
  { "missed", "Live ID missed" }, { "failed", "Failed" },
}

local families, counts, skipped = {}, { Total = {} }, {}

local function count(family, name, verdict, details)
  if not counts[family] then counts[family], families[#families + 1] = {}, family end
  for _, row in ipairs { counts[family], counts.Total } do
    row.all, row[verdict] = (row.all or 0) + 1, (row[verdict] or 0) + 1
  end
  if verdict == "missed" or verdict == "failed" then
    print(("%s %s: %s"):format(verdict:upper(), name, details))
  end
end

for line in io.lines() do
  local family, name, verdict, details = line:match "^(.-)\t(.-)\t(.-)\t(.*)$"
  if verdict == "skipped" then
    skipped[#skipped + 1] = name
    print(("SKIPPED %s: %s"):format(name, details))
  else
    count(family, name, verdict, details)
  end
end
if #families + #skipped == 0 then
  io.stderr:write "No configuration has such a name. One is gcc.gold.lto.icf.\n"
  os.exit(1)
end

local function print_row(label, cell)
  io.write(("| %-18s |"):format(label))
  for _, column in ipairs(COLUMNS) do
    io.write((" %" .. #column[2] .. "s |"):format(cell(column[1], column[2])))
  end
  print()
end

families[#families + 1] = "Total"
print_row("Family", function(_, heading) return heading end)
print_row(("-"):rep(18), function(_, heading) return ("-"):rep(#heading - 1) .. ":" end)
for _, family in ipairs(families) do
  print_row(family, function(verdict) return counts[family][verdict] or 0 end)
end
if #skipped > 0 then print(("%d more were skipped, and are named above."):format(#skipped)) end
os.exit(not (counts.Total.missed or counts.Total.failed))
