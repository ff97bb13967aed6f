"""The Kubernetes runner against a stand-in for the API server, which keeps the pod that it is sent."""

import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from airflow.sdk.exceptions import AirflowException, AirflowFailException

from subak_airflow import subak_dags
from subak_airflow.runners.kubernetes import KubernetesRunner


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.pod = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.reply(json.dumps(self.server.pod))

    def do_GET(self):
        resource = urlsplit(self.path).path.rpartition("/")[2]
        if resource == "log":
            errors = [{"message": "the reason"}] if self.server.exit else []
            result = json.dumps({"exit": self.server.exit, "errors": errors})
            self.reply(f"2026-11-05T00:00:00.1Z starting\n2026-11-05T00:00:00.2Z {result}\n")
        elif resource in ("pods", "events"):
            self.reply(json.dumps({"items": [self.ended()] if self.server.pod and resource == "pods" else []}))
        else:
            self.reply(json.dumps(self.ended()))

    def do_PATCH(self):
        self.reply(json.dumps(self.ended()))

    def do_DELETE(self):
        self.server.deleted = True
        self.reply(json.dumps(self.ended()))

    def ended(self):
        state = {"terminated": {"exitCode": self.server.exit, "finishedAt": datetime.now(UTC).isoformat()}}
        container = {"name": "base", "image": "", "imageID": "", "ready": False, "restartCount": 0, "state": state}
        phase = "Failed" if self.server.exit else "Succeeded"
        return {**self.server.pod, "status": {"phase": phase, "containerStatuses": [container]}}

    def reply(self, text):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.pod, server.exit, server.deleted = None, 0, False
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}],
        }
        (tmp_path / "config").write_text(json.dumps(config))
        connection = {"conn_type": "kubernetes", "extra": {"kube_config_path": str(tmp_path / "config")}}
        monkeypatch.setenv("AIRFLOW_CONN_KUBERNETES_DEFAULT", json.dumps(connection))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def runner(**settings):
    return KubernetesRunner(images="registry.example.com/subak", namespace="features", **settings)


def execute(dag, task):
    instance = SimpleNamespace(
        dag_id=dag.dag_id, task_id=task.task_id, try_number=1, max_tries=task.retries, map_index=-1, xcom_push=dict
    )
    run = SimpleNamespace(run_type="manual", logical_date=None)
    context = {"dag": dag, "dag_run": run, "run_id": "run", "ti": instance, "params": {"day": "2026-11-04"}}
    return task.execute(context)


def test_the_whole_pod_of_a_shard(cluster, shapes):
    daily = subak_dags(shapes, runner=runner(claim="shop", secret="shop-keys", memory="8Gi")).daily
    task = daily.get_task("customer.compute_parts").unmap({"part": {"shard": 2}})

    assert execute(daily, task) == {"exit": 0, "errors": []}

    assert task.do_xcom_push
    assert cluster.deleted
    metadata = cluster.pod["metadata"]
    assert metadata["namespace"] == "features"
    assert metadata["name"].startswith("customer-compute-parts-")
    assert metadata["labels"]["app.kubernetes.io/component"] == "compute-features"
    assert without_empties(cluster.pod["spec"]) == {
        "automountServiceAccountToken": False,
        "hostNetwork": False,
        "nodeSelector": {},
        "restartPolicy": "Never",
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": 65532,
            "runAsGroup": 65532,
            "fsGroup": 65532,
            "fsGroupChangePolicy": "OnRootMismatch",
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "volumes": [
            {"name": "project", "persistentVolumeClaim": {"claimName": "shop"}},
            {"name": "scratch", "emptyDir": {}},
        ],
        "containers": [
            {
                "name": "base",
                "image": "registry.example.com/subak/compute-features:0.1.0",
                "args": ["--feature-set=customer", "--date=2026-11-04", "--shard=2", "--json"],
                "envFrom": [{"secretRef": {"name": "shop-keys"}}],
                "resources": {"requests": {"cpu": "2", "memory": "8Gi"}, "limits": {"cpu": "2", "memory": "8Gi"}},
                "securityContext": {
                    "allowPrivilegeEscalation": False,
                    "readOnlyRootFilesystem": True,
                    "capabilities": {"drop": ["ALL"]},
                },
                "terminationMessagePolicy": "File",
                "volumeMounts": [
                    {"name": "project", "mountPath": "/project"},
                    {"name": "scratch", "mountPath": "/tmp"},
                ],
            }
        ],
    }


def without_empties(value):
    if isinstance(value, dict):
        return {key: without_empties(item) for key, item in value.items() if item != []}
    return [without_empties(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("task_id", "image", "arguments"),
    [
        ("orders.extract", "extract", "--source=orders --date=2026-11-04 --json"),
        ("orders.merge_partition", "merge-partition", "--source=orders --json"),
        ("product.compute_features", "compute-features", "--feature-set=product --date=2026-11-04 --json"),
        ("product.validate", "validate", "--feature-set=product --date=2026-11-04 --json"),
        ("product.publish_manifest", "publish-manifest", "--feature-set=product --date=2026-11-04 --json"),
        ("status", "cli", "status --json"),
    ],
)
def test_each_task_runs_its_image_on_a_project_from_a_config_map(cluster, shapes, task_id, image, arguments):
    [dag, *_] = [dag for dag in subak_dags(shapes, runner=runner(config_map="shop")) if dag.has_task(task_id)]
    execute(dag, dag.get_task(task_id))
    [container] = cluster.pod["spec"]["containers"]
    assert (container["image"], container["args"]) == (f"registry.example.com/subak/{image}:0.1.0", arguments.split())
    assert cluster.pod["spec"]["volumes"][0] == {"name": "project", "configMap": {"name": "shop"}}


@pytest.mark.parametrize(("code", "final"), [(65, True), (75, False)])
def test_the_containers_exit_decides_the_retry(cluster, shapes, code, final):
    cluster.exit = code
    daily = subak_dags(shapes, runner=runner(claim="shop")).daily
    with pytest.raises(AirflowException, match=f"Exit {code}: the reason") as failure:
        execute(daily, daily.get_task("orders.extract"))
    assert isinstance(failure.value, AirflowFailException) == final
    assert cluster.deleted


def test_connections_are_kept_out_of_pod_specs(shapes):
    with pytest.raises(ValueError, match="Kubernetes Secret"):
        subak_dags(shapes, runner=runner(claim="shop"), credentials=["DB_PASSWORD=shop_db.password"])


def test_a_pod_needs_somewhere_to_find_the_project():
    with pytest.raises(ValueError, match="SUBAK_K8S_CLAIM"):
        runner()
