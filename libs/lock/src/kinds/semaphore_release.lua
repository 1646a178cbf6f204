-- Adds permits, if the receipt is in the state `expected`: absent ('') for a release, or 'taken' to undo a
-- take whose reply was lost. Safe to repeat, and a take that arrives after it does nothing.
-- KEYS semaphore, receipt   ARGV count, receipt_life, channel, sharded, expected   Returns 1
local semaphore, receipt = unpack(KEYS)
local count, receipt_life, channel, sharded, expected = unpack(ARGV)

local free = (redis.call('GET', receipt) or '') == expected and redis.call('INCRBY', semaphore, count)
redis.call('SET', receipt, 'given', 'PX', receipt_life)
if free then announce(channel, sharded, free) end
return 1
