-- name: loss_is_due
SELECT id FROM seckill_loss WHERE state = 0 AND create_time NOT BETWEEN NOW(3) - INTERVAL 2 SECOND AND NOW(3);

-- name: lock_new_loss
SELECT l.id, kept_number, kept_step, kept_sequence, kept_sale,
       (SELECT c.line_sequence FROM zz_seckill_change c WHERE c.number = kept_number),
       lost_number, lost_step, lost_sequence, lost_line_sequence, lost_sale,
       (SELECT MAX(lost_number) FROM seckill_loss e WHERE e.id < l.id)
FROM seckill_0_position, seckill_loss l WHERE state = 0 LIMIT 1 FOR UPDATE;

-- name: token_of_change
SELECT token FROM zz_seckill_change WHERE number = ?;

-- name: remembered_changes
-- One that MySQL has pruned is in its rows already. Replaying it would undo later changes.
SELECT entry FROM seckill_remembered_change WHERE number >= (SELECT MIN(number) FROM zz_seckill_change) ORDER BY number;

-- name: restore_remembered_change
INSERT INTO zz_seckill_change (identity, number, token, step, last_sequence, line_sequence, last_sale, entry) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: forget_remembered_changes
DELETE FROM seckill_remembered_change;

-- name: skip_lost_numbers
UPDATE seckill_0_position
SET change_number = GREATEST(change_number, ?), step = GREATEST(step, ?), last_sequence = GREATEST(last_sequence, ?),
    line_sequence = GREATEST(line_sequence, ?), last_sale = GREATEST(last_sale, ?);

-- name: insert_placeholder
INSERT INTO tb_voucher (id, title, pay_value, actual_value) VALUES (?, '', 0, 0);

-- name: delete_placeholder
DELETE FROM tb_voucher WHERE id = ?;

-- name: rebuild_every_sale
-- The arguments are the cause, and whether stored orders and stored entries were lost.
UPDATE seckill_sale SET needs_rebuild = ?, only_in_redis = only_in_redis OR ? OR (? AND ruled) WHERE generation > 0 AND NOT retired;

-- name: finish_loss
UPDATE seckill_loss SET state = ?, restored = ?, missing = ?, lost_number = ?, lost_sale = ? WHERE id = ?;
