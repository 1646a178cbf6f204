-- Counts down by one, and opens the latch at zero. The receipt makes it safe to repeat.
-- ARGV ..., receipt_life   Returns 1 | 0 if the latch has no count
local earlier = redis.call('GET', receipt)
if earlier then return tonumber(earlier) end

local counted = count > 0 and 1 or 0
if count > 1 then
    redis.call('DECR', latch)
    record_closed()
elseif count == 1 then
    redis.call('DEL', latch)
    record_opened()
    announce(channel, sharded, '0')
end
redis.call('SET', receipt, counted, 'PX', ARGV[4])
return counted
