-- name: other_live_order_of_buyer
SELECT id FROM tb_voucher_order FORCE INDEX (seckill_one_live_order) WHERE user_id = ? AND seckill_scope = ? AND live = 1 AND id <> ?;

-- name: note_end_of_gap
UPDATE seckill_sale SET gap_ended = ? WHERE voucher_id = ?;
