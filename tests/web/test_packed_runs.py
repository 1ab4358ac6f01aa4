def test_sql_over_http_names_the_runs_that_it_cannot_see_into(ex, serve):
    ex.run("romania", record="packed")
    with serve() as client:
        answer = client.post("/api/sql", json={"query": "SELECT * FROM edges"}).json()
        assert (answer["packed_runs"], "`unpack 1`" in answer["note"]) == ([1], True)
        assert "run 1" in client.post("/api/sql.csv", json={"query": "SELECT * FROM edges"}).headers["X-Packed-Runs"]
        refused = client.post("/api/sql", json={"saved": "outcomes"})
        assert (refused.status_code, "`unpack 1`" in refused.text) == (400, True)
        assert client.get("/runs/1").status_code == 200


def test_sql_over_http_takes_last_and_says_that_a_summary_has_no_rows(ex, serve):
    ex.run("romania", record="packed"), ex.run("romania", record="summary")
    request = {"query": "SELECT * FROM edges WHERE run_id = :run", "typed": {"run": "last"}}
    with serve() as client:
        answer = client.post("/api/sql", json=request).json()
        assert (answer["packed_runs"], answer["summary_runs"]) == ([], [2])
        assert answer["note"].startswith("Run 2 kept only a summary")
        assert "Run 2" in client.post("/api/sql.csv", json=request).headers["X-Summary-Runs"]
