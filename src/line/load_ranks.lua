#!lua flags=allow-oom
-- Puts some entries of a draw into the line, if they still wait. Without any, it opens the line. Safe to repeat.
-- KEYS all of the sale's   ARGV generation, 1 to use line_by_size, "buyer ticket turn buyer ticket turn ..."
-- Returns done | not_loaded | incomplete
-- include store/redis/sale_keys.lua
-- include store/redis/sizes.lua
local expected_generation, by_size, ranked = unpack(ARGV)

local generation, rebuilding, drawn, waiting =
    unpack(redis.call('HMGET', sale, 'generation', 'rebuild_token', 'drawn', 'waiting'))
if generation ~= expected_generation or rebuilding or not sizes_agree() then return 'not_loaded' end
if drawn == '1' then return 'done' end
if ranked == '' then
    -- The count shows a piece that a failover lost.
    if redis.call('ZCARD', line) ~= (tonumber(waiting) or 0) then return 'incomplete' end
    redis.call('HSET', sale, 'drawn', 1)
    return 'done'
end

local buyers, tickets, turns = {}, {}, {}
for buyer, ticket, turn in ranked:gmatch('(%d+) (%d+) (%d+)') do
    buyers[#buyers + 1], tickets[#buyers + 1], turns[#buyers + 1] = buyer, ticket, turn
end
local joining, sized = {}, {}
for at, words in ipairs(redis.call('HMGET', entries, unpack(buyers))) do
    local ticket, quantity = (words or ''):match('^w %d+ (%d+) (%d+)')
    if ticket == tickets[at] then
        joining[#joining + 1], joining[#joining + 2] = turns[at], buyers[at]
        if by_size == '1' then sized[#joining - 1], sized[#joining] = digits(quantity * SIZE + turns[at]), buyers[at] end
    end
end
if #joining > 0 then redis.call('ZADD', line, unpack(joining)) end
if #sized > 0 then redis.call('ZADD', line_by_size, unpack(sized)) end
record_sizes()
return 'done'
