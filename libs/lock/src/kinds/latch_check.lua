-- Tells what became of the round `awaited`, which a waiter saw at its last check. At the first check that is
-- empty, and the answer is about the latest round, of which the caller knows that it is `known` or a later one.
-- ARGV ..., awaited, known, longest_sleep
-- Returns the round that opened, or 0 if none was set | LOST | {milliseconds until the next check, round, count}
local awaited, known, longest_sleep = ARGV[4], tonumber(ARGV[5]), tonumber(ARGV[6])
local LOST = -1

if awaited ~= '' and awaited ~= round then
    return redis.call('LPOS', opened, awaited) and tonumber(awaited) or LOST
end
if count > 0 then
    record_closed()
    return {math.min(longest_sleep, math.floor(idle_limit / 3)), round, count}
end
local last_opened = tonumber(redis.call('LINDEX', opened, 0) or 0)
if round or last_opened < known then return LOST end
return last_opened
