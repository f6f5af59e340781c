"""The defaults of the made-up product that the example manual describes."""

import os
from dataclasses import dataclass

RETRIES = 3
DATA_DIR = os.environ.get("TIDEWATCH_DATA_DIR", "data")
SMS_TOKEN = os.environ.get("TIDEWATCH_SMS_TOKEN")


@dataclass
class Probe:
    url: str
    interval: int = 60
    timeout: float = 10.0
    retries: int = RETRIES
    verify_tls: bool = True


@dataclass
class AlertSettings:
    phone_numbers: list[str]
    quiet_hours: str = ""
    repeat_minutes: int = 30
