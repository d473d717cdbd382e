-- Passes LuaJIT's trace events to the host, each with a description of its root trace.
local on_trace, on_exit, chunk, source = ...
local util = require("jit.util")

local lines = {}
for line in source:gmatch("([^\n]*)\n?") do lines[#lines + 1] = line end

-- A Lua function has no name of its own, so it is read from the line that defines it.
local function describe(func, pc)
  local info = util.funcinfo(func, pc)
  if info.source ~= chunk then return nil end
  local line = info.linedefined
  local name = line == 0 and "main" or lines[line]:match("function%s+([%w_.:]+)") or "anonymous"
  return {
    name = name,
    line = line,
    location = info.loc,
    method = info.loc .. "." .. name,
    bytecode_size = 4 * info.bytecodes,
  }
end

local roots = {}

jit.attach(function(what, trace, func, pc, parent, exit)
  if what == "flush" then
    roots = {}
    return
  elseif what == "start" then
    -- A side trace compiles its root's code again, for the case that a guard keeps rejecting.
    local is_side_trace = parent and exit >= 0
    roots[trace] = is_side_trace and roots[parent] or describe(func, pc)
  end
  if roots[trace] then
    on_trace(what, roots[trace], what == "stop" and #(util.tracemc(trace) or "") or 0)
  end
end, "trace")

jit.attach(function(trace, exit)
  if roots[trace] then on_exit(roots[trace], exit) end
end, "texit")
