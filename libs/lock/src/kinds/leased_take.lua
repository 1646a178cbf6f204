-- Takes back expired permits, then leases some if enough are free. Creates the pool if there is none.
-- Safe to repeat; does nothing once the owner has left a receipt.
-- KEYS ..., receipt   ARGV ..., claim, lease, longest_sleep
-- Returns 0 if granted | {milliseconds until the next try}
local receipt, claim, lease, longest_sleep = KEYS[4], ARGV[4], ARGV[5], ARGV[6]

if redis.call('EXISTS', receipt) == 1 then return {-1} end
local now, members = clock(), members_of(claim)
local expired = leased > 0 and redis.call('ZREMRANGEBYSCORE', leases, '-inf', now) or 0
local repeated = leased > 0 and redis.call('ZSCORE', leases, claim)
local granted = repeated or free + expired >= #members
free = free + expired - ((granted and not repeated) and #members or 0)

if granted then
    local ends = string.format('%d', now + lease)
    for i = 1, #members do redis.call('ZADD', leases, ends, members[i]) end
end
if granted or expired > 0 then
    redis.call('SET', pool, free, 'KEEPTTL')
    if not stored then redis.call('SET', label, 'pool') end
    if kind or not stored then
        expire_with_last_lease(pool, leases, label)
    elseif expiry > 0 then
        redis.call('PEXPIREAT', leases, expiry) -- Java gave the pool an expiry, and the two must go together.
    end
end
if expired > 0 and free > 0 then announce(channel, sharded, free) end
if granted then return 0 end

local first_expiry = tonumber(redis.call('ZRANGE', leases, '0', '0', 'WITHSCORES')[2]) or math.huge
return {math.min(first_expiry - now, tonumber(longest_sleep))}
