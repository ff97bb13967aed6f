# Airflow, PostgreSQL and the example project, for one machine. Run docker/build first; then, from the repository:
#   HOST_UID=$(id -u) DOCKER_GID=$(stat -c %g /var/run/docker.sock) docker compose -f docker/compose.yaml up
# The web UI is at http://localhost:8080, with no login. Airflow drives this machine's Docker engine, so whoever can
# reach that port can run anything on it: keep the port on loopback.
name: subak

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: airflow
      # Reachable only from the airflow service.
      POSTGRES_PASSWORD: airflow
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=airflow]
      interval: 2s
      retries: 30

  airflow:
    build:
      dockerfile_inline: |
        FROM apache/airflow:3.4.1
        RUN pip install --no-cache-dir apache-airflow==3.4.1 "apache-airflow-providers-docker>=4.6" ruamel.yaml
    command: standalone
    # The tasks run as this user too, so the lake's files are yours.
    user: "${HOST_UID:?set HOST_UID to the output of id -u}:0"
    # The group that owns the engine's socket. Under Docker Desktop it is 0: leave DOCKER_GID out.
    group_add: ["${DOCKER_GID:-0}"]
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - 127.0.0.1:8080:8080
    environment:
      AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:airflow@postgres/airflow
      AIRFLOW__CORE__EXECUTOR: LocalExecutor
      AIRFLOW__CORE__PARALLELISM: "4"
      AIRFLOW__CORE__LOAD_EXAMPLES: "False"
      AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS: "True"
      SUBAK_PROJECT: /project
      # The engine resolves a task's mount on the host, not inside this container.
      SUBAK_HOST_PROJECT: ${SUBAK_PROJECT:-${PWD}/examples/orders}
      SUBAK_MEMORY: 2g
    volumes:
      - ../dags:/opt/airflow/dags:ro
      - ${SUBAK_PROJECT:-${PWD}/examples/orders}:/project:ro
      - /var/run/docker.sock:/var/run/docker.sock

volumes:
  postgres:
