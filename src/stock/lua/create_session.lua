-- Writes an hmdp session, which is never seen without its expiry.
-- KEYS session   ARGV milliseconds, id, nick name, icon
local session = unpack(KEYS)
local milliseconds, id, nick_name, icon = unpack(ARGV)

redis.call('HSET', session, 'id', id, 'nickName', nick_name, 'icon', icon)
return redis.call('PEXPIRE', session, milliseconds)
