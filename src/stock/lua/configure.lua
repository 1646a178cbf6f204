#!lua flags=allow-oom
-- Applies an edit, unless a later one came first.
-- KEYS sale   ARGV revision, begin, end, paused   Returns applied | ignored
local sale = unpack(KEYS)
local revision, begins, ends, paused = unpack(ARGV)

local current = tonumber(redis.call('HGET', sale, 'revision'))
if not current or current > tonumber(revision) then return 'ignored' end
redis.call('HSET', sale, 'revision', revision, 'begin', begins, 'end', ends, 'paused', paused)
return 'applied'
