-- The one rule for a pause that sales/pause.lua made: it holds, whatever the terms say, unless a resume came after it.
-- include store/redis/sale_keys.lua

-- Call it once new terms are in the sale's hash. `paused_at` is what its field `unsaved_pause` had.
local function keep_pause_unless_resumed(paused_at)
    if (tonumber(paused_at) or 0) > (tonumber(redis.call('HGET', sale, 'resumed_at')) or 0) then
        redis.call('HSET', sale, 'paused', 1, 'unsaved_pause', paused_at)
    else
        redis.call('HDEL', sale, 'unsaved_pause', 'paused_by')
    end
end
