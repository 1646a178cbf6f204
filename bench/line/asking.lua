-- wrk script: random buyers ask one thing again and again, and the replies that contain EXPECTED are counted.
--   wrk -t 1 -s asking.lua URL -- METHOD BUYERS EXPECTED
right, wrong = 0, 0

local head, buyers, expected

function init(arguments)
    head = arguments[1] .. " " .. wrk.path .. " HTTP/1.1\r\nHost: shop\r\nContent-Length: 0\r\nauthorization: "
    buyers, expected = tonumber(arguments[2]), arguments[3]
end

function request()
    return string.format("%s%032d\r\n\r\n", head, math.random(buyers))
end

function response(_, _, body)
    if body:find(expected, 1, true) then right = right + 1 else wrong = wrong + 1 end
end

local only_thread

function setup(thread)
    only_thread = thread
end

function done(summary)
    io.write(string.format('{"right":%d,"wrong":%d,"seconds":%f}\n',
        only_thread:get("right"), only_thread:get("wrong"), summary.duration / 1e6))
end
