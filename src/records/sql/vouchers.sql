-- name: insert_voucher
INSERT INTO tb_voucher (shop_id, title, sub_title, rules, pay_value, actual_value, type, status)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: select_vouchers
SELECT id, shop_id, title, sub_title, rules, pay_value, actual_value, type, status FROM tb_voucher ?;

-- name: vouchers_with_ids
WHERE id IN (?) ORDER BY id;

-- name: vouchers_of_shop
WHERE shop_id = ? AND status = 1 ORDER BY id DESC LIMIT 1000;

-- name: update_texts
UPDATE tb_voucher SET title = IF(?, ?, title), sub_title = IF(?, ?, sub_title), rules = IF(?, ?, rules) WHERE id = ?;

-- name: delete_voucher
DELETE FROM tb_voucher WHERE id = ?;
