-- name: insert_restock
INSERT INTO seckill_restock (voucher_id, version, delta, total, actor) VALUES (?, ?, ?, ?, ?);

-- name: record_outcome_of_restock
UPDATE seckill_restock SET applied = ? WHERE voucher_id = ? AND version = ?;

-- name: total_if_applied
SELECT total FROM seckill_restock WHERE voucher_id = ? AND version = ? AND applied;

-- name: select_restock
SELECT delta, actor FROM seckill_restock WHERE voucher_id = ? AND version = ?;
