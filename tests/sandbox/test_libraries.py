"""Ordinary library code works in the sandbox, as long as it keeps to its own folder."""

import fcntl
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from autograde.sandbox.limits import Limits
from autograde.sandbox.session import Runner, Step
from autograde.sandbox.ways import Landlock

SETUP = """
import os, shutil, numpy as np, pandas as pd
X = np.random.default_rng(0).normal(size=(40, 2))
y = (X[:, 0] > 0).astype(int)
open('a.txt', 'w').write('a')
"""
DATABASE = """
import sqlite3
with sqlite3.connect('{0}.db') as db:
    db.execute('pragma journal_mode={0}')
    db.execute('create table t (x)')
    db.execute('insert into t values (7)')
assert sqlite3.connect('{0}.db').execute('select x from t').fetchall() == [(7,)]
db.execute('vacuum')
"""
USES = {
    "joblib": """
import joblib
for options in ({}, {'prefer': 'threads'}, {'backend': 'loky'}, {'backend': 'multiprocessing'}):
    assert joblib.Parallel(n_jobs=2, **options)(joblib.delayed(abs)(n) for n in (-1, -2)) == [1, 2]
assert joblib.cpu_count() >= 1
""",
    "joblib's files": """
joblib.dump(X, 'x.joblib')
assert (joblib.load('x.joblib', mmap_mode='r') == X).all()
assert joblib.Memory('cache', verbose=0).cache(np.sum)(y) == y.sum()
""",
    "cross-validation": """
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
assert cross_val_score(LogisticRegression(), X, y, n_jobs=-1).mean() > 0.8
GridSearchCV(LogisticRegression(), {'C': [1, 2]}, n_jobs=2).fit(X, y)
""",
    "threaded estimators": """
from sklearn import cluster, ensemble, neighbors
ensemble.RandomForestClassifier(5, n_jobs=2).fit(X, y).predict(X)
ensemble.HistGradientBoostingClassifier(max_iter=2).fit(X, y)
neighbors.KNeighborsClassifier(n_jobs=-1).fit(X, y).predict(X)
cluster.KMeans(2).fit(X)
""",
    "sqlite3": DATABASE.format("delete"),
    "sqlite3 with a log": DATABASE.format("wal"),
    "shelve": "import shelve\nwith shelve.open('shelf') as shelf: shelf['x'] = 1",
    "file locks": """
import fcntl
with open('lock', 'w') as file:
    fcntl.flock(file, fcntl.LOCK_EX)
    fcntl.lockf(file, fcntl.LOCK_EX)
""",
    "pools of threads": """
import concurrent.futures, multiprocessing.pool
with multiprocessing.pool.ThreadPool(2) as one, concurrent.futures.ThreadPoolExecutor() as other:
    assert one.map(abs, [-1]) == list(other.map(abs, [-1])) == [1]
""",
    "asyncio": "import asyncio\nawait asyncio.sleep(0)",
    "arrays on disk": """
np.savez_compressed('x.npz', X=X)
assert (np.load('x.npz')['X'] == X).all()
np.memmap('x.bin', mode='w+', shape=9).flush()
""",
    "tables": "pd.DataFrame(X).to_csv('x.csv.gz')\nassert len(pd.read_csv('x.csv.gz')) == 40",
    "copies and archives": """
os.mkdir('in'); shutil.copy2('a.txt', 'in'); shutil.copytree('in', 'copy'); shutil.move('copy', 'b')
for kind in ('zip', 'gztar'):
    shutil.unpack_archive(shutil.make_archive('packed', kind, 'in'), kind)
    assert open(f'{kind}/a.txt').read() == 'a'
shutil.rmtree('b')
""",
    "a file cut short": """
open('b.txt', 'w').write('long'); open('b.txt', 'w+').write('ab'); open('b.txt', 'r+').truncate(1)
assert open('b.txt').read() == 'a'
""",
    "a saved figure": "import matplotlib.pyplot as plt\nplt.plot(y)\nplt.savefig('y.pdf')",
    "a module of one's own": "open('mine.py', 'w').write('n = 3')\n%run mine.py\nassert n == 3",
    "the machine's name": """
import getpass, platform, uuid
platform.platform(), getpass.getuser(), uuid.uuid4(), os.cpu_count()
""",
}


@pytest.fixture(scope="module")
def runner(confined):
    launcher, way = confined
    return Runner(launcher, Limits(cell_seconds=60), way)


def run(runner, *sources):
    steps = [Step(number, "run", {"source": source}) for number, source in enumerate(sources)]
    responses = runner.run(steps, {})
    return [responses[step] for step in steps]


@pytest.fixture(scope="module")
def outputs(runner):
    return dict(zip(["setup", *USES], run(runner, SETUP, *USES.values()), strict=True))


@pytest.mark.parametrize("use", USES)
def test_it_gives_no_error_and_no_warning(outputs, use):
    # nbgrader gives a test cell 0 for anything on stderr.
    assert [o for o in outputs[use] if "ename" in o or o.get("name") == "stderr"] == []


def test_a_lock_holds_nothing_against_another_process(runner):
    """Student code may read shared files, and must not be able to block or signal through them."""
    with tempfile.NamedTemporaryFile() as shared:
        fcntl.flock(shared, fcntl.LOCK_EX)
        fcntl.lockf(shared, fcntl.LOCK_EX)
        Path(shared.name).chmod(0o644)
        if isinstance(way := runner.sandbox, Landlock):
            runner = replace(runner, sandbox=replace(way, readable=[*way.readable, shared.name]))
        # A real lock would be refused, since the test holds the file.
        source = f"import fcntl\nfile = open({shared.name!r})\n" + "".join(
            f"fcntl.{call}(file, fcntl.LOCK_SH | fcntl.LOCK_NB)\n" for call in ("flock", "lockf")
        )
        assert run(runner, source) == [[]]
