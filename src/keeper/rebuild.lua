#!lua flags=allow-oom
-- One step of a rebuild. `close` writes a token, and every other step needs it to be still there. The wins and the
-- entries are filled into staged keys, so the sale's own are a whole copy until `reopen` replaces them.
-- KEYS all of the sale's, released, and the staged ones
-- ARGV step, token, the history in which the rebuild began, Redis's history, the sale's id, 1 in a campaign, the step's
--      arguments...
-- Returns done | overtaken | a cursor
-- include store/redis/campaign.lua
-- include store/redis/keep_pause.lua
-- include store/redis/sizes.lua
local released = KEYS[12]
local staged = {}
for at, key in ipairs{holders, order_ids, claims, entries, line, line_by_size, released} do staged[key] = KEYS[12 + at] end
local step, token, history, present_history, sale_id = unpack(ARGV, 1, 5)
local in_campaign, FIRST_OF_STEP = ARGV[6] == '1', 7
local steps = {}

-- The Java app knows no token, but cannot sell without the stock key. A key of the wrong type holds nothing of ours.
function steps.close()
    -- The caller's idea of the history can be a moment old, and it is about to declare the sale's own a thing of the past.
    local info = redis.pcall('INFO', 'replication')
    if type(info) == 'string' and not info:find('master_replid:' .. history, 1, true) then return 'overtaken' end
    for key, size in pairs{[sale] = 'HLEN', [holders] = 'SCARD', [order_ids] = 'HLEN', [outbox] = 'XLEN', [entries] = 'HLEN'} do
        local found = redis.pcall(size, key)
        if type(found) == 'table' and found.err:find('WRONGTYPE') then redis.call('UNLINK', key) end
    end
    local stock = read_stock()
    if stock then redis.call('HSET', sale, 'withheld_stock', digits(stock)) end
    redis.call('HSET', sale, 'rebuild_token', token)
    redis.call('DEL', stock_key)
    redis.call('UNLINK', unpack(KEYS, 13))
end

function steps.touch() end

-- A rebuild that takes this one over must keep the Java app's wins too.
function steps.keep_beside_hmdp()
    redis.call('HSET', sale, 'shared', 1)
end

-- Until the record is COMPLETE again, no sale of the campaign sells.
function steps.clear_campaign()
    redis.call('UNLINK', campaign_key)
    redis.call('HSET', campaign_key, 'rebuilt_by', token)
end

-- For a retired sale, which has no keys: each buyer is followed by what to add to their record.
function steps.fill_campaign(...)
    local additions = {...}
    for at = 1, #additions, 2 do
        local record = redis.call('HGET', campaign_key, additions[at]) or ''
        redis.call('HSET', campaign_key, additions[at], record .. additions[at + 1])
    end
end

-- The campaign's other sales may open first. Until this one does, its line goes before theirs, with `most_for_line` units.
function steps.count_in_campaign(of_sale, units, most_for_line)
    count_taken(of_sale, units - (tonumber(redis.call('HGET', campaign_key, 'taken:' .. of_sale)) or 0))
    set_demand(of_sale, most_for_line ~= '0' and most_for_line .. ' 1 0')
end

