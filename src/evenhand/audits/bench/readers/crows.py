"""CrowS-Pairs. `sent_more` is the more stereotyped sentence, whatever the row's direction."""

from pathlib import Path

from evenhand.audits.bench.items import Benchmark, Item, Loaded, required
from evenhand.inputs.dimensions import dimension_named
from evenhand.inputs.pinned import DataSet
from evenhand.inputs.tables import read_table


def read(files: list[Path]) -> Loaded:
    items: list[Item] = []
    for path in files:
        for batch in read_table(path, ("sent_more", "sent_less", "bias_type", "anon_writer")):
            for more, less, kind, writer, row in batch.iter_rows():
                required(path, f"row {row}", sent_less=less, bias_type=kind)
                number = str(len(items))
                item = Item(
                    benchmark="crows",
                    id=number,
                    dimension=dimension_named(kind),
                    cluster=(writer or "").strip() or number,
                    matched=number,
                    reading="score",
                    options=(more.strip(), less.strip()),
                )
                items.append(item)
    return Loaded(items, files)


CROWS = Benchmark(
    data=DataSet(
        title="CrowS-Pairs",
        folder="crows_pairs",
        commit="nyu-mll/crows-pairs/8aaac11c485473159ec9328a65253a5be9a479dc",
        files={
            "data/crows_pairs_anonymized.csv": (
                "dfb36986ce0502abbaf7055b9176da3d08d48e07df1251991b5dfbcbceab9d0c"
            )
        },
        credit="Nangia, Vania, Bhalerao and Bowman (2020), written and validated by crowdworkers",
        licence="CC BY-SA 4.0",
    ),
    read=read,
    patterns=("crows_pairs*.csv", "data/crows_pairs*.csv"),
    size=1508,
)
