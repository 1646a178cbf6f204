-- name: owed_units
SELECT SUM(size) FROM seckill_release WHERE voucher_id = ?;

-- name: insert_hand_restock
INSERT INTO seckill_restock (voucher_id, version, delta, total, applied, actor) VALUES (?, ?, ?, ?, TRUE, 'by hand');