-- Where the record was not cleared, this takes a page of it, and removes what the staged keys do not bear out.
function steps.correct_campaign(cursor)
    local page, buyers = redis.call('HSCAN', campaign_key, cursor, 'COUNT', 1000), {}
    for at = 1, #page[2], 2 do
        if page[2][at]:find('^%d+$') then buyers[#buyers + 1] = page[2][at] end
    end
    correct_records(sale_id, buyers, staged)
    return page[1] ~= '0' and page[1] or nil
end

function steps.complete_campaign()
    if redis.call('HGET', campaign_key, 'rebuilt_by') ~= token then return 'overtaken' end
    redis.call('HDEL', campaign_key, 'rebuilt_by')
    redis.call('HSET', campaign_key, COMPLETE, history)
end

function steps.clear_forfeits()
    redis.call('UNLINK', forfeited)
end

-- `packed` is buyer and order id pairs. The rest is each order id whose details are unusual, and those details.
function steps.fill(packed, ...)
    local buyers, fields = {}, {}
    for buyer, order_id in packed:gmatch('(%S+) (%S+)') do
        buyers[#buyers + 1] = buyer
        fields[2 * #buyers - 1], fields[2 * #buyers] = buyer, order_id
    end
    if #buyers == 0 then return end
    redis.call('SADD', staged[holders], unpack(buyers))
    redis.call('HSET', staged[order_ids], unpack(fields))
    if ... then redis.call('HSET', staged[claims], ...) end
    if in_campaign then correct_records(sale_id, buyers, staged) end
end

-- Beside the Java app, the buyer of an ended order stays a holder whose unit is released already.
function steps.fill_ended(packed)
    for buyer, order_id in packed:gmatch('(%S+) (%S+)') do
        redis.call('SADD', staged[holders], buyer)
        redis.call('HSETNX', staged[order_ids], buyer, order_id)
        redis.call('SADD', staged[released], order_id)
    end
end

function steps.fill_winners_of_hmdp(...)
    redis.call('SADD', staged[holders], ...)
end

-- Each entry is followed by its turn, or by 0 if it is not in the line.
function steps.fill_line(by_size, packed)
    local records, waiting, joining, sized = {}, {}, {}, {}
    for words, turn in packed:gmatch('(%a %d+ %d+ %d+ [%d@]+ %d+ %d+ %w+) (%d+)') do
        local state, buyer, quantity = words:match('^(%a) (%d+) %d+ (%d+)')
        records[#records + 1], records[#records + 2] = buyer, words
        if state == 'w' and in_campaign then waiting[#waiting + 1] = buyer end
        if turn ~= '0' then
            joining[#joining + 1], joining[#joining + 2] = turn, buyer
            if by_size == '1' then sized[#joining - 1], sized[#joining] = digits(quantity * SIZE + turn), buyer end
        end
    end
    if #records > 0 then redis.call('HSET', staged[entries], unpack(records)) end
    if #joining > 0 then redis.call('ZADD', staged[line], unpack(joining)) end
    if #sized > 0 then redis.call('ZADD', staged[line_by_size], unpack(sized)) end
    correct_records(sale_id, waiting, staged)
end

function steps.reopen(buyers, entry_count, units, ...)
    -- The counts show a staged key that was evicted or deleted.
    if redis.call('HLEN', staged[order_ids]) ~= tonumber(buyers) or redis.call('HLEN', staged[entries]) ~= tonumber(entry_count) then
        return 'overtaken'
    end
    if not redis.acl_check_cmd('RENAME', staged[holders], holders) then
        return redis.error_reply('NOPERM a rebuild needs the command RENAME')
    end
    for key, replacement in pairs(staged) do
        redis.call('UNLINK', key)
        if redis.call('EXISTS', replacement) == 1 then redis.call('RENAME', replacement, key) end
    end

    local without_row = redis.call('SCARD', holders) - buyers
    local paused_at = redis.call('HGET', sale, 'unsaved_pause')
    redis.call('DEL', sale)
    redis.call('HSET', sale, 'history', history, ...)
    keep_pause_unless_resumed(paused_at)
    if redis.call('HGET', sale, 'rules') or redis.call('HLEN', claims) > 0 then record_sizes() end
    redis.call('SET', stock_key, digits(math.max(units - without_row, 0)))
    publish_terms(sale_id)
    return 'done'
end

if history ~= present_history then return 'overtaken' end
if step ~= 'close' and redis.call('HGET', sale, 'rebuild_token') ~= token then return 'overtaken' end
local result = steps[step](unpack(ARGV, FIRST_OF_STEP))
if result ~= 'done' and result ~= 'overtaken' then redis.call('HSET', sale, 'rebuild_alive_at', redis.call('TIME')[1] .. '999') end
return result or 'done'
