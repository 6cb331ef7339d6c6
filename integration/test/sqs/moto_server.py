"""moto's server, with two places corrected where it departs from what AWS documents."""

import threading
import time

from moto.server import main
from moto.sqs.models import SQSBackend

moto_receive = SQSBackend.receive_message
moto_send_batch = SQSBackend.send_message_batch
receiving = threading.Lock()


def receive_message(self, name, count, wait_seconds, *rest):
    """When several messages of a FIFO group return together, moto hands out the last of them first."""
    until = time.monotonic() + wait_seconds
    while True:
        with receiving:
            in_flight = self.get_queue(name).pending_messages
            in_flight -= {message for message in list(in_flight) if message.visible}
            messages = moto_receive(self, name, count, 0, *rest)
        if messages or time.monotonic() >= until:
            return messages
        time.sleep(0.05)


def send_message_batch(self, name, entries):
    """moto drops the trace header of a message that is sent in a batch."""
    by_id = {entry["Id"]: entry for entry in entries.values()}
    with receiving:
        sent, failed = moto_send_batch(self, name, entries)
        for message in sent:
            message.system_attributes = by_id[message.user_id].get("MessageSystemAttributes", {})
    return sent, failed


SQSBackend.receive_message = receive_message
SQSBackend.send_message_batch = send_message_batch
main(["-H", "127.0.0.1", "-p", "0"])
