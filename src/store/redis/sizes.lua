-- The sale's hash knows the size of each key that rules add, so that a lost one is noticed.
-- include store/redis/sale_keys.lua

local function sizes()
    return {redis.pcall('HLEN', claims), redis.pcall('SCARD', forfeited), redis.pcall('HLEN', entries),
            redis.pcall('ZCARD', line), redis.pcall('ZCARD', line_by_size)}
end

-- Returns whether all keys are whole, and then whether the sale's own are, whatever became of its campaign's record.
local function sizes_agree()
    local known = redis.call('HMGET', sale, 'detailed', 'forfeits', 'entry_count', 'in_line', 'sized', 'campaign')
    for at, size in ipairs(sizes()) do
        if size ~= (tonumber(known[at]) or 0) then return false, false end
    end
    local in_campaign = known[6]
    return not in_campaign or redis.pcall('HEXISTS', campaign_key, COMPLETE) == 1, true
end

local function record_sizes()
    local detailed, forfeits, entry_count, in_line, sized = unpack(sizes())
    redis.call('HSET', sale, 'detailed', digits(detailed), 'forfeits', digits(forfeits), 'entry_count',
               digits(entry_count), 'in_line', digits(in_line), 'sized', digits(sized))
end

-- Returns whether so many units would satisfy an entry. One that is not in `line_by_size` asks for a single unit.
local function line_can_take(units)
    local length = units > 0 and redis.call('ZCARD', line) or 0
    if length == 0 then return false end
    return length > redis.call('ZCARD', line_by_size) or
        redis.call('ZRANGE', line_by_size, 0, 0, 'WITHSCORES')[2] / SIZE < units + 1
end
