-- wrk script: posts to URL once for each Authorization header in FILE, and goes through the file PASSES times.
--   wrk -t 1 -c CONNECTIONS -s headers.lua URL -- FILE PASSES
-- After the last reply it prints one line of JSON, and ends wrk: the moments of the first request and the last
-- reply on the monotonic clock, and how many replies there were of each kind.
local ffi = require "ffi"
ffi.cdef "int clock_gettime(int clock, long *seconds_and_nanoseconds); void _exit(int status);"
local CLOCK_MONOTONIC, clock = 1, ffi.new "long[2]"

local function now()
    ffi.C.clock_gettime(CLOCK_MONOTONIC, clock)
    return tonumber(clock[0]) + tonumber(clock[1]) / 1e9
end

local purchases, kinds = {}, {}
local total, start
local sent, answered = -1, 0 -- wrk parses the first request that it asks for, and never sends it.

function init(arguments)
    for header in io.lines(arguments[1]) do
        purchases[#purchases + 1] = wrk.format("POST", nil, {Authorization = header}, "")
    end
    total = #purchases * tonumber(arguments[2])
end

function request()
    if sent == total then return "" end -- Leaves the connection idle.
    if sent == 0 then start = now() end
    sent = sent + 1
    return purchases[sent % #purchases + 1]
end

function response(status, _, body)
    local kind = body:match '"code":"([%w_]+)"' or body:find('"success":true', 1, true) and "won" or status
    kinds[kind], answered = (kinds[kind] or 0) + 1, answered + 1
    if answered < total then return end
    local counts = {}
    for name, count in pairs(kinds) do counts[#counts + 1] = string.format('"%s":%d', name, count) end
    print(string.format('{"start":%f,"end":%f,"replies":{%s}}', start, now(), table.concat(counts, ",")))
    io.flush()
    ffi.C._exit(0)
end
