"""Real servers, real `seckill` processes and buyers for the system tests. `conftest.py` has the fixtures."""

from .crowd import Answer, Crowd
from .http import Client, Reply
from .mariadb import MariaDb
from .process import Process, free_port, program
from .proxy import Proxy
from .rabbitmq import RabbitMq
from .redis_server import DebianRedis, Redis
from .sale import Order, Sale
from .seckill import BINARY, ROOT, Result, Serve, run_seckill, source_file
from .shop import Shop
from .up import Up
from .waiting import eventually

__all__ = [
    "BINARY",
    "ROOT",
    "Answer",
    "Client",
    "Crowd",
    "DebianRedis",
    "MariaDb",
    "Order",
    "Process",
    "Proxy",
    "RabbitMq",
    "Redis",
    "Reply",
    "Result",
    "Sale",
    "Serve",
    "Shop",
    "Up",
    "eventually",
    "free_port",
    "program",
    "run_seckill",
    "source_file",
]
