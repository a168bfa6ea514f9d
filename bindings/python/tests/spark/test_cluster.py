"""On a real cluster, against `exceptAll`."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
from cluster import Cluster, kill, running
from pyspark.sql import DataFrame, SparkSession

import ecmh
import ecmh.spark

# Each column as a function of `n`, with the values that are easily confused.
COLUMNS = {
    "byte": "tinyint(n % 3)",
    "short": "smallint(-n)",
    "int": "nullif(int(n % 4), 1)",
    "long": "n << 40",
    "float": "array(float('nan'), float('-0.0'), float('inf'), null)[n % 4]",
    "double": "array(double('nan'), double(if(id % 7 < 3, '-0.0', '0.0')), 0.1d, null)[n % 4]",
    "decimal": "cast(n / 7 as decimal(38, 10))",
    "money": "cast(nullif(n, 2) as decimal(9, 2))",
    "flag": "array(true, false, null)[n % 3]",
    "text": "array('', null, 'café', chr(0), repeat('long', 100))[n % 5]",
    "varchar": "cast(n as varchar(9))",
    "bytes": "unhex(hex(nullif(n, 3)))",
    "date": "date_add(date'1500-01-01', int(n) * 9000)",
    "instant": "timestamp_micros(nullif(n, 4) * 1000000000000001 - 5000000000000000)",
    "wall": "timestamp_ntz'2024-03-10 02:30:00' + make_dt_interval(0, 0, 0, n)",
    "span": "make_dt_interval(int(n), 0, 0, 0.5)",
    "nothing": "null",
    "list": "array(null, array(), array(null), array(n, null))[n % 4]",
    "nested": "array(named_struct('at', timestamp_micros(n), 'tags', array(string(n), null)), null)",
    "struct": "if(n % 3 = 0, null, named_struct('a', nullif(n % 3, 1), 'b', named_struct('c', double(n))))",
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    settings = {"spark.sql.shuffle.partitions": "4", "spark.sql.session.timeZone": "America/New_York"}
    with running(tmp_path_factory.mktemp("cluster"), settings) as cluster:
        yield cluster


@pytest.fixture
def spark(cluster: Cluster) -> SparkSession:
    return cluster.spark


def texts(table: DataFrame) -> list[str]:
    """The rows as the JVM prints them, with one zero."""
    return sorted(row[0].replace("-0.0", "0.0") for row in table.selectExpr("string(struct(*))").collect())


def check(left: DataFrame, right: DataFrame, **options: Any) -> tuple[int, int]:
    """Compares with `exceptAll`, and counts the rows of each side."""
    found, counts = ecmh.spark.diff(left, right, **options), []
    for own, expected in zip(found, [left.exceptAll(right), right.exceptAll(left)], strict=True):
        assert own.dtypes == expected.dtypes
        rows = texts(own)
        assert rows == texts(expected)
        counts.append(len(rows))
    return counts[0], counts[1]


def test_the_readme_runs(spark: SparkSession, examples: list[str]) -> None:
    scope: dict[str, Any] = {"spark": spark}
    for example in examples:
        if "spark" in example:
            exec(example, scope)
    assert [texts(scope[name]) for name in ["gone", "new", "only_here"]] == [["{0}"], ["{100000}"], ["{0}"]]


def test_every_type_with_nulls_and_copies_across_partitions(spark: SparkSession) -> None:
    def table(rows: DataFrame, n: str) -> DataFrame:
        return rows.selectExpr("id", f"{n} as n").selectExpr(*(f"{sql} as `{name}`" for name, sql in COLUMNS.items()))

    left, right = table(spark.range(0, 60, 1, 3), "id % 20"), table(spark.range(1, 61, 1, 2), "id % 12 + 10")
    assert check(left, right) == (30, 30)


def test_rows_that_share_a_key_and_awkward_names(spark: SparkSession) -> None:
    # Spark's hash passes over nulls, so the first three rows have one key.
    left = spark.sql("values (1, null), (null, 1), (1, null), (null, null), (null, null)").toDF("a.`b", "a.`b")
    right = spark.sql("values (null, 1L), (2, 2), (null, 1)").toDF("key", "copies")
    found = ecmh.spark.diff(left, right)
    assert texts(found.left) == ["{1, null}", "{1, null}", "{null, null}", "{null, null}"]
    assert texts(found.right) == ["{2, 2}", "{null, 1}"]
    assert found.left.dtypes == [("a.`b", "int"), ("a.`b", "bigint")]


def test_maps_are_equal_in_any_order(spark: SparkSession) -> None:
    left = spark.sql("values (map('a', 1, 'b', 2)), (map('a', 2)), (null), (map())")
    found = ecmh.spark.diff(left, spark.sql("values (map('b', 2, 'a', 1)), (map('a', null))"))
    assert [texts(side) for side in found] == [["{null}", "{{a -> 2}}", "{{}}"], ["{{a -> null}}"]]


def test_empty_and_equal_tables(spark: SparkSession) -> None:
    assert check(spark.range(0), spark.range(3)) == (0, 3)
    assert [side.count() for side in ecmh.spark.diff(spark.range(0, 50, 1, 11), spark.range(0, 50, 1, 1))] == [0, 0]


def test_the_sketch_grows_and_no_row_is_shuffled(cluster: Cluster, spark: SparkSession) -> None:
    left, right = spark.range(0, 50_000, 1, 3), spark.range(1500, 51_000, 1, 2)
    spark.sparkContext.setJobGroup("growth", "")
    found = ecmh.spark.diff(left, right, differences=200)
    shuffled = sum(stage["shuffleWriteRecords"] for stage in cluster.stages("growth"))
    assert shuffled in [10, 15], "one sketch for each partition and attempt"
    assert [sorted(row.id for row in side.collect()) for side in found] == [[*range(1500)], [*range(50_000, 51_000)]]
    with pytest.raises(ecmh.LimitError, match="max_cells"):
        ecmh.spark.diff(left, right, max_cells=1000)


def test_what_cannot_be_compared_is_refused(spark: SparkSession) -> None:
    with pytest.raises(ecmh.MismatchError, match=r"spark\(bigint\) against spark\(bigint, int\)"):
        ecmh.spark.diff(spark.range(1), spark.range(1).selectExpr("id", "1"))
    for column in ["parse_json('1')", "array(collate('a', 'UTF8_LCASE'))"]:
        with pytest.raises(ecmh.UnsupportedError, match="the column 'odd'"):
            ecmh.spark.sketch(spark.sql(f"select {column} as odd"), differences=1)
    ours = ecmh.spark.sketch(spark.range(2), differences=5)
    theirs = ecmh.spark.sketch(spark.range(1), differences=5, namespace=ours.namespace)
    with pytest.raises(ecmh.CorruptError, match="same rows each time"):
        ecmh.spark.surplus(spark.range(1), ours, theirs)


FAR_SIDE = """
import sys, pathlib, ecmh.spark, pyspark.sql
spark = pyspark.sql.SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()
file = pathlib.Path(sys.argv[1])
theirs = ecmh.spark.TableSketch.from_bytes(file.read_bytes())
table = spark.range(2, 1000).selectExpr("timestamp_seconds(id % 100)")
file.write_bytes(bytes(ecmh.spark.sketch(table, cells=theirs.cells, namespace=theirs.namespace)))
"""


def test_another_spark_in_another_time_zone(spark: SparkSession, tmp_path: Path) -> None:
    table, file = spark.range(1000).selectExpr("timestamp_seconds(id % 100) as at"), tmp_path / "sketch"
    ours = ecmh.spark.sketch(table, differences=10)
    file.write_bytes(bytes(ours))
    subprocess.run([sys.executable, "-c", FAR_SIDE, file], check=True, cwd=tmp_path, env=os.environ | {"TZ": "UTC"})
    found = ecmh.spark.surplus(table, ours, ecmh.spark.TableSketch.from_bytes(file.read_bytes()))
    assert texts(found.selectExpr("unix_seconds(at)")) == ["{0}", "{1}"]


# It leaves the cluster one worker, so it is the last.
def test_a_worker_that_is_killed_midway_changes_nothing(cluster: Cluster, spark: SparkSession, tmp_path: Path) -> None:
    reached, killed = tmp_path / "reached", tmp_path / "killed"

    def stall(batches: Iterable[Any]) -> Iterator[Any]:
        """Holds up one task in its partition's third batch, and names its worker."""
        for batch in batches:
            if 110_000 in batch["id"].to_numpy() and not reached.exists():
                reached.with_suffix(".new").write_text(os.environ["ECMH_WORKER"])
                reached.with_suffix(".new").rename(reached)
                while not killed.exists():
                    time.sleep(0.1)
            yield batch

    left = spark.range(0, 120_000, 1, 4).mapInArrow(stall, "id long").selectExpr("id % 50000")
    right = spark.range(2, 120_003, 1, 2).selectExpr("id % 50000")

    def compare() -> list[list[str]]:
        spark.sparkContext.setJobGroup("killed", "")
        return [texts(side) for side in ecmh.spark.diff(left, right)]

    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(compare)
        try:
            while not reached.exists():
                assert not found.done(), found.result()
                time.sleep(0.1)
            kill(cluster.workers[reached.read_text()])
        finally:
            killed.touch()
        assert found.result() == [["{0}", "{1}"], ["{20000}", "{20001}", "{20002}"]]
    assert sum(stage["numFailedTasks"] for stage in cluster.stages("killed")) > 0
