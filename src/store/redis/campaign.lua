-- A campaign's record is the one hash in which its sales tell each other what their rules need. So a script takes the keys
-- of only one sale, however many the campaign has.
--
--   <buyer>          ",<sale> <order> <units>" for each order, with the order 0 for an entry that waits; and
--                    ",<sale> forfeited" for each sale in which the buyer let an order go, without `mayRebuy`
--   forgives:<sale>  Is there if that sale's forfeits no longer count
--   taken            The units that are not in any sale's stock, and in `taken:<sale>` each sale's share of them
--   lines            Under a capacity, ";<sale> <most> <quantity> <time> <quantity> <time>..." for each line that its own
--                    sale's stock could serve. It would take at most `most` units. The first pair is its first such entry,
--                    and each further one the first that asks for less.
-- include store/redis/waiting.lua
local NO_ORDER = '0'

local function portion(sale_id, order_id, units) return ',' .. sale_id .. ' ' .. order_id .. ' ' .. units end
local function forfeit_mark(sale_id) return ',' .. sale_id .. ' forfeited' end
local function without_portion(record, sale_id) return record and record:gsub(',' .. sale_id .. ' %d+ %d+', '') or '' end

-- Returns the buyers whose records say something else of this sale than its own keys do, each followed by the right record.
-- `source` gives the keys to read in place of the sale's own.
local function corrected_records(sale_id, buyers, source)
    if not buyers[1] then return {} end
    local function ask(command, key, fields) return redis.call(command, source and source[key] or key, unpack(fields)) end
    local records, orders = ask('HMGET', campaign_key, buyers), ask('HMGET', order_ids, buyers)
    local entry_words, forfeits = ask('HMGET', entries, buyers), ask('SMISMEMBER', forfeited, buyers)
    for at = 1, #buyers do orders[at] = orders[at] or NO_ORDER end
    local details, mark, corrected = ask('HMGET', claims, orders), forfeit_mark(sale_id), {}
    for at, buyer in ipairs(buyers) do
        local record, units = records[at] or '', entry_words[at] and entry_words[at]:match('^w %d+ %d+ (%d+)')
        if orders[at] ~= NO_ORDER then units = details[at] and details[at]:match('^%d+') or '1' end
        local held = units and portion(sale_id, orders[at], units)
        if record:match(',' .. sale_id .. ' %d+ %d+') ~= (held or nil) or (record:find(mark) ~= nil) ~= (forfeits[at] == 1) then
            corrected[#corrected + 1] = buyer
            corrected[#corrected + 1] = without_portion(record, sale_id):gsub(mark, '') .. (held or '') .. (forfeits[at] == 1 and mark or '')
        end
    end
    return corrected
end

local function correct_records(sale_id, buyers, source)
    local corrected, to_set, to_delete = corrected_records(sale_id, buyers, source), {}, {}
    for at = 1, #corrected, 2 do
        if corrected[at + 1] == '' then
            to_delete[#to_delete + 1] = corrected[at]
        else
            to_set[#to_set + 1], to_set[#to_set + 2] = corrected[at], corrected[at + 1]
        end
    end
    if to_set[1] then redis.call('HSET', campaign_key, unpack(to_set)) end
    if to_delete[1] then redis.call('HDEL', campaign_key, unpack(to_delete)) end
end

local function count_taken(sale_id, units)
    if units == 0 then return end
    redis.call('HINCRBY', campaign_key, 'taken', digits(units))
    redis.call('HINCRBY', campaign_key, 'taken:' .. sale_id, digits(units))
end

-- Returns nil for a sale without a capacity.
local function read_hall(sale_id, capacity)
    if not tonumber(capacity) then return nil end
    local taken, lines = unpack(redis.call('HMGET', campaign_key, 'taken', 'lines'))
    return {sale_id = sale_id, room = tonumber(capacity) - (tonumber(taken) or 0), lines = lines or ''}
end

-- Returns the room that is left once the other sales' lines have had theirs. With a time, only earlier entries go first.
local function room_after_other_lines(hall, time)
    local room = hall.room
    for sale_id, most, firsts in hall.lines:gmatch(';(%d+) (%d+)([^;]*)') do
        for quantity, entered in firsts:gmatch('(%d+) (%d+)') do
            if tonumber(quantity) <= hall.room then
                if sale_id ~= hall.sale_id and (not time or tonumber(entered) < time) then room = room - most end
                break
            end
        end
    end
    return math.max(room, 0)
end

local function set_demand(sale_id, demand)
    local before = redis.call('HGET', campaign_key, 'lines') or ''
    local after = before:gsub(';' .. sale_id .. ' [^;]*', '') .. (demand and ';' .. sale_id .. ' ' .. demand or '')
    if after ~= before then redis.call('HSET', campaign_key, 'lines', after) end
end

-- Returns the units that the entries which such a stock satisfies ask for, as far as it goes.
local function units_wanted(stock)
    local sized = redis.call('ZCARD', line_by_size)
    local units, quantity = redis.call('ZCARD', line) - sized, 1
    while sized > 0 and units < stock and quantity <= stock do
        local count = redis.call('ZCOUNT', line_by_size, digits(quantity * SIZE), digits((quantity + 1) * SIZE - 1))
        units, sized, quantity = units + count * quantity, sized - count, quantity + 1
    end
    return math.min(units, stock)
end

-- Tells the campaign what this sale's line could take. A script calls it after it has changed the stock or the line.
local function publish_demand(sale_id)
    local stock = tonumber(redis.call('HGET', sale, 'capacity')) and read_stock()
    if not stock or redis.pcall('HEXISTS', campaign_key, COMPLETE) ~= 1 then return end
    local entry = first_satisfied(stock)
    local demand = entry and digits(units_wanted(stock))
    while entry do
        demand = demand .. ' ' .. entry.quantity .. ' ' .. (entry.time or 0)
        entry = first_satisfied(entry.quantity - 1)
    end
    set_demand(sale_id, demand)
end

-- Tells the campaign what follows from this sale's terms.
local function publish_terms(sale_id)
    local campaign, may_rebuy, called_off = unpack(redis.call('HMGET', sale, 'campaign', 'may_rebuy', 'called_off'))
    if not campaign or redis.pcall('HEXISTS', campaign_key, COMPLETE) ~= 1 then return end
    if may_rebuy == '0' and called_off ~= '1' then
        redis.call('HDEL', campaign_key, 'forgives:' .. sale_id)
    else
        redis.call('HSET', campaign_key, 'forgives:' .. sale_id, 1)
    end
    publish_demand(sale_id)
end
