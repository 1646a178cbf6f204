#!lua flags=allow-oom
-- Reserves serials of hmdp's daily counter; with a count of 0 it only reads the clock.
-- The guard mends a counter that was set back, and its birth shows when both were wiped.
-- KEYS counter, guard   ARGV the counter's day (since 1970), count
-- Returns {second, the guard's birth, last serial}, or {second} if it is another day.
local counter, guard = unpack(KEYS)
local day, count = tonumber(ARGV[1]), tonumber(ARGV[2])

local second = tonumber(redis.call('TIME')[1])
if math.floor(second / 86400) ~= day then return {second} end

local born, highest = unpack(redis.call('HMGET', guard, 'born', 'highest'))
local last = math.max(tonumber(redis.call('GET', counter)) or 0, tonumber(highest) or 0) + count
if not born then
    born = string.format('%d', second)
    redis.call('HSET', guard, 'born', born)
    redis.call('EXPIRE', guard, 2 * 86400)
end
if count > 0 then
    -- Some releases of Redis would write a round number as 1e+8, which hmdp's INCR refuses.
    redis.call('SET', counter, string.format('%d', last))
    redis.call('HSET', guard, 'highest', string.format('%d', last))
end
return {second, born, last}
