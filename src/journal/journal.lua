#!lua flags=allow-oom
-- Adds entries to the journal, moves its head forward, and drops the oldest entries past its bound. Safe to repeat.
-- KEYS head, entries
-- ARGV most bytes, database, number, mark, complete through (0: unchanged), newest changed order, number and entry...
local head, entries = unpack(KEYS)
local most_bytes, database, number, mark, complete_through, order = unpack(ARGV, 1, 6)
local BYTES_OF_REDIS = 100  -- What a member of a sorted set costs beside its text.

local known_database, known_number, bytes, known_order =
    unpack(redis.call('HMGET', head, 'database', 'number', 'bytes', 'newest_order'))
if (known_database or database) ~= database then return redis.error_reply('ERR this Redis is of another installation') end
known_number, bytes = known_number or -1, bytes or 0

for at = 7, #ARGV, 2 do
    bytes = bytes + redis.call('ZADD', entries, ARGV[at], ARGV[at + 1]) * (#ARGV[at + 1] + BYTES_OF_REDIS)
end
while tonumber(bytes) > tonumber(most_bytes) do
    local oldest = redis.call('ZPOPMIN', entries)[1]
    bytes = oldest and bytes - #oldest - BYTES_OF_REDIS or 0
end

redis.call('HSET', head, 'database', database, 'bytes', string.format('%d', bytes))
if tonumber(number) > tonumber(known_number) then redis.call('HSET', head, 'number', number, 'mark', mark) end
if complete_through ~= '0' then redis.call('HSET', head, 'complete_through', complete_through) end
-- Order ids are too long for Lua's numbers.
if not known_order or #order > #known_order or (#order == #known_order and order > known_order) then
    redis.call('HSET', head, 'newest_order', order)
end
return 'written'
