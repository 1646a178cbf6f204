-- The functions that read the entries which wait in a sale's line.
-- include store/redis/sale_keys.lua

-- The words are those of model/line.hpp. `time` is when the entry was made, which only a campaign's sales record.
local function read_entry(words)
    if not words then return nil end
    local state, buyer, ticket, quantity, position, time, rank, order, subject =
        words:match('^(%a) (%d+) (%d+) (%d+) (%d+)@?(%d*) (%d+) (%d+) (%w+)$')
    return state and {state = state, buyer = buyer, ticket = ticket, quantity = tonumber(quantity), position = position,
                      time = time ~= '' and time, rank = rank, order = order, subject = subject, words = words}
end

local function first_in_line()
    local buyer = redis.call('ZRANGE', line, 0, 0)[1]
    return buyer and read_entry(redis.call('HGET', entries, buyer))
end

-- Returns the first entry that so many units satisfy. One that asks for more keeps its place.
local function first_satisfied(units)
    local first = units > 0 and first_in_line()
    if not first or first.quantity <= units then return first end
    local buyer, turn
    for quantity = 1, units do
        local found = redis.call('ZRANGEBYSCORE', line_by_size, digits(quantity * SIZE), digits((quantity + 1) * SIZE - 1),
                                 'WITHSCORES', 'LIMIT', 0, 1)
        if found[1] and (not turn or found[2] % SIZE < turn) then buyer, turn = found[1], found[2] % SIZE end
    end
    return buyer and read_entry(redis.call('HGET', entries, buyer))
end
