-- Frees a mutex if the owner has it. Safe to repeat. Leaves a receipt unless its life is 0.
-- KEYS lock, receipt   ARGV owner, receipt_life, channel, sharded   Returns 1 if it was held | 0
local lock, receipt = KEYS[1], KEYS[2]
local owner, receipt_life, channel, sharded = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local held = redis.call('HDEL', lock, owner) -- The only field, so the key goes with it.
if receipt_life ~= '0' then redis.call('SET', receipt, 'withdrawn', 'PX', receipt_life) end
if held == 1 then announce(channel, sharded, '0') end
return held
