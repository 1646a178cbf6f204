#!lua flags=allow-oom
-- One step on Redis's copy of the bans. `buyers` has each banned user id, with a number that counts up as its score, and
-- as '#<history>' the history in which the copy was made. `head` has MySQL's `edition`, the `size`, the `last` number, and
-- an `epoch`, which changes with anything but a new ban, and tells followers to read all again.
-- KEYS head, buyers, staged   ARGV step, Redis's history, the step's arguments...
local head, buyers, staged = unpack(KEYS)
local step, stamp = ARGV[1], '#' .. ARGV[2]
local edition, epoch, size, last = unpack(redis.pcall('HMGET', head, 'edition', 'epoch', 'size', 'last'))
local is_whole = edition and redis.pcall('ZSCORE', buyers, stamp) == '0' and redis.call('ZCARD', buyers) == size + 1
local steps = {}

-- Returns {edition, epoch, size, the number to read on from, user ids...}, or nothing if the copy is not whole.
function steps.read(known_epoch, after, most)
    if not is_whole then return {} end
    if known_epoch ~= epoch then after = '0' end
    local reply = {edition, epoch, size, after}
    local page = after == last and {} or redis.call('ZRANGEBYSCORE', buyers, '(' .. after, '+inf', 'WITHSCORES', 'LIMIT', 0, most)
    for at = 1, #page, 2 do reply[#reply + 1], reply[4] = page[at], page[at + 1] end
    return reply
end

-- Returns 1 if the copy had the edition before, and so has the new one now.
function steps.change(edition_before, new_edition, buyer, is_banned)
    if not is_whole or edition ~= edition_before then return 0 end
    if is_banned == '1' then
        redis.call('ZADD', buyers, redis.call('HINCRBY', head, 'last', 1), buyer)
    else
        redis.call('ZREM', buyers, buyer)
        epoch = new_edition
    end
    redis.call('HSET', head, 'edition', new_edition, 'epoch', epoch, 'size', redis.call('ZCARD', buyers) - 1)
    return 1
end

-- The replacement that began last has the staged key. These two return 0 to any other.
function steps.stage(new_epoch, number_before, ...)
    if number_before == '0' then
        redis.call('UNLINK', staged)
        redis.call('ZADD', staged, 0, stamp, -1, new_epoch .. '!')
    end
    if not redis.call('ZSCORE', staged, new_epoch .. '!') then return 0 end
    local members = {}
    for at, buyer in ipairs{...} do members[2 * at - 1], members[2 * at] = number_before + at, buyer end
    if members[1] then redis.call('ZADD', staged, unpack(members)) end
    return 1
end

function steps.replace(new_epoch, new_edition, new_size)
    if not redis.call('ZSCORE', staged, stamp) or redis.call('ZREM', staged, new_epoch .. '!') == 0 then return 0 end
    redis.call('UNLINK', head, buyers)
    redis.call('RENAME', staged, buyers)
    redis.call('HSET', head, 'edition', new_edition, 'epoch', new_epoch, 'size', new_size, 'last', new_size)
    return 1
end

return steps[step](unpack(ARGV, 3))
