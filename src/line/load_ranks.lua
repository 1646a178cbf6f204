#!lua flags=allow-oom
-- Puts some entries of a draw into the line, if they still wait. Without any, it opens the line. Safe to repeat.
-- KEYS all of the sale's
-- ARGV generation, 1 to use line_by_size, the entries' buyers..., their turns..., and for each the words with which it
--      begins while it waits...
-- Returns done | not_loaded | incomplete
-- include store/redis/sale_keys.lua
-- include store/redis/sizes.lua
local expected_generation, by_size, count = ARGV[1], ARGV[2] == '1', (#ARGV - 2) / 3

local generation, rebuilding, drawn, waiting =
    unpack(redis.call('HMGET', sale, 'generation', 'rebuild_token', 'drawn', 'waiting'))
if generation ~= expected_generation or rebuilding or not sizes_agree() then return 'not_loaded' end
if drawn == '1' then return 'done' end
if count == 0 then
    -- The count shows a piece that a failover lost.
    if redis.call('ZCARD', line) ~= (tonumber(waiting) or 0) then return 'incomplete' end
    redis.call('HSET', sale, 'drawn', 1)
    return 'done'
end

-- This runs for each of a million entries, so it makes no new text.
local found = redis.call('HMGET', entries, unpack(ARGV, 3, 2 + count))
local joining, sized, size = {}, {}, 0
for at = 1, count do
    local words, buyer, turn, beginning = found[at], ARGV[2 + at], ARGV[2 + count + at], ARGV[2 + 2 * count + at]
    if words and words:sub(1, #beginning) == beginning then
        joining[size + 1], joining[size + 2] = turn, buyer
        if by_size then sized[size + 1], sized[size + 2] = digits(words:match('^%d+', #beginning + 1) * SIZE + turn), buyer end
        size = size + 2
    end
end
if size > 0 then redis.call('ZADD', line, unpack(joining)) end
if size > 0 and by_size then redis.call('ZADD', line_by_size, unpack(sized)) end
record_sizes()
return 'done'
