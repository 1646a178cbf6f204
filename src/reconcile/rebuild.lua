#!lua flags=allow-oom
-- One step of a rebuild. `close` writes the mark, and every other step needs it to be still there.
-- KEYS sale, stock, holders, order_ids, released, outbox   ARGV step, mark, the step's arguments...
-- Returns done | overtaken
local sale, stock, holders, order_ids, released, outbox = unpack(KEYS)
local step, mark = ARGV[1], ARGV[2]
local steps = {}

-- The Java app knows no mark, but cannot sell without the stock key.
function steps.close()
    for key, kind in pairs{[sale] = 'hash', [holders] = 'set', [order_ids] = 'hash', [outbox] = 'stream'} do
        if redis.call('TYPE', key).ok ~= kind then redis.call('UNLINK', key) end
    end
    redis.call('HSET', sale, 'mark', mark)
    redis.call('DEL', stock)
end

function steps.touch() end

function steps.clear(keep_holders)
    redis.call('UNLINK', order_ids, released)
    if keep_holders == '0' then redis.call('UNLINK', holders) end
end

function steps.fill(live)
    local buyers, fields = {}, {}
    for buyer, order_id in string.gmatch(live, '(%S+) (%S+)') do
        buyers[#buyers + 1] = buyer
        fields[2 * #buyers - 1], fields[2 * #buyers] = buyer, order_id
    end
    if #buyers > 0 then
        redis.call('SADD', holders, unpack(buyers))
        redis.call('HSET', order_ids, unpack(fields))
    end
end

-- The count shows a chunk that a failover lost.
function steps.reopen(buyers, units, ...)
    if redis.call('HLEN', order_ids) ~= tonumber(buyers) then return 'overtaken' end
    local without_row = redis.call('SCARD', holders) - buyers
    local unsaved_pause = redis.call('HGET', sale, 'unsaved_pause') == '1'
    redis.call('DEL', sale)
    redis.call('HSET', sale, ...)
    if unsaved_pause then redis.call('HSET', sale, 'paused', 1, 'unsaved_pause', 1) end
    redis.call('SET', stock, string.format('%d', math.max(units - without_row, 0)))
    return 'done'
end

if step ~= 'close' and redis.call('HGET', sale, 'mark') ~= mark then return 'overtaken' end
local result = steps[step](unpack(ARGV, 3))
if not result then redis.call('HSET', sale, 'marked_at', redis.call('TIME')[1] .. '999') end
return result or 'done'
