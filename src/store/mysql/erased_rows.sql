-- name: select_erased
SELECT reference, voucher_id, alias FROM seckill_erased WHERE ?;

-- name: any_erased_in_sale
SELECT 1 FROM seckill_erased WHERE voucher_id = ? LIMIT 1;
