#!lua flags=allow-oom
-- Replaces an entry of the journal, unless it has been dropped or replaced meanwhile. Returns 1 if it did.
-- KEYS head, entries   ARGV the entry's number, the entry as it was, and as it is to be
local head, entries = unpack(KEYS)
local number, before, after = unpack(ARGV)

if redis.call('ZREM', entries, before) == 0 then return 0 end
redis.call('ZADD', entries, number, after)
if #after ~= #before then redis.call('HINCRBY', head, 'bytes', #after - #before) end
return 1
