-- Compare and delete. Safe to repeat. Leaves a receipt unless its life is 0.
-- KEYS lock, receipt   ARGV owner, receipt_life, channel, sharded   Returns 1 if it was held | 0
local lock, receipt = unpack(KEYS)
local owner, receipt_life, channel, sharded = unpack(ARGV)

local held = redis.call('GET', lock) == owner and redis.call('DEL', lock) or 0
if receipt_life ~= '0' then redis.call('SET', receipt, 'withdrawn', 'PX', receipt_life) end
if held == 1 then announce(channel, sharded, '0') end
return held
