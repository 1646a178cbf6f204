-- name: mark_drill
UPDATE seckill_sale SET drill = TRUE WHERE voucher_id = ?;

-- name: delete_voucher
DELETE FROM tb_voucher WHERE id = ?;

-- name: drill_sales
SELECT voucher_id FROM seckill_sale WHERE drill;

-- name: delete_rows_of_sale
DELETE FROM ? WHERE voucher_id = ? LIMIT 5000;
