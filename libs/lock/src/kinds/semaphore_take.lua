-- Takes permits if enough are free. The receipt makes it safe to repeat, and possible to undo.
-- KEYS semaphore, receipt   ARGV count, receipt_life   Returns 0 if granted | {-1}: there is no expiry to await
local semaphore, receipt = unpack(KEYS)
local count, receipt_life = unpack(ARGV)

local state = redis.call('GET', receipt)
if state == 'taken' then return 0 end

local free = tonumber(redis.call('GET', semaphore) or 0)
if not free then return redis.error_reply('WRONGTYPE it is not a count of permits') end
if state or free < tonumber(count) then return {-1} end

redis.call('DECRBY', semaphore, count)
redis.call('SET', receipt, 'taken', 'PX', receipt_life)
return 0
