#!lua flags=allow-oom
-- Notes buyers who have let an order go. Safe to repeat.
-- KEYS sale, forfeited   ARGV buyers...
local sale, forfeited = unpack(KEYS)

if redis.call('EXISTS', sale) == 0 then return 0 end
return redis.call('HINCRBY', sale, 'forfeits', redis.call('SADD', forfeited, unpack(ARGV)))
