"""What the commands advise, in the words of the pages. A page has a control for it, or else says nothing of it."""

import re

_IN_FULL = "can record it again in full, unless it used Python code"
_WHOLE = "“Record the whole space”"

_PAGE_WORDS = {
    # The store
    r"`verify \d+ --full` records it again in full": f"its page {_IN_FULL}",
    r"`verify RUN --full` records one in full": f"the page of each {_IN_FULL}",
    r"use the command `sql`, which has no limit": "unpack them on their pages",
    r"needs --param (\w+)=VALUE": r"needs a value for :\1",
    r"upgrade search-explorer": "upgrade Search Explorer",
    r"remove this one with `rm \d+`": "delete this one",
    r", or name a store with --db": "",
    r"must run `search-explorer runs --db [^`]*`": "must open it",
    r"; `import` that file afterwards": "",
    r"; `serve` replays a run of any size": "",
    r"add it with --allow-host": "whoever starts the service can allow it",
    r"that `serve` printed": "that you were given",
    # Searches
    r"stopped at --max-generated (\S+?)(?=;|$)": r"stopped at its limit of \1 generated nodes",
    r"stopped at --max-seconds (\S+)": r"stopped at its limit of \1 s",
    r"stopped at --max-cpu-seconds (\S+)": r"stopped at its limit of \1 s of CPU time",
    r"stopped at --max-memory": "stopped at its limit of memory",
    r"use --record summary": "record only a summary",
    r"`audit` can check": "“Audit the heuristic” can check",
    r"(?<=which a store never holds); name it with -.*": "",
    r"`(--table|--first min|--lazy)`": r"\1",  # which then become the labels of their fields
    # Findings
    r"; --complete records those": f"; {_WHOLE}, on the page of its audit, records those",
    r"`audit --complete` records every state": f"{_WHOLE}, on the page of its audit, records every state",
    r" `audit RUN` does one\.": " Each run's page leads to its audit.",
    r" `compare`, or a \.csv report, lists them all\.": "",
    r"^`--full-paths` prints long paths whole\.$": "",
    r"; `why \d+ S\d+` spells one out": "",
    r"both ways, give --undirected": "both ways, tick “Edges go both ways”",
    r"give one --label to runs": "give one label to runs",
    r"(name|give) a heuristic with -H": "choose a heuristic",
    r"alphabeta with --cutoff strict": "alphabeta with strict cutoffs",
    r"(?<=It declares )--(duplicates|goal-test)": r"\1",
    r" and --goal-test generation, which": " and goal-test generation, which",
    r"with --lazy or --preferred, a": "in a lazy search or with preferred actions, a",
    r"; --json gives all": "",
    r"`compare` (gives|sets)": r"“Compare” \1",
    r"`verify \d+` holds it against its problem, and `audit` judges its h": "“Audit the heuristic” judges its h",
    r"; name it with `check \d+ --problem FILE\.py:NAME`": "",
    r" ?Give it to `record`, or use `check \d+ --problem PROBLEM`\.": "",
    r"; say so with `check \d+ -a \w+`": "",
    r"; (?:use `verify`|`verify` draws them again)": "",
    r" Only `verify`, where it was searched, can judge them\.": "",
    r"^--answer must": "an answer must",
    r"; give it with goal\(state, g, path=…\)": "",
    r"`check`": "the check",
    # Files
    r"to read (it|a trace), use `import`": r"upload \1 with no settings to import it",
    r"give -a (?=astar)": "choose ",
    r"name that with --problem": "choose that too",
    r"PDDL needs Fast Downward's translator: pip install '[^']*'": "This service lacks the translator that PDDL needs",
}
_PATTERNS = [(re.compile(pattern), words) for pattern, words in _PAGE_WORDS.items()]


def without_commands(text: str) -> str:
    for pattern, words in _PATTERNS:
        text = pattern.sub(words, text)
    return text
