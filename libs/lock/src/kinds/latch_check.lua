-- Tells whether the round that a waiter saw at its last check is over. `seen` is empty at the first check.
-- ARGV ..., seen, longest_sleep   Returns 0 if it is over | {milliseconds until the next check, round, count}
local seen, longest_sleep = ARGV[4], tonumber(ARGV[5])

if count <= 0 then
    redis.call('DEL', label) -- Java leaves it behind when it opens the latch.
    return 0
end
if round and seen ~= '' and seen ~= round then return 0 end
if round then postpone_expiry() end
return {math.min(longest_sleep, math.floor(idle_limit / 3)), round or 'unlabelled', count}
