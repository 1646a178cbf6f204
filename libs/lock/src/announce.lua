-- Comes before every script that wakes waiters. On a cluster, newer Redisson clients listen on the sharded
-- channel and older ones on the classic one, and neither kind of message reaches the other.
local function announce(channel, sharded, message)
    redis.call('PUBLISH', channel, message)
    if sharded == '1' then redis.pcall('SPUBLISH', channel, message) end -- Redis 6 has no SPUBLISH.
end
