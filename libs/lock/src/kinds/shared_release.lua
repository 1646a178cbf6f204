-- Gives up one side of a read/write lock, which then lasts as long as its longest-lived reader: readers
-- that died keep nobody out. Safe to repeat. Leaves a receipt unless its life is 0.
-- Redisson's format makes it build the names of the other readers' markers; they share the lock's slot.
-- KEYS lock, receipt, [marker]   ARGV field, receipt_life, channel, sharded, marker_prefix
-- Returns 1 if it was held | 0
local lock, receipt, marker = unpack(KEYS)
local field, receipt_life, channel, sharded, marker_prefix = unpack(ARGV)

local held = redis.call('HDEL', lock, field)
if receipt_life ~= '0' then redis.call('SET', receipt, 'withdrawn', 'PX', receipt_life) end
if held == 0 then return 0 end

if marker then
    redis.call('DEL', marker)
    if redis.call('HGET', lock, 'mode') == 'write' then return 1 end
end

local longest = 0
local fields = redis.call('HGETALL', lock)
for i = 1, #fields, 2 do
    for hold = 1, tonumber(fields[i + 1]) or 0 do
        longest = math.max(longest, redis.call('PTTL', marker_prefix .. fields[i] .. ':rwlock_timeout:' .. hold))
    end
end

-- Waiters sleep until the expiry that they last saw, so they must hear of an earlier one.
local sooner = longest < redis.call('PTTL', lock)
if longest == 0 then
    redis.call('DEL', lock)
else
    redis.call('HSET', lock, 'mode', 'read')
    redis.call('PEXPIRE', lock, longest)
end
if longest == 0 or sooner or not marker then announce(channel, sharded, marker and '0' or '1') end
return 1
