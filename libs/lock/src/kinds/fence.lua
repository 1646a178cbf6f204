-- Comes before the scripts that draw a fencing token. It is Redis's time in microseconds, or the counter plus
-- one if that is greater, so it rises even if Redis has lost the counter. Redisson's INCR goes on from it.
local function draw_fence(counter)
    local time = redis.call('TIME')
    local now = time[1] * 1000000 + time[2] -- A Lua number holds this exactly until the year 2255.
    -- The clock is nearly always ahead, and then this one write is enough.
    local before = redis.call('SET', counter, string.format('%d', now), 'KEEPTTL', 'GET')
    if not before or (tonumber(before) or math.huge) < now then return now end
    redis.call('SET', counter, before, 'KEEPTTL')
    return redis.call('INCR', counter)
end
