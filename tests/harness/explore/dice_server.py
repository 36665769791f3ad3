"""The server for tests/dice.py: dice_server.py FAULT [FILE], where FILE counts the launches."""

import random
import socket
import sys

fault, launch = sys.argv[1], 0
if sys.argv[2:]:
    with open(sys.argv[2], "a") as tally:  # noqa: PTH123
        launch = tally.tell()
        tally.write(".")
crashes = {"crashes-once": launch == 1, "crashes-at-times": launch % 2 == 1}.get(fault)
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
for visit in range(1000):
    client, throw = listener.accept()[0], str(random.randint(1, 6))
    print("threw", throw, flush=True)
    for line in client.makefile():
        if crashes:
            sys.exit(3)
        right = line.strip() == throw and fault != "never-yes" and not (visit and fault == "sulks")
        client.sendall(b"yes\n" if right else b"no\n")
    client.close()
