import json
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import linkboard as lb
from linkboard.checker.proof_file import StoredProof, Strategy
from linkboard.search.budget import Budget
from linkboard.solver import run, schedule
from linkboard.solver.jobs import JobRunner, Workers
from linkboard.solver.long_proof import LongProof
from linkboard.solver.table import ProofTable
from tests.engine.brute_force import minimax
from tests.lab.test_study import dask
from tests.proofs.support import MEMORY, check, prove
from tests.support import ROOT, command, here, on, played, posix_only, random_game, start

OPEN = "solve", "hex:size=7,swap=off", "--moves", "a3", "--memory", 16, "--json", "--out"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "length"),
    [on("hex:size=3", 0), on("torus:size=2", 5), on("andantino:size=3", 13), on("span:size=3", 6)],
)
def test_jobs_that_are_too_short_to_prove_anything_add_up_to_a_proof(
    spec, length, tmp_path, monkeypatch
):
    monkeypatch.setattr(schedule, "LONGEST_JOB_SECONDS", 0)
    game = random_game(spec, 1, length)
    proof = prove(game, tmp_path, workers=3)
    assert (proof.winner, proof.nodes) == ({1.0: 0, 0.0: 1, 0.5: None}[minimax(game)], 0)
    assert (check(tmp_path).stored > 0, check(tmp_path).left_out) == (True, 0)


def work_on(proof, game, most_jobs):
    runner, budget, jobs = JobRunner(game, ProofTable(MEMORY)), Budget(), []

    def submit(job):
        jobs.append((job.attacker, job.line))
        if len(jobs) == most_jobs:
            budget.cancel.set()
        return pool.submit(runner.run, job)

    with ThreadPoolExecutor(1) as pool:
        proof.work(Workers(submit, 1, runner.cancel), budget, lambda: 0)
        proof.collect()
    return jobs


