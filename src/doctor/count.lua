#!lua flags=no-writes
-- Tells how many of the keys this server has. A proxy sends a script to the server of its first key.
-- KEYS keys...   Returns their number
return redis.call('EXISTS', unpack(KEYS))
