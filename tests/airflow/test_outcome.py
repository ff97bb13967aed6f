import pytest
from airflow.sdk.exceptions import AirflowException, AirflowFailException

from subak_airflow.outcome import Outcome


@pytest.mark.parametrize(("code", "final"), [(1, False), (2, True), (65, True), (75, False), (99, False), (137, False)])
def test_only_wrong_projects_and_refused_data_are_final(code, final):
    with pytest.raises(AirflowException, match=f"Exit {code}: the reason") as failure:
        Outcome(code, [f'{{"exit": {code}, "errors": [{{"message": "the reason"}}]}}']).result()
    assert isinstance(failure.value, AirflowFailException) == final


def test_the_result_is_found_among_log_lines():
    lines = ["starting", '{"exit": 0, "manifest": 7}', '{"level": "INFO"}', "12", ""]
    assert Outcome(0, lines).result() == {"exit": 0, "manifest": 7}


def test_success_without_a_result_is_not_believed():
    with pytest.raises(AirflowException, match="printed no result"):
        Outcome(0, ["starting"]).result()
