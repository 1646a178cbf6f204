-- wrk script: sends the requests in a file, and counts the replies that contain MARK.
--   wrk -t 1 -c CONNECTIONS -s replay.lua URL -- FILE MARK SECONDS once|again
-- Each request in FILE ends with a zero byte. Sending stops after SECONDS, and with `once` at the file's end.
-- The script prints "ready", starts when it reads a line, and prints "finished" after the last reply.
-- On SIGINT it prints its tally as a line of JSON.
local ffi = require "ffi"
ffi.cdef [[
struct timespec { long seconds, nanoseconds; };
int clock_gettime(int clock, struct timespec *time);
]]
local CLOCK_MONOTONIC = 1
local timespec = ffi.new "struct timespec"

local function now()
    ffi.C.clock_gettime(CLOCK_MONOTONIC, timespec)
    return tonumber(timespec.seconds) + tonumber(timespec.nanoseconds) / 1e9
end

local function tell(word)
    io.write(word, "\n")
    io.flush()
end

-- In the sending thread. done() reads these globals.

seconds, cpu_seconds, sent, right, busy, busy_without_retry_after, example = 0, 0, 0, 0, 0, 0, ""

local requests, outstanding = {}, 0
local mark, duration, most, probed, start, cpu_at_start, finished

function init(arguments)
    local file = assert(io.open(arguments[1], "rb"))
    for text in file:read("*a"):gmatch("(%Z+)%z") do requests[#requests + 1] = text end
    file:close()
    mark, duration = arguments[2], tonumber(arguments[3])
    most = arguments[4] == "once" and #requests or math.huge
end

function request()
    if not probed then -- wrk parses one request, and never sends it.
        probed = true
        return requests[1]
    end
    if not start then
        tell("ready")
        io.read()
        start, cpu_at_start = now(), os.clock()
    end
    if sent == most or now() > start + duration then
        if outstanding == 0 and not finished then
            finished, seconds, cpu_seconds = true, now() - start, os.clock() - cpu_at_start
            tell("finished")
        end
        return "" -- Leaves the connection idle.
    end
    local text = requests[sent % #requests + 1]
    sent, outstanding = sent + 1, outstanding + 1
    return text
end

function response(status, headers, body)
    outstanding = outstanding - 1
    if body:find(mark, 1, true) then
        right = right + 1
    elseif body:find('"code":"busy"', 1, true) then
        busy = busy + 1
        if not headers["Retry-After"] then busy_without_retry_after = busy_without_retry_after + 1 end
    else
        example = status .. " " .. body:gsub('[%c"\\]', " ")
    end
end

-- In the main thread.

local only_thread

function setup(thread)
    only_thread = thread
end

function done()
    io.write('{"example":"', only_thread:get("example"), '"')
    for name in string.gmatch("seconds cpu_seconds sent right busy busy_without_retry_after", "%S+") do
        io.write(string.format(',"%s":%s', name, only_thread:get(name)))
    end
    io.write("}\n")
end
