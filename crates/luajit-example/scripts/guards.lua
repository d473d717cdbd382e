-- One loop whose types never change, and one that meets a new type every thousand rounds.

local function steady(rounds)
  local sum = 0
  for i = 1, rounds do sum = sum + i end
  return sum
end

local function fickle(values, rounds)
  local changes, previous = 0, nil
  for i = 0, #values * rounds - 1 do
    local value = values[math.floor(i / rounds) + 1]
    if value ~= previous then changes = changes + 1 end
    previous = value
  end
  return changes
end

assert(steady(100000) == 5000050000)
assert(fickle({ 1, "two", true, {}, print, false, 7.5 }, 1000) == 7)
