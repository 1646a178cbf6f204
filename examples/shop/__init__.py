"""A small shop that sells through seckill. docs/shop.md walks through it."""
