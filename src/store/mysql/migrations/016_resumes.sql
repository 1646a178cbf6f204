-- When the sale was last resumed, in milliseconds by Redis's clock. That ends every pause that Redis took until then.
ALTER TABLE seckill_sale ADD COLUMN resumed_at BIGINT NOT NULL DEFAULT 0;
