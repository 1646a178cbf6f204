#!lua flags=allow-oom
-- Gives this Redis to an installation, unless it is another's. Safe to repeat.
-- KEYS the journal's head   ARGV identity, the database's address   Returns paired | foreign
local head = unpack(KEYS)
local identity, address = unpack(ARGV)

if (redis.call('HGET', head, 'database') or identity) ~= identity then return 'foreign' end
redis.call('HSET', head, 'database', identity, 'address', address)
return 'paired'
