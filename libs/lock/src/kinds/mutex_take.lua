-- Grants a free mutex, or grants it again to the same owner. Safe to repeat. A receipt means that the
-- owner has withdrawn, and that this call was held up on its way.
-- KEYS lock, receipt, [counter]   ARGV owner, lease   Returns the fencing token or 0 | {milliseconds left}
local lock, receipt, counter = KEYS[1], KEYS[2], KEYS[3]
local owner, lease = ARGV[1], ARGV[2]

if redis.call('EXISTS', lock, receipt) > 0 and redis.call('HEXISTS', lock, owner) == 0 then
    if redis.call('HEXISTS', lock, 'mode') == 1 then
        return redis.error_reply('WRONGTYPE it is a read/write lock')
    end
    return {redis.call('PTTL', lock)}
end

local fence = counter and draw_fence(counter) or 0
redis.call('HSET', lock, owner, '1')
redis.call('PEXPIRE', lock, lease)
return fence
