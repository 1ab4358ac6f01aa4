"""`check` finds no fault in a right search, however it reaches the store, and passes only what it could see."""

import random

from tests.claims.cases import EVERY_SEARCH, ROUNDS, SEED, TIE_RULES, random_graph


def test_a_right_search_is_never_faulted_and_never_passed_without_its_problem(ex):
    rng = random.Random(SEED)
    for algorithm, options in EVERY_SEARCH * (ROUNDS // 2):
        problem, budget = random_graph(rng), rng.choice([4, 40, 40])
        options = rng.choice([{}, rng.choice(TIE_RULES)]) | options
        run = ex.run(problem.built_in(), algorithm, max_generated=budget, **options)
        ex.export(run, name := f"{run.id}.jsonl")
        for found in (run.check(), ex.import_file(name)[0].check()):
            assert found.verdict != "passed"
            assert set(found.counts) <= {"inadmissible-h"}, (algorithm, options, problem, str(found))
            for fault in found.violations:
                assert problem.heuristic(fault.state) > problem.true_costs()[fault.state]
