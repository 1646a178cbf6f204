-- wrk script: each buyer comes once, and every reply is counted by its kind.
--   wrk -t THREADS -c CONNECTIONS -s crowd.lua URL -- THREADS BUYERS RATE SECONDS LEAD CONNECTION TIMED UNITS SALE...
-- A buyer posts to URL plus a sale's id. RATE is arrivals a second, or 0 for as fast as replies come.
-- The first is sent after LEAD seconds, when all threads run, and none more than SECONDS later.
-- CONNECTION is keep-alive or close. With UNITS above 1, each request has a body that asks for so many.
-- With TIMED = 1 each thread must have one connection: it can then sleep until a request is due and
-- measure from that moment, so that a stalled server is charged for the requests that it held up.
-- Each thread prints "finished" after its last reply. On SIGINT, each tally is printed as a line of JSON.
local ffi = require "ffi"
ffi.cdef [[
struct timespec { long seconds, nanoseconds; };
int clock_gettime(int clock, struct timespec *time);
int clock_nanosleep(int clock, int flags, const struct timespec *time, struct timespec *left);
int prctl(int option, unsigned long value);
]]
local CLOCK_MONOTONIC, TIMER_ABSTIME, PR_SET_TIMERSLACK = 1, 1, 29
local timespec = ffi.new "struct timespec"

local function now()
    ffi.C.clock_gettime(CLOCK_MONOTONIC, timespec)
    return tonumber(timespec.seconds) + tonumber(timespec.nanoseconds) / 1e9
end

local function sleep_until(moment)
    timespec.seconds, timespec.nanoseconds = math.floor(moment), moment % 1 * 1e9
    ffi.C.clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, timespec, nil)
end

-- In a buying thread. It shares plain globals with the main thread, since wrk 4.1 crashes on copying a
-- table: setup() gives it `index` and `launch`, and done() reads these.

start, last_reply, sent, won, sold_out, duplicate, example, microseconds = 0, 0, 0, 0, 0, 0, "", ""

local stride, buyers, rate, deadline, timed, buyer, wish, due, probed, finished
local heads, latencies, outstanding = {}, {}, 0

function init(arguments)
    stride, buyers, rate = tonumber(arguments[1]), tonumber(arguments[2]), tonumber(arguments[3])
    start = launch + tonumber(arguments[5])
    deadline, timed = start + tonumber(arguments[4]), arguments[7] == "1"
    wish = arguments[8] == "1" and "" or '{"quantity":' .. arguments[8] .. "}"
    for position = 9, #arguments do
        heads[#heads + 1] = "POST " .. wrk.path .. arguments[position] .. " HTTP/1.1\r\nHost: shop\r\n"
            .. "User-Agent: wrk\r\nAccept: application/json\r\nConnection: " .. arguments[6]
            .. "\r\nContent-Length: " .. #wish .. "\r\nauthorization: "
    end
    buyer, probed = index + 1, index > 0
    ffi.C.prctl(PR_SET_TIMERSLACK, 1) -- The default would add 50 microseconds to each latency.
end

local function finish()
    sleep_until(start) -- Before that, wrk may not be ready for its SIGINT.
    finished, microseconds = true, table.concat(latencies, ",")
    io.write("finished\n")
    io.flush()
end

function request()
    if not probed then -- wrk parses one request of its first thread, and never sends it.
        probed = true
        return heads[1] .. "\r\n\r\n" .. wish
    end
    local time = now()
    if buyer > buyers or time > deadline then
        if outstanding == 0 and not finished then finish() end
        return "" -- Leaves the connection idle.
    end
    due = rate > 0 and start + buyer / rate or math.max(start, time)
    if due > time then sleep_until(due) end
    local text = string.format("%s%032d\r\n\r\n%s", heads[buyer % #heads + 1], buyer, wish)
    buyer, outstanding, sent = buyer + stride, outstanding + 1, sent + 1
    return text
end

function response(status, _, body)
    outstanding, last_reply = outstanding - 1, now()
    if timed then latencies[#latencies + 1] = math.floor((last_reply - due) * 1e6) end
    if body:find("库存不足", 1, true) then
        sold_out = sold_out + 1
    elseif body:find('"success":true', 1, true) then
        won = won + 1
    elseif body:find("该用户重复下单", 1, true) then
        duplicate = duplicate + 1
    else
        example = status .. " " .. body:gsub('[%c"\\]', " ")
    end
end

-- In the main thread.

local threads, launched, setup_cpu = {}, nil, nil

function setup(thread)
    launched, setup_cpu = launched or now(), os.clock()
    thread:set("index", #threads)
    thread:set("launch", launched)
    threads[#threads + 1] = thread
end

function done()
    local cpu = os.clock() - setup_cpu
    for _, thread in ipairs(threads) do
        io.write(string.format('{"cpu":%f', cpu))
        for name in string.gmatch("start last_reply sent won sold_out duplicate", "%S+") do
            io.write(string.format(',"%s":%s', name, thread:get(name)))
        end
        io.write(',"example":"', thread:get("example"), '","latencies":[', thread:get("microseconds"), "]}\n")
    end
end
