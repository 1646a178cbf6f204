#!lua flags=allow-oom
-- Shuts every transaction that has already begun out of the journal; see journal.lua.
-- KEYS head
return redis.call('HINCRBY', KEYS[1], 'seals', 1)
