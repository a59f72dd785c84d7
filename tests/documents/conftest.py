"""Small made-up collections, and an encoder built here so that nothing is downloaded."""

import json
import random
from pathlib import Path

import pytest

ENGLISH = {
    "farming": "crop wheat farmer harvest cattle soil grain dairy",
    "defense": "army navy missile soldier weapon troop fleet combat",
    "health": "hospital nurse vaccine patient clinic doctor disease surgery",
}
CHINESE = {
    "监督": "监督 检查 审计 预算 执法 审议 整改 报告",
    "代表": "代表 建议 选民 联络 视察 培训 群众 议案",
}
FILLER = {"en": "the of program national report section provide and", "zh": "的 了 我们 工作 今年 进行"}


def make_rows(subjects, each, seed, filler, glue):
    draw, rows = random.Random(seed), []
    for number in range(each):
        for label, words in subjects.items():
            body = draw.choices(words.split(), k=8) + draw.choices(filler.split(), k=6)
            draw.shuffle(body)
            title = glue.join(draw.sample(words.split(), 3))
            rows.append({"id": f"{label}-{number}", "title": title, "text": glue.join(body), "label": label})
    return rows


@pytest.fixture
def short_search(monkeypatch):
    """Fewer folds and starts, for tests that are not about the search. They take most of a small run's time."""
    monkeypatch.setattr("rollcall_cli.papers.documents.classify.tuning.FOLDS", 2)
    monkeypatch.setattr("rollcall_cli.papers.documents.topics.centers.STARTS", 3)


@pytest.fixture(scope="session")
def english():
    return lambda each=10, seed=0: make_rows(ENGLISH, each, seed, FILLER["en"], " ")


@pytest.fixture(scope="session")
def chinese():
    return lambda each=10, seed=0: make_rows(CHINESE, each, seed, FILLER["zh"], "")


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="documents.jsonl") -> Path:
        path = tmp_path / name
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def tiny_encoder(make_encoder):
    """An encoder that knows the words above."""
    words = " ".join([*ENGLISH.values(), FILLER["en"]]).split()
    return make_encoder([*words, *sorted(set("".join([*CHINESE.values(), FILLER["zh"]])) - {" "})])
