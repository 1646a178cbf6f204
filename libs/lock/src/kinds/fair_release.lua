-- Frees a fair lock if the owner has it, or else takes the owner out of the queue. If the lock is free then, it
-- wakes the first waiter. Safe to repeat. Leaves a receipt unless its life is 0.
-- ARGV ..., receipt_life   Returns 1 if it was held | 0
local receipt_life = ARGV[4]

local held = redis.call('HDEL', lock, owner) -- The only field, so the key goes with it.
if receipt_life ~= '0' then redis.call('SET', receipt, 'withdrawn', 'PX', receipt_life) end
if held == 0 and read_waiter(owner) then remove_waiter(owner, clock()) end
if held == 0 and redis.call('EXISTS', lock) == 1 then return 0 end

local head = redis.call('EXISTS', queue) == 1 and first_living(clock())
if head then
    wake(head)
elseif held == 1 then
    announce(channel, sharded, '0') -- For a plain mutex of the same name.
end
return held
