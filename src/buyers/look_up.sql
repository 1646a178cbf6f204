-- name: pieces_that_mention
-- The other pieces come without their text, so that each statement reads a bounded number.
SELECT id, voucher_id, IF(LOCATE(CAST(? AS BINARY), changes), changes, NULL) FROM seckill_line WHERE id > ? ORDER BY id LIMIT 1000;

-- name: subject_of_user
SELECT COALESCE(subject, '') FROM tb_voucher_order WHERE user_id = ? LIMIT 1;
