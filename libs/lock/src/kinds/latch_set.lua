-- Starts a round, unless one is under way. Safe to repeat during that round.
-- ARGV ..., new_count, new_round   Returns 1 if it was set | {}
local new_count, new_round = ARGV[4], ARGV[5]

if text then return round == new_round and 1 or {} end
redis.call('SET', latch, new_count)
redis.call('SET', label, new_round)
postpone_expiry()
announce(channel, sharded, '1')
return 1
