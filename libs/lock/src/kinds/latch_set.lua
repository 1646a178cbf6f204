-- Starts a round, unless one is under way. Safe to repeat during that round.
-- ARGV ..., new_count, caller   Returns the round if it was set | {}
local new_count, caller = ARGV[4], ARGV[5]

if text and setter ~= caller then return {} end
if not text then
    redis.call('SET', latch, new_count)
    redis.call('SET', label, caller)
    setter, round = caller, false
    announce(channel, sharded, '1')
end
record_closed()
return tonumber(round)
