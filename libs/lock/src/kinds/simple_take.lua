-- SET NX that is safe to repeat, and that does nothing once the owner has left a receipt.
-- KEYS lock, receipt   ARGV owner, lease   Returns 0 if granted | {milliseconds left}
local lock, receipt = unpack(KEYS)
local owner, lease = unpack(ARGV)

if redis.call('EXISTS', receipt) == 0 and redis.call('SET', lock, owner, 'NX', 'PX', lease) then return 0 end
if redis.call('GET', lock) ~= owner then return {redis.call('PTTL', lock)} end
redis.call('PEXPIRE', lock, lease)
return 0
