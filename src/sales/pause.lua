#!lua flags=allow-oom
-- Pauses a sale ahead of MySQL. `unsaved_pause` says when, and keeps it paused until a later resume, whatever terms come.
-- KEYS sale   ARGV who pauses it   Returns paused | not_loaded
local sale = unpack(KEYS)

if redis.call('EXISTS', sale) == 0 then return 'not_loaded' end
-- It comes after the pauses and resumes before it, even if the clock has stood still or gone back.
local time = redis.call('TIME')
local paused_at, resumed_at = unpack(redis.call('HMGET', sale, 'unsaved_pause', 'resumed_at'))
local now = math.max(time[1] * 1000 + math.floor(time[2] / 1000), tonumber(paused_at) or 0, tonumber(resumed_at) or 0) + 1
redis.call('HSET', sale, 'paused', 1, 'unsaved_pause', string.format('%d', now), 'paused_by', ARGV[1])
return 'paused'
