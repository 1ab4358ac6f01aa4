"""The form says how a file was read before any search, and only what still holds."""

MAZE = {"name": "m.txt", "text": "Two exits\nS#G\n..G\n"}


def test_the_preview_has_the_account_of_a_grid_and_of_a_graph(http):
    facts = http.post("/api/reading", json={"file": MAZE}).json()["facts"]
    assert facts["read as"].endswith('the goal is the nearest of 2 cells marked "G"')
    assert facts["left out"] == 'line 1 "Two exits"'
    roads = {"name": "g.csv", "text": "Roads\nfrom,to,cost\nP,Q,2\n"}
    assert http.post("/api/reading", json={"file": roads}).json()["facts"]["left out"] == 'line 1 "Roads"'


def test_a_changed_goal_is_no_longer_said_to_be_marked(http, ex):
    first = http.post("/api/runs", json={"file": MAZE}).json()["id"]
    second = ex.get(http.post("/api/runs", json={"run": first, "goal": [[0, 1], [1, 1]]}).json()["id"])
    assert (second.cost, second.recipe["account"]["read_as"][-1]) == (1, 'the start is marked "S"')


def test_a_question_may_be_answered_by_either_option(http):
    request = {"file": {"name": "m.txt", "text": "S.?.G\n.....\n"}}
    question = http.post("/api/runs", json=request).json()["question"]
    answers = [{choice.get("option", question["option"]): choice["value"]} for choice in question["choices"]]
    assert answers == [{"wall": "?"}, {"floor": "?"}]
    assert [http.post("/api/reading", json=request | answer).json()["fault"] for answer in answers] == [None, None]
