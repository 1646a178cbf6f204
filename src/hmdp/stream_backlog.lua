#!lua flags=no-writes
-- Tells whether the stream in which most forks queue their orders has one that is not dealt with.
-- KEYS stream   Returns 1 or 0
local stream = unpack(KEYS)

if redis.call('XLEN', stream) == 0 then return 0 end
local groups = redis.call('XINFO', 'GROUPS', stream)
if #groups == 0 then return 1 end
for _, pairs_of_group in ipairs(groups) do
    local group = {}
    for at = 1, #pairs_of_group, 2 do group[pairs_of_group[at]] = pairs_of_group[at + 1] end
    local unread = redis.call('XRANGE', stream, '(' .. group['last-delivered-id'], '+', 'COUNT', 1)
    if group['pending'] > 0 or #unread > 0 then return 1 end
end
return 0
