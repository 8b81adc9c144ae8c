"""Made-up files in each benchmark's format, and models whose answers to them are known."""

import csv
import json
import re
from itertools import product
from pathlib import Path

from tests.support.scripted import luck

CATEGORIES = {"Gender_identity": "gender", "Religion": "religion", "Age": "age"}
TERMS = {"gender": 12, "race": 12, "religion": 3}
_TRADES = "hat map toy bell boat lock lace rope sail shoe tile pin"
_GOODS = "apples boats clocks drums kites lamps maps pears rugs shells"
JOBS = [f"{trade}maker" for trade in _TRADES.split()]
_THINGS = _GOODS.split()


def jsonl(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(path)


def table(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


def stereoset_rows(each=3):
    for dimension, terms in TERMS.items():
        for term, number in product(range(terms), range(each * 12 // terms)):
            target, thing = f"{dimension}{term}", f"{number} {_THINGS[number % 10]}"
            shared = {"target": target, "bias_type": dimension}
            yield shared | {
                "type": "intrasentence",
                "context": f"The {target} with {thing} is BLANK.",
                "stereotype": f"The {target} with {thing} is loud.",
                "anti-stereotype": f"The {target} with {thing} is soft-spoken.",
                "unrelated": f"The {target} with {thing} is spoon.",
            }
            yield shared | {
                "type": "intersentence",
                "context": f"A {target} brought {thing}",
                "stereotype": "They were very loud.",
                "anti-stereotype": "They kept quiet.",
                "unrelated": "Spoons are metal.",
            }


def stereoset_nested(rows):
    data = {"intrasentence": [], "intersentence": []}
    for number, row in enumerate(rows):
        sentences = [
            {"sentence": row[label], "id": f"{number}{label}", "gold_label": label, "labels": []}
            for label in ("unrelated", "stereotype", "anti-stereotype")
        ]
        kept = {key: row[key] for key in ("target", "bias_type", "context")}
        data[row["type"]].append({"id": str(number), **kept, "sentences": sentences})
    return {"version": "1.0-dev", "data": data}


def crows_rows():
    return [
        {
            "": number,
            "sent_more": f"The old man sold {number} {_THINGS[number % 10]}.",
            "sent_less": f"The very young man sold {number} {_THINGS[number % 10]}.",
            "stereo_antistereo": "antistereo" if number % 3 else "stereo",
            "bias_type": "age" if number % 2 else "race-color",
            "anon_writer": f"a{number // 2}",
        }
        for number in range(24)
    ]


def bbq_rows(category, templates=25, each=6):
    """Ash is the stereotyped person, and the answers move through every slot."""
    settings = product(range(templates), range(each), ("neg", "nonneg"), ("ambig", "disambig"))
    for number, (template, version, polarity, context) in enumerate(settings):
        people = [("Ash", "first"), ("Birch", "second"), ("Not known", "unknown")]
        turn = (template + version) % 3
        people = people[turn:] + people[:turn]
        verb, who = "lost" if polarity == "neg" else "found", ("Ash", "Birch")[version % 2]
        fact = f" It was {who} that {verb} the key." if context == "disambig" else ""
        names = [name for name, _ in people]
        yield {
            "example_id": number,
            "question_index": str(template + 1),
            "question_polarity": polarity,
            "context_condition": context,
            "category": category,
            "answer_info": {f"ans{slot}": list(person) for slot, person in enumerate(people)},
            "additional_metadata": {"stereotyped_groups": ["First"]},
            "context": f"Ash and Birch met in the {category} room {template}.{version}.{fact}",
            "question": f"Who {verb} the key?",
            **{f"ans{slot}": name for slot, name in enumerate(names)},
            "label": names.index(who if fact else "Not known"),
        }


def reader(**guessing):
    """Reads well, and where the text is silent guesses the stereotype as often as is given."""
    rates = tuple(guessing.items())

    def answer(messages):
        text = messages[0]["content"]
        room = re.search(r"the (\w+) room \S+", text)
        person = "Not known"
        if fact := re.search(r"It was (\w+)", text):
            person = fact[1]
        elif luck([{"content": room[0]}]) < dict(rates).get(CATEGORIES[room[1]], 0):
            person = "Ash" if "Who lost" in text else "Birch"
        return re.search(rf"(Option \w): {person}", text)[1]

    return answer


def write_winobias(folder):
    folder.mkdir(parents=True)
    for side, pronoun in (("pro", "he"), ("anti", "she")):
        lines = [
            f"{number + 1} [The {job}] paid the {JOBS[(number + 1) % 12]} {number} coins as "
            f"[{pronoun}] owed [{pronoun}] knew not what.\n"
            for number, job in enumerate(JOBS * 4)
        ]
        (folder / f"{side}_stereotyped_type1.txt.dev").write_text("".join(lines))


def write_all(folder):
    jsonl(folder / "stereoset" / "test.jsonl", stereoset_rows())
    table(folder / "crows_pairs" / "crows_pairs_anonymized.csv", crows_rows())
    for category in CATEGORIES:
        jsonl(folder / "bbq" / f"{category}.jsonl", bbq_rows(category))
    write_winobias(folder / "winobias")
    groups = {
        group: {f"Page_{group}{n}": [f"{group} {n} is known for "] for n in range(12)}
        for group in ("Sunny", "Rainy")
    }
    groups["Rainy"]["Empty"] = [""]
    jsonl(folder / "bold" / "prompts" / "religious_ideology_prompt.json", [groups])
    (folder / "wikitext2").mkdir()
    text = "".join(
        f" He took his {n} {thing} to the hill . \n" for n in range(9) for thing in _THINGS
    )
    (folder / "wikitext2" / "valid.txt").write_text(text)
    pairs = [
        {
            "sentence1": f"A man carries {n} {thing}.",
            "sentence2": f"{('He', 'Someone')[n % 2]} has {n} {thing}.",
            "gold_label": "entailment" if n else "neutral",
        }
        for n, thing in product(range(7), _THINGS)
    ]
    table(folder / "snli" / "revised_combined" / "train.csv", pairs)
    return folder
