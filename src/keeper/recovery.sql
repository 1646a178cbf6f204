-- name: lock_new_loss
-- The second lets changes that were committed just before the loss reach the journal, and other processes report.
SELECT l.id, kept_number, kept_step, kept_sequence, kept_sale, lost_number, lost_step, lost_sale,
       (SELECT last_sequence FROM seckill_feed), (SELECT identity FROM zz_seckill_change ORDER BY number DESC LIMIT 1),
       (SELECT MAX(lost_number) FROM seckill_loss e WHERE e.id < l.id)
FROM seckill_loss l
WHERE state = 0 AND create_time < NOW(3) - INTERVAL 1 SECOND
  AND (SELECT change_number FROM seckill_feed) = (SELECT MAX(number) FROM zz_seckill_change)
LIMIT 1 FOR UPDATE;

-- name: other_token
SELECT token FROM zz_seckill_change WHERE number = ? AND token NOT IN (0, ?);

-- name: insert_placeholder
INSERT INTO tb_voucher (id, title, pay_value, actual_value) VALUES (?, '', 0, 0);

-- name: delete_placeholder
DELETE FROM tb_voucher WHERE id = ?;

-- name: rebuild_every_sale
-- The argument says whether stored orders were lost.
UPDATE seckill_sale SET needs_rebuild = TRUE, only_in_redis = only_in_redis OR ? OR wait_list WHERE generation > 0;

-- name: is_only_in_redis
SELECT only_in_redis FROM seckill_sale WHERE voucher_id = ?;

-- name: clear_only_in_redis
-- NULL: of every sale.
UPDATE seckill_sale SET only_in_redis = FALSE WHERE only_in_redis AND (?1 IS NULL OR voucher_id = ?1);

-- name: hold_latest_loss
UPDATE seckill_loss SET state = 1, missing = GREATEST(missing, 1) WHERE state > 0 ORDER BY id DESC LIMIT 1;

-- name: finish_loss
UPDATE seckill_loss SET state = ?, restored = ?, missing = ? WHERE id = ?;

-- name: select_losses
SELECT state, kept_time, create_time, restored, missing, accepted_by, kept_sale, lost_sale FROM seckill_loss
ORDER BY id DESC LIMIT 100;

-- name: unsettled_loss
SELECT state FROM seckill_loss WHERE state < 2 ORDER BY state LIMIT 1;

-- name: count_doubtful
SELECT COUNT(*) FROM tb_voucher_order WHERE status IN (1, 2);

-- name: accept_losses
UPDATE seckill_loss SET state = 3, accepted_by = ? WHERE state = 1;
