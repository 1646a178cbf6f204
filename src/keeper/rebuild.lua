#!lua flags=allow-oom
-- One step of a rebuild. `close` writes the mark, and every other step needs it to be still there.
-- KEYS all of the sale's, and released   ARGV step, mark, the sale's id, 1 in a campaign, the step's arguments...
-- Returns done | overtaken
-- include store/redis/sale_keys.lua
-- include store/redis/sizes.lua
local released = KEYS[12]
local step, mark, sale_id, in_campaign = ARGV[1], ARGV[2], ARGV[3], ARGV[4] == '1'
local steps = {}

-- The Java app knows no mark, but cannot sell without the stock key. A key of the wrong type holds nothing of ours.
function steps.close()
    for key, size in pairs{[sale] = 'HLEN', [holders] = 'SCARD', [order_ids] = 'HLEN', [outbox] = 'XLEN', [entries] = 'HLEN'} do
        local found = redis.pcall(size, key)
        if type(found) == 'table' and found.err:find('WRONGTYPE') then redis.call('UNLINK', key) end
    end
    redis.call('HSET', sale, 'rebuild_token', mark)
    redis.call('DEL', stock_key)
end

function steps.touch() end

-- A rebuild that takes this one over must keep the Java app's wins too.
function steps.share()
    redis.call('HSET', sale, 'shared', 1)
end

-- Until the record is COMPLETE again, no sale of the campaign sells.
function steps.clear_campaign()
    redis.call('UNLINK', campaign_key)
    redis.call('HSET', campaign_key, 'rebuilt_by', mark)
end

function steps.fill_campaign(...)
    redis.call('HSET', campaign_key, ...)
end

function steps.complete_campaign()
    if redis.call('HGET', campaign_key, 'rebuilt_by') ~= mark then return 'overtaken' end
    redis.call('HDEL', campaign_key, 'rebuilt_by')
    redis.call('HSET', campaign_key, COMPLETE, 1)
end

function steps.clear(keep_holders)
    redis.call('UNLINK', order_ids, released, claims, forfeited, entries, line, line_by_size)
    if keep_holders == '0' then redis.call('UNLINK', holders) end
    redis.call('HDEL', sale, 'detailed')
end

function steps.fill(packed)
    local buyers, fields, details, in_scope = {}, {}, {}, {}
    for buyer, order_id, words in packed:gmatch('(%S+) (%S+) (%S+ %S+ %S+ %S+)') do
        buyers[#buyers + 1] = buyer
        fields[2 * #buyers - 1], fields[2 * #buyers] = buyer, order_id
        if words ~= '1 -1 0 s' then details[#details + 1], details[#details + 2] = order_id, words end
        if in_campaign then in_scope[2 * #buyers - 1], in_scope[2 * #buyers] = buyer, sale_id .. ' ' .. order_id end
    end
    if #buyers == 0 then return end
    redis.call('SADD', holders, unpack(buyers))
    redis.call('HSET', order_ids, unpack(fields))
    if #details > 0 then redis.call('HSET', claims, unpack(details)) end
    if in_campaign then redis.call('HSET', campaign_key, unpack(in_scope)) end
end

-- Each entry is followed by its turn, or by 0 if it is not in the line.
function steps.fill_line(by_size, packed)
    local records, joining, sized = {}, {}, {}
    for words, turn in packed:gmatch('(%a %d+ %d+ %d+ %d+ %d+ %d+ %w+) (%d+)') do
        local state, buyer, quantity = words:match('^(%a) (%d+) %d+ (%d+)')
        records[#records + 1], records[#records + 2] = buyer, words
        if state == 'w' and in_campaign then redis.call('HSETNX', campaign_key, buyer, sale_id .. ' 0') end
        if turn ~= '0' then
            joining[#joining + 1], joining[#joining + 2] = turn, buyer
            if by_size == '1' then sized[#joining - 1], sized[#joining] = digits(quantity * SIZE + turn), buyer end
        end
    end
    if #records > 0 then redis.call('HSET', entries, unpack(records)) end
    if #joining > 0 then redis.call('ZADD', line, unpack(joining)) end
    if #sized > 0 then redis.call('ZADD', line_by_size, unpack(sized)) end
end

-- The counts show a chunk that a failover lost.
function steps.reopen(buyers, entry_count, units, ...)
    if redis.call('HLEN', order_ids) ~= tonumber(buyers) or redis.call('HLEN', entries) ~= tonumber(entry_count) then
        return 'overtaken'
    end
    local without_row = redis.call('SCARD', holders) - buyers
    local unsaved_pause = redis.call('HGET', sale, 'unsaved_pause') == '1'
    redis.call('DEL', sale)
    redis.call('HSET', sale, ...)
    if unsaved_pause then redis.call('HSET', sale, 'paused', 1, 'unsaved_pause', 1) end
    if redis.call('HGET', sale, 'rules') or redis.call('HLEN', claims) > 0 then record_sizes() end
    redis.call('SET', stock_key, digits(math.max(units - without_row, 0)))
    return 'done'
end

if step ~= 'close' and redis.call('HGET', sale, 'rebuild_token') ~= mark then return 'overtaken' end
local result = steps[step](unpack(ARGV, 5))
if not result then redis.call('HSET', sale, 'rebuild_alive_at', redis.call('TIME')[1] .. '999') end
return result or 'done'
