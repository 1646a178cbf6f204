-- name: insert_erased
INSERT INTO seckill_erased (reference, voucher_id, alias) VALUES ? ON DUPLICATE KEY UPDATE alias = alias;

-- name: count_erased
-- A loss's own id can repeat, and its last lost change cannot.
SELECT COUNT(*), (SELECT MAX(lost_number) FROM seckill_loss) FROM seckill_erased;
