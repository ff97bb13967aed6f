"""Real servers on loopback, each stopped by the test that started it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress

import boto3
import psutil
import psycopg
from botocore.config import Config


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


@contextmanager
def s3(folder, bucket):
    """Yields the environment variables that reach it."""
    data = folder / "s3"
    data.mkdir()
    parts = ("s3", "master", "volume", "filer")
    ports = {f"-{part}.{kind}": free_port() for part in parts for kind in ("port", "port.grpc")}
    command = ["weed", "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-dir=."]
    command += ["-s3.port.iceberg=0", "-volume.max=20", "-master.volumeSizeLimitMB=256"]
    command += ["-master.peers=none", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
    command += [f"{option}={port}" for option, port in ports.items()]
    endpoint, key, secret = f"http://127.0.0.1:{ports['-s3.port']}", "test-key", "test-secret"
    environment = {
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": secret,
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with running(command, folder / "s3.log", cwd=data, env=os.environ | environment):
        eventually(lambda: listens(ports["-s3.port"]), "the S3 server")
        session = boto3.Session(key, secret, region_name="us-east-1")
        patient = Config(retries={"max_attempts": 10})
        session.client("s3", endpoint_url=endpoint, config=patient).create_bucket(Bucket=bucket)
        yield environment
