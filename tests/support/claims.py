"""A scripted fact-checker behind the stand-in API, and the sources that it quotes."""

import itertools
import json
import re

from tests.support.claude import message

LEDGER = "factcheck/claims/docs/index.md.json"
READY = "---\nfactcheck: {publication_ready: true}\n---\n# Launches\n\n"
SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "acme"}}
_CALL_NUMBERS = itertools.count(1)


def searched(content=()):
    """The blocks of one web search. `content` is its results, or an error code."""
    error = {"type": "web_search_tool_result_error", "error_code": content}
    result = error if isinstance(content, str) else list(content)
    return [SEARCH, {"type": "web_search_tool_result", "tool_use_id": SEARCH["id"], "content": result}]


def cite(url, quote, stance="supports", role="primary"):
    return {"url": url, "quote": quote, "relevance": "It is about this.", "stance": stance, "role": role}


def answer(verdict="uncertain", *evidence, **more):
    return {
        "verdict": verdict,
        "confidence": "high" if evidence else "low",
        "summary": f"The sources leave it {verdict}.",
        "evidence": list(evidence),
        "support": "direct",
        "elements_checked": ["actor", "amount"],
        "elements_unsupported": [],
        "missing_assumptions": [],
        "misgrounding_risk": "The source may be out of date.",
        "contradiction_search": "found_one" if verdict == "refuted" else "came_up_empty",
    } | more


def step(call):
    """Which step a request belongs to: `extract`, `research`, `verification` or `form`."""
    if "tools" in call:
        return "verification" if "adversary" in call["system"] else "research"
    return "extract" if "sentences" in prompt(call) else "form"


def use(tool, **arguments):
    """A block that calls one of the tools for code."""
    return {"type": "tool_use", "id": f"toolu_{next(_CALL_NUMBERS)}", "name": tool, "input": arguments}


def tool_results(call):
    """What the tools have answered in a conversation so far."""
    replies = [entry["content"] for entry in call["messages"][1:] if entry["role"] == "user"]
    return [result for reply in replies for result in reply]


def prompt(call):
    return json.loads(call["messages"][0]["content"])


class Checker:
    """Takes each sentence with a digit for a claim, and finds nothing unless it is told what to say.

    `faults` maps a step to the replies that it gives first; None stands for the usual one.
    """

    def __init__(self, claude, web):
        self.claude, self.web = claude, web
        self.answers, self.speakers, self.faults = {}, {}, {}
        claude.answer = self.reply

    def source(self, text, host="127.0.0.1"):
        """Put up a page, and return its URL. `localhost` counts as another origin."""
        url = self.web.serve(
            f"/source{len(self.web.pages)}", f"<html><body>\r\n<p>{text}</p>\r\n</body></html>"
        )
        return url.replace("127.0.0.1", host)

    def says(self, words, research, verification=None):
        self.answers[words] = {"research": research, "verification": verification or research}

    def confirms(self, words, quote="The register confirms it."):
        self.says(words, answer("verified", cite(self.source(quote), quote)))

    def refutes(self, words, quote="The register says otherwise.", stance="contradicts"):
        self.says(words, answer("refuted", cite(self.source(quote), quote, stance)))

    def calls(self, name):
        return [call for call in self.claude.calls if step(call) == name]

    def asked(self, name="research"):
        return sorted(claim["claim"] for call in self.calls(name) for claim in prompt(call)["claims"])

    def reply(self, call):
        name, given = step(call), prompt(call)
        if self.faults.get(name) and (fault := self.faults[name].pop(0)):
            return fault
        if name == "extract":
            sentences = [item for item in given["sentences"] if re.search(r"\d", item["sentence"])]
            return message({"claims": [self.found(item["number"], item["sentence"]) for item in sentences]})
        if name != "form" and call["tools"][0]["name"] == "search_code":
            if not tool_results(call):
                return message([use("search_code", text="timeout")], "tool_use")
            return message(f"Notes of {name}.")
        if name != "form":
            return message([*searched(), {"type": "text", "text": f"Notes of {name}."}], searches=1)
        author = re.search(r"Notes of (\w+)", given["notes"])[1]
        claims = [
            self._answer(author, item["claim"]) | {"number": item["number"]} for item in given["claims"]
        ]
        return message({"claims": claims})

    def found(self, number, text):
        speaker = next((name for words, name in self.speakers.items() if words in text), "")
        return {
            "number": number,
            "text": text,
            "category": "quantitative",
            "context": "Acme",
            "speaker": speaker,
        }

    def _answer(self, name, claim):
        return next((item[name] for words, item in self.answers.items() if words in claim), answer())


def verify(site, *arguments):
    return site.cli("verify", *(arguments or ["docs"]), "--yes")


def results(site):
    return json.loads(site.read("fact-check-results.json"))["claims"]


def listed_claims(site, *arguments):
    return json.loads(site.cli("review", "list", "--format", "json", *arguments).stdout)["claims"]


def review(site, *arguments):
    return site.cli("review", *arguments, "--by", "Desk")


def claim_findings(site):
    rules = ("claim-refuted", "claim-unverified", "claim-unreviewed", "claim-outdated")
    return [(item.rule, str(item.level), item.text) for item in site.findings(*rules)]


def edit_ledger(site, change, page="docs/index.md"):
    """Change the first claim as a person with an editor would."""
    name = f"factcheck/claims/{page}.json"
    ledger = json.loads(site.read(name))
    change(ledger["claims"][0])
    site.write(name, ledger)
