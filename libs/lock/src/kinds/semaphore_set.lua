-- Creates a semaphore, unless it exists.
-- KEYS semaphore   ARGV count, channel, sharded   Returns 1 if created | {}
local semaphore = KEYS[1]
local count, channel, sharded = unpack(ARGV)

local free = redis.call('GET', semaphore)
if free then return tonumber(free) and {} or redis.error_reply('WRONGTYPE it is not a count of permits') end
redis.call('SET', semaphore, count)
announce(channel, sharded, count)
return 1
