#!lua flags=allow-oom
-- Adds a stretch of changes to the journal if it begins at the head, and drops the oldest entries past the bound.
-- Safe to repeat.
-- KEYS head, entries
-- ARGV most bytes, the seals that the caller saw, the position before the stretch and that at its end, the newest
--      changed order, number and entry...
-- Returns {done | head_is_earlier | other_history, the head's position}
local head, entries = unpack(KEYS)
local most_bytes, seen_seals, after, through, order = unpack(ARGV, 1, 5)
local FIRST_ENTRY = 6
local BYTES_OF_REDIS = 100  -- What a member of a sorted set costs beside its text.

local function read_position(packed)
    local database, number, token = packed:match('^(%d+) (%d+) (%d+)')
    return {database = database, number = tonumber(number), token = token}
end

local position, known_database, seals, bytes, known_order =
    unpack(redis.call('HMGET', head, 'mark', 'database', 'seals', 'bytes', 'newest_order'))
local current, first, last = read_position(position or '0 0 0'), read_position(after), read_position(through)
if (known_database or last.database) ~= last.database then return redis.error_reply('ERR this Redis is of another installation') end
if (tonumber(seals) or 0) > tonumber(seen_seals) then return {'other_history', position} end

-- Another process may have brought these changes along with its own.
if position and current.number >= last.number then
    if current.number == last.number then return {current.token == last.token and 'done' or 'other_history', position} end
    if #ARGV < FIRST_ENTRY then return {'done', position} end
    -- An entry is known by its first line, its position, since an erasure may have rewritten the rest.
    for _, entry in ipairs(redis.call('ZRANGEBYSCORE', entries, ARGV[#ARGV - 1], ARGV[#ARGV - 1])) do
        if entry:match('^[^\n]*') == ARGV[#ARGV]:match('^[^\n]*') then return {'done', position} end
    end
    return {'other_history', position}
end
if current.number ~= first.number or current.token ~= first.token then return {'head_is_earlier', position} end

bytes = tonumber(bytes) or 0
for at = FIRST_ENTRY, #ARGV, 2 do
    bytes = bytes + redis.call('ZADD', entries, ARGV[at], ARGV[at + 1]) * (#ARGV[at + 1] + BYTES_OF_REDIS)
end
while bytes > tonumber(most_bytes) do
    local oldest = redis.call('ZPOPMIN', entries)[1]
    bytes = oldest and bytes - #oldest - BYTES_OF_REDIS or 0
    if oldest then redis.call('HINCRBY', head, 'dropped', 1) end
end
redis.call('HSET', head, 'database', last.database, 'mark', through, 'bytes', string.format('%d', bytes))
-- Order ids are too long for Lua's numbers.
if not known_order or #order > #known_order or (#order == #known_order and order > known_order) then
    redis.call('HSET', head, 'newest_order', order)
end
return {'done', through}
