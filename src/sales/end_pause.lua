#!lua flags=allow-oom
-- Ends what pause.lua began, unless that came after the resume: this call may have been long on its way.
-- KEYS sale   ARGV the time of the resume
local sale = unpack(KEYS)

local paused_at = tonumber(redis.call('HGET', sale, 'unsaved_pause')) or 0
if paused_at <= tonumber(ARGV[1]) then redis.call('HDEL', sale, 'unsaved_pause', 'paused_by', 'paused_in') end
