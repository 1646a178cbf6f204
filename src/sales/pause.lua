#!lua flags=allow-oom
-- Pauses a sale ahead of MySQL. `unsaved_pause` keeps it paused until MySQL has that too, or it is resumed.
-- KEYS sale   ARGV who pauses it, Redis's history   Returns paused | not_loaded
local sale = unpack(KEYS)

if redis.call('EXISTS', sale) == 0 then return 'not_loaded' end
local last_edit = redis.call('HGET', sale, 'revision') or 0
redis.call('HSET', sale, 'paused', 1, 'unsaved_pause', 1, 'paused_by', ARGV[1], 'paused_in', ARGV[2], 'paused_after', last_edit)
return 'paused'
