"""audit.json and SARIF."""

import json

from rankproof.audit_report.data import as_json, as_sarif


def test_the_json_has_each_step_in_the_authors_notation(review):
    found = json.loads(as_json(review))
    assert (found["format"], found["main"], found["counts"]["suspect"]) == (1, "paper.tex", 1)
    assert [step["status"] for step in found["steps"]] == ["follows", "open", "suspect", "unread"]
    step = found["steps"][2]
    assert (step["file"], step["line"], step["formula"]) == ("my part.tex", 1, r"\n{x} \leq \n{x}^2")
    assert step["repairs"] == [r"\n{x}^{2} \leq \n{x}^2"]
    assert step["expanded"]["repairs"] == [r"\|x\|^{2} \le \|x\|^{2}"]
    assert step["facts"] == [{"file": "paper.tex", "line": 3, "formula": "a = b", "source": "earlier step"}]
    assert step["counterexample"] == {"values": {"x": "[1/2]"}, "left": "1/2", "right": "1/4"}
    assert [(each["file"], each["line"]) for each in found["problems"]] == [
        ("my part.tex", 2),
        ("paper.tex", 5),
    ]


def test_sarif_has_a_result_for_each_suspect(review):
    log = json.loads(as_sarif(review, lambda name: f"text/{name}"))
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"]) == ("2.1.0", "suspect")
    place = result["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": "text/my%20part.tex"}, "region": {"startLine": 1}}
    assert result["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 3}
    assert r"probably meant: \n{x}^{2} \leq" in result["message"]["text"].format()
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == 2
