#!lua flags=no-writes
-- Tells whether anyone has read a key lately. If nobody has, the next call will see this one's own reading.
-- KEYS key   ARGV seconds   Returns no_such_key | read | unread | not_recorded
local key = unpack(KEYS)
local seconds = tonumber(ARGV[1])

local idle = redis.call('OBJECT', 'IDLETIME', key)
if not idle then return 'no_such_key' end
if idle < seconds then return 'read' end

-- Redis records no reading while it saves in the background. This one is of any type's key, and may fail.
redis.pcall('GET', key)
return redis.call('OBJECT', 'IDLETIME', key) < seconds and 'unread' or 'not_recorded'
