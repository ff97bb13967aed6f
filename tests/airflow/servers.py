"""Real servers on loopback, each stopped by the test that started it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress

import psutil
import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, what, seconds=300):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return value


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def kill_with_children(process):
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        parent.suspend()
        for member in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


@contextmanager
def running(command, log, **options):
    with open(log, "w") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        kill_with_children(process)


@contextmanager
def postgres():
    """Yields the port of a server that trusts the user `airflow`."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="subak-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-D", "data", "--username=airflow", "--auth=trust", "--encoding=UTF8", "--no-sync")
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -N 200"
        run("pg_ctl", "start", "-D", "data", "--log=log", "-o", options)
        try:
            yield port
        finally:
            run("pg_ctl", "stop", "-D", "data", "--mode=immediate")


def new_database(port, name):
    with psycopg.connect(f"postgresql://airflow@127.0.0.1:{port}/postgres", autocommit=True) as server:
        server.execute(f"create database {name}")
    return f"airflow@127.0.0.1:{port}/{name}"


@contextmanager
def redis(folder):
    port = free_port()
    with running(["redis-server", "--bind", "127.0.0.1", "--port", str(port)], folder / "redis.log", cwd=folder):
        eventually(lambda: listens(port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"
