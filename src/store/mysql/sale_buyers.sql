-- name: has_had_buyers
SELECT EXISTS (SELECT 1 FROM tb_voucher_order WHERE voucher_id = ?1)
    OR EXISTS (SELECT 1 FROM seckill_rejected_order WHERE voucher_id = ?1)
    OR EXISTS (SELECT 1 FROM seckill_set_aside_order WHERE voucher_id = ?1)
    OR EXISTS (SELECT 1 FROM seckill_line WHERE voucher_id = ?1);
