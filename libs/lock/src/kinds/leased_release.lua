-- Returns whichever of a claim's permits nobody has taken back yet, so none returns twice. Safe to repeat.
-- Leaves a receipt unless its life is 0.
-- KEYS pool, leases, label, receipt   ARGV claim, receipt_life, channel, sharded   Returns 1 if all were there | 0
local pool, leases, label, receipt = unpack(KEYS)
local claim, receipt_life, channel, sharded = unpack(ARGV)

local members = members_of(claim)
local returned = redis.call('ZREM', leases, unpack(members))
if receipt_life ~= '0' then redis.call('SET', receipt, 'withdrawn', 'PX', receipt_life) end
local expiry = redis.call('PEXPIRETIME', pool) -- -2 if someone deleted the pool.
if returned > 0 and expiry ~= -2 then
    announce(channel, sharded, redis.call('INCRBY', pool, returned))
    if expiry > 0 and current_label(pool, label) then expire_with_last_lease(pool, leases, label) end
end
return returned == #members and 1 or 0
