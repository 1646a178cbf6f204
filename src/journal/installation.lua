#!lua flags=allow-oom
-- Gives this Redis to an installation, unless it is another's, or has been paired again since. Safe to repeat.
-- KEYS the journal's head   ARGV identity, pairing, the database's address   Returns paired | foreign
local head = unpack(KEYS)
local identity, pairing, address = unpack(ARGV)

local known_identity, known_pairing = unpack(redis.call('HMGET', head, 'installation', 'pairing'))
if known_identity and (known_identity ~= identity or tonumber(known_pairing) > tonumber(pairing)) then return 'foreign' end
redis.call('HSET', head, 'installation', identity, 'pairing', pairing, 'address', address)
return 'paired'
