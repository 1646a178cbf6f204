-- name: above_lost_generations
-- A loss may have taken a generation from both stores while the queue still has its messages, which must count as late.
-- Each generation takes a change, and a recovery moves the changes' number past all that were lost.
SELECT change_number FROM seckill_0_position WHERE EXISTS (SELECT 1 FROM seckill_loss);
