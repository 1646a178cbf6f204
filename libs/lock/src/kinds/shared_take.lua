-- Grants one side of a read/write lock. Safe to repeat; does nothing once the owner has left a receipt.
-- A reader has a marker, which expires with its own lease. `writer` is a write hold that lets it in.
-- KEYS lock, receipt, [marker]   ARGV field, lease, writer   Returns 0 if granted | {milliseconds left}
local lock, receipt, marker = unpack(KEYS)
local field, lease, writer = unpack(ARGV)

local mode = redis.call('HGET', lock, 'mode')
local left = redis.call('PTTL', lock)
if not mode and left ~= -2 then return redis.error_reply('WRONGTYPE it is not a read/write lock') end

local open = not mode or redis.call('HEXISTS', lock, field) == 1
    or (marker and (mode == 'read' or redis.call('HEXISTS', lock, writer) == 1))
if not open or redis.call('EXISTS', receipt) == 1 then return {left} end

redis.call('HSET', lock, 'mode', mode or (marker and 'read' or 'write'), field, '1')
if marker then redis.call('SET', marker, '1', 'PX', lease) end
if left < tonumber(lease) then redis.call('PEXPIRE', lock, lease) end
return 0
