#!lua flags=allow-oom
-- One step of a rebuild. `close` writes the mark, and every other step needs it to be still there.
-- KEYS sale, stock, holders, order_ids, released   ARGV step, mark, the step's arguments...
-- Returns done | overtaken
local sale, stock, holders, order_ids, released = unpack(KEYS)
local step, mark = ARGV[1], ARGV[2]
local steps = {}

-- The Java app knows no mark, but cannot sell without the stock key.
function steps.close()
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

-- The count shows a chunk that a failover lost. The stock is negative only if MySQL's is.
function steps.reopen(buyers, units, ...)
    if redis.call('HLEN', order_ids) ~= tonumber(buyers) then return 'overtaken' end
    local without_row = redis.call('SCARD', holders) - buyers
    redis.call('DEL', sale)
    redis.call('HSET', sale, ...)
    redis.call('SET', stock, math.max(units - without_row, math.min(units, 0)))
    return 'done'
end

if step ~= 'close' and redis.call('HGET', sale, 'mark') ~= mark then return 'overtaken' end
redis.call('HSET', sale, 'marked_at', redis.call('TIME')[1] .. '999')
return steps[step](unpack(ARGV, 3)) or 'done'
