apiVersion: v2
name: seckill
description: Flash sales on your own Redis, RabbitMQ and MySQL. The manual is docs/kubernetes.md.
type: application
version: 0.3.0
appVersion: "0.3.0"
kubeVersion: ">=1.27.0-0"