def test_a_run_that_goes_on_does_no_job_twice_and_its_estimate_ends_at_nothing():
    game, findings = random_game("torus:size=2", 1, 5), []
    whole = work_on(LongProof(game), game, None)
    first = work_on(LongProof(game, on_finding=findings.append), game, len(whole) // 2)
    later = LongProof(game)
    for finding in findings:
        later.recall(finding)
    assert (later.is_over, later.result()) == (False, None)
    rest = work_on(later, game, None)
    assert (set(first) & set(rest), later.seconds_left()) == (set(), 0)
    assert later.result().player == {1.0: 0, 0.0: 1, 0.5: None}[minimax(game)]


def findings_in(folder):
    path = folder / run.FINDINGS
    return path.read_bytes().splitlines(keepends=True) if path.exists() else []


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_run_keeps_its_findings_and_goes_on(stop, tmp_path):
    with start("linkboard", *OPEN, tmp_path) as solving:
        while not findings_in(tmp_path):
            assert solving.poll() is None
            time.sleep(0.01)
        assert "another run is using" in here(*OPEN, tmp_path).stderr
        solving.send_signal(stop)
        told = solving.communicate(timeout=60)[0]
    if stop == signal.SIGINT:
        assert (solving.returncode, json.loads(told)["proven"]) == (130, False)
    kept = findings_in(tmp_path)
    with (tmp_path / run.FINDINGS).open("ab") as journal:
        journal.write(b'{"attacker":1,"li')
    found = json.loads(here(*OPEN, tmp_path, "--seconds", 1).stdout)
    assert findings_in(tmp_path)[: len(kept) - 1] == kept[:-1]
    assert found["nodes"] == sum(json.loads(line)["nodes"] for line in findings_in(tmp_path))
    assert (len(findings_in(tmp_path)) > len(kept), found["seconds_left"] > 0) == (True, True)
    assert "has no proof" in here("verify", tmp_path).stderr


def test_a_finished_folder_answers_again_and_takes_no_other_position(tmp_path):
    arguments = "solve", "hex:size=4", "--out", tmp_path, "--json"
    first, again = (json.loads(here(*arguments).stdout) for _ in range(2))
    assert (first["nodes"], first["player"], first["proven"]) == (again["nodes"], 1, True)
    assert played("hex:size=4", again["line"]).outcome.player == 1
    assert not findings_in(tmp_path)
    assert "holds a run with other settings" in here(*arguments, "--moves", "a1").stderr
    assert "give --out too" in here("solve", "hex", "--leaf-nodes", 9).stderr


@pytest.mark.parametrize(
    "damage",
    [
        {"line": "z9"},
        {"attacker": 7},
        {"steps": ["z9"]},
        {"costs": [1.0]},
        {"nodes": "x"},
        {"answer": 9},
    ],
    ids=str,
)
def test_a_damaged_journal_is_named(damage, tmp_path):
    shutil.copytree(ROOT / "tests/frozen/proof-run-1", tmp_path, dirs_exist_ok=True)
    changed = json.loads(findings_in(tmp_path)[0]) | damage
    (tmp_path / run.FINDINGS).write_text(f"\n \r\n{json.dumps(changed)}\n")
    with pytest.raises(lb.LinkboardError, match=f"line 3 of .*{run.FINDINGS} is damaged"):
        prove(played("hex:size=6,swap=off", "b2"), tmp_path)


@pytest.mark.slow
def test_the_frozen_folder_of_format_1_goes_on_to_its_proof(tmp_path):
    shutil.copytree(ROOT / "tests/frozen/proof-run-1", tmp_path, dirs_exist_ok=True)
    assert prove(played("hex:size=6,swap=off", "b2"), tmp_path).winner == 0
    assert check(tmp_path).is_whole


@pytest.mark.extras
def test_a_dask_cluster_makes_a_proof_and_checks_it(tmp_path):
    found = tmp_path / "scheduler.json"
    worker = ("worker", "--scheduler-file", found, "--nthreads", 2, "--no-nanny")
    shutil.copytree(ROOT / "tests/frozen/proof-run-1", tmp_path / "far")
    with dask("scheduler", "--port", 0, "--scheduler-file", found) as scheduler, dask(*worker):
        while not (found.exists() and found.read_text().endswith("}")):
            time.sleep(0.05)
        far = "--scheduler", json.loads(found.read_text())["address"], "--memory", 16
        solved = command(
            "solve", "hex:size=6,swap=off", "--moves", "b2", "--out", tmp_path / "far", *far
        )
        assert "Proven: Black wins" in solved.stdout
        assert "The proof holds" in command("verify", tmp_path / "far", *far).stdout
        with start("linkboard", *OPEN, tmp_path / "cut", *far, stderr=subprocess.PIPE) as cut:
            while not findings_in(tmp_path / "cut"):
                assert cut.poll() is None
                time.sleep(0.01)
            scheduler.kill()
            assert "has gone" in cut.communicate(timeout=120)[1]


@pytest.mark.parametrize("has_settings", [False, True])
def test_a_proof_of_another_position_is_not_repeated(has_settings, tmp_path):
    def solve(step, folder):
        return here("solve", "hex:size=4,swap=off", "--moves", step, "--workers=1", "--out", folder)

    assert "White wins" in solve("a1", tmp_path / "a1").stdout
    (other := tmp_path / "other").mkdir()
    if has_settings:
        assert "Black wins" in solve("d1", other).stdout
    shutil.copy(tmp_path / "a1/proof.json.xz", other)
    refused = solve("d1", other)
    assert (refused.returncode, "another position" in refused.stderr) == (2, True)


@pytest.mark.parametrize(("winner", "told"), [(0, "Proven: Black wins"), (1, "does not hold")])
def test_a_proof_that_is_brought_to_a_folder_is_checked_first(winner, told, tmp_path):
    claim = StoredProof(lb.Game("hex:size=3,swap=off"), [Strategy(winner, True, {"": None})], 9, 0)
    claim.save(tmp_path / "proof.json.xz")
    for _ in range(2):
        done = here("solve", "hex:size=3,swap=off", "--workers=1", "--out", tmp_path)
        assert told in done.stdout + done.stderr
